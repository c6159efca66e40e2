package dev.belfry.jdbc.internal.quartz.export;

import dev.belfry.internal.trigger.LenientCron;
import dev.belfry.time.Dialect;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import dev.belfry.time.Zones;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.quartz.CronExpression;

/** Finds the expression in Quartz's dialect that fires as a given one does. */
final class CronTranslator {
  private static final int MAX_CACHE_SIZE = 10_000;

  /**
   * The comparison starts on each of this many days, to cover each weekday, month end and leap day.
   */
  private static final int COMPARED_DAYS = 4 * 366;

  private static final Instant COMPARISON_START = Instant.parse("2028-01-01T00:00:00Z");

  /** A day number, but not a step or an ordinal. */
  private static final Pattern DAY_NUMBER = Pattern.compile("(?<![/#\\d])[0-7](?!\\d)");

  private static final Map<String, String> MACROS =
      Map.of(
          "@yearly",
          "0 0 1 1 *",
          "@annually",
          "0 0 1 1 *",
          "@monthly",
          "0 0 1 * *",
          "@weekly",
          "0 0 * * 0",
          "@daily",
          "0 0 * * *",
          "@midnight",
          "0 0 * * *",
          "@hourly",
          "0 * * * *");

  private final Map<Schedule.Cron, Optional<Schedule.Cron>> cache = new HashMap<>();

  /** Empty if Quartz has no equivalent, as when both day fields are restricted. */
  Optional<Schedule.Cron> translate(Schedule.Cron cron) {
    if (cache.size() == MAX_CACHE_SIZE) {
      cache.clear();
    }
    return cache.computeIfAbsent(cron, CronTranslator::findEquivalent);
  }

  private static Optional<Schedule.Cron> findEquivalent(Schedule.Cron cron) {
    if (cron.dialect() == Dialect.QUARTZ && cron.declaredExpression() != null) {
      return Optional.of(cron); // The text that Quartz's own validator accepted.
    }
    String expression =
        cron.dialect() == Dialect.QUARTZ && CronExpression.isValidExpression(cron.expression())
            ? cron.expression()
            : rewriteFields(cron);
    if (!CronExpression.isValidExpression(expression)) {
      return Optional.empty();
    }
    Schedule.Cron candidate = LenientCron.emulateQuartz(expression);
    return Optional.of(candidate)
        .filter(_ -> candidate.equals(cron) || hasSameFireTimes(cron, candidate));
  }

  private static String rewriteFields(Schedule.Cron cron) {
    String text = cron.expression().strip();
    List<String> fields =
        new ArrayList<>(
            List.of(MACROS.getOrDefault(text.toLowerCase(Locale.ROOT), text).split("\\s+", -1)));
    if (fields.size() == 5) {
      fields.addFirst("0");
    }
    if (fields.size() < 6) {
      return text;
    }
    String dayOfWeek = fields.get(5);
    if (dayOfWeek.equals("*") || dayOfWeek.equals("?")) {
      fields.set(3, fields.get(3).replace('?', '*'));
      fields.set(5, "?");
    } else {
      fields.set(3, fields.get(3).equals("*") ? "?" : fields.get(3));
      if (cron.dialect() != Dialect.QUARTZ) {
        fields.set(
            5,
            DAY_NUMBER
                .matcher(dayOfWeek)
                .replaceAll(day -> Integer.toString(Integer.parseInt(day.group()) % 7 + 1)));
      }
    }
    return String.join(" ", fields);
  }

  private static boolean hasSameFireTimes(Schedule.Cron original, Schedule.Cron candidate) {
    Timing expected = new Timing(Plan.of(original, Zones.UTC), COMPARISON_START, null);
    Timing actual = new Timing(Plan.of(candidate, Zones.UTC), COMPARISON_START, null);
    for (int day = 0; day < COMPARED_DAYS; day++) {
      // 59 s more than a day, so that the time of day varies too.
      Instant time = COMPARISON_START.plusSeconds(day * 86_459L);
      if (!Objects.equals(expected.nominalAfter(time), actual.nominalAfter(time))) {
        return false;
      }
    }
    return true;
  }
}
