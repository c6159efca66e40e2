package dev.belfry.internal.cron;

import java.time.LocalTime;
import java.time.Month;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Describes an expression in English, from its parsed values rather than its text. */
final class CronFormatter {
  private static final int MAX_LISTED_TIMES = 6;
  private static final List<String> ORDINALS =
      List.of("first", "second", "third", "fourth", "fifth");

  private CronFormatter() {}

  static String describe(CronFields cron) {
    int timesPerDay =
        cron.seconds().cardinality() * cron.minutes().cardinality() * cron.hours().cardinality();
    boolean listed = timesPerDay <= MAX_LISTED_TIMES;
    StringBuilder text =
        new StringBuilder(listed ? formatListedTimes(cron) : formatRepeatingTimes(cron));
    String days = formatDays(cron);
    text.append(days.isEmpty() && listed ? " every day" : days);
    if (cron.months().cardinality() < 12) {
      text.append(" in ")
          .append(
              TextFormats.formatList(
                  TextFormats.formatRanges(
                      cron.months(), m -> TextFormats.capitalize(Month.of(m)))));
    }
    BitSet years = cron.years();
    if (years != null) {
      int step = findStep(years);
      text.append(
          step > 1 && years.cardinality() > MAX_LISTED_TIMES
              ? ", %s from %s to %s"
                  .formatted(
                      TextFormats.formatFrequency(step, "year"),
                      years.nextSetBit(0),
                      years.length() - 1)
              : " in " + formatNumbers(years));
    }
    return text.toString();
  }

  private static String formatListedTimes(CronFields cron) {
    List<String> times = new ArrayList<>();
    for (int hour : cron.hours().stream().toArray()) {
      for (int minute : cron.minutes().stream().toArray()) {
        for (int second : cron.seconds().stream().toArray()) {
          times.add(LocalTime.of(hour, minute, second).toString());
        }
      }
    }
    return "at " + TextFormats.formatList(times);
  }

  private static String formatRepeatingTimes(CronFields cron) {
    List<BitSet> values = List.of(cron.seconds(), cron.minutes(), cron.hours());
    List<Field> fields = List.of(Field.SECOND, Field.MINUTE, Field.HOUR);
    StringBuilder text = new StringBuilder();
    boolean repeats = false;
    for (int i = 0; i < fields.size(); i++) {
      BitSet set = values.get(i);
      Field field = fields.get(i);
      boolean onlyZero = set.length() == 1;
      boolean all = set.cardinality() == field.size();
      if ((text.isEmpty() && onlyZero) || (repeats && all)) {
        continue;
      }
      int step = findStep(set);
      repeats = set.get(0) && step * set.cardinality() == field.size();
      String unit = field.label + (set.cardinality() == 1 ? " " : "s ");
      if (text.isEmpty()) {
        text.append(
            repeats
                ? TextFormats.formatFrequency(step, field.label)
                : "at " + unit + formatNumbers(set));
      } else {
        text.append(all ? " of every " + field.label : " of " + unit + formatNumbers(set));
        repeats = all;
      }
    }
    return text.toString();
  }

  /** Returns the constant difference between consecutive values, or 0 if there is none. */
  private static int findStep(BitSet values) {
    int[] all = values.stream().toArray();
    for (int i = 2; i < all.length; i++) {
      if (all[i] - all[i - 1] != all[1] - all[0]) {
        return 0;
      }
    }
    return all.length < 2 ? 0 : all[1] - all[0];
  }

  private static String formatDays(CronFields cron) {
    boolean anyDate = cron.daysOfMonth().isEveryDay();
    boolean anyWeekday = cron.daysOfWeek().isEveryDay();
    if (cron.eitherDay() ? anyDate || anyWeekday : anyDate && anyWeekday) {
      return "";
    }
    if (anyDate || anyWeekday) {
      return " on " + formatDays(anyDate ? cron.daysOfWeek() : cron.daysOfMonth());
    }
    String link = cron.eitherDay() ? " and also on " : " if it is ";
    return " on " + formatDays(cron.daysOfMonth()) + link + formatDays(cron.daysOfWeek());
  }

  private static String formatDays(DayField days) {
    List<String> items = new ArrayList<>();
    boolean byWeek = days.field() == Field.DAY_OF_WEEK;
    if (byWeek) {
      items.addAll(TextFormats.formatRanges(days.values(), TextFormats::formatWeekday));
    } else if (!days.values().isEmpty()) {
      items.add(
          (days.values().cardinality() == 1 ? "day " : "days ") + formatNumbers(days.values()));
    }
    days.rules().forEach(rule -> items.add(formatRule(rule)));
    return TextFormats.formatList(items)
        + (byWeek && days.rules().isEmpty() ? "" : " of the month");
  }

  private static String formatRule(DayRule rule) {
    return switch (rule) {
      case DayRule.Nth nth ->
          "the " + ORDINALS.get(nth.nth() - 1) + " " + TextFormats.formatWeekday(nth.weekday());
      case DayRule.Last last -> "the last " + TextFormats.formatWeekday(last.weekday());
      case DayRule.NearestWeekday nearest ->
          nearest.target() instanceof DayRule.FromEnd end && end.offset() == 0
              ? "the last weekday"
              : "the weekday nearest to " + formatRule(nearest.target());
      case DayRule.FromEnd end ->
          end.offset() == 0
              ? "the last day"
              : "the day " + TextFormats.formatCount(end.offset(), "day") + " before the last day";
      case DayRule.Fixed fixed -> "day " + fixed.number();
    };
  }

  private static String formatNumbers(BitSet values) {
    return TextFormats.formatList(TextFormats.formatRanges(values, Integer::toString));
  }
}
