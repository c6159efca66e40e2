package dev.belfry.time;

import dev.belfry.internal.cron.TextFormats;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;

/** Describes a plan in English. */
final class ScheduleFormatter {
  private ScheduleFormatter() {}

  static String describe(Plan plan) {
    StringBuilder text = new StringBuilder(formatSchedule(plan.schedule()));
    if (plan.usesZone()) {
      text.append(" (").append(plan.zone().getId()).append(')');
    }
    if (!plan.calendars().isEmpty()) {
      String calendars = TextFormats.formatList(plan.calendars());
      text.append(
          switch (plan.onExcluded()) {
            case SKIP -> ", except at times excluded by " + calendars;
            case NEXT -> ", moved to the next day included by " + calendars;
            case PREVIOUS -> ", moved to the previous day included by " + calendars;
          });
    }
    if (!plan.jitter().isZero()) {
      text.append(", up to ").append(formatDuration(plan.jitter())).append(" later");
    }
    return text.toString();
  }

  private static String formatSchedule(Schedule schedule) {
    return switch (schedule) {
      case Schedule.Cron cron -> cron.describe();
      case Schedule.Simple simple when simple.repeatCount() != 0 -> {
        String interval = formatDuration(simple.interval());
        yield "every "
            + interval.replaceFirst("^1 (\\w+)$", "$1")
            + formatRepeatCount(simple.repeatCount());
      }
      case Schedule.Once _, Schedule.Simple _ -> "once";
      case Schedule.FixedDelay fixed -> formatDuration(fixed.delay()) + " after each run ends";
      case Schedule.CalendarInterval every ->
          TextFormats.formatFrequency(every.interval(), formatUnit(every.unit()));
      case Schedule.DailyInterval daily -> {
        BitSet days = new BitSet();
        daily.days().forEach(day -> days.set(day.getValue()));
        yield TextFormats.formatFrequency(daily.interval(), formatUnit(daily.unit()))
            + (" from " + daily.from() + " to " + daily.until())
            + (days.cardinality() == 7 ? "" : " on " + TextFormats.formatWeekdays(days))
            + formatRepeatCount(daily.repeatCount());
      }
    };
  }

  private static String formatRepeatCount(long repeatCount) {
    return repeatCount == Schedule.FOREVER
        ? ""
        : ", " + TextFormats.formatCount(repeatCount + 1, "time");
  }

  private static String formatDuration(Duration duration) {
    List<String> parts = new ArrayList<>();
    long remainingMillis = duration.toMillis();
    for (ChronoUnit unit :
        List.of(
            ChronoUnit.DAYS,
            ChronoUnit.HOURS,
            ChronoUnit.MINUTES,
            ChronoUnit.SECONDS,
            ChronoUnit.MILLIS)) {
      long size = unit.getDuration().toMillis();
      if (remainingMillis >= size) {
        parts.add(TextFormats.formatCount(remainingMillis / size, formatUnit(unit)));
        remainingMillis %= size;
      }
    }
    return String.join(" ", parts);
  }

  private static String formatUnit(ChronoUnit unit) {
    String plural =
        unit == ChronoUnit.MILLIS ? "milliseconds" : unit.name().toLowerCase(Locale.ROOT);
    return plural.substring(0, plural.length() - 1);
  }
}
