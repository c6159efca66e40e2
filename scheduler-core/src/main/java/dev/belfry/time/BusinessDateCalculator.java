package dev.belfry.time;

import static dev.belfry.time.Millis.DAY;

import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Computes the business dates of a trigger's occurrences. A date is a business date if the
 * calendars include it, or if the trigger has an occurrence on it that is moved to another day.
 */
record BusinessDateCalculator(Timing timing, CalendarFilter filter) {
  private static final int MAX_SEARCH_DAYS = 10 * 366;

  BusinessDates computeDates(Instant nominal) {
    LocalDate date = LocalDate.ofInstant(nominal, timing.plan().zone());
    return new BusinessDates(
        date, filter.isUnrestricted() ? date.minusDays(1) : findPrevious(Millis.floor(nominal)));
  }

  private @Nullable LocalDate findPrevious(long nominal) {
    WallClock clock = WallClock.of(timing.plan().zone());
    long local = clock.toLocal(nominal);
    for (int days = 1; days <= MAX_SEARCH_DAYS; days++) {
      long time = clock.toInstant(local - days * DAY);
      long day = Math.floorDiv(local, DAY) - days;
      if (time >= filter.getCoverageEnd()) {
        return null;
      }
      if (filter.includesDay(time) || hasMovedOccurrence(clock, day)) {
        return LocalDate.ofEpochDay(day);
      }
    }
    return null;
  }

  private boolean hasMovedOccurrence(WallClock clock, long day) {
    if (timing.plan().onExcluded() == OnExcluded.SKIP) {
      return false;
    }
    long dayStart = clock.toInstant(day * DAY);
    return Series.of(timing.extendBackTo(Instant.ofEpochMilli(dayStart))).findNext(dayStart)
        < clock.toInstant((day + 1) * DAY);
  }
}
