package dev.belfry.time;

import static dev.belfry.time.Millis.NONE;

import dev.belfry.internal.cron.CronPattern;
import dev.belfry.internal.cron.TextFormats;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes the fire times of one trigger. Immutable and pure: it reads no clock and no default
 * zone, so every node gets the same results. Every search is bounded.
 */
public final class FireTimeCalculator {
  private final Timing timing;
  private final Occurrences occurrences;
  private final Stepper stepper;

  private FireTimeCalculator(Occurrences occurrences) {
    this.timing = occurrences.timing();
    this.occurrences = occurrences;
    this.stepper =
        switch (timing.plan().schedule()) {
          case Schedule.FixedDelay(Duration delay) ->
              new FixedDelayStepper(occurrences, Millis.of(delay));
          case Schedule.Once _,
              Schedule.Simple _,
              Schedule.Cron _,
              Schedule.CalendarInterval _,
              Schedule.DailyInterval _ ->
              new PlannedStepper(occurrences);
        };
  }

  /**
   * Creates a calculator, which is cheap enough to do for each firing.
   *
   * @param triggerId seeds the jitter
   * @param calendars finds a calendar by name, or returns null
   * @throws IllegalArgumentException if the plan names an unknown calendar
   */
  public static FireTimeCalculator of(
      Timing timing, UUID triggerId, Function<String, @Nullable CalendarDefinition> calendars) {
    CalendarFilter included = CalendarFilter.UNRESTRICTED;
    if (!timing.plan().calendars().isEmpty()) {
      List<CalendarDefinition> found = new ArrayList<>();
      for (String name : timing.plan().calendars()) {
        CalendarDefinition calendar = calendars.apply(name);
        if (calendar == null) {
          throw new IllegalArgumentException("There is no calendar named '" + name + "'");
        }
        found.add(calendar);
      }
      included = new CalendarFilter(found, true);
    }
    long seed = triggerId.getMostSignificantBits() ^ triggerId.getLeastSignificantBits();
    return new FireTimeCalculator(new Occurrences(timing, included, seed));
  }

  /**
   * The cursor of a new trigger, computed from its start.
   *
   * @throws IllegalArgumentException if the trigger can never fire, with the cause
   */
  public Cursor first() {
    Position first = stepper.findFirst();
    if (first.isEmpty() || !isScheduled(first)) {
      throw new IllegalArgumentException(
          "The schedule can never fire: " + explainNoFireTime(first));
    }
    return first.toCursor();
  }

  /**
   * Decides what to do with a due trigger. The next cursor is empty or due later than this one; if
   * it is due already, step again.
   *
   * @param defaultThreshold the lateness that is a misfire, unless the plan has its own
   * @throws IllegalArgumentException if nothing is scheduled, or it is not due at {@code now}
   */
  public Step step(Cursor cursor, Instant now, Duration defaultThreshold) {
    Position position = Position.of(cursor);
    long time = Millis.floor(now);
    if (position.due() > time) {
      throw new IllegalArgumentException("Nothing is due at " + now + ": " + cursor);
    }
    Duration planThreshold = timing.plan().misfireThreshold();
    return stepper.step(
        position,
        time,
        time - position.due()
            > (planThreshold == null ? defaultThreshold : planThreshold).toMillis());
  }

  /**
   * Schedules a fixed delay's next occurrence after its run has ended. The result is empty if the
   * trigger's end comes first. Any other schedule's cursor, and one that already has a due time, is
   * returned unchanged.
   */
  public Cursor afterRun(Cursor cursor, Instant endedAt) {
    return cursor.due() == null && stepper instanceof FixedDelayStepper delay
        ? delay.afterRun(Position.of(cursor), Millis.ceiling(endedAt)).toCursor()
        : cursor;
  }

  /**
   * The cursor after a calendar has changed. An overdue occurrence is kept: its step runs it or, if
   * it is now excluded, records it as skipped. Otherwise only the future changes. The result is
   * empty if the calendars exclude every remaining time; a later change can restore an occurrence.
   */
  public Cursor recompute(Cursor cursor, Instant now) {
    Position position = Position.of(cursor);
    long time = Millis.floor(now);
    return position.due() <= time ? cursor : stepper.recompute(position, time).toCursor();
  }

  /**
   * The occurrences from the cursor's on whose nominal or due time is not after {@code now}. Null
   * if there is at most one.
   */
  public @Nullable Skipped owed(Cursor cursor, Instant now, String reason) {
    Position position = Position.of(cursor);
    long last =
        stepper instanceof FixedDelayStepper || position.isEmpty()
            ? position.nominal()
            : occurrences.findLastOutstandingBy(position.nominal(), Millis.floor(now));
    return last == position.nominal()
        ? null
        : occurrences.toSkipped(position.nominal(), last, reason);
  }

  /**
   * Up to {@code limit} due times, from the cursor's own on, if nothing misfires. For a fixed delay
   * it assumes runs of zero duration. It ends at the last date that the calendars cover.
   */
  public List<Instant> upcoming(Cursor cursor, int limit) {
    List<Instant> times = new ArrayList<>();
    Position position = Position.of(cursor);
    if (!position.isEmpty() && !isScheduled(position)) {
      position = stepper.findSuccessor(position).withCount(position.count());
    }
    for (;
        times.size() < limit
            && !position.isEmpty()
            && isScheduled(position)
            && isCovered(position.toCursor());
        position = stepper.findSuccessor(position)) {
      times.add(Instant.ofEpochMilli(position.due()));
    }
    return times;
  }

  /**
   * The nominal times from {@code from} to {@code to}, both included, that the calendars include or
   * move. Lazy and ascending. It assumes no misfires, and runs of zero duration.
   */
  public Stream<Instant> nominalsBetween(Instant from, Instant to) {
    long first = Millis.ceiling(from);
    long last = Millis.floor(to);
    long maxFirings = timing.maxFirings();
    long start = timing.start().toEpochMilli();
    // A count that one firing per second could exhaust by then is iterated from the start.
    long begin = maxFirings <= (last - start) / 1000 ? start : first;
    return LongStream.iterate(
            occurrences.findNext(begin), t -> t <= last, t -> occurrences.findNext(t + 1))
        .filter(occurrences::isScheduled)
        .limit(maxFirings)
        .filter(time -> time >= first)
        .mapToObj(Instant::ofEpochMilli);
  }

  /** The business dates of the occurrence at a nominal time. */
  public BusinessDates getBusinessDates(Instant nominal) {
    return new BusinessDateCalculator(timing, occurrences.filter()).computeDates(nominal);
  }

  /** The first time after the last covered date of a calendar, or null if all times are covered. */
  public @Nullable Instant getCoverageEnd() {
    return Millis.toInstant(occurrences.filter().getCoverageEnd());
  }

  /**
   * Whether the calendars cover the cursor's nominal and due time. If they do not, the cursor is
   * provisional: it is at the first time that they may yet include.
   */
  public boolean isCovered(Cursor cursor) {
    Position position = Position.of(cursor);
    return position.isEmpty()
        || Math.max(position.nominal(), position.due()) < occurrences.filter().getCoverageEnd();
  }

  private boolean isScheduled(Position position) {
    return stepper instanceof FixedDelayStepper
        ? occurrences.filter().includes(position.due())
        : occurrences.isScheduled(position.nominal());
  }

  private String explainNoFireTime(Position reached) {
    Plan plan = timing.plan();
    long start = timing.start().toEpochMilli();
    if (Series.of(timing).findNext(start) != NONE) {
      String names =
          TextFormats.formatList(plan.calendars().stream().map(name -> "'" + name + "'").toList());
      return (plan.calendars().size() == 1
              ? "the calendar " + names + " excludes"
              : "the calendars " + names + " exclude")
          + " all its times"
          + (reached.isEmpty()
              ? ""
              : " as far as the search goes, " + Millis.toInstant(reached.due()));
    }
    Timing unbounded = new Timing(plan, timing.start(), null);
    if (Series.of(unbounded) instanceof Series.Cron cron && cron.findNext(start) == NONE) {
      CronPattern pattern = cron.pattern();
      return "no date from %s on matches %s of '%s'"
          .formatted(
              timing.start().atZone(plan.zone()).toLocalDate(),
              pattern.describeDateFields(),
              pattern.normalizedText());
    }
    return "it has no time from its start, "
        + timing.start()
        + ", to its end, "
        + Millis.toInstant(timing.endMillis());
  }
}
