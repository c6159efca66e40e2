package dev.belfry.model;

/** Why an attempt was made. */
public enum Cause {
  SCHEDULE,
  RETRY,
  /** The previous attempt was aborted by a crash or a lost lease. */
  RECOVERY,
  DEPENDENCY,
  BACKFILL,
  /** An operator ran, retried or settled it. */
  MANUAL
}
