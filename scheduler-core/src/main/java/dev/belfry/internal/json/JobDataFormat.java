package dev.belfry.internal.json;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The limits, tags and escaping that the reader and the writer of job data share. */
final class JobDataFormat {
  static final int MAX_BYTES = 1 << 20;
  static final int MAX_DEPTH = 64;

  /** Parsing a number takes time that grows with the square of its length. */
  static final int MAX_NUMBER_LENGTH = 10_000;

  static final String ARRAY = "@array";
  static final String ENUM = "@enum";
  static final String ENUM_SET = "@enumSet";
  static final String ENUM_MAP = "@enumMap";
  static final String OBJECT = "@object";

  // The members of an object under the OBJECT tag, which holds the typed form or a bean's name.
  static final String CLASS = "class";
  static final String FIELDS = "fields";
  static final String CONTENTS = "contents";
  static final String BEAN = "bean";

  private static final Set<String> CLASS_TAGS = Set.of(ARRAY, ENUM, ENUM_SET, ENUM_MAP, OBJECT);

  private JobDataFormat() {}

  static boolean isTag(String name) {
    return name.startsWith("@")
        && (CLASS_TAGS.contains(name)
            || ScalarType.forTag(name) != null
            || ContainerType.forTag(name) != null);
  }

  /** Adds an "@" to a key that is a tag, or an escaped tag. Other keys stay as they are. */
  static String escape(String key) {
    return endsInTag(key) ? "@" + key : key;
  }

  static String unescape(String name) {
    if (isTag(name)) {
      throw newTagNotAloneError(name);
    }
    return endsInTag(name) ? name.substring(1) : name;
  }

  static JobDataException newTagNotAloneError(String tag) {
    return new JobDataException(
        "the tag " + tag + " must be alone in its object; as a key, write @" + tag);
  }

  private static boolean endsInTag(String key) {
    int prefixLength = 0;
    while (prefixLength < key.length() && key.charAt(prefixLength) == '@') {
      prefixLength++;
    }
    return prefixLength > 0 && isTag(key.substring(prefixLength - 1));
  }

  /** Returns the depth inside a container that lies at {@code depth}. */
  static int incrementDepth(int depth) {
    if (depth >= MAX_DEPTH) {
      throw new JobDataException("it nests more than " + MAX_DEPTH + " deep, or contains itself");
    }
    return depth + 1;
  }

  static void requireSize(long bytes) {
    if (bytes > MAX_BYTES) {
      throw new JobDataException("it is larger than the limit of 1 MiB");
    }
  }

  /** Checks the size in UTF-8, and returns whether the text has a lone surrogate. */
  static boolean checkSizeAndFindLoneSurrogate(String text) {
    requireSize(text.length());
    int bytes = 0;
    boolean hasLoneSurrogate = false;
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      hasLoneSurrogate |= isSurrogate(codePoint);
      bytes += codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
      i += Character.charCount(codePoint);
    }
    requireSize(bytes);
    return hasLoneSurrogate;
  }

  static boolean isSurrogate(int codePoint) {
    return codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
  }

  /** The cause of a failure to write or read a value. The catch site adds the key. */
  static class JobDataException extends RuntimeException {
    private static final long serialVersionUID = 1;

    JobDataException(String reason) {
      super(reason, null, false, false);
    }

    IllegalArgumentException toIllegalArgument(String verb, @Nullable String key) {
      String truncatedKey =
          key == null || key.length() <= 200 ? key : key.substring(0, 200) + "...";
      String subject = key == null ? "job data" : "job data \"" + truncatedKey + "\"";
      return new IllegalArgumentException("Cannot " + verb + " " + subject + ": " + getMessage());
    }
  }
}
