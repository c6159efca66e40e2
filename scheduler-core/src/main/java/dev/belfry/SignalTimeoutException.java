package dev.belfry;

/**
 * The signal that {@link RunContext#awaitSignal} waited for did not arrive in time. A job that
 * fails with it is not retried automatically.
 */
public final class SignalTimeoutException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SignalTimeoutException(String message) {
    super(message);
  }
}
