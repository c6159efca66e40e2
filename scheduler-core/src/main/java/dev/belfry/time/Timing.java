package dev.belfry.time;

import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A plan with its start and end, which have millisecond precision.
 *
 * @param start rounded up, so that nothing fires early; in the years 1 to 9999
 * @param end null for none; an end after the year 9999 is taken as none
 */
public record Timing(Plan plan, Instant start, @Nullable Instant end) {
  private static final long MAX_COUNTED_FIRINGS = 1_000_000;

  public Timing {
    Preconditions.requirePresent("plan", plan);
    Preconditions.requirePresent("start", start);
    if (start.isBefore(Millis.MIN_INSTANT) || Millis.ceiling(start) > Millis.MAX) {
      throw new IllegalArgumentException(
          "The start must be in the years 1 to 9999, but was " + start);
    }
    if (end != null && end.isBefore(start)) {
      throw new IllegalArgumentException("The end, " + end + ", is before the start, " + start);
    }
    start = Instant.ofEpochMilli(Millis.ceiling(start));
    if (end != null) {
      long last = Math.max(Millis.floor(end), start.toEpochMilli());
      end = last > Millis.MAX ? null : Instant.ofEpochMilli(last);
    }
  }

  /**
   * Whether declaring this timing again keeps the stored trigger's identity and cursor. It does if
   * the two differ only in their misfire policy and threshold, the spelling of a cron expression, a
   * zone that affects no fire time, what a misfire rewrote, or starts of which neither is in the
   * future. For a schedule that fires once, the start always counts.
   */
  public boolean continues(Timing stored, Instant now) {
    Plan other = stored.plan;
    return sharesRhythm(stored, now)
        && Objects.equals(end, stored.end)
        && Set.copyOf(plan.calendars()).equals(Set.copyOf(other.calendars()))
        && plan.onExcluded() == other.onExcluded()
        && plan.jitter().equals(other.jitter());
  }

  /** As {@link #continues}, but ignoring the end, the calendars and the jitter. */
  public boolean sharesRhythm(Timing stored, Instant now) {
    long nowMillis = Millis.ceiling(now);
    boolean bothStarted =
        start.toEpochMilli() <= nowMillis && stored.start.toEpochMilli() <= nowMillis;
    Schedule schedule = canonicalize(plan.schedule());
    return schedule.equals(canonicalize(stored.plan.schedule()))
        && (start.equals(stored.start) || (bothStarted && !schedule.equals(new Schedule.Once())))
        && (end == null || !end.isBefore(stored.start))
        && (!plan.usesZone() || plan.zone().getRules().equals(stored.plan.zone().getRules()));
  }

  /**
   * This timing with a start no later than {@code time}, if its schedule is a cron expression,
   * which names its times whatever its start. Any other timing is returned unchanged.
   */
  public Timing extendBackTo(Instant time) {
    return plan.schedule() instanceof Schedule.Cron && time.isBefore(start)
        ? new Timing(plan, time, end)
        : this;
  }

  /** Whether it ends after a number of firings. */
  public boolean hasCount() {
    return !withoutCount(plan.schedule()).equals(plan.schedule());
  }

  /** Whether the two schedules differ at most in their number of firings. */
  public boolean stepsLike(Timing other) {
    return withoutCount(plan.schedule()).equals(withoutCount(other.plan.schedule()));
  }

  private static Schedule withoutCount(Schedule schedule) {
    return switch (schedule) {
      case Schedule.Simple simple when !simple.interval().isZero() ->
          new Schedule.Simple(simple.interval(), Schedule.FOREVER);
      case Schedule.DailyInterval daily ->
          new Schedule.DailyInterval(
              daily.interval(),
              daily.unit(),
              daily.days(),
              daily.from(),
              daily.until(),
              Schedule.FOREVER);
      case Schedule.Once _,
          Schedule.Simple _,
          Schedule.FixedDelay _,
          Schedule.Cron _,
          Schedule.CalendarInterval _ ->
          schedule;
    };
  }

  /**
   * What to store when this timing {@linkplain #sharesRhythm shares its recurrence} with {@code
   * stored}: this plan, with the start and the remaining repeats on which the stored cursor
   * depends.
   */
  public Timing continuing(Timing stored) {
    Plan continued =
        switch (stored.plan.schedule()) {
          case Schedule.Simple simple -> plan.withSchedule(simple);
          case Schedule.Once _,
              Schedule.FixedDelay _,
              Schedule.Cron _,
              Schedule.CalendarInterval _,
              Schedule.DailyInterval _ ->
              plan;
        };
    return new Timing(continued, stored.start, end);
  }

  /** The first nominal time after {@code time}, without regard to calendars, or null. */
  public @Nullable Instant nominalAfter(Instant time) {
    return Millis.toInstant(Series.of(this).findNext(Millis.floor(time) + 1));
  }

  /**
   * The last nominal time, without regard to calendars, or null if there is no last one. A daily
   * interval's count is not iterated beyond a million.
   */
  public @Nullable Instant finalNominal() {
    Plan withoutCalendars = Plan.of(plan.schedule(), plan.zone());
    Occurrences times =
        new Occurrences(new Timing(withoutCalendars, start, end), CalendarFilter.UNRESTRICTED, 0);
    long last = times.findNext(start.toEpochMilli());
    if (last == Millis.NONE) {
      return null;
    }
    if (maxFirings() <= MAX_COUNTED_FIRINGS) {
      for (long count = 1;
          hasRemainingFirings(count) && times.findNext(last + 1) != Millis.NONE;
          count++) {
        last = times.findNext(last + 1);
      }
      return Instant.ofEpochMilli(last);
    }
    // A schedule that still fires in the last supported century counts as unbounded.
    boolean unbounded =
        end == null && times.findNext(Millis.MAX - 36_500 * Millis.DAY) != Millis.NONE;
    return unbounded ? null : Instant.ofEpochMilli(times.findLast(last));
  }

  /** The end, or the end of the supported years. */
  long endMillis() {
    return end == null ? Millis.MAX : end.toEpochMilli();
  }

  /**
   * A daily interval ends by how often it fired. A simple schedule's count only bounds its times.
   */
  long maxFirings() {
    return switch (plan.schedule()) {
      case Schedule.DailyInterval daily when daily.repeatCount() >= 0 ->
          Math.min(daily.repeatCount(), Long.MAX_VALUE - 1) + 1;
      case Schedule.Once _,
          Schedule.Simple _,
          Schedule.FixedDelay _,
          Schedule.Cron _,
          Schedule.CalendarInterval _,
          Schedule.DailyInterval _ ->
          Long.MAX_VALUE;
    };
  }

  boolean hasRemainingFirings(long timesFired) {
    return timesFired < maxFirings();
  }

  /** Maps equivalent spellings of a schedule to one value. */
  private static Schedule canonicalize(Schedule schedule) {
    return switch (schedule) {
      case Schedule.Cron cron -> new Schedule.Cron(cron.pattern().normalizedText(), cron.dialect());
      case Schedule.Simple simple -> {
        long repeats = Objects.requireNonNullElse(simple.declaredCount(), simple.repeatCount());
        yield repeats == 0 ? new Schedule.Once() : new Schedule.Simple(simple.interval(), repeats);
      }
      case Schedule.Once _,
          Schedule.FixedDelay _,
          Schedule.CalendarInterval _,
          Schedule.DailyInterval _ ->
          schedule;
    };
  }

  /** Whether its schedule has only one time. */
  public boolean firesOnce() {
    Schedule schedule = plan.schedule();
    return schedule instanceof Schedule.Once
        || (schedule instanceof Schedule.Simple simple
            && Objects.requireNonNullElse(simple.declaredCount(), simple.repeatCount()) == 0);
  }
}
