package dev.belfry.internal.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.Alert;
import dev.belfry.model.Attempt;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.time.Cursor;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.Skipped;
import java.time.Instant;
import java.util.function.Predicate;

/** What history records when a trigger or a pending attempt is removed. */
public final class RemovalPolicy {
  public static final String UNSCHEDULED = "Its trigger was removed";
  public static final String REPLACED = "Its trigger was replaced";
  public static final String JOB_DELETED = "Its job was deleted";
  public static final String CANCELLED = "It was cancelled before it started";

  /** Completes the sentence of an alert about an occurrence. */
  static final String ABANDONED =
      "had started, and was left unfinished because its job was deleted";

  /** How many overdue times of an edited trigger are compared with its new schedule. */
  private static final int MAX_COMPARED_TIMES = 10_000;

  private RemovalPolicy() {}

  static void onDeleted(Snapshot before, String reason, Transition next) {
    PendingAttempt pending = before.pending();
    if (pending != null && needsOperator(pending.attempt())) {
      abandonAttempt(pending.attempt(), reason, next);
    } else if (pending != null) {
      dropAttempt(pending, Outcome.CANCELLED, reason, next);
    } else {
      TriggerSnapshot trigger = requireNonNull(before.trigger());
      next.trigger = null;
      recordOverdue(before, trigger, _ -> false, reason, next);
      recordDeletion(trigger, next);
    }
  }

  /**
   * Whether an attempt that its job's deletion cancels awaits an operator, because an earlier run
   * may have done part of the work. For a shard, its parent does.
   */
  static boolean needsOperator(Attempt attempt) {
    return attempt.shard() == null && (attempt.number() > 1 || attempt.isResumed());
  }

  private static void abandonAttempt(Attempt attempt, String reason, Transition next) {
    Key job = attempt.job().key();
    next.pending = null;
    next.add(Effect.RecordOccurrence.of(attempt, Outcome.CANCELLED, reason, true));
    next.add(
        new Effect.RaiseAlert(
            Alert.Type.OUT_OF_ATTEMPTS,
            job,
            attempt.occurrence() + " " + attempt.number(),
            Effect.RaiseAlert.describe(job, attempt.scheduled(), ABANDONED),
            null));
  }

  static void dropAttempt(PendingAttempt pending, Outcome outcome, String reason, Transition next) {
    next.pending = null;
    next.add(Effect.RecordOccurrence.of(pending.attempt(), outcome, reason));
  }

  static void onCancelled(Snapshot before, Transition next) {
    PendingAttempt pending = before.pending();
    TriggerSnapshot trigger = before.trigger();
    if (pending != null) {
      dropAttempt(pending, Outcome.CANCELLED, "It was cancelled while it waited", next);
      CompletionPolicy.notifyDependents(pending.attempt(), false, next);
      CompletionPolicy.completeTrigger(before, pending.attempt(), before.now(), next);
    } else if (trigger != null && trigger.cursor().nominal() != null) {
      onDeleted(before, CANCELLED, next);
      if (!isOverdue(trigger.cursor(), before.now())) {
        next.add(
            Effect.RecordOccurrence.of(
                before, trigger, trigger.cursor().nominal(), Outcome.CANCELLED, CANCELLED, null));
      }
    }
  }

  static void recordDeletion(TriggerSnapshot trigger, Transition next) {
    if (trigger.watermark() != null) {
      next.add(new Effect.RecordDeletion(trigger));
    }
  }

  /**
   * Records the occurrences whose time has come as one cancelled range.
   *
   * @param takenOver the nominal times that a successor will fire; the range starts after those
   */
  static void recordOverdue(
      Snapshot before,
      TriggerSnapshot trigger,
      Predicate<Instant> takenOver,
      String reason,
      Transition next) {
    Cursor cursor = trigger.cursor();
    if (!isOverdue(cursor, before.now())) {
      return;
    }
    Instant first = requireNonNull(cursor.nominal());
    Skipped range = null;
    try {
      FireTimeCalculator calculator = before.createCalculator(trigger);
      range = calculator.owed(cursor, before.now(), reason);
      if (takenOver.test(first)) {
        first =
            range == null
                ? null
                : calculator
                    .nominalsBetween(first, range.to())
                    .limit(MAX_COMPARED_TIMES)
                    .filter(takenOver.negate())
                    .findFirst()
                    .orElse(null);
        range =
            first == null
                ? null
                : calculator.owed(
                    new Cursor(first, first, cursor.previous(), cursor.count()),
                    before.now(),
                    reason);
      }
    } catch (IllegalArgumentException unreadable) {
      // A damaged trigger must still be removable, so only its first overdue time is recorded.
    }
    if (first != null) {
      next.add(
          Effect.RecordOccurrence.of(before, trigger, first, Outcome.CANCELLED, reason, range));
    }
  }

  private static boolean isOverdue(Cursor cursor, Instant now) {
    return cursor.due() != null
        && !(cursor.due().isAfter(now) && requireNonNull(cursor.nominal()).isAfter(now));
  }
}
