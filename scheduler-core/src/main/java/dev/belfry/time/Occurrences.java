package dev.belfry.time;

import static dev.belfry.time.Millis.DAY;
import static dev.belfry.time.Millis.NONE;

import java.time.Instant;
import java.util.function.LongPredicate;

/**
 * A trigger's occurrences: the nominal times that its calendars include or move, and when each is
 * due. They are always processed in nominal order, so none can be repeated or omitted.
 */
final class Occurrences {
  /** The maximum move of an occurrence, in days. One that needs more is dropped. */
  static final int MAX_MOVE_DAYS = 366;

  private static final int MAX_COUNTED_OCCURRENCES = 2_000;

  private final Timing timing;
  private final Series series;
  private final CalendarFilter filter;
  private final long seed;
  private final long jitter;
  private final OnExcluded onExcluded;

  Occurrences(Timing timing, CalendarFilter filter, long seed) {
    this.timing = timing;
    this.series = Series.of(timing);
    this.filter = filter;
    this.seed = seed;
    this.jitter = Millis.of(timing.plan().jitter());
    this.onExcluded = timing.plan().onExcluded();
  }

  /** The same trigger's occurrences under another timing. */
  Occurrences withTiming(Timing other) {
    return new Occurrences(other, filter, seed);
  }

  Timing timing() {
    return timing;
  }

  CalendarFilter filter() {
    return filter;
  }

  /**
   * The first nominal time at or after {@code from}, or {@link Millis#NONE}. A search that reaches
   * its step limit returns a time to resume from, for which {@link #isScheduled} is false.
   */
  long findNext(long from) {
    return findNext(from, NONE);
  }

  private long findNext(long from, long limit) {
    if (onExcluded == OnExcluded.SKIP) {
      return filter.findIncluded(series, from, limit);
    }
    long nominal = series.findNext(from);
    for (int steps = 0; nominal != NONE && nominal <= limit; steps += MAX_MOVE_DAYS) {
      if (steps >= CalendarFilter.MAX_STEPS) {
        return nominal;
      }
      long moved = moveToIncludedDay(nominal);
      if (moved == NONE) {
        nominal = series.findNext(nominal + 1);
      } else if (precedesStart(moved)) {
        // A time that moved before the start counts as one step, not as a full move.
        nominal = series.findNext(nominal + 1);
        steps -= MAX_MOVE_DAYS - 1;
      } else {
        return nominal;
      }
    }
    return NONE;
  }

  /** Whether the calendars include this nominal time, or can move it. */
  boolean isScheduled(long nominal) {
    if (filter.isUnrestricted()) {
      return true;
    }
    long moved = moveToIncludedDay(nominal);
    return moved != NONE && !precedesStart(moved);
  }

  /** Where the start is only a bound, nothing moves before it. Elsewhere it is an occurrence. */
  private boolean precedesStart(long time) {
    return (series instanceof Series.Cron || series instanceof Series.DailyWindow)
        && time < timing.start().toEpochMilli();
  }

  /** When an occurrence is due, after its move and jitter. */
  long computeDueTime(long nominal) {
    long time = onExcluded == OnExcluded.SKIP ? nominal : moveToIncludedDay(nominal);
    if (time == NONE) {
      return nominal;
    }
    if (time > nominal) {
      // A moved occurrence must not delay a later one that needs no move.
      long ordinary = filter.findIncluded(series, nominal, time);
      time = ordinary != NONE && filter.includes(ordinary) ? ordinary : time;
    }
    return applyJitter(time, nominal);
  }

  /** Adds the occurrence's own jitter to {@code time}, unless that would leave included time. */
  long applyJitter(long time, long nominal) {
    if (jitter == 0) {
      return time;
    }
    // Stored due times depend on this hash, so it must be the same on every node and version.
    long bits = (seed ^ nominal) * 0x9E3779B97F4A7C15L;
    bits = (bits ^ (bits >>> 32)) * 0xD6E8FEB86659FD93L;
    long later = Math.min(time + Math.floorMod(bits ^ (bits >>> 32), jitter + 1), Millis.MAX);
    return filter.includes(later) ? later : time;
  }

  private long moveToIncludedDay(long nominal) {
    if (filter.includes(nominal)) {
      return nominal;
    }
    if (onExcluded != OnExcluded.SKIP) {
      WallClock clock = WallClock.of(timing.plan().zone());
      long local = clock.toLocal(nominal);
      long direction = onExcluded == OnExcluded.NEXT ? DAY : -DAY;
      for (int days = 1; days <= MAX_MOVE_DAYS; days++) {
        long time = clock.toInstant(local + days * direction);
        if (filter.includes(time)) {
          return time;
        }
      }
    }
    return NONE;
  }

  /** The last occurrence that is due by {@code time}, given that {@code first} is. */
  long findLastDueBy(long first, long time) {
    return findLastBy(first, time, nominal -> computeDueTime(nominal) <= time);
  }

  /** As {@link #findLastDueBy}, with those whose nominal time has passed but that are due later. */
  long findLastOutstandingBy(long first, long time) {
    return findLastBy(first, time, nominal -> nominal <= time || computeDueTime(nominal) <= time);
  }

  /**
   * Future nominal times that were moved back can be due while others between them are not. A
   * bisection could miss those, so a linear scan precedes it.
   */
  private long findLastBy(long first, long time, LongPredicate predicate) {
    long last = bisectLast(first, time, predicate);
    if (onExcluded != OnExcluded.PREVIOUS) {
      return last;
    }
    long bound = time + (MAX_MOVE_DAYS + 1) * DAY;
    for (int steps = 0; steps < MAX_COUNTED_OCCURRENCES; steps++) {
      long following = findNext(last + 1, bound);
      if (following == NONE || !predicate.test(following)) {
        return last;
      }
      last = following;
    }
    return bisectLast(last, bound, predicate);
  }

  /** The final occurrence, given one of them. */
  long findLast(long first) {
    return bisectLast(first, timing.endMillis(), nominal -> true);
  }

  /**
   * Bisects, so a year of seconds takes some 35 searches. Jitter and moves can put due times a
   * little out of order; the result is then one that satisfies the predicate and whose successor
   * does not.
   */
  private long bisectLast(long first, long bound, LongPredicate predicate) {
    long last = first;
    long high = bound;
    while (true) {
      long following = findNext(last + 1, bound);
      if (following == NONE || !predicate.test(following)) {
        return last;
      }
      last = following;
      high = high > last ? high : bound;
      long middle = last + (high - last + 1) / 2;
      long found = findNext(middle, high);
      if (found != NONE && predicate.test(found)) {
        last = found;
      } else {
        high = middle - 1;
      }
    }
  }

  /** The occurrences from {@code first} to {@code last} as a range that will not run. */
  Skipped toSkipped(long first, long last, String reason) {
    return new Skipped(
        Instant.ofEpochMilli(first), Instant.ofEpochMilli(last), countBetween(first, last), reason);
  }

  private long countBetween(long first, long last) {
    if (filter.isUnrestricted() && series instanceof Series.FixedRate rate) {
      return Math.ceilDiv(last - first, rate.interval()) + 1;
    }
    long count = 1;
    for (long time = findNext(first + 1, last); time != NONE; time = findNext(time + 1, last)) {
      if (++count > MAX_COUNTED_OCCURRENCES || !isScheduled(time)) {
        return -1;
      }
    }
    return count;
  }
}
