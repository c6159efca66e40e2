package dev.belfry.internal.cron;

/** A day that {@code L}, {@code W} or {@code #} selects in each month. */
sealed interface DayRule {
  /**
   * Returns the selected day, or a number outside the month if it has none.
   *
   * @param firstWeekday the weekday of the 1st, with Monday as 1
   */
  int resolveDay(int firstWeekday, int length);

  private static int weekday(int day, int firstWeekday) {
    return (firstWeekday + day - 2) % 7 + 1;
  }

  /** The day {@code offset} days before the last. */
  record FromEnd(int offset) implements DayRule {
    @Override
    public int resolveDay(int firstWeekday, int length) {
      return length - offset;
    }
  }

  /** The same day each month. */
  record Fixed(int number) implements DayRule {
    @Override
    public int resolveDay(int firstWeekday, int length) {
      return number;
    }
  }

  /** The Monday to Friday nearest to another day, within the same month. */
  record NearestWeekday(DayRule target) implements DayRule {
    @Override
    public int resolveDay(int firstWeekday, int length) {
      int day = target.resolveDay(firstWeekday, length);
      if (day < 1 || day > length) {
        return 0;
      }
      return switch (DayRule.weekday(day, firstWeekday)) {
        case 6 -> day == 1 ? 3 : day - 1;
        case 7 -> day == length ? day - 2 : day + 1;
        default -> day;
      };
    }
  }

  /** Such as the third Friday. */
  record Nth(int weekday, int nth) implements DayRule {
    @Override
    public int resolveDay(int firstWeekday, int length) {
      return 1 + Math.floorMod(weekday - firstWeekday, 7) + 7 * (nth - 1);
    }
  }

  /** Such as the last Friday. */
  record Last(int weekday) implements DayRule {
    @Override
    public int resolveDay(int firstWeekday, int length) {
      return length - Math.floorMod(DayRule.weekday(length, firstWeekday) - weekday, 7);
    }
  }
}
