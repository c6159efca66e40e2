package dev.belfry.time;

import static dev.belfry.time.Millis.DAY;
import static dev.belfry.time.Millis.NONE;

import dev.belfry.internal.cron.CronPattern;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/** The nominal times of a schedule between its start and end, before any calendar. */
sealed interface Series {
  /** The first time at or after {@code from}, or {@link Millis#NONE}. */
  long findNext(long from);

  /**
   * As in Quartz, a cron or daily schedule can fire at its end, and the others only before it,
   * unless the end is also the start. A fixed delay is computed with runs of zero duration.
   */
  static Series of(Timing timing) {
    long start = timing.start().toEpochMilli();
    long end = timing.endMillis();
    long beforeEnd = timing.end() == null ? end : Math.max(start, end - 1);
    ZoneId zone = timing.plan().zone();
    return switch (timing.plan().schedule()) {
      case Schedule.Once _ -> new FixedRate(start, start, 1);
      case Schedule.Simple simple -> {
        long interval = Math.max(1, Millis.of(simple.interval()));
        long repeats = simple.repeatCount();
        boolean counted = repeats >= 0 && repeats <= (beforeEnd - start) / interval;
        yield new FixedRate(start, counted ? start + repeats * interval : beforeEnd, interval);
      }
      case Schedule.FixedDelay delay -> new FixedRate(start, end, Millis.of(delay.delay()));
      case Schedule.Cron cron -> new Cron(start, end, cron.pattern(), WallClock.of(zone));
      case Schedule.DailyInterval daily -> new DailyWindow(start, end, daily, WallClock.of(zone));
      case Schedule.CalendarInterval every ->
          every.unit().isTimeBased()
              ? new FixedRate(
                  start, beforeEnd, every.unit().getDuration().toMillis() * every.interval())
              : new DateSteps(start, beforeEnd, every, WallClock.of(zone));
    };
  }

  private static long limitTo(long last, long time) {
    return time <= last ? time : NONE;
  }

  /** Equal steps of elapsed time. */
  record FixedRate(long start, long last, long interval) implements Series {
    @Override
    public long findNext(long from) {
      if (from <= start) {
        return start;
      }
      return from > last
          ? NONE
          : limitTo(last, start + Math.ceilDiv(from - start, interval) * interval);
    }
  }

  /** The times that a cron expression matches. */
  record Cron(long start, long last, CronPattern pattern, WallClock clock) implements Series {
    @Override
    public long findNext(long from) {
      long time = Math.max(from, start);
      if (time > last) {
        return NONE;
      }
      if (pattern.coversEveryHour()) {
        return limitTo(last, findInElapsedTime(time));
      }
      long local = findLocalMatch(clock.getFirstUnreachedLocal(time));
      return local == NONE ? NONE : limitTo(last, clock.toInstant(local));
    }

    /** Every instant at which the clock shows a match, so twice in a repeated hour. */
    private long findInElapsedTime(long from) {
      long time = from;
      while (time <= last) {
        WallClock.Span span = clock.getSpan(time);
        long local = findLocalMatch(time + span.offset());
        if (local != NONE && local - span.offset() < span.until()) {
          return local - span.offset();
        }
        // Even with no match ahead, an imminent offset transition can repeat a matching time.
        if (local == NONE && span.until() > time + DAY) {
          return NONE;
        }
        time = span.until();
      }
      return NONE;
    }

    private long findLocalMatch(long local) {
      long second = pattern.findNext(Math.ceilDiv(local, 1000));
      return second == CronPattern.NONE ? NONE : second * 1000;
    }
  }

  /** Equal steps of the wall clock through a window of each chosen day. */
  record DailyWindow(long start, long last, Schedule.DailyInterval window, WallClock clock)
      implements Series {
    @Override
    public long findNext(long from) {
      if (from > last) {
        return NONE;
      }
      long local = clock.getFirstUnreachedLocal(Math.max(from, start));
      long windowStart = window.from().toSecondOfDay() * 1000L;
      long step = window.unit().getDuration().toMillis() * window.interval();
      long day = Math.floorDiv(local, DAY);
      long time =
          windowStart + Math.max(0, Math.ceilDiv(local - day * DAY - windowStart, step)) * step;
      while (time > window.until().toSecondOfDay() * 1000L
          || !window.days().contains(DayOfWeek.THURSDAY.plus(day))) {
        day++;
        time = windowStart;
      }
      return limitTo(last, clock.toInstant(day * DAY + time));
    }
  }

  /** Whole days, weeks, months or years, each counted from the start so that none drifts. */
  record DateSteps(long start, long last, Schedule.CalendarInterval every, WallClock clock)
      implements Series {
    @Override
    public long findNext(long from) {
      if (from <= start) {
        return start;
      }
      if (from > last) {
        return NONE;
      }
      long origin = clock.toLocal(start);
      LocalDate firstDate = toLocalDate(origin);
      ChronoUnit unit = every.unit();
      long available = unit.between(firstDate, toLocalDate(clock.toLocal(last)).plusMonths(1));
      long passed = unit.between(firstDate, toLocalDate(clock.getFirstUnreachedLocal(from)));
      long units = Math.max(1, passed / every.interval()) * every.interval();
      for (; units <= available; units += every.interval()) {
        long local = firstDate.plus(units, unit).toEpochDay() * DAY + Math.floorMod(origin, DAY);
        long time = clock.toInstant(local);
        if (time >= from && !(every.skipMissingHour() && clock.toLocal(time) != local)) {
          return limitTo(last, time);
        }
      }
      return NONE;
    }

    private static LocalDate toLocalDate(long local) {
      return LocalDate.ofEpochDay(Math.floorDiv(local, DAY));
    }
  }
}
