package dev.belfry.time;

import static dev.belfry.time.TimeFixtures.NEW_YORK;
import static dev.belfry.time.TimeFixtures.THRESHOLD;
import static dev.belfry.time.TimeFixtures.at;
import static dev.belfry.time.TimeFixtures.createCalculator;
import static dev.belfry.time.TimeFixtures.getFirstTimes;
import static dev.belfry.time.TimeFixtures.parseTimes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class IntervalScheduleTest {
  private static final Plan DELAY =
      Plan.of(new Schedule.FixedDelay(Duration.ofMinutes(10)), Zones.UTC);

  private static Schedule every(int count, ChronoUnit unit) {
    return new Schedule.CalendarInterval(count, unit, false, false);
  }

  private static Schedule window(int minutes, String from, String until, long repeats) {
    return new Schedule.DailyInterval(
        minutes,
        ChronoUnit.MINUTES,
        EnumSet.allOf(DayOfWeek.class),
        LocalTime.parse(from),
        LocalTime.parse(until),
        repeats);
  }

  @Test
  void monthsAndYearsCountFromTheStart() {
    assertThat(
            getFirstTimes(
                createCalculator(
                    Plan.of(every(1, ChronoUnit.MONTHS), Zones.UTC), "2026-01-31T09:00Z"),
                4))
        .isEqualTo(
            parseTimes(
                "2026-01-31T09:00Z",
                "2026-02-28T09:00Z",
                "2026-03-31T09:00Z",
                "2026-04-30T09:00Z"));
    assertThat(
            getFirstTimes(
                createCalculator(
                    Plan.of(every(2, ChronoUnit.YEARS), Zones.UTC), "2028-02-29T09:00Z"),
                3))
        .isEqualTo(parseTimes("2028-02-29T09:00Z", "2030-02-28T09:00Z", "2032-02-29T09:00Z"));
  }

  @Test
  void aDailyTimeInAGapFiresAtItsEndAndThenReturns() {
    assertThat(
            getFirstTimes(
                createCalculator(
                    Plan.of(every(1, ChronoUnit.DAYS), NEW_YORK), "2026-03-07T02:30-05:00"),
                3))
        .isEqualTo(
            parseTimes(
                "2026-03-07T02:30-05:00", "2026-03-08T03:00-04:00", "2026-03-09T02:30-04:00"));
  }

  @Test
  void theSkipDayFlagLeavesOutADayWhoseHourIsMissing() {
    Plan plan = Plan.of(new Schedule.CalendarInterval(1, ChronoUnit.DAYS, true, true), NEW_YORK);
    assertThat(getFirstTimes(createCalculator(plan, "2026-03-07T02:30-05:00"), 2))
        .isEqualTo(parseTimes("2026-03-07T02:30-05:00", "2026-03-09T02:30-04:00"));
  }

  @Test
  void aDailyWindowStopsAtTheTriggersEnd() {
    Timing timing =
        new Timing(
            Plan.of(window(60, "09:00", "17:00", -1), Zones.UTC),
            at("2026-01-05T00:00Z"),
            at("2026-01-05T10:30Z"));
    assertThat(getFirstTimes(createCalculator(timing), 9))
        .isEqualTo(parseTimes("2026-01-05T09:00Z", "2026-01-05T10:00Z"));
    assertThat(timing.finalNominal()).isEqualTo(at("2026-01-05T10:00Z"));
  }

  @Test
  void aDailyWindowOpensAtItsOwnTimeOnTheDayAfterAGap() {
    Plan plan = Plan.of(window(30, "02:30", "04:00", -1), NEW_YORK);
    assertThat(getFirstTimes(createCalculator(plan, "2026-03-08T00:00-05:00"), 4))
        .isEqualTo(
            parseTimes(
                "2026-03-08T03:00-04:00",
                "2026-03-08T03:30-04:00",
                "2026-03-08T04:00-04:00",
                "2026-03-09T02:30-04:00"));
  }

  @Test
  void aDailyWindowEndsAfterItsCount() {
    Timing timing =
        new Timing(
            Plan.of(window(60, "09:00", "10:00", 2), Zones.UTC), at("2026-01-05T00:00Z"), null);
    List<Instant> all = parseTimes("2026-01-05T09:00Z", "2026-01-05T10:00Z", "2026-01-06T09:00Z");
    assertThat(getFirstTimes(createCalculator(timing), 9)).isEqualTo(all);
    assertThat(createCalculator(timing).nominalsBetween(all.get(1), Instant.MAX))
        .containsExactly(all.get(1), all.get(2));
    assertThat(timing.finalNominal()).isEqualTo(all.get(2));
  }

  @Test
  void aDailyWindowsHugeCountIsNotIterated() {
    Plan plan = Plan.of(window(1, "00:00", "23:59", Integer.MAX_VALUE), Zones.UTC);
    Timing timing = new Timing(plan, at("2026-01-05T00:00Z"), at("2066-01-05T00:00Z"));
    assertThat(timing.finalNominal()).isEqualTo(timing.end());
    assertThat(createCalculator(timing).nominalsBetween(timing.end(), timing.end()))
        .containsExactly(timing.end());
  }

  @Test
  void hugeIntervalsAndCountsEndInsteadOfOverflowing() {
    for (Schedule schedule :
        List.of(
            every(Integer.MAX_VALUE, ChronoUnit.YEARS),
            every(Integer.MAX_VALUE, ChronoUnit.HOURS),
            new Schedule.Simple(Duration.ofMillis(Long.MAX_VALUE), Long.MAX_VALUE),
            new Schedule.FixedDelay(Duration.ofMillis(Long.MAX_VALUE)))) {
      assertThat(
              getFirstTimes(createCalculator(Plan.of(schedule, NEW_YORK), "2026-01-01T00:00Z"), 3))
          .isEqualTo(parseTimes("2026-01-01T00:00Z"));
    }
  }

  @Test
  void aScheduleWithNoTimeBeforeItsEndIsRefused() {
    Timing timing =
        new Timing(
            TimeFixtures.cron("0 9 * * *", Zones.UTC),
            at("2026-01-01T10:00Z"),
            at("2026-01-02T08:00Z"));
    assertThatIllegalArgumentException()
        .isThrownBy(createCalculator(timing)::first)
        .withMessageContaining("can never fire")
        .withMessageContaining("2026-01-02T08:00:00Z");
  }

  @Test
  void aFixedDelayCountsFromTheEndOfItsRun() {
    FireTimeCalculator calculator = createCalculator(DELAY, "2026-01-01T09:00Z");
    Step step = calculator.step(calculator.first(), at("2026-01-01T09:00Z"), THRESHOLD);
    assertThat(step.awaitsRun()).isTrue();
    assertThat(step.next().due()).isNull();
    assertThat(calculator.recompute(step.next(), at("2026-01-01T09:01Z"))).isEqualTo(step.next());

    Cursor armed = calculator.afterRun(step.next(), at("2026-01-01T09:07Z"));
    Instant next = at("2026-01-01T09:17Z");
    assertThat(armed).isEqualTo(new Cursor(next, next, at("2026-01-01T09:00Z"), 1));
    assertThat(calculator.afterRun(armed, at("2026-01-01T09:08Z"))).isEqualTo(armed);
  }

  @Test
  void aFixedDelayEndsWithItsTrigger() {
    FireTimeCalculator calculator =
        createCalculator(new Timing(DELAY, at("2026-01-01T09:00Z"), at("2026-01-01T09:15Z")));
    Step step = calculator.step(calculator.first(), at("2026-01-01T09:00Z"), THRESHOLD);
    assertThat(calculator.afterRun(step.next(), at("2026-01-01T09:07Z")).due()).isNull();
  }

  @Test
  void aSkippedFixedDelayResumesFromNow() {
    FireTimeCalculator calculator =
        createCalculator(DELAY.withMisfire(Misfire.SKIP), "2026-01-01T09:00Z");
    Step step = calculator.step(calculator.first(), at("2026-01-01T12:00Z"), THRESHOLD);
    assertThat(step.fires()).isNull();
    assertThat(step.skipped().count()).isEqualTo(1);
    assertThat(step.next().due()).isEqualTo(at("2026-01-01T12:10Z"));
  }

  @Test
  void aFixedDelayWaitsForIncludedTime() {
    CalendarDefinition fridays =
        CalendarDefinition.of(
            "fridays", Zones.UTC, new Exclusion.Weekly(EnumSet.of(DayOfWeek.FRIDAY)));
    assertThat(getFirstTimes(createCalculator(DELAY, "2026-01-01T23:55Z", fridays), 3))
        .isEqualTo(parseTimes("2026-01-01T23:55Z", "2026-01-03T00:00Z", "2026-01-03T00:10Z"));
  }

  @Test
  void jitterIsStableForAnOccurrenceAndDiffersBetweenTriggers() {
    Plan plan = TimeFixtures.cron("@hourly", Zones.UTC).withJitter(Duration.ofMinutes(10));
    Timing timing = new Timing(plan, at("2026-01-01T00:00Z"), null);
    List<Instant> due = getFirstTimes(createCalculator(timing), 200);
    List<Long> delays = due.stream().map(time -> time.toEpochMilli() % 3_600_000).toList();
    assertThat(delays).allMatch(delay -> delay <= 600_000);
    assertThat(delays.stream().map(delay -> delay / 60_000).distinct()).hasSize(10);
    assertThat(createCalculator(plan, "2026-01-01T05:00Z").first().due()).isEqualTo(due.get(5));
    assertThat(getFirstTimes(FireTimeCalculator.of(timing, new UUID(1, 2), name -> null), 200))
        .doesNotContainAnyElementsOf(due);
  }
}
