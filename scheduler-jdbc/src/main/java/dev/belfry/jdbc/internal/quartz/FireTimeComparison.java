package dev.belfry.jdbc.internal.quartz;

import static dev.belfry.jdbc.internal.quartz.table.TriggerRowReader.toInstant;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.jdbc.internal.quartz.table.DefaultZone;
import dev.belfry.jdbc.internal.quartz.table.TriggerRowReader;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneOffsetTransition;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.impl.calendar.BaseCalendar;
import org.quartz.spi.OperableTrigger;

/** Finds where Quartz and Belfry would fire a trigger differently, within fixed bounds. */
final class FireTimeComparison {
  /** Enough for a monthly trigger to pass a February. */
  private static final int COMPARED_FIRINGS = 14;

  private static final int CLOCK_CHANGES = 2;
  private static final Duration CLOCK_CHANGE_HORIZON = Duration.ofDays(370);

  private static final Duration BEFORE_CHANGE = Duration.ofHours(3);
  private static final Duration AFTER_CHANGE = Duration.ofHours(36);
  private static final int MAX_EXCLUDED_TIMES = 5_000;
  private static final int MAX_CACHE_SIZE = 10_000;

  /** Quartz tests each time of a schedule against its calendar, for up to a century. */
  private static final class BoundedCalendar extends BaseCalendar {
    private static final long serialVersionUID = 1L;

    private int excluded;

    BoundedCalendar(@Nullable Calendar calendar) {
      super(calendar);
    }

    @Override
    public boolean isTimeIncluded(long time) {
      return super.isTimeIncluded(time) || ++excluded > MAX_EXCLUDED_TIMES;
    }

    boolean isExhausted() {
      return excluded > MAX_EXCLUDED_TIMES;
    }
  }

  /** The inputs that determine a cron trigger's fire times. */
  private record CronCacheKey(Plan plan, Instant next, @Nullable Instant end) {}

  private final Map<String, Calendar> originalCalendars;
  private final Map<String, CalendarDefinition> calendars;
  private final Map<CronCacheKey, Optional<String>> cache = new HashMap<>();

  FireTimeComparison(
      Map<String, Calendar> originalCalendars, Map<String, CalendarDefinition> calendars) {
    this.originalCalendars = originalCalendars;
    this.calendars = calendars;
  }

  Optional<String> findFirstDifference(TriggerRowReader.Converted trigger) {
    Timing timing = trigger.imported().definition().timing();
    Instant next = trigger.imported().cursor().due();
    if (next == null || !calendars.keySet().containsAll(timing.plan().calendars())) {
      return Optional.empty();
    }
    Supplier<Optional<String>> search =
        () -> DefaultZone.callInZone(timing.plan().zone(), () -> compareFirings(trigger, timing));
    if (!(timing.plan().schedule() instanceof Schedule.Cron)) {
      return search.get();
    }
    if (cache.size() == MAX_CACHE_SIZE) {
      cache.clear();
    }
    return cache.computeIfAbsent(
        new CronCacheKey(timing.plan(), next, timing.end()), _ -> search.get());
  }

  private Optional<String> compareFirings(TriggerRowReader.Converted trigger, Timing timing) {
    ZoneId zone = timing.plan().zone();
    List<Instant> belfryTimes =
        FireTimeCalculator.of(timing, new UUID(0, 0), calendars::get)
            .upcoming(trigger.imported().cursor(), COMPARED_FIRINGS);
    OperableTrigger quartz = (OperableTrigger) trigger.original().clone();
    BoundedCalendar calendar = new BoundedCalendar(originalCalendars.get(quartz.getCalendarName()));
    for (int i = 0; i < COMPARED_FIRINGS && !calendar.isExhausted(); i++) {
      Instant quartzTime = toInstant(quartz.getNextFireTime());
      Instant belfryTime = i < belfryTimes.size() ? belfryTimes.get(i) : null;
      if (!Objects.equals(quartzTime, belfryTime)) {
        return describeDifference(quartzTime, belfryTime, zone);
      }
      if (quartzTime == null) {
        return Optional.empty();
      }
      quartz.triggered(calendar);
    }
    return belfryTimes.size() < COMPARED_FIRINGS
        ? Optional.empty()
        : compareAtClockChanges(trigger.original(), timing, belfryTimes.get(0));
  }

  private Optional<String> compareAtClockChanges(
      OperableTrigger quartz, Timing timing, Instant next) {
    Instant from = next;
    for (int i = 0; i < CLOCK_CHANGES; i++) {
      ZoneOffsetTransition change = timing.plan().zone().getRules().nextTransition(from);
      if (change == null || change.getInstant().isAfter(next.plus(CLOCK_CHANGE_HORIZON))) {
        break;
      }
      from = change.getInstant();
      // A frequent schedule reaches COMPARED_FIRINGS early, so the comparison restarts where a
      // repeated hour
      // begins, and at the change itself.
      for (Duration leadIn : List.of(BEFORE_CHANGE, change.getDuration().abs(), Duration.ZERO)) {
        Instant start = Collections.max(List.of(from.minus(leadIn).minusSeconds(1), next));
        Optional<String> found = compareBetween(quartz, timing, start, from.plus(AFTER_CHANGE));
        if (found.isPresent()) {
          return found;
        }
      }
    }
    return Optional.empty();
  }

  private Optional<String> compareBetween(
      OperableTrigger quartz, Timing timing, Instant from, Instant to) {
    Calendar calendar = originalCalendars.get(quartz.getCalendarName());
    Instant at = from;
    for (int i = 0; i < COMPARED_FIRINGS; i++) {
      Instant quartzTime = toInstant(quartz.getFireTimeAfter(Date.from(at)));
      Instant belfryTime = timing.nominalAfter(at);
      at =
          Collections.min(
              List.of(requireNonNullElse(quartzTime, to), requireNonNullElse(belfryTime, to)));
      if (!at.isBefore(to)) {
        break;
      }
      if (!Objects.equals(quartzTime, belfryTime)
          && (calendar == null || calendar.isTimeIncluded(at.toEpochMilli()))) {
        return describeDifference(quartzTime, belfryTime, timing.plan().zone());
      }
    }
    return Optional.empty();
  }

  private static Optional<String> describeDifference(
      @Nullable Instant quartzTime, @Nullable Instant belfryTime, ZoneId zone) {
    return Optional.of(
        "where Quartz "
            + describeFiring(quartzTime, zone)
            + ", Belfry "
            + describeFiring(belfryTime, zone));
  }

  private static String describeFiring(@Nullable Instant time, ZoneId zone) {
    return time == null
        ? "fires no more"
        : "fires at " + DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atZone(zone));
  }
}
