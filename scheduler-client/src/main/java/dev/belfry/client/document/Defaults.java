package dev.belfry.client.document;

import org.jspecify.annotations.Nullable;

/** Fields that a document may omit. */
public final class Defaults {
  private Defaults() {}

  static <T> @Nullable T omitDefault(T defaultValue, T value) {
    return defaultValue.equals(value) ? null : value;
  }

  /** Returns a key or name that is in the body, in the request's path, or equal in both. */
  public static <T> T resolveIdentity(String field, @Nullable T inBody, @Nullable T inPath) {
    if (inBody == null) {
      if (inPath == null) {
        throw new IllegalArgumentException("The field \"" + field + "\" is missing");
      }
      return inPath;
    }
    if (inPath != null && !inPath.equals(inBody)) {
      throw new IllegalArgumentException(
          "The body names " + inBody + ", but the path names " + inPath);
    }
    return inBody;
  }
}
