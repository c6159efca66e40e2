package dev.belfry.internal.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.limit.LimitDelay;
import dev.belfry.internal.shard.ShardPolicy;
import dev.belfry.model.Alert;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Outcome;
import dev.belfry.model.TriggerCompletionAction;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.time.Cursor;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.Skipped;
import dev.belfry.time.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What becomes of a trigger or a pending attempt that a claim finds due. */
final class FiringPolicy {
  private FiringPolicy() {}

  static void onDue(Snapshot before, Event.Due due, Transition next) {
    JobSnapshot job = before.job();
    if (job != null && job.problem() != null) {
      throw new IllegalArgumentException(job.problem());
    }
    PendingAttempt pending = before.pending();
    if (pending != null) {
      onAttemptDue(before, pending, due, next);
    } else if (job == null) {
      throw new IllegalArgumentException("Its job does not exist");
    } else {
      onTriggerDue(before, job, requireNonNull(before.trigger()), due, next);
    }
  }

  private static void onAttemptDue(
      Snapshot before, PendingAttempt pending, Event.Due due, Transition next) {
    JobSnapshot job = before.job();
    Attempt attempt =
        job == null ? pending.attempt() : pending.attempt().withJob(job.getEffectiveDefinition());
    if (Admission.isUnscheduled(before, attempt)) {
      RemovalPolicy.onDeleted(before, RemovalPolicy.UNSCHEDULED, next);
      return;
    }
    if (Admission.isHeld(before, attempt)) {
      next.pending = pending.withPhase(Phase.READY, null).withPaused(true);
      return;
    }
    Admission admission = Admission.of(due, attempt.scheduled(), pending);
    if (admission == Admission.START) {
      if (ShardPolicy.isParent(attempt)) {
        ShardPolicy.checkDataSize(attempt.job(), attempt.data());
      }
      next.pending = null;
      next.add(
          new Effect.StartRun(attempt, pending.dueAt(), VersionFence.of(job, before.trigger())));
    } else if (admission == Admission.HOLD) {
      next.pending = pending.withPhase(Phase.HELD, null);

    } else if (admission == Admission.SKIP
        && attempt.completionAction() == TriggerCompletionAction.NONE) {
      next.pending = null;
      skip(
          attempt.job(),
          attempt.isManual() ? null : attempt.due(),
          Effect.RecordOccurrence.of(attempt, Outcome.SKIPPED, Admission.SKIP_REASON),
          next);
    } else {
      // Under SKIP too, an attempt waits if its trigger waits for it to end.
      next.pending = pending.withPhase(Phase.BLOCKED, null);
      if (admission == Admission.REPLACE) {
        next.add(new Effect.ReplaceRunningAttempt(attempt.job().key()));
      }
    }
  }

  private static void onTriggerDue(
      Snapshot before, JobSnapshot job, TriggerSnapshot trigger, Event.Due due, Transition next) {
    Instant scheduled = requireNonNull(trigger.cursor().nominal());
    Admission admission = Admission.of(due, scheduled, null);
    if (admission == Admission.WAIT) {
      next.trigger = trigger.withPhase(Phase.BLOCKED, null);
      return;
    }
    FireTimeCalculator calculator = before.createCalculator(trigger);
    if (!calculator.isCovered(trigger.cursor())) {
      CoveragePolicy.stopTrigger(before, trigger, next);
      return;
    }
    Instant dueAt = requireNonNull(trigger.cursor().due());
    // An occurrence that is late because it was held has not misfired.
    boolean isPunctual =
        dueAt.isAfter(before.now())
            || admission == Admission.HOLD
            || due.order().wasHeld(scheduled, dueAt)
            || isDelayedByLimit(trigger, due, before.now());
    Instant now = isPunctual ? dueAt : before.now();
    Instant coverageEnd = calculator.getCoverageEnd();
    if (coverageEnd != null && !now.isBefore(coverageEnd)) {
      now = coverageEnd.minusMillis(1); // A misfire must not skip times that are not covered.
    }
    Step step = calculator.step(trigger.cursor(), now, due.misfireThreshold());
    if (admission == Admission.REPLACE && step.fires() != null) {
      next.trigger = trigger.withPhase(Phase.BLOCKED, null);
      next.add(new Effect.ReplaceRunningAttempt(job.definition().key()));
    } else {
      applyStep(before, job, trigger, calculator, step, admission, next);
    }
  }

  /** Advances a trigger by one step, and starts, queues or skips the step's occurrence. */
  static void applyStep(
      Snapshot before,
      JobSnapshot job,
      TriggerSnapshot trigger,
      FireTimeCalculator calculator,
      Step step,
      Admission admission,
      Transition next) {
    Instant dueAt = requireNonNull(trigger.cursor().due());
    Instant now = dueAt.isAfter(before.now()) ? dueAt : before.now();
    Instant nominal = step.fires();
    boolean starts = nominal != null && admission != Admission.SKIP;
    boolean awaitsRun = step.awaitsRun() && starts;
    Cursor cursor =
        step.awaitsRun() && !starts ? calculator.afterRun(step.next(), now) : step.next();
    boolean finished = cursor.due() == null && !awaitsRun;
    Phase ifEmpty =
        awaitsRun ? Phase.RUNNING : trigger.origin() == null ? Phase.FINISHING : Phase.EXHAUSTED;
    TriggerSnapshot advanced =
        trigger.moveTo(cursor, ifEmpty, raiseWatermark(trigger.watermark(), step));
    if (!step.timing().equals(trigger.definition().timing())) {
      advanced = advanced.withTiming(step.timing());
    }
    next.trigger = advanced.phase() == Phase.FINISHING && !starts ? null : advanced;

    JobDefinition definition = job.getEffectiveDefinition();
    if (nominal != null && starts) {
      ShardPolicy.checkDataSize(definition, trigger.definition().data());
      TriggerCompletionAction action =
          awaitsRun
              ? TriggerCompletionAction.RESCHEDULE
              : finished ? TriggerCompletionAction.DELETE : TriggerCompletionAction.NONE;
      Attempt attempt =
          Attempt.fromTrigger(
              definition,
              trigger.definition(),
              trigger.id(),
              nominal,
              requireNonNull(step.firesDue()),
              Cause.SCHEDULE,
              action,
              new Attempt.FiringPosition(trigger.cursor().previous(), cursor.due(), cursor.count()),
              calculator.getBusinessDates(nominal));
      next.add(
          admission == Admission.HOLD
              ? new Effect.QueueAttempt(PendingAttempt.of(attempt, dueAt))
              : new Effect.StartRun(attempt, dueAt, VersionFence.of(job, trigger)));
    } else if (nominal != null) {
      skip(
          definition,
          step.firesDue(),
          Effect.RecordOccurrence.of(
              before, trigger, nominal, Outcome.SKIPPED, Admission.SKIP_REASON, null),
          next);
    }
    Skipped range = step.skipped();
    if (range != null) {
      skip(
          definition,
          dueAt,
          Effect.RecordOccurrence.of(
              before, trigger, range.from(), Outcome.SKIPPED, range.reason(), range),
          next);
      if (step.misfired()) {
        next.add(createMissedAlert(trigger, range));
      }
    }
    if (step.misfired()) {
      next.add(
          new Effect.NotifyMisfire(
              (finished && !starts ? trigger.withPhase(Phase.EXHAUSTED, null) : trigger)
                  .toStored(false)));
    }
  }

  private static boolean isDelayedByLimit(TriggerSnapshot trigger, Event.Due due, Instant now) {
    Duration threshold =
        Objects.requireNonNullElse(
            trigger.definition().timing().plan().misfireThreshold(), due.misfireThreshold());
    for (LimitDelay delay : due.limitDelays()) {
      if (delay.explains(requireNonNull(trigger.cursor().due()), now, threshold)) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable Instant raiseWatermark(@Nullable Instant watermark, Step step) {
    Skipped skipped = step.skipped();
    Instant highest = skipped != null ? skipped.to() : step.fires();
    return highest == null || (watermark != null && watermark.isAfter(highest))
        ? watermark
        : highest;
  }

  /** {@code due} is null for a manual run. */
  private static void skip(
      JobDefinition job, @Nullable Instant due, Effect.RecordOccurrence entry, Transition next) {
    next.add(entry);
    next.add(new Effect.NotifyDependents(job.key(), entry.scheduled(), entry.dates(), due, false));
    if (due != null && job.spec().options().deadline() != null) {
      next.add(
          Effect.RaiseAlert.deadlineMissed(
              job.key(), entry.scheduled(), "will miss its deadline: it was skipped"));
    }
  }

  private static Effect.RaiseAlert createMissedAlert(TriggerSnapshot trigger, Skipped range) {
    TriggerDefinition definition = trigger.definition();
    String missed =
        range.from().equals(range.to())
            ? "its occurrence at " + range.from()
            : (range.count() < 0 ? "its" : range.count())
                + " occurrences from "
                + range.from()
                + " to "
                + range.to();
    return new Effect.RaiseAlert(
        Alert.Type.OCCURRENCES_MISSED,
        definition.job(),
        trigger.id() + " " + range.from(),
        "Job "
            + definition.job()
            + " missed "
            + missed
            + ", which the misfire policy of trigger "
            + definition.key()
            + " skipped",
        null);
  }
}
