package dev.belfry.time;

import static dev.belfry.time.TimeFixtures.THRESHOLD;
import static dev.belfry.time.TimeFixtures.pickRandom;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Drives random plans through random outages and calendar changes. */
class OccurrenceAccountingTest {
  private static final Instant START = TimeFixtures.at("2026-03-02T00:00Z");
  private static final Instant END = START.plus(Duration.ofDays(20));

  private final Random random = new Random(11);

  @Test
  void eachOccurrenceRunsOrIsReportedSkippedExactlyOnce() {
    for (int i = 0; i < 600; i++) {
      CalendarDefinition calendar = randomCalendar();
      Timing timing =
          randomTiming(calendar, List.of(Misfire.FIRE_ALL, Misfire.FIRE_ONCE, Misfire.SKIP));
      FireTimeCalculator calculator = TimeFixtures.createCalculator(timing, calendar);
      List<Instant> all = calculator.nominalsBetween(START, END).toList();
      List<Instant> accounted = new ArrayList<>();
      Instant now = START;
      for (Cursor cursor = calculator.first(); cursor.due() != null; ) {
        if (cursor.due().isAfter(now)) {
          // Spring stores every calendar again, unchanged, at each start.
          assertThat(calculator.recompute(cursor, now).nominal())
              .as("%s", timing)
              .isEqualTo(cursor.nominal());
        }
        now = advanceClock(now, cursor);
        Step step = calculator.step(cursor, now, THRESHOLD);
        if (step.fires() != null) {
          accounted.add(step.fires());
          assertThat(
                  calendar.includes(step.firesDue())
                      || step.firesDue().minusMillis(1).equals(cursor.previous())
                      || timing.plan().misfire() == Misfire.SKIP)
              .as("%s at %s", timing, step)
              .isTrue();
        }
        Skipped skipped = step.skipped();
        if (skipped != null) {
          List<Instant> range =
              all.subList(all.indexOf(skipped.from()), all.indexOf(skipped.to()) + 1);
          assertThat(skipped.count()).as("%s", timing).isEqualTo(range.size());
          accounted.addAll(range);
        }
        cursor = assertProgress(cursor, step);
      }
      assertThat(accounted).as("%s", timing).isNotEmpty().isEqualTo(all);
    }
  }

  @Test
  void nominalTimesNeverRepeatWhateverThePolicyAndTheCalendarChanges() {
    for (int i = 0; i < 400; i++) {
      CalendarDefinition calendar = randomCalendar();
      Timing timing = randomTiming(calendar, List.of(Misfire.values()));
      List<Instant> fired = new ArrayList<>();
      Instant now = START;
      for (Cursor cursor = TimeFixtures.createCalculator(timing, calendar).first();
          cursor.due() != null; ) {
        now = advanceClock(now, cursor);
        Step step = TimeFixtures.createCalculator(timing, calendar).step(cursor, now, THRESHOLD);
        if (step.fires() != null) {
          fired.add(step.fires());
        }
        timing = step.timing();
        cursor = assertProgress(cursor, step);
        if (random.nextInt(4) == 0) {
          calendar = randomCalendar();
          now = now.plusSeconds(random.nextInt(20_000));
          cursor = TimeFixtures.createCalculator(timing, calendar).recompute(cursor, now);
        }
      }
      assertThat(fired).as("%s", timing).doesNotHaveDuplicates().isSorted();
    }
  }

  private static Cursor assertProgress(Cursor cursor, Step step) {
    if (step.next().due() != null) {
      assertThat(step.next().due()).isAfter(cursor.due());
    }
    return step.next();
  }

  private Instant advanceClock(Instant now, Cursor cursor) {
    Instant awake = cursor.due().isAfter(now) ? cursor.due() : now;
    return awake.plusMillis(
        random.nextInt(12) == 0 ? random.nextLong(3 * Millis.DAY) : random.nextInt(50));
  }

  private Timing randomTiming(CalendarDefinition calendar, List<Misfire> policies) {
    Misfire policy = pickRandom(random, policies);
    Schedule simple = new Schedule.Simple(Duration.ofMinutes(301), random.nextBoolean() ? -1 : 60);
    List<Schedule> schedules =
        List.of(
            simple,
            Schedule.Cron.of("30 2,14 * * *"),
            Schedule.Cron.of("0 */3 * * *"),
            new Schedule.CalendarInterval(13, ChronoUnit.HOURS, false, false),
            new Schedule.DailyInterval(
                4,
                ChronoUnit.HOURS,
                EnumSet.range(DayOfWeek.TUESDAY, DayOfWeek.SUNDAY),
                LocalTime.of(1, 0),
                LocalTime.of(18, 0),
                -1));
    ZoneId zone =
        pickRandom(random, List.of(TimeFixtures.NEW_YORK, Zones.UTC, ZoneId.of("Asia/Tokyo")));
    Plan plan =
        Plan.of(policy.requiresSimpleSchedule() ? simple : pickRandom(random, schedules), zone)
            .withMisfire(policy)
            .withJitter(Duration.ofMinutes(pickRandom(random, List.of(0, 0, 30, 900))));
    return new Timing(
        TimeFixtures.withCalendars(
            plan, pickRandom(random, List.of(OnExcluded.values())), calendar),
        START,
        END);
  }

  private CalendarDefinition randomCalendar() {
    DayOfWeek day = pickRandom(random, List.of(DayOfWeek.values()));
    return CalendarDefinition.of(
        "c",
        pickRandom(random, TimeFixtures.ALL_ZONES),
        pickRandom(
            random,
            List.of(
                new Exclusion.Nothing(),
                new Exclusion.Weekly(Set.of(day, day.plus(1))),
                new Exclusion.Monthly(Set.of(4, 5, 6, 7, 8, 15)),
                new Exclusion.Cron("* * 8-16 ? * MON-FRI"))));
  }
}
