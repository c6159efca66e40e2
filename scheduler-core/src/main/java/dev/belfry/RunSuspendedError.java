package dev.belfry;

/**
 * Unwinds a job that has snoozed or waits for a signal. It is an {@link Error}, so that {@code
 * catch (Exception e)} lets it pass. A run whose job catches or wraps it is suspended all the same.
 */
public final class RunSuspendedError extends Error {
  private static final long serialVersionUID = 1L;

  /** Only a {@link RunContext} suspends a run: any other instance is an ordinary failure. */
  public RunSuspendedError(String message) {
    super(message, null, false, false);
  }
}
