package dev.belfry.client.wire;

import dev.belfry.model.BelfryException;

/**
 * An error, as {@code application/problem+json} (RFC 9457).
 *
 * @param type {@link #BAD_VALUE}, or a URN that repeats the reason
 */
public record Problem(
    String type, String title, int status, String detail, BelfryException.Reason reason) {
  public static final String MEDIA_TYPE = "application/problem+json";

  /** The type of a value that the model refuses, which in Java is an IllegalArgumentException. */
  public static final String BAD_VALUE = "urn:belfry:problem:bad-value";

  /** What the store threw on the server. */
  public RuntimeException toException() {
    return type.equals(BAD_VALUE)
        ? new IllegalArgumentException(detail)
        : new BelfryException(reason, detail);
  }
}
