package dev.belfry.internal.trigger;

import java.time.DayOfWeek;
import java.time.temporal.ChronoUnit;
import org.quartz.DateBuilder.IntervalUnit;

/** Converts Quartz's interval units, and its days of the week, of which Sunday is 1. */
public final class QuartzUnits {
  private QuartzUnits() {}

  static IntervalUnit toQuartz(ChronoUnit unit) {
    return IntervalUnit.valueOf(unit.name().substring(0, unit.name().length() - 1));
  }

  public static int toQuartz(DayOfWeek day) {
    return day.getValue() % 7 + 1;
  }

  static ChronoUnit toChronoUnit(IntervalUnit unit) {
    return unit == IntervalUnit.MILLISECOND ? ChronoUnit.MILLIS : ChronoUnit.valueOf(unit + "S");
  }

  static DayOfWeek toDayOfWeek(int quartz) {
    if (quartz < 1 || quartz > 7) {
      throw new IllegalArgumentException(
          "A day of the week must be from 1 to 7, but was " + quartz);
    }
    return DayOfWeek.SATURDAY.plus(quartz);
  }
}
