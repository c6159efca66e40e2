package dev.belfry.internal.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.Limits;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Cursor;
import dev.belfry.time.FireTimeCalculator;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;

/**
 * What a trigger does at the last covered date of a calendar. It stops in the ERROR phase, with its
 * cursor at the first uncovered time. When the calendar is extended, the occurrences that have
 * passed meanwhile become pending attempts, so that no misfire policy applies to them.
 */
public final class CoveragePolicy {
  private static final String PROBLEM_PREFIX = "Its next time is after the last covered date of ";

  private CoveragePolicy() {}

  /** Whether a trigger has stopped at the last covered date of a calendar. */
  public static boolean isStopped(TriggerSnapshot trigger) {
    String problem = trigger.problem();
    return problem != null && problem.startsWith(PROBLEM_PREFIX);
  }

  /** Stops a due trigger whose cursor is not covered. */
  static void stopTrigger(Snapshot before, TriggerSnapshot trigger, Transition next) {
    CalendarDefinition calendar =
        trigger.definition().timing().plan().calendars().stream()
            .map(name -> requireNonNull(before.calendars().apply(name)))
            .filter(one -> one.findLastCoveredDate() != null)
            .min(Comparator.comparing(one -> requireNonNull(one.findLastCoveredDate())))
            .orElseThrow();
    Lifecycle.failTrigger(
        before.now(),
        "%scalendar '%s', %s. Extend the calendar; the occurrences since then will run"
            .formatted(PROBLEM_PREFIX, calendar.name(), calendar.findLastCoveredDate()),
        next);
  }

  /** Resumes a stopped trigger if its calendars now cover its cursor. The snapshot has its job. */
  static void resumeTrigger(Snapshot before, TriggerSnapshot stopped, Transition next) {
    FireTimeCalculator calculator = before.createCalculator(stopped);
    Instant nominal = requireNonNull(stopped.cursor().nominal());
    Instant due = requireNonNull(stopped.cursor().due());
    // The cursor is provisional, so it is recomputed as of the moment before it fell due.
    Cursor cursor =
        calculator.recompute(
            stopped.cursor(), (due.isBefore(nominal) ? due : nominal).minusMillis(1));
    if (cursor.equals(stopped.cursor()) && !calculator.isCovered(cursor)) {
      return;
    }
    next.trigger = stopped.moveTo(cursor, Phase.EXHAUSTED);
    JobSnapshot job = before.job();
    for (int count = 0;
        job != null && job.problem() == null && count < Limits.MAX_BACKFILL_COUNT;
        count++) {
      TriggerSnapshot trigger = next.trigger;
      Instant dueAt = trigger == null ? null : trigger.cursor().due();
      if (trigger == null
          || dueAt == null
          || dueAt.isAfter(before.now())
          || !calculator.isCovered(trigger.cursor())) {
        return;
      }
      FiringPolicy.applyStep(
          before,
          job,
          trigger,
          calculator,
          calculator.step(trigger.cursor(), dueAt, Duration.ZERO),
          Admission.HOLD,
          next);
    }
  }
}
