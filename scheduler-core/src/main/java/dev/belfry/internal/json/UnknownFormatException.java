package dev.belfry.internal.json;

/**
 * Stored JSON is well formed, but has a property, type id or enum constant that this release does
 * not know. A newer release wrote it, so it must not be treated as corrupt.
 */
public final class UnknownFormatException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  public UnknownFormatException(String message, Throwable cause) {
    super(message, cause);
  }
}
