package dev.belfry.model;

/** What has become of a timer. */
public enum TimerState {
  /** It has not started. */
  PENDING,
  /** A node has claimed it: it is running, or about to. */
  RUNNING,
  /** An attempt failed or was lost, and the next one is pending. */
  RETRYING,
  /** Its run has snoozed, or waits for a signal. */
  SUSPENDED,
  /** It has ended, with the outcome of its last attempt. */
  FINISHED,
  /** It was cancelled, before or during its run. */
  CANCELLED,
  /** No timer has the key: none was added, or retention has deleted its history. */
  ABSENT;

  /** Whether it is running, or can still run without an operator's retry. */
  public boolean isInProgress() {
    return switch (this) {
      case PENDING, RUNNING, RETRYING, SUSPENDED -> true;
      case FINISHED, CANCELLED, ABSENT -> false;
    };
  }
}
