package dev.belfry.model;

/** The state of a trigger, with the names and meanings of Quartz. */
public enum TriggerState {
  NORMAL,
  PAUSED,
  /** Its job is running and may not overlap itself. */
  BLOCKED,
  /** It has no next time. */
  COMPLETE,
  /** It, or its job, cannot be read. */
  ERROR
}
