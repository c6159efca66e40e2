package dev.belfry.spi;

import dev.belfry.model.Applied;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cancellation;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import java.util.List;
import java.util.Optional;

/** Adds, edits, pauses and removes jobs, triggers and calendars. */
public interface Definitions {
  /**
   * Stores a change. Changing a calendar recomputes its triggers.
   *
   * @throws BelfryException EXISTS for an existing key under ADD, STALE for an unexpected version,
   *     NOT_FOUND for an unknown job or calendar, INVALID for a schedule that can never fire or a
   *     cycle of dependencies
   */
  Applied apply(Change change);

  /**
   * Replaces the trigger at {@code old} with another for the same job. The job that {@code
   * replacement} names is not read.
   *
   * @return the new trigger, or nothing if there is none at {@code old}
   */
  Optional<StoredTrigger> reschedule(Key old, TriggerDefinition replacement);

  /**
   * Removes definitions. Removing a job also removes its triggers and pending attempts, and a
   * non-durable job is removed with its last trigger. Running attempts continue.
   *
   * @throws BelfryException CONFLICT for a calendar in use, or a job that another runs after
   */
  Removed remove(Kind kind, List<Key> keys);

  /**
   * Removes triggers whose last firing has not started or waits for a retry, and returns a result
   * for each key in order. It can block for up to 2 s to determine whether a firing that was just
   * claimed has started.
   */
  List<Cancellation> cancel(List<Key> triggers);

  /** Pauses or resumes triggers, or jobs with their triggers and pending attempts. */
  void setPaused(Kind kind, List<Key> keys, boolean paused);

  /** Pauses or resumes groups of triggers or jobs. A group's pause also applies to new triggers. */
  void setGroupsPaused(Kind kind, List<String> groups, boolean paused);

  /** Pauses every trigger group, including future ones, or clears every pause. */
  void setAllPaused(boolean paused);

  /** Resets a trigger from the ERROR state. */
  void resetError(Key trigger);

  /** Removes every job, trigger, calendar and paused group. History is retained. */
  void clear();

  /**
   * The keys that were deleted, including cascaded deletions, except the timers of a deleted job.
   */
  record Removed(List<Key> jobs, List<Key> triggers, List<Key> calendars) {}
}
