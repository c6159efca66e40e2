package dev.belfry.model;

/** The current or final state of an attempt. */
public enum Outcome {
  RUNNING,
  SUCCEEDED,
  FAILED,
  TIMED_OUT,
  CANCELLED,
  /** A trigger listener vetoed it. */
  VETOED,
  SKIPPED,
  /** Its node was lost, and a recovery follows. */
  LOST,
  /** Its node was lost and the job is not recoverable, so its progress is unknown. */
  UNKNOWN,
  /** It snoozed or waits for a signal, and the same attempt resumes as a new run. */
  SUSPENDED
}
