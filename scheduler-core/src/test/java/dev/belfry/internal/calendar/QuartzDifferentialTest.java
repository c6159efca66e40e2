package dev.belfry.internal.calendar;

import static dev.belfry.time.TimeFixtures.THRESHOLD;
import static dev.belfry.time.TimeFixtures.pickRandom;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.belfry.internal.trigger.TriggerMapping;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Cursor;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.Step;
import dev.belfry.time.TimeFixtures;
import dev.belfry.time.Timing;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.quartz.Calendar;
import org.quartz.CalendarIntervalScheduleBuilder;
import org.quartz.CronScheduleBuilder;
import org.quartz.DailyTimeIntervalScheduleBuilder;
import org.quartz.DateBuilder.IntervalUnit;
import org.quartz.ScheduleBuilder;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.SimpleTrigger;
import org.quartz.TimeOfDay;
import org.quartz.TriggerBuilder;
import org.quartz.impl.calendar.AnnualCalendar;
import org.quartz.impl.calendar.CronCalendar;
import org.quartz.impl.calendar.DailyCalendar;
import org.quartz.impl.calendar.HolidayCalendar;
import org.quartz.impl.calendar.MonthlyCalendar;
import org.quartz.impl.calendar.WeeklyCalendar;
import org.quartz.spi.OperableTrigger;

/** Compares Quartz's triggers with Belfry's, in a zone without clock changes. */
class QuartzDifferentialTest {
  private static final ZoneId ZONE = ZoneId.of("Asia/Kolkata");
  private static final Instant START = TimeFixtures.at("2026-01-05T00:00+05:30");

  private final Random random = new Random(7);
  private final TimeZone original = TimeZone.getDefault();

  /** Quartz's daily trigger has no zone but the JVM's. */
  @BeforeEach
  void setZone() {
    TimeZone.setDefault(TimeZone.getTimeZone(ZONE));
  }

  @AfterEach
  void restoreZone() {
    TimeZone.setDefault(original);
  }

  @Test
  void allFourTriggerTypesFireAtQuartzsTimesUnderEveryCalendar() throws ParseException {
    for (int i = 0; i < 1500; i++) {
      Instant start = START.plusSeconds(random.nextInt(20 * 86_400));
      Calendar calendar = randomCalendar(random.nextInt(3));
      // Without an end, Quartz searches for hours when a calendar excludes every time.
      int days = random.nextBoolean() ? 500 : random.nextInt(90);
      Instant end = calendar == null && days == 500 ? null : start.plus(Duration.ofDays(days));
      OperableTrigger quartz = randomTrigger(start, end);
      quartz.setCalendarName(calendar == null ? null : "c");
      Timing timing = TriggerMapping.toTiming(quartz);
      FireTimeCalculator calculator =
          calendar == null
              ? TimeFixtures.createCalculator(timing)
              : TimeFixtures.createCalculator(timing, CalendarMapping.toDefinition("c", calendar));
      if (quartz.computeFirstFireTime(calendar) == null || isPastEnd(quartz)) {
        assertThatIllegalArgumentException().as("%s", timing).isThrownBy(calculator::first);
        continue;
      }
      Cursor cursor = calculator.first();
      for (int fired = 0; fired < 15 && cursor.due() != null; fired++) {
        assertThat(cursor.due()).as("%s", timing).isEqualTo(getNextFireTime(quartz));
        quartz.triggered(calendar);
        cursor = calculator.step(cursor, cursor.due(), THRESHOLD).next();
      }
      assertThat(cursor.due()).as("%s", timing).isEqualTo(getNextFireTime(quartz));
    }
  }

  /** Quartz reads the real clock, so this does too, and passes Belfry the time that Quartz read. */
  @Test
  void everyMisfireInstructionLeavesTheTriggerAsQuartzDoes() {
    int compared = 0;
    for (int i = 0; i < 3000; i++) {
      Instant today = Instant.now().truncatedTo(ChronoUnit.SECONDS);
      Instant start = today.minusSeconds(random.nextInt(20 * 86_400));
      OperableTrigger quartz =
          randomTrigger(
              start,
              random.nextBoolean() ? null : start.plus(Duration.ofDays(1 + random.nextInt(40))));
      quartz.setMisfireInstruction(random.nextInt(quartz instanceof SimpleTrigger ? 6 : 3));
      Timing timing = TriggerMapping.toTiming(quartz);
      if (quartz.computeFirstFireTime(null) == null || isPastEnd(quartz)) {
        continue;
      }
      FireTimeCalculator calculator = TimeFixtures.createCalculator(timing);
      Cursor cursor = calculator.first();
      for (int fired = random.nextInt(3); fired > 0 && cursor.due() != null; fired--) {
        quartz.triggered(null);
        cursor = calculator.step(cursor, cursor.due(), THRESHOLD).next();
      }
      Instant before = Instant.now().minusSeconds(1);
      if (cursor.due() == null || cursor.due().isAfter(before.minus(THRESHOLD))) {
        continue;
      }
      quartz.updateAfterMisfire(null);
      Instant after = Instant.now();
      boolean firesNow =
          quartz.mayFireAgain() && !quartz.getNextFireTime().toInstant().isAfter(after);
      Instant now = firesNow ? quartz.getNextFireTime().toInstant() : after;
      Instant upcoming = timing.nominalAfter(before);
      if (upcoming != null && upcoming.isBefore(after.plusSeconds(2))) {
        continue; // An occurrence fell due while Quartz was reading the clock.
      }
      if (firesNow) {
        quartz.triggered(null);
      }
      Step step = calculator.step(cursor, now, THRESHOLD);
      String story = timing + " at " + now + " from " + cursor;
      assertThat(step.fires()).as(story).isEqualTo(firesNow ? cursor.nominal() : null);
      assertThat(step.next().due()).as(story).isEqualTo(getNextFireTime(quartz));
      if (quartz instanceof SimpleTrigger simple && simple.mayFireAgain()) {
        assertThat((SimpleTrigger) TriggerMapping.toTrigger(step.timing(), step.next()))
            .as(story)
            .returns(simple.getStartTime(), SimpleTrigger::getStartTime)
            .returns(simple.getRepeatCount(), SimpleTrigger::getRepeatCount)
            .returns(simple.getTimesTriggered(), SimpleTrigger::getTimesTriggered)
            .returns(simple.getPreviousFireTime(), SimpleTrigger::getPreviousFireTime);
      }
      compared++;
    }
    assertThat(compared).isGreaterThan(1000);
  }

  @Test
  void calendarsReadBackAndIncludeTheSameTimesAsQuartzs() throws ParseException {
    for (int i = 0; i < 200; i++) {
      Calendar quartz = randomCalendar(1 + random.nextInt(3));
      CalendarDefinition definition = CalendarMapping.toDefinition("c", quartz);
      Calendar readBack = CalendarMapping.toCalendar(definition);
      assertThat(readBack).hasSameClassAs(quartz);
      assertThat(CalendarMapping.toDefinition("c", readBack)).isEqualTo(definition);
      for (int j = 0; j < 50; j++) {
        Instant time = START.plusMillis(random.nextLong(Duration.ofDays(40).toMillis()));
        assertThat(definition.includes(time))
            .as("%s at %s", definition, time)
            .isEqualTo(quartz.isTimeIncluded(time.toEpochMilli()))
            .isEqualTo(readBack.isTimeIncluded(time.toEpochMilli()));
      }
    }
  }

  /** Quartz's daily trigger can run past its end. */
  private static boolean isPastEnd(OperableTrigger quartz) {
    return quartz.getEndTime() != null && quartz.getNextFireTime().after(quartz.getEndTime());
  }

  private static Instant getNextFireTime(OperableTrigger quartz) {
    return !quartz.mayFireAgain() || isPastEnd(quartz)
        ? null
        : quartz.getNextFireTime().toInstant();
  }

  private OperableTrigger randomTrigger(Instant start, Instant end) {
    // No schedule here fires at midnight, which Quartz's DailyCalendar wrongly excludes.
    int repeats = pickRandom(random, List.of(-1, -1, 0, 3, 40));
    List<IntervalUnit> units =
        List.of(
            IntervalUnit.MINUTE,
            IntervalUnit.HOUR,
            IntervalUnit.DAY,
            IntervalUnit.WEEK,
            IntervalUnit.MONTH);
    ScheduleBuilder<?> schedule =
        switch (random.nextInt(4)) {
          case 0 ->
              SimpleScheduleBuilder.simpleSchedule()
                  .withIntervalInMinutes(pickRandom(random, List.of(60, 97, 700, 1440)))
                  .withRepeatCount(repeats);
          case 1 ->
              CronScheduleBuilder.cronSchedule(
                  pickRandom(
                      random, List.of("0 5 */5 * * ?", "0 30 9,17 ? * MON-FRI", "7 1 2 L * ?")));
          case 2 ->
              CalendarIntervalScheduleBuilder.calendarIntervalSchedule()
                  .withInterval(1 + random.nextInt(5), pickRandom(random, units));
          default ->
              DailyTimeIntervalScheduleBuilder.dailyTimeIntervalSchedule()
                  .withIntervalInMinutes(pickRandom(random, List.of(25, 60, 200)))
                  .onDaysOfTheWeek(2 + random.nextInt(3), 6, 1)
                  .startingDailyAt(new TimeOfDay(random.nextInt(10), 15, 5))
                  .endingDailyAt(new TimeOfDay(12 + random.nextInt(10), 15, 5))
                  .withRepeatCount(repeats);
        };
    return (OperableTrigger)
        TriggerBuilder.newTrigger()
            .startAt(Date.from(start))
            .endAt(end == null ? null : Date.from(end))
            .withSchedule(schedule)
            .build();
  }

  private Calendar randomCalendar(int depth) throws ParseException {
    if (depth == 0) {
      return null;
    }
    Calendar base = randomCalendar(depth - 1);
    TimeZone zone =
        TimeZone.getTimeZone(pickRandom(random, List.of("UTC", "Asia/Tokyo", "America/Phoenix")));
    Instant day = START.plus(Duration.ofDays(random.nextInt(25)));
    return switch (random.nextInt(6)) {
      case 0 -> {
        AnnualCalendar annual = new AnnualCalendar(null, zone);
        annual.setDayExcluded(GregorianCalendar.from(day.atZone(ZONE)), true);
        annual.setBaseCalendar(base);
        yield annual;
      }
      case 1 -> {
        HolidayCalendar holidays = new HolidayCalendar(base, zone);
        holidays.addExcludedDate(Date.from(day));
        yield holidays;
      }
      case 2 -> {
        MonthlyCalendar monthly = new MonthlyCalendar(base, zone);
        monthly.setDayExcluded(1 + random.nextInt(26), true);
        yield monthly;
      }
      case 3 -> new WeeklyCalendar(base, zone);
      case 4 -> {
        DailyCalendar daily = new DailyCalendar(base, "10:00:01", "11:30:00:250");
        daily.setTimeZone(zone);
        yield daily;
      }
      default -> new CronCalendar(base, "* 0-40 3-8 ? * TUE,WED", zone);
    };
  }
}
