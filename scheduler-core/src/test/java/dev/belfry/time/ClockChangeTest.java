package dev.belfry.time;

import static dev.belfry.time.TimeFixtures.ALL_ZONES;
import static dev.belfry.time.TimeFixtures.at;
import static dev.belfry.time.TimeFixtures.pickRandom;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/**
 * Around clock changes in every zone, compares schedules with a scan that samples the zone's clock
 * minute by minute.
 */
class ClockChangeTest {
  private static final int MINUTES = 3 * 24 * 60;

  private final Random random = new Random(5);

  @Test
  void everyZoneMatchesAScanOfItsClock() {
    for (ZoneId zone : ALL_ZONES) {
      Instant from = at("1990-01-01T00:00Z").plus(Duration.ofDays(random.nextInt(45 * 365)));
      ZoneOffsetTransition first = zone.getRules().nextTransition(from);
      check(zone, first == null ? from : first.getInstant());
      ZoneOffsetTransition second =
          first == null ? null : zone.getRules().nextTransition(first.getInstant());
      if (second != null) {
        check(zone, second.getInstant());
      }
    }
  }

  @Test
  void aLostDayARepeatedDayAndAHalfHourChangeMatchToo() {
    for (int i = 0; i < 20; i++) {
      check(ZoneId.of("Pacific/Apia"), at("2011-12-30T10:00Z"));
      check(ZoneId.of("Pacific/Kwajalein"), at("1969-09-30T13:00Z"));
      check(ZoneId.of("Australia/Lord_Howe"), at("2026-04-04T15:00Z"));
      check(ZoneId.of("Australia/Lord_Howe"), at("2026-10-03T15:30Z"));
      check(ZoneId.of("America/St_Johns"), at("2006-10-29T02:31Z"));
    }
  }

  private void check(ZoneId zone, Instant change) {
    Instant start = change.minus(Duration.ofHours(36)).truncatedTo(ChronoUnit.MINUTES);
    List<LocalDateTime> clock = new ArrayList<>();
    for (int minute = 0; minute <= MINUTES; minute++) {
      clock.add(LocalDateTime.ofInstant(start.plusSeconds(60L * minute), zone));
    }
    Scan scan = new Scan(zone, start, clock);
    // A time of day that the change is likely to remove or repeat.
    LocalDateTime near = clock.get(36 * 60 - 1).plusMinutes(random.nextInt(140) - 70);
    int step = pickRandom(random, List.of(15, 20, 30, 45));
    int hour = near.getHour();
    DayOfWeek day = near.getDayOfWeek();

    scan.expect(Schedule.Cron.of("*/" + step + " * * * *"), true, t -> t.getMinute() % step == 0);
    scan.expect(
        Schedule.Cron.of(near.getMinute() + " 0-23 * * " + day),
        true,
        t -> t.getMinute() == near.getMinute() && t.getDayOfWeek() == day);
    scan.expect(
        Schedule.Cron.of("0 0/" + step + " " + hour + " * * ?"),
        false,
        t -> t.getHour() == hour && t.getMinute() % step == 0);

    LocalTime windowStart = LocalTime.of(Math.max(0, hour - 1), near.getMinute());
    LocalTime closes = LocalTime.of(Math.min(23, hour + 2), 59);
    Set<DayOfWeek> days = EnumSet.of(day, day.plus(1));
    scan.expect(
        new Schedule.DailyInterval(
            step, ChronoUnit.MINUTES, days, windowStart, closes, Schedule.FOREVER),
        false,
        t ->
            days.contains(t.getDayOfWeek())
                && !t.toLocalTime().isBefore(windowStart)
                && !t.toLocalTime().isAfter(closes)
                && windowStart.until(t.toLocalTime(), ChronoUnit.MINUTES) % step == 0);

    Instant weekBefore = near.minusDays(9).atZone(zone).toInstant();
    LocalTime time = LocalTime.ofInstant(weekBefore, zone);
    Plan daily = Plan.of(new Schedule.CalendarInterval(1, ChronoUnit.DAYS, false, false), zone);
    scan.expect(new Timing(daily, weekBefore, null), false, t -> t.toLocalTime().equals(time));
  }

  private final class Scan {
    private final ZoneId zone;
    private final Instant start;
    private final List<LocalDateTime> clock;

    Scan(ZoneId zone, Instant start, List<LocalDateTime> clock) {
      this.zone = zone;
      this.start = start;
      this.clock = clock;
    }

    void expect(Schedule schedule, boolean elapsed, Predicate<LocalDateTime> matches) {
      expect(new Timing(Plan.of(schedule, zone), start, null), elapsed, matches);
    }

    void expect(Timing timing, boolean elapsed, Predicate<LocalDateTime> matches) {
      List<Instant> expected = new ArrayList<>();
      LocalDateTime reached = clock.get(0);
      for (int minute = 1; minute <= MINUTES; minute++) {
        boolean fires = elapsed && matches.test(clock.get(minute));
        while (!elapsed && reached.isBefore(clock.get(minute))) {
          reached = reached.plusMinutes(1);
          fires |= matches.test(reached);
        }
        if (fires) {
          expected.add(start.plusSeconds(60L * minute));
        }
      }
      Instant end = start.plusSeconds(60L * MINUTES);
      assertThat(
              TimeFixtures.createCalculator(timing)
                  .nominalsBetween(start.plusMillis(1), end)
                  .toList())
          .as("%s", timing)
          .isEqualTo(expected);
      // For any instant, the result is the first of those times that is strictly later.
      for (int i = 0; i < 12; i++) {
        Instant requestedGrammar =
            start.plus(Duration.ofHours(34)).plusMillis(random.nextInt(4 * 3_600_000));
        expected.stream()
            .filter(requestedGrammar::isBefore)
            .findFirst()
            .ifPresent(next ->
                assertThat(timing.nominalAfter(requestedGrammar))
                    .as("%s at %s", timing, requestedGrammar)
                    .isEqualTo(next));
      }
    }
  }
}
