package dev.belfry.time;

import static dev.belfry.time.TimeFixtures.NEW_YORK;
import static dev.belfry.time.TimeFixtures.THRESHOLD;
import static dev.belfry.time.TimeFixtures.at;
import static dev.belfry.time.TimeFixtures.catchUp;
import static dev.belfry.time.TimeFixtures.createCalculator;
import static dev.belfry.time.TimeFixtures.cron;
import static dev.belfry.time.TimeFixtures.getFirstTimes;
import static dev.belfry.time.TimeFixtures.parseTimes;
import static dev.belfry.time.TimeFixtures.withCalendars;
import static java.time.DayOfWeek.MONDAY;
import static java.time.DayOfWeek.SATURDAY;
import static java.time.DayOfWeek.SUNDAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** 1 January 2026 is a Thursday. */
class CalendarTest {
  private static final String START = "2026-01-01T00:00Z";
  private static final Plan DAILY = cron("0 9 * * *", Zones.UTC);
  private static final Plan EVERY_SECOND = cron("* * * * * ?", NEW_YORK);
  private static final CalendarDefinition WEEKENDS =
      calendar(new Exclusion.Weekly(Set.of(SATURDAY, SUNDAY)));
  private static final CalendarDefinition INCLUDES_ALL = calendar(new Exclusion.Nothing());
  private static final CalendarDefinition EXCLUDES_ALL =
      calendar(new Exclusion.Weekly(EnumSet.allOf(DayOfWeek.class)));

  private static CalendarDefinition calendar(Exclusion... chain) {
    return new CalendarDefinition(
        "c", Stream.of(chain).map(e -> new CalendarDefinition.Layer(Zones.UTC, e, null)).toList());
  }

  private static Exclusion holidays(String... dates) {
    return new Exclusion.Holidays(
        Stream.of(dates).map(LocalDate::parse).collect(Collectors.toSet()));
  }

  private static Exclusion hours(int from, int until, boolean inverted) {
    return new Exclusion.Daily(LocalTime.of(from, 0), LocalTime.of(until, 0), inverted);
  }

  private static void assertNeverFires(Plan plan, String start, CalendarDefinition calendar) {
    assertThatIllegalArgumentException()
        .isThrownBy(createCalculator(plan, start, calendar)::first)
        .withMessageStartingWith(
            "The schedule can never fire: the calendar 'c' excludes all its times");
  }

  @Test
  void aDailyRangeDoesNotExcludeMidnight() {
    assertThat(
            getFirstTimes(
                createCalculator(cron("@daily", Zones.UTC), START, calendar(hours(1, 5, false))),
                2))
        .isEqualTo(parseTimes(START, "2026-01-02T00:00Z"));
  }

  @Test
  void aScheduleThatItsCalendarsAlwaysExcludeIsRefused() {
    Plan weekly = Plan.of(new Schedule.Simple(Duration.ofDays(7), -1), Zones.UTC);
    assertNeverFires(weekly, "2026-01-05T09:00Z", calendar(new Exclusion.Weekly(Set.of(MONDAY))));
    assertNeverFires(EVERY_SECOND, START, EXCLUDES_ALL);
    assertNeverFires(EVERY_SECOND, START, calendar(new Exclusion.Cron("* * * * * ?")));
    assertNeverFires(EVERY_SECOND, START, calendar(hours(1, 5, true), hours(6, 9, true)));
    assertNeverFires(
        EVERY_SECOND,
        START,
        calendar(new Exclusion.Cron("0/2 * * * * ?"), new Exclusion.Cron("1/2 * * * * ?")));
    assertNeverFires(
        withCalendars(EVERY_SECOND, OnExcluded.NEXT, EXCLUDES_ALL), START, EXCLUDES_ALL);
    assertNeverFires(
        Plan.of(new Schedule.FixedDelay(Duration.ofSeconds(1)), Zones.UTC), START, EXCLUDES_ALL);
    assertNeverFires(Plan.TIMER, "2026-01-03T09:00Z", WEEKENDS);
  }

  @Test
  void aRareTimeIsStillFound() {
    CalendarDefinition onlyMondays =
        calendar(new Exclusion.Weekly(EnumSet.complementOf(EnumSet.of(MONDAY))));
    assertThat(
            createCalculator(cron("* * * 29 2 ?", Zones.UTC), "2072-03-01T00:00Z", onlyMondays)
                .first()
                .due())
        .isEqualTo(at("2112-02-29T00:00Z"));
  }

  @Test
  void aSearchThatReachesItsStepLimitResumesLaterInsteadOfEndingTheTrigger() {
    CalendarDefinition calendar = calendar(new Exclusion.Cron("0/2 * * 2-9 1 ?"));
    FireTimeCalculator calculator =
        createCalculator(cron("0/2 * * * * ?", Zones.UTC), "2026-01-01T23:59:58Z", calendar);
    Step step = calculator.step(calculator.first(), at("2026-01-01T23:59:58Z"), THRESHOLD);
    do {
      step = calculator.step(step.next(), step.next().due(), THRESHOLD);
    } while (step.fires() == null);
    assertThat(step.fires()).isEqualTo(at("2026-01-10T00:00Z"));
  }

  @Test
  void aHolidayIsADayOfTheCalendarsZone() {
    CalendarDefinition christmas = CalendarDefinition.of("c", NEW_YORK, holidays("2026-12-25"));
    assertThat(
            getFirstTimes(
                createCalculator(cron("0 20 * * *", NEW_YORK), "2026-12-24T00:00-05:00", christmas),
                2))
        .isEqualTo(parseTimes("2026-12-24T20:00-05:00", "2026-12-26T20:00-05:00"));
  }

  @Test
  void aBusinessCalendarHasHolidaysAndWorkedWeekendDays() {
    ZoneId shanghai = ZoneId.of("Asia/Shanghai");
    CalendarDefinition bank =
        CalendarDefinition.business(
            "bank",
            shanghai,
            Set.of(SATURDAY, SUNDAY),
            Set.of(LocalDate.of(2026, 10, 1)),
            Set.of(LocalDate.of(2026, 10, 10)));
    assertThat(
            getFirstTimes(
                createCalculator(cron("@daily", shanghai), "2026-09-30T00:00+08:00", bank), 9))
        .extracting(time -> time.atZone(shanghai).getDayOfMonth())
        .containsExactly(30, 2, 5, 6, 7, 8, 9, 10, 12);
  }

  @Test
  void everyCalendarOfATriggerMustIncludeATimeAndMustExist() {
    CalendarDefinition newYear =
        CalendarDefinition.of("new year", Zones.UTC, holidays("2026-01-01"));
    assertThat(getFirstTimes(createCalculator(DAILY, START, WEEKENDS, newYear), 2))
        .isEqualTo(parseTimes("2026-01-02T09:00Z", "2026-01-05T09:00Z"));
    Timing timing = new Timing(withCalendars(DAILY, OnExcluded.SKIP, newYear), at(START), null);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> createCalculator(timing))
        .withMessage("There is no calendar named 'new year'");
  }

  @Test
  void anExcludedDayMovesToTheNextOrPreviousWorkingDay() {
    Plan monthEnd = cron("0 0 9 L * ?", NEW_YORK);
    Cursor next =
        createCalculator(
                withCalendars(monthEnd, OnExcluded.NEXT, WEEKENDS), "2026-10-01T00:00Z", WEEKENDS)
            .first();
    assertThat(next.nominal()).isEqualTo(at("2026-10-31T09:00-04:00"));
    assertThat(next.due()).isEqualTo(at("2026-11-02T09:00-05:00"));
    Plan previous = withCalendars(monthEnd, OnExcluded.PREVIOUS, WEEKENDS);
    assertThat(getFirstTimes(createCalculator(previous, START, WEEKENDS), 3))
        .isEqualTo(
            parseTimes(
                "2026-01-30T09:00-05:00", "2026-02-27T09:00-05:00", "2026-03-31T09:00-04:00"));
    assertThat(createCalculator(previous, "2026-01-31T00:00Z", WEEKENDS).first().due())
        .as("nothing moves before the start")
        .isEqualTo(at("2026-02-27T09:00-05:00"));
  }

  @Test
  void occurrencesThatMoveToOneDayAllRunOldestFirst() {
    FireTimeCalculator calculator =
        createCalculator(
            withCalendars(DAILY, OnExcluded.NEXT, WEEKENDS), "2026-01-03T00:00Z", WEEKENDS);
    assertThat(catchUp(calculator, calculator.first(), at("2026-01-05T09:00:01Z")))
        .extracting(Step::fires)
        .isEqualTo(parseTimes("2026-01-03T09:00Z", "2026-01-04T09:00Z", "2026-01-05T09:00Z"));
  }

  @Test
  void aCalendarChangeMovesTheFutureBothWays() {
    Cursor monday = createCalculator(DAILY, "2026-01-03T00:00Z", WEEKENDS).first();
    Cursor sunday =
        createCalculator(DAILY, START, INCLUDES_ALL).recompute(monday, at("2026-01-03T12:00Z"));
    assertThat(sunday.due()).as("Saturday has passed").isEqualTo(at("2026-01-04T09:00Z"));
    Cursor none =
        createCalculator(DAILY, START, EXCLUDES_ALL).recompute(sunday, at("2026-01-03T12:00Z"));
    assertThat(none.due()).isNull();
    assertThat(createCalculator(DAILY, START, WEEKENDS).recompute(none, at("2026-01-03T12:00Z")))
        .isEqualTo(monday);
  }

  @Test
  void aCalendarChangeKeepsAMissedOccurrenceWhichIsRecordedIfNowExcluded() {
    Cursor owed = createCalculator(DAILY, START, INCLUDES_ALL).first();
    FireTimeCalculator changed = createCalculator(DAILY, START, calendar(holidays("2026-01-01")));
    assertThat(changed.recompute(owed, at("2026-01-01T12:00Z"))).isEqualTo(owed);
    Step step = changed.step(owed, at("2026-01-01T12:00Z"), THRESHOLD);
    assertThat(step.fires()).isNull();
    assertThat(step.skipped())
        .isEqualTo(new Skipped(owed.nominal(), owed.nominal(), 1, "excluded by a calendar"));
  }

  @Test
  void aCalendarChangeDoesNotRepeatAnOccurrenceThatRanEarly() {
    Plan saturdays = withCalendars(cron("0 9 * * SAT", Zones.UTC), OnExcluded.PREVIOUS, WEEKENDS);
    FireTimeCalculator before = createCalculator(saturdays, START, WEEKENDS);
    List<Step> friday = catchUp(before, before.first(), at("2026-01-02T09:00Z"));
    assertThat(
            createCalculator(saturdays, START, INCLUDES_ALL)
                .recompute(friday.get(0).next(), at("2026-01-02T12:00Z"))
                .due())
        .isEqualTo(at("2026-01-10T09:00Z"));
  }

  @Test
  void aCalendarChangeDoesNotLoseAnOccurrenceThatWasMovedLater() {
    Plan saturdays = withCalendars(cron("0 9 * * SAT", Zones.UTC), OnExcluded.NEXT, WEEKENDS);
    Cursor monday = createCalculator(saturdays, START, WEEKENDS).first();
    Cursor now =
        createCalculator(saturdays, START, INCLUDES_ALL).recompute(monday, at("2026-01-04T12:00Z"));
    assertThat(now)
        .isEqualTo(new Cursor(at("2026-01-03T09:00Z"), at("2026-01-04T12:00Z"), null, 0));
  }

  @Test
  void aFinishedTriggerStaysFinishedAfterACalendarChange() {
    FireTimeCalculator once = createCalculator(Plan.TIMER, START, INCLUDES_ALL);
    Cursor done = once.step(once.first(), at(START), THRESHOLD).next();
    assertThat(once.recompute(done, at(START))).isEqualTo(done);
  }

  @Test
  void aMisfireSkipsNothingThatWasMovedBackToLaterToday() {
    Plan twice = withCalendars(cron("0 9,17 * * *", Zones.UTC), OnExcluded.PREVIOUS, WEEKENDS);
    FireTimeCalculator table =
        createCalculator(twice.withMisfire(Misfire.FIRE_ONCE), "2026-01-05T00:00Z", WEEKENDS);

    Step step = table.step(table.first(), at("2026-01-09T10:00Z"), THRESHOLD);

    assertThat(step.skipped().to()).isEqualTo(at("2026-01-09T09:00Z"));
    assertThat(step.next().due()).isEqualTo(at("2026-01-09T17:00Z"));
  }

  @Test
  void newHolidaysThatMoveBackToThisMorningAllRunAtOnce() {
    Plan plan = withCalendars(DAILY.withMisfire(Misfire.FIRE_ONCE), OnExcluded.PREVIOUS, WEEKENDS);
    Instant monday = at("2026-01-05T09:00Z");
    Instant friday = at("2026-01-02T14:00Z");
    FireTimeCalculator table =
        createCalculator(
            plan,
            START,
            calendar(
                new Exclusion.Weekly(Set.of(SATURDAY, SUNDAY)),
                holidays("2026-01-05", "2026-01-06")));

    Cursor moved = table.recompute(new Cursor(monday, monday, at("2026-01-02T09:00Z"), 4), friday);

    assertThat(catchUp(table, moved, friday.plusSeconds(1)))
        .extracting(Step::fires)
        .isEqualTo(parseTimes("2026-01-05T09:00Z", "2026-01-06T09:00Z"));
  }

  @Test
  void aCalendarChangeDoesNotRepeatAMonthThatRanOnQuartzsDriftedDay() {
    Plan monthly =
        Plan.of(new Schedule.CalendarInterval(1, ChronoUnit.MONTHS, false, false), Zones.UTC);
    Instant april = at("2026-04-30T09:00Z");
    Cursor cursor = new Cursor(april, april, at("2026-03-28T09:00Z"), 3);

    assertThat(
            createCalculator(monthly, "2026-01-31T09:00Z", INCLUDES_ALL)
                .recompute(cursor, at("2026-03-29T00:00Z")))
        .isEqualTo(cursor);
  }

  private static FireTimeCalculator createBankCalculator(String cron, OnExcluded onExcluded) {
    ZoneId zone = ZoneId.of("Europe/Berlin");
    CalendarDefinition bank =
        CalendarDefinition.of(
            "bank",
            zone,
            new Exclusion.Business(
                Set.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY),
                Set.of(),
                Set.of(),
                LocalDate.of(2026, 4, 3)));
    Plan plan =
        new Plan(
            Schedule.Cron.of(cron),
            zone,
            List.of("bank"),
            onExcluded,
            Duration.ZERO,
            Misfire.FIRE_ALL,
            null);
    return FireTimeCalculator.of(
        new Timing(plan, Instant.parse("2026-03-29T22:00:00Z"), null), new UUID(0, 0), _ -> bank);
  }

  @Test
  void thePreviousBusinessDateSkipsExcludedDaysUnlessTheyHaveOccurrences() {
    Instant mondayAfterClockChange = Instant.parse("2026-03-29T22:00:00Z");
    LocalDate monday = LocalDate.of(2026, 3, 30);

    assertThat(
            createBankCalculator("0 0 * * *", OnExcluded.SKIP)
                .getBusinessDates(mondayAfterClockChange))
        .isEqualTo(new BusinessDates(monday, monday.minusDays(3)));
    assertThat(
            createBankCalculator("0 0 * * *", OnExcluded.NEXT)
                .getBusinessDates(mondayAfterClockChange))
        .isEqualTo(new BusinessDates(monday, monday.minusDays(1)));
    assertThat(
            createBankCalculator("0 0 30 * *", OnExcluded.NEXT)
                .getBusinessDates(mondayAfterClockChange))
        .isEqualTo(new BusinessDates(monday, monday.minusDays(3)));
  }

  @Test
  void nothingIsForecastAfterTheLastCoveredDate() {
    FireTimeCalculator calculator = createBankCalculator("0 0 * * *", OnExcluded.SKIP);

    assertThat(calculator.upcoming(calculator.first(), 10))
        .hasSize(5)
        .endsWith(Instant.parse("2026-04-02T22:00:00Z"));
    assertThat(calculator.getBusinessDates(Instant.parse("2026-04-06T10:00:00Z")).previous())
        .isNull();
  }
}
