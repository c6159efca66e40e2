package dev.belfry.time;

import static dev.belfry.time.Millis.DAY;
import static dev.belfry.time.Millis.NONE;

import dev.belfry.internal.cron.CronPattern;
import dev.belfry.internal.cron.Grammar;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** The intersection of the times that a list of calendars include. */
final class CalendarFilter {
  static final CalendarFilter UNRESTRICTED = new CalendarFilter(List.of(), false);

  /** Every pattern of dates and weekdays repeats within 40 years. */
  static final int HORIZON_YEARS = 50;

  /** Enough for several excluded intervals on each day up to the horizon. */
  static final int MAX_STEPS = 120_000;

  private static final long HORIZON_MILLIS = HORIZON_YEARS * 366 * DAY;

  /** The minimum search length, for schedules with decades between their times. */
  private static final int MIN_STEPS = 500;

  private final List<Layer> layers = new ArrayList<>();

  private long coverageEnd = NONE;

  /**
   * Creates a filter.
   *
   * @param includesUncovered whether a layer excludes nothing after its last covered date, so that
   *     a search stops at the first time that cannot be decided
   */
  CalendarFilter(List<CalendarDefinition> calendars, boolean includesUncovered) {
    for (CalendarDefinition calendar : calendars) {
      for (CalendarDefinition.Layer layer : calendar.layers()) {
        WallClock clock = WallClock.of(layer.zone());
        LocalDate lastCovered = layer.findLastCoveredDate();
        long end =
            lastCovered == null || !includesUncovered
                ? NONE
                : clock.toInstant((lastCovered.toEpochDay() + 1) * DAY);
        coverageEnd = Math.min(coverageEnd, end);
        layers.add(
            new Layer(
                clock,
                createSkipFunction(layer.excludes()),
                layer.excludes() instanceof Exclusion.Days,
                end));
      }
    }
  }

  /** The first time that a layer does not cover, or {@link Millis#NONE}. */
  long getCoverageEnd() {
    return coverageEnd;
  }

  /** As {@link #includes}, but only by the layers that exclude whole days. */
  boolean includesDay(long time) {
    return layers.stream()
        .noneMatch(layer -> layer.excludesDays && layer.skipExcluded(time) != time);
  }

  boolean isUnrestricted() {
    return layers.isEmpty();
  }

  boolean includes(long time) {
    return isUnrestricted() || skipExcluded(time) == time;
  }

  /**
   * The first included time of a series from {@code from} to {@code limit}, or {@link Millis#NONE}.
   * If the search reaches {@link #MAX_STEPS}, it returns the excluded time that it had reached, so
   * that the caller can resume from there later instead of losing the rest of the series.
   */
  long findIncluded(Series series, long from, long limit) {
    long time = series.findNext(from);
    long first = time;
    for (int steps = 0; time <= limit && time != NONE; steps++) {
      long later = skipExcluded(time);
      if (later == time || steps == MAX_STEPS) {
        return time;
      }
      if (steps > MIN_STEPS && time - first > HORIZON_MILLIS) {
        break;
      }
      time = series.findNext(later);
    }
    return NONE;
  }

  /** Like {@link #findIncluded}, over every millisecond. */
  long findIncluded(long from) {
    return from > Millis.MAX
        ? NONE
        : findIncluded(new Series.FixedRate(from, Millis.MAX, 1), from, NONE);
  }

  /** Returns {@code time} if it is included, or else a later time with nothing included before. */
  private long skipExcluded(long time) {
    for (Layer layer : layers) {
      long later = layer.skipExcluded(time);
      if (later != time) {
        return later;
      }
    }
    return time;
  }

  /** The equivalent of {@link #skipExcluded} for one exclusion, in local time. */
  private static LongUnaryOperator createSkipFunction(Exclusion exclusion) {
    return switch (exclusion) {
      case Exclusion.Days days ->
          local -> {
            long day = Math.floorDiv(local, DAY);
            return days.excludes(LocalDate.ofEpochDay(day)) ? (day + 1) * DAY : local;
          };
      case Exclusion.Daily daily -> {
        long from = daily.from().toNanoOfDay() / 1_000_000;
        long until = daily.until().toNanoOfDay() / 1_000_000;
        yield local -> {
          long time = Math.floorMod(local, DAY);
          if ((time >= from && time <= until) == daily.inverted()) {
            return local;
          }
          return local - time + (!daily.inverted() ? until + 1 : time < from ? from : DAY + from);
        };
      }
      case Exclusion.Cron(String expression) -> {
        CronPattern pattern = CronPattern.of(expression, Grammar.QUARTZ);
        yield local -> Math.max(local, pattern.findEndOfMatch(Math.floorDiv(local, 1000)) * 1000);
      }
    };
  }

  private record Layer(
      WallClock clock, LongUnaryOperator skipFunction, boolean excludesDays, long coverageEnd) {
    long skipExcluded(long time) {
      if (time >= coverageEnd) {
        return time;
      }
      WallClock.Span span = clock.getSpan(time);
      return Math.min(skipFunction.applyAsLong(time + span.offset()) - span.offset(), span.until());
    }
  }
}
