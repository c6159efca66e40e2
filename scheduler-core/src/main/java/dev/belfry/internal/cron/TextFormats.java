package dev.belfry.internal.cron;

import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/** Formats lists, counts and weekdays in English. */
public final class TextFormats {
  private TextFormats() {}

  /** Such as "a, b and c". */
  public static String formatList(List<String> items) {
    int last = items.size() - 1;
    return last < 1
        ? String.join("", items)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
  }

  /** Such as "1 day" or "3 days". */
  public static String formatCount(long count, String unit) {
    return count + " " + unit + (count == 1 ? "" : "s");
  }

  /** Such as "every day" or "every 3 days". */
  public static String formatFrequency(long count, String unit) {
    return "every " + (count == 1 ? unit : formatCount(count, unit));
  }

  /** Such as "Monday to Wednesday and Friday", from days with Monday as 1. */
  public static String formatWeekdays(BitSet days) {
    return formatList(formatRanges(days, TextFormats::formatWeekday));
  }

  static String formatWeekday(int day) {
    return capitalize(DayOfWeek.of(day));
  }

  static String capitalize(Enum<?> constant) {
    return constant.name().charAt(0) + constant.name().substring(1).toLowerCase(Locale.ROOT);
  }

  /** The values, with three or more consecutive ones as a range. */
  static List<String> formatRanges(BitSet values, IntFunction<String> name) {
    List<String> runs = new ArrayList<>();
    int from = values.nextSetBit(0);
    while (from >= 0) {
      int last = values.nextClearBit(from) - 1;
      boolean range = last - from >= 2;
      runs.add(range ? name.apply(from) + " to " + name.apply(last) : name.apply(from));
      from = values.nextSetBit((range ? last : from) + 1);
    }
    return runs;
  }
}
