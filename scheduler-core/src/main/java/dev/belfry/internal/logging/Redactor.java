package dev.belfry.internal.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.io.JsonStringEncoder;

/** Replaces secrets in text, whether they stand there as they are or escaped for JSON or a URL. */
public final class Redactor {
  private static final String REDACTED = "[secret]";

  /** The longest comes first, because one secret can contain another. */
  private final List<String> forms;

  public Redactor(Collection<String> secrets) {
    forms =
        secrets.stream()
            .filter(secret -> !secret.isBlank())
            .flatMap(
                secret -> Stream.of(secret, escapeJson(secret), URLEncoder.encode(secret, UTF_8)))
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  public static String escapeJson(String text) {
    StringBuilder escaped = new StringBuilder();
    JsonStringEncoder.getInstance().quoteAsString(text, escaped);
    return escaped.toString();
  }

  public String redact(String text) {
    String safe = text;
    for (String form : forms) {
      safe = safe.replace(form, REDACTED);
    }
    return safe;
  }

  /** Returns {@code failure} itself, or a redacted copy if it or one of its causes has a secret. */
  public Throwable redactFailure(Throwable failure) {
    return forms.isEmpty() ? failure : RedactedException.redact(failure, this);
  }

  /** As {@link #redact}, for text that was cut off, and so may end inside a secret. */
  public String redactTruncated(String text) {
    String safe = redact(text);
    int maxLength = forms.isEmpty() ? 0 : forms.getFirst().length();
    return safe.substring(0, Math.max(0, safe.length() - maxLength)) + "…";
  }
}
