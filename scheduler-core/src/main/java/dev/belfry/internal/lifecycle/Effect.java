package dev.belfry.internal.lifecycle;

import dev.belfry.model.Alert;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Shard;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.time.BusinessDates;
import dev.belfry.time.Skipped;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the store must do beside writing a transition's new state, in the same transaction. */
public sealed interface Effect {

  /** Makes the claiming node the owner of an attempt, which may start at {@code notBefore}. */
  record StartRun(Attempt attempt, Instant notBefore, VersionFence fence) implements Effect {}

  /**
   * Ends the ownership of the event's run.
   *
   * @param outcome for history; null if it never started and is pending again
   * @param reason for history, in place of the result's error
   * @param retryable the attempt, if an operator may retry it
   * @param notes lines to add to the run's log
   */
  record EndRun(
      @Nullable Outcome outcome,
      @Nullable String reason,
      @Nullable Attempt retryable,
      boolean awaitsOperator,
      List<String> notes)
      implements Effect {}

  /**
   * Adds a history row for an occurrence that ended without a run.
   *
   * @param skipped the range that it covers, if it is more than one occurrence
   * @param data its trigger's data, which history keeps only for a timer
   * @param awaiting its attempt, if it awaits an operator, who can retry it
   */
  record RecordOccurrence(
      UUID occurrence,
      Key job,
      @Nullable Key trigger,
      int attemptNumber,
      Cause cause,
      Outcome outcome,
      Instant scheduled,
      @Nullable BusinessDates dates,
      @Nullable String reason,
      @Nullable Skipped skipped,
      @Nullable Shard shard,
      @Nullable Integer shardCount,
      @Nullable String data,
      @Nullable Attempt awaiting)
      implements Effect {

    static RecordOccurrence of(
        Snapshot snapshot,
        TriggerSnapshot trigger,
        Instant nominal,
        Outcome outcome,
        String reason,
        @Nullable Skipped skipped) {
      TriggerDefinition definition = trigger.definition();
      return new RecordOccurrence(
          Attempt.occurrence(trigger.id(), nominal),
          definition.job(),
          definition.key(),
          1,
          Cause.SCHEDULE,
          outcome,
          nominal,
          snapshot.findBusinessDates(trigger, nominal),
          reason,
          skipped,
          null,
          null,
          definition.data(),
          null);
    }

    public static RecordOccurrence of(Attempt attempt, Outcome outcome, @Nullable String reason) {
      return of(attempt, outcome, reason, false);
    }

    static RecordOccurrence of(
        Attempt attempt, Outcome outcome, @Nullable String reason, boolean awaitsOperator) {
      return new RecordOccurrence(
          attempt.occurrence(),
          attempt.job().key(),
          attempt.trigger(),
          attempt.number(),
          attempt.cause(),
          outcome,
          attempt.scheduled(),
          attempt.dates(),
          reason,
          null,
          attempt.shard(),
          attempt.shardCount(),
          attempt.data(),
          awaitsOperator ? attempt : null);
    }
  }

  /** Tells the jobs that run after this one how it ended. {@code due} is null for a manual run. */
  record NotifyDependents(
      Key job,
      Instant scheduled,
      @Nullable BusinessDates dates,
      @Nullable Instant due,
      boolean succeeded)
      implements Effect {
    static NotifyDependents of(Attempt attempt, boolean succeeded) {
      return new NotifyDependents(
          attempt.job().key(),
          attempt.scheduled(),
          attempt.dates(),
          attempt.isManual() ? null : attempt.due(),
          succeeded);
    }
  }

  /** Raises an alert. Of those with the same type, job and subject, only the first is kept. */
  record RaiseAlert(Alert.Type type, Key job, String subject, String message, @Nullable Long run)
      implements Effect {
    /** {@code what} completes a sentence about the occurrence. */
    public static RaiseAlert deadlineMissed(Key job, Instant scheduled, String what) {
      return new RaiseAlert(
          Alert.Type.DEADLINE_MISSED,
          job,
          Long.toString(scheduled.toEpochMilli()),
          describe(job, scheduled, what),
          null);
    }

    static RaiseAlert ofRun(Alert.Type type, RunSnapshot run, String what) {
      Key job = run.attempt().job().key();
      Shard shard = run.attempt().shard();
      // Of the shards that fail alike, only the first raises an alert.
      return new RaiseAlert(
          type,
          job,
          shard == null ? Long.toString(run.id()) : shard.parent() + " " + run.attempt().number(),
          describe(
              job,
              run.attempt().scheduled(),
              shard == null ? what : shard.describe() + ", " + what),
          run.id());
    }

    static String describe(Key job, Instant scheduled, String what) {
      return "Job " + job + ", scheduled for " + scheduled + ", " + what;
    }
  }

  /** Stores a shard's job data with its parent, which saves it to the job when it ends. */
  record SaveToParent(UUID parent, String data) implements Effect {}

  /** Stores a firing that cannot start yet as a pending attempt. */
  record QueueAttempt(PendingAttempt pending) implements Effect {}

  /** Tells the claiming node's trigger listeners of a misfire. */
  record NotifyMisfire(StoredTrigger trigger) implements Effect {}

  /** Tells the job's running attempt that a newer occurrence replaces it. */
  record ReplaceRunningAttempt(Key job) implements Effect {}

  /** Puts all the job's triggers into the STOPPED phase. */
  record StopJobTriggers(Key job) implements Effect {}

  /** Remembers a removed trigger that had fired, for its claimed firings and its successor. */
  record RecordDeletion(TriggerSnapshot trigger) implements Effect {}
}
