package dev.belfry.internal.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.belfry.time.Cursor;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.OnExcluded;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Where a trigger goes on after its schedule has changed, always above its watermark. */
final class ResumePoint {
  private ResumePoint() {}

  /**
   * The watermark that a successor inherits. If a future day was moved back to a working day and
   * has run, it covers that whole day, so that another time of day does not run it again.
   */
  static @Nullable Instant getWatermarkAfterEdit(TriggerSnapshot old, Instant now) {
    Instant watermark = old.watermark();
    Plan plan = old.definition().timing().plan();
    if (watermark == null || !watermark.isAfter(now) || plan.onExcluded() != OnExcluded.PREVIOUS) {
      return watermark;
    }
    Instant nextDay =
        LocalDate.ofInstant(watermark, plan.zone())
            .plusDays(1)
            .atStartOfDay(plan.zone())
            .toInstant();
    Instant next = old.cursor().nominal();
    return (next != null && next.isAfter(watermark) && next.isBefore(nextDay) ? next : nextDay)
        .minusMillis(1);
  }

  /**
   * A successor begins at its own start only if that is new and above the watermark. From any other
   * start it would repeat the past, so it goes on from now, or from its predecessor's overdue time.
   *
   * @return an empty cursor if the schedule has no time left
   */
  static Cursor find(
      TriggerSnapshot old,
      @Nullable Instant watermark,
      Timing timing,
      FireTimeCalculator calculator,
      Instant now) {
    Timing former = old.definition().timing();
    Instant previous = old.cursor().previous();
    Cursor first = calculator.first();
    Cursor fromStart = new Cursor(first.nominal(), first.due(), previous, first.count());
    boolean sameStart = timing.start().equals(former.start());
    if (!sameStart
        && (watermark == null || timing.start().isAfter(watermark))
        && (previous == null || requireNonNull(first.due()).isAfter(previous))) {
      return fromStart;
    }
    boolean sameSteps = sameStart && timing.stepsLike(former);
    Cursor ended = new Cursor(null, null, previous, sameSteps ? old.cursor().count() : 0);
    Instant lowest = watermark == null ? Instant.MIN : watermark.plusMillis(1);
    Instant present = getLater(now, lowest);
    Instant pending = old.cursor().nominal();
    if (timing.plan().schedule() instanceof Schedule.FixedDelay) {
      // A new delay counts from now. An unchanged one, and a time that has come, are kept.
      if (pending != null && (pending.isBefore(now) || sameSteps)) {
        Instant time = getLater(pending, lowest);
        return calculator.recompute(new Cursor(time, time, previous, ended.count()), now);
      }
      return timing.start().isBefore(present)
          ? calculator.afterRun(ended, getLater(now, lowest.minusMillis(watermark == null ? 0 : 1)))
          : fromStart;
    }
    Instant from = pending != null && pending.isBefore(now) ? getLater(pending, lowest) : present;
    // What the new schedule moves back to before the present is due at once.
    boolean movesBack = timing.plan().onExcluded() == OnExcluded.PREVIOUS;
    Instant justBefore = (movesBack && from.isAfter(now) ? now : from).minusMillis(1);
    return calculator
        .nominalsBetween(from, Instant.MAX)
        .findFirst()
        .map(time ->
            calculator.recompute(new Cursor(time, time, previous, ended.count()), justBefore))
        .orElse(ended);
  }

  private static Instant getLater(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }
}
