package dev.belfry.internal.trigger;

import static java.util.stream.Collectors.joining;

import java.text.ParseException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.quartz.CronExpression;

/**
 * Expresses the values that Quartz has parsed from an expression as fields in strict syntax. The
 * values come from Quartz's own parser, so its handling of malformed text is not reimplemented.
 */
final class QuartzCronFields {
  /** Quartz encodes the day-of-month {@code L-n} as this value minus {@code n}. */
  private static final int LAST_DAY_CODE = 62;

  private static final int MIN_YEAR = 1970;

  private QuartzCronFields() {}

  /** Returns one field for each of {@code declared}. An empty string matches no value. */
  static List<String> toStrict(List<String> declared) throws ParseException {
    Map<String, String> summary = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String line :
        new CronExpression(String.join(" ", declared)).getExpressionSummary().lines().toList()) {
      int colon = line.indexOf(':');
      summary.put(line.substring(0, colon), line.substring(colon + 1).strip());
    }
    List<String> fields = new ArrayList<>();
    fields.add(summary.getOrDefault("seconds", ""));
    fields.add(summary.getOrDefault("minutes", ""));
    fields.add(summary.getOrDefault("hours", ""));
    fields.add(formatDaysOfMonth(summary));
    fields.add(summary.getOrDefault("months", ""));
    fields.add(formatDaysOfWeek(summary, declared.get(5)));
    if (declared.size() == 7) {
      fields.add(formatYears(declared.getLast()));
    }
    return fields;
  }

  private static String formatDaysOfMonth(Map<String, String> summary) {
    String days = summary.getOrDefault("daysOfMonth", "");
    if (days.equals("?") || days.equals("*")) {
      return days;
    }
    return Stream.concat(
            decodeDays(days),
            decodeDays(summary.getOrDefault("nearestWeekdays", "")).map(day -> day + "W"))
        .collect(joining(","));
  }

  private static Stream<String> decodeDays(String codes) {
    return Stream.of(codes.split(",", -1))
        .filter(code -> !code.isEmpty() && !code.equals("0"))
        .map(Integer::valueOf)
        .map(code ->
            code <= 31
                ? code.toString()
                : code == LAST_DAY_CODE ? "L" : "L-" + (LAST_DAY_CODE - code));
  }

  private static String formatDaysOfWeek(Map<String, String> summary, String field)
      throws ParseException {
    String days = summary.getOrDefault("daysOfWeek", "");
    String ordinal = summary.getOrDefault("nthDayOfWeek", "0");
    boolean isLast = Boolean.parseBoolean(summary.get("lastDayOfWeek"));
    if (days.equals("?") || (!isLast && ordinal.equals("0"))) {
      return days;
    }
    // Quartz applies L and # to one day of a list only, and does not validate the day before #.
    ZonedDateTime first = findFireTimes("0 0 0 ? * " + field).findFirst().orElse(null);
    return first == null
        ? ""
        : QuartzUnits.toQuartz(first.getDayOfWeek()) + (isLast ? "L" : "#" + ordinal);
  }

  /** The summary confuses the years 98 and 99 with wildcards, so the years are enumerated. */
  private static String formatYears(String field) throws ParseException {
    List<String> years =
        findFireTimes("0 0 0 1 1 ? " + field)
            .map(time -> Integer.toString(time.getYear()))
            .toList();
    return years.size() > CronExpression.MAX_YEAR - MIN_YEAR ? "*" : String.join(",", years);
  }

  private static Stream<ZonedDateTime> findFireTimes(String expression) throws ParseException {
    CronExpression cron = new CronExpression(expression);
    cron.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
    Date first = cron.getTimeAfter(Date.from(Instant.EPOCH.minusSeconds(1)));
    return Stream.iterate(first, Objects::nonNull, cron::getTimeAfter)
        .map(time -> time.toInstant().atZone(ZoneOffset.UTC));
  }
}
