package dev.belfry.model;

/** What happens to an occurrence's trigger when the occurrence ends. */
public enum TriggerCompletionAction {
  NONE,
  /** This is the last firing, so the trigger is deleted, unless it was declared. */
  DELETE,
  /** The trigger is a fixed delay, and gets its next fire time from the end of this run. */
  RESCHEDULE
}
