package dev.belfry.client.document;

import dev.belfry.model.Limits;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Normalizes, matches and quotes the text that users type. */
public final class TextNormalizer {
  private static final int MAX_QUOTED_LENGTH = 80;
  private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}\\u200B\\uFEFF]+");
  private static final Pattern SEPARATORS = Pattern.compile("[ _-]");

  private TextNormalizer() {}

  /** The text with full-width characters and odd spaces in their plain forms, and trimmed. */
  public static String normalize(String text) {
    return SPACES.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC)).replaceAll(" ").strip();
  }

  /** One form for {@code max-delay}, {@code maxDelay} and {@code MAX_DELAY}. */
  public static String foldName(String word) {
    return SEPARATORS.matcher(normalize(word)).replaceAll("").toLowerCase(Locale.ROOT);
  }

  /** A constant as files spell it, such as {@code fire-all}. */
  public static String formatConstant(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The constant that a word names, in any letter case. */
  public static <E extends Enum<E>> E parseConstant(Class<E> type, String word) {
    return parseConstant(List.of(type.getEnumConstants()), word);
  }

  public static <E extends Enum<?>> E parseConstant(List<E> constants, String word) {
    List<String> known = new ArrayList<>();
    for (E constant : constants) {
      if (foldName(constant.name()).equals(foldName(word))) {
        return constant;
      }
      known.add(formatConstant(constant));
    }
    throw new IllegalArgumentException(
        quote(word)
            + " is not one of "
            + String.join(", ", known)
            + "."
            + formatSuggestion(word, known));
  }

  public static String quote(String text) {
    String shown =
        text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text;
    return "'" + toSingleLine(shown) + "'";
  }

  /** The text without line breaks or the control characters that a terminal would obey. */
  public static String toSingleLine(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }

  /** " Did you mean 'x'?", or nothing if no known word is near. */
  public static String formatSuggestion(String word, Collection<String> known) {
    if (word.length() > Limits.MAX_NAME_LENGTH) {
      return "";
    }
    Set<String> typed = getBigrams(word);
    String nearest = null;
    double best = 0.39;
    for (String candidate : known) {
      Set<String> other = getBigrams(candidate);
      long shared = other.stream().filter(typed::contains).count();
      double similarity = 2.0 * shared / (typed.size() + other.size());
      if (similarity > best) {
        best = similarity;
        nearest = candidate;
      }
    }
    return nearest == null ? "" : " Did you mean " + quote(nearest) + "?";
  }

  /** Shared bigrams find "retry" for "retries" as well as "name" for "nmae". */
  private static Set<String> getBigrams(String word) {
    String padded = " " + foldName(word) + " ";
    return IntStream.range(1, padded.length())
        .mapToObj(end -> padded.substring(end - 1, end + 1))
        .collect(Collectors.toSet());
  }

  /** Why a file could not be used. The file system's exceptions give only its path. */
  public static String describeFailure(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "there is no such file";
    }
    return e instanceof AccessDeniedException
        ? "permission denied"
        : String.valueOf(e.getMessage());
  }
}
