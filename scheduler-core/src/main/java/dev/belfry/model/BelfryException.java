package dev.belfry.model;

import org.jspecify.annotations.Nullable;

/**
 * A call that was refused or could not be made. Unless the reason is {@link Reason#UNAVAILABLE},
 * nothing was changed.
 */
public final class BelfryException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Why a call failed. */
  public enum Reason {
    /** The input is invalid or exceeds a limit. */
    INVALID,
    NOT_FOUND,
    /** The key already exists. */
    EXISTS,
    /** The definition has changed since the version that the caller read. */
    STALE,
    /** The current state forbids the operation, such as deleting a calendar that is in use. */
    CONFLICT,
    /** The node has lost its lease, or the run. */
    FENCED,
    /** The token is missing or its role does not allow the call. */
    DENIED,
    /** The database or server failed. A write may or may not have committed. */
    UNAVAILABLE
  }

  private final Reason reason;

  public BelfryException(Reason reason, String message) {
    this(reason, message, null);
  }

  public BelfryException(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  public static BelfryException invalid(String message) {
    return new BelfryException(Reason.INVALID, message);
  }

  public static BelfryException conflict(String message) {
    return new BelfryException(Reason.CONFLICT, message);
  }

  /** {@code what} identifies the missing object, such as "Job reports.daily". */
  public static BelfryException notFound(String what) {
    return new BelfryException(Reason.NOT_FOUND, what + " does not exist");
  }

  public Reason reason() {
    return reason;
  }
}
