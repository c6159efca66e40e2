package dev.belfry.internal.cron;

import java.time.LocalDate;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A compiled expression, which matches local times. A local time is given as the seconds since
 * 1970-01-01T00:00 on the same wall clock. Immutable.
 */
public final class CronPattern {
  /** The result if no time matches. */
  public static final long NONE = Long.MAX_VALUE;

  private static final int MAX_LENGTH = 1000;
  private static final int DAY = 86_400;
  private static final int CACHE_SIZE = 10_000;

  /** The longest period of any date pattern: that of 29 February on a given weekday. */
  private static final int MAX_SEARCH_YEARS = 40;

  private static final Map<Key, CronPattern> CACHE = new ConcurrentHashMap<>();

  private final String normalizedText;
  private final CronFields fields;
  private final long seconds;
  private final long minutes;
  private final long hours;
  private final long months;
  private final int firstTime;

  /** The matching days for each of the 28 month layouts: 4 lengths by 7 first weekdays. */
  private final int[] daysByMonthLayout = new int[28];

  private CronPattern(CronText text, Grammar grammar) {
    normalizedText = text.normalized();
    fields = CronFields.parse(text, grammar);
    seconds = fields.seconds().toLongArray()[0];
    minutes = fields.minutes().toLongArray()[0];
    hours = fields.hours().toLongArray()[0];
    months = fields.months().toLongArray()[0];
    firstTime = findTimeOfDay(0);
    for (int layout = 0; layout < daysByMonthLayout.length; layout++) {
      int byMonth = fields.daysOfMonth().getMatchingDays(layout % 7 + 1, layout / 7 + 28);
      int byWeek = fields.daysOfWeek().getMatchingDays(layout % 7 + 1, layout / 7 + 28);
      daysByMonthLayout[layout] = fields.eitherDay() ? byMonth | byWeek : byMonth & byWeek;
    }
  }

  /**
   * Compiles an expression, or finds it in a bounded cache.
   *
   * @throws IllegalArgumentException naming the field and the text that cannot be parsed
   */
  public static CronPattern of(String expression, Grammar grammar) {
    Key key = new Key(expression, grammar);
    CronPattern pattern = CACHE.get(key);
    if (pattern == null) {
      pattern = new CronPattern(new CronText(expression), grammar);
      if (CACHE.size() >= CACHE_SIZE) {
        CACHE.clear();
      }
      CACHE.put(key, pattern);
    }
    return pattern;
  }

  /** Throws {@link IllegalArgumentException} if {@code expression} exceeds the length limit. */
  public static void checkLength(String expression) {
    if (expression.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "A cron expression can have at most %s characters, not %s"
              .formatted(MAX_LENGTH, expression.length()));
    }
  }

  /** The expression in upper case, with single spaces and ASCII punctuation. */
  public String normalizedText() {
    return normalizedText;
  }

  /** The expression in English. */
  public String describe() {
    return CronFormatter.describe(fields);
  }

  /** The fields that restrict the date, by name and text, to explain why no date matches. */
  public String describeDateFields() {
    return TextFormats.formatList(fields.dateFields());
  }

  public boolean coversEveryHour() {
    return Long.bitCount(hours) == 24;
  }

  /** The first matching second at or after {@code local}, or {@link #NONE}. */
  public long findNext(long local) {
    long epochDay = Math.floorDiv(local, DAY);
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    int day = date.getDayOfMonth();
    long first = epochDay - day + 1;
    int days = getMatchingDays(date.getYear(), date.getMonthValue(), first, date.lengthOfMonth());
    if ((days >>> day & 1) != 0) {
      int time = findTimeOfDay((int) (local - epochDay * DAY));
      if (time >= 0) {
        return epochDay * DAY + time;
      }
    }
    int later = nextSetBit(Integer.toUnsignedLong(days), day + 1);
    return later < 64 ? (first + later - 1) * DAY + firstTime : findInLaterMonth(date);
  }

  /**
   * Returns {@code local} if it does not match. Otherwise returns a later second, no later than the
   * next midnight, such that every second before it matches.
   */
  public long findEndOfMatch(long local) {
    if (findNext(local) != local) {
      return local;
    }
    int time = Math.floorMod(local, DAY);
    if (Long.bitCount(seconds) < 60) {
      return local - time % 60 + nextSetBit(~seconds, time % 60);
    }
    if (Long.bitCount(minutes) < 60) {
      return local - time % 3600 + 60L * nextSetBit(~minutes, time / 60 % 60);
    }
    return local - time + 3600L * nextSetBit(~hours, time / 3600);
  }

  private long findInLaterMonth(LocalDate date) {
    BitSet years = fields.years();
    int lastYear = years == null ? date.getYear() + MAX_SEARCH_YEARS : Field.YEAR.max;
    int year = date.getYear();
    int month = nextSetBit(months, date.getMonthValue() + 1);
    while (year >= 0 && year <= lastYear) {
      for (; month <= 12; month = nextSetBit(months, month + 1)) {
        LocalDate first = LocalDate.of(year, month, 1);
        long epochDay = first.toEpochDay();
        int days = getMatchingDays(year, month, epochDay, first.lengthOfMonth());
        if (days != 0) {
          return (epochDay + Integer.numberOfTrailingZeros(days) - 1) * DAY + firstTime;
        }
      }
      year = years == null ? year + 1 : years.nextSetBit(year + 1);
      month = nextSetBit(months, 1);
    }
    return NONE;
  }

  private int getMatchingDays(int year, int month, long firstEpochDay, int length) {
    BitSet years = fields.years();
    if ((months >>> month & 1) == 0 || (years != null && !years.get(year))) {
      return 0;
    }
    // Epoch day 0 was a Thursday.
    return daysByMonthLayout[(length - 28) * 7 + Math.floorMod(firstEpochDay + 3, 7)];
  }

  /** The first matching second of the day at or after {@code time}, or -1. */
  private int findTimeOfDay(int time) {
    int hour = time / 3600;
    if ((hours >>> hour & 1) != 0) {
      int minute = time / 60 % 60;
      int second = nextSetBit(seconds, time % 60);
      if ((minutes >>> minute & 1) != 0 && second < 60) {
        return hour * 3600 + minute * 60 + second;
      }
      minute = nextSetBit(minutes, minute + 1);
      if (minute < 60) {
        return hour * 3600 + minute * 60 + nextSetBit(seconds, 0);
      }
    }
    hour = nextSetBit(hours, hour + 1);
    return hour < 24 ? hour * 3600 + nextSetBit(minutes, 0) * 60 + nextSetBit(seconds, 0) : -1;
  }

  /** The lowest set bit at or above {@code index}, or 64. */
  private static int nextSetBit(long bits, int index) {
    return Long.numberOfTrailingZeros(bits & (-1L << index));
  }

  /** Not a record: linking a record's generated methods would slow the command line's start. */
  private static final class Key {
    private final String expression;
    private final Grammar grammar;

    Key(String expression, Grammar grammar) {
      this.expression = expression;
      this.grammar = grammar;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Key key
          && grammar == key.grammar
          && expression.equals(key.expression);
    }

    @Override
    public int hashCode() {
      return expression.hashCode();
    }
  }
}
