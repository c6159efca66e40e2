package dev.belfry.time;

import static dev.belfry.time.TimeFixtures.at;
import static dev.belfry.time.TimeFixtures.pickRandom;
import static org.assertj.core.api.Assertions.assertThat;

import java.text.ParseException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.support.CronExpression;

/** Compares with Quartz and Spring, in zones without clock changes, where we differ on purpose. */
class CronDifferentialTest {
  private static final Instant START = at("2025-01-01T00:00Z");
  private static final List<ZoneId> ZONES =
      List.of(Zones.UTC, ZoneId.of("Asia/Kathmandu"), ZoneId.of("Pacific/Honolulu"));

  private final Random random = new Random(3);

  @Test
  void matchesQuartz() throws ParseException {
    CronGenerator expressions = new CronGenerator(random, Dialect.QUARTZ);
    for (int i = 0; i < 4000; i++) {
      String expression = expressions.nextExpression();
      ZoneId zone = pickRandom(random, ZONES);
      org.quartz.CronExpression quartz = new org.quartz.CronExpression(expression);
      quartz.setTimeZone(TimeZone.getTimeZone(zone));
      assertSameFireTimes(
          new Schedule.Cron(expression, Dialect.QUARTZ),
          zone,
          after -> {
            Date next = quartz.getTimeAfter(Date.from(after));
            return next == null ? null : next.toInstant();
          });
    }
  }

  @Test
  void matchesSpring() {
    CronGenerator expressions = new CronGenerator(random, Dialect.SPRING);
    for (int i = 0; i < 3000; i++) {
      String expression = expressions.nextExpression();
      ZoneId zone = pickRandom(random, ZONES);
      CronExpression spring = CronExpression.parse(expression);
      assertSameFireTimes(
          new Schedule.Cron(expression, Dialect.SPRING),
          zone,
          after -> {
            ZonedDateTime next = spring.next(after.atZone(zone));
            return next == null ? null : next.toInstant();
          });
    }
  }

  private void assertSameFireTimes(Schedule.Cron cron, ZoneId zone, UnaryOperator<Instant> oracle) {
    Timing timing = new Timing(Plan.of(cron, zone), START, null);
    Instant after = START.plusMillis(random.nextLong(5 * 365 * Millis.DAY));
    for (int i = 0; i < 4 && after != null; i++) {
      Instant expected = oracle.apply(after);
      assertThat(timing.nominalAfter(after))
          .as("%s in %s after %s", cron, zone, after)
          .isEqualTo(expected);
      after = expected;
    }
  }

  /** Both libraries lose some of these firings, so the oracle is the definition. */
  @Test
  void wIsTheNearestWeekdayOfTheSameMonth() {
    for (YearMonth month = YearMonth.of(2026, 1);
        month.getYear() < 2054;
        month = month.plusMonths(1)) {
      for (int day = 1; day <= month.lengthOfMonth(); day++) {
        int target = day;
        LocalDate nearest =
            month
                .atDay(1)
                .datesUntil(month.plusMonths(1).atDay(1))
                .filter(date -> date.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) < 0)
                .min(Comparator.comparingInt(date -> Math.abs(date.getDayOfMonth() - target)))
                .orElseThrow();
        Instant first = month.atDay(1).atStartOfDay().toInstant(ZoneOffset.UTC);
        for (String field : List.of(day + "W", "L-" + (month.lengthOfMonth() - day) + "W")) {
          Timing timing =
              new Timing(TimeFixtures.cron("0 0 9 " + field + " * ?", Zones.UTC), first, null);
          assertThat(timing.nominalAfter(first))
              .isEqualTo(nearest.atTime(9, 0).toInstant(ZoneOffset.UTC));
        }
      }
    }
  }

  @Test
  void arbitraryTextIsParsedOrRejectedWithACause() {
    List<String> fragments =
        List.of(
            "",
            " ",
            ",",
            "-",
            "/",
            "*",
            "?",
            "#",
            "L",
            "W",
            "@",
            "0",
            "7",
            "60",
            "99999999999",
            "SUN",
            "JUL",
            "，",
            "\0",
            "\t",
            "é",
            "%s",
            "\uD83D",
            "٣");
    CronGenerator expressions = new CronGenerator(random, Dialect.QUARTZ);
    int read = 0;
    for (int i = 0; i < 20_000; i++) {
      StringBuilder text = new StringBuilder(expressions.nextExpression());
      for (int edits = random.nextInt(3); edits >= 0; edits--) {
        int position = random.nextInt(text.length());
        text.replace(position, position + random.nextInt(3), pickRandom(random, fragments));
      }
      try {
        String expression = text.toString();
        Dialect dialect =
            i % 2 == 0 ? Dialect.detect(expression) : pickRandom(random, List.of(Dialect.values()));
        Plan plan = Plan.of(new Schedule.Cron(expression, dialect), TimeFixtures.NEW_YORK);
        assertThat(plan.describe()).isNotBlank();
        assertThat(TimeFixtures.createCalculator(new Timing(plan, START, null)).first().due())
            .isAfterOrEqualTo(START);
        read++;
      } catch (IllegalArgumentException error) {
        assertThat(error.getMessage())
            .as(text.toString())
            .matches(
                "(?s)(Cannot read the cron expression|The schedule can never fire).*(field|macro).*");
      }
    }
    assertThat(read).isBetween(500, 10_000);
  }
}
