package dev.belfry.internal.trigger;

import static dev.belfry.time.TimeFixtures.NEW_YORK;
import static dev.belfry.time.TimeFixtures.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.DailyTimeIntervalScheduleBuilder.dailyTimeIntervalSchedule;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.internal.json.Json;
import dev.belfry.time.Cursor;
import dev.belfry.time.Dialect;
import dev.belfry.time.Misfire;
import dev.belfry.time.OnExcluded;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.TimeFixtures;
import dev.belfry.time.Timing;
import dev.belfry.trigger.BelfrySchedule;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.text.ParseException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.List;
import java.util.Set;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.quartz.CalendarIntervalScheduleBuilder;
import org.quartz.CronScheduleBuilder;
import org.quartz.CronTrigger;
import org.quartz.ScheduleBuilder;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.SimpleTrigger;
import org.quartz.TimeOfDay;
import org.quartz.Trigger;
import org.quartz.TriggerUtils;
import org.quartz.impl.triggers.CronTriggerImpl;
import org.quartz.impl.triggers.SimpleTriggerImpl;
import org.quartz.spi.OperableTrigger;

class TriggerMappingTest {
  private static final Instant START = at("2026-03-07T00:00:00.250Z");
  private static final Cursor CURSOR =
      new Cursor(START, START.plusSeconds(1), START.minusSeconds(1), 0);

  static Stream<Plan> plans() {
    return Stream.of(
            new Schedule.Once(),
            new Schedule.Simple(Duration.ofMinutes(5), 0),
            new Schedule.Simple(Duration.ofMinutes(5), 7, 9L),
            new Schedule.FixedDelay(Duration.ofSeconds(3)),
            Schedule.Cron.of("30 2 * * *"),
            new Schedule.Cron("0 0 9 ? * 1", Dialect.SPRING),
            Schedule.Cron.of("0 0 9 ? * mon"),
            Schedule.Cron.of("0 0 9 ? * 2#1,6#3"),
            new Schedule.CalendarInterval(2, ChronoUnit.WEEKS, true, true),
            new Schedule.DailyInterval(
                2,
                ChronoUnit.HOURS,
                Set.of(DayOfWeek.SUNDAY),
                LocalTime.of(1, 2, 3),
                LocalTime.NOON,
                5))
        .flatMap(schedule ->
            Stream.of(
                Plan.of(schedule, ZoneId.of("UTC+08:00")),
                new Plan(
                    schedule,
                    NEW_YORK,
                    List.of("a", "b"),
                    schedule instanceof Schedule.FixedDelay ? OnExcluded.SKIP : OnExcluded.NEXT,
                    Duration.ofSeconds(9),
                    Misfire.FIRE_ALL,
                    Duration.ofHours(1))));
  }

  @ParameterizedTest
  @MethodSource("plans")
  void aTimingSurvivesReadingCloningAndEditing(Plan plan) throws IOException {
    Timing timing = new Timing(plan, START, at("2027-01-01T00:00Z"));
    OperableTrigger trigger = TriggerMapping.toTrigger(timing, CURSOR);
    assertThat(trigger.getNextFireTime().toInstant()).isEqualTo(CURSOR.due());
    assertThat(trigger.getPreviousFireTime().toInstant()).isEqualTo(CURSOR.previous());
    assertThat(TriggerMapping.toTiming(trigger)).isEqualTo(timing);
    assertThat(TriggerMapping.toTiming((Trigger) trigger.clone())).isEqualTo(timing);
    assertThat(TriggerMapping.toTiming(trigger.getTriggerBuilder().withDescription("new").build()))
        .isEqualTo(timing);
    try (ObjectOutputStream out = new ObjectOutputStream(new ByteArrayOutputStream())) {
      out.writeObject(trigger); // Quartz's triggers are Serializable.
    }
  }

  @Test
  void everyMisfireInstructionReadsBackAsGiven() {
    for (ScheduleBuilder<?> builder :
        List.of(
            simpleSchedule(),
            SimpleScheduleBuilder.repeatHourlyForever(),
            cronSchedule("0 0 9 * * ?"),
            CalendarIntervalScheduleBuilder.calendarIntervalSchedule(),
            dailyTimeIntervalSchedule())) {
      OperableTrigger given = (OperableTrigger) newTrigger().withSchedule(builder).build();
      for (int instruction = -1;
          instruction <= (given instanceof SimpleTrigger ? 5 : 2);
          instruction++) {
        given.setMisfireInstruction(instruction);
        Trigger readBack = TriggerMapping.toTrigger(TriggerMapping.toTiming(given), CURSOR);
        assertThat(readBack).isInstanceOf(given.getClass());
        assertThat(readBack.getMisfireInstruction()).isEqualTo(instruction);
        assertThat(readBack.getTriggerBuilder().build().getMisfireInstruction())
            .isEqualTo(instruction);
      }
    }
  }

  @Test
  void changesMadeThroughQuartzsSettersAndBuildersTakeEffect() throws ParseException {
    Plan plan = TimeFixtures.cron("0 0 9 * * ?", NEW_YORK).withJitter(Duration.ofSeconds(5));
    CronTriggerImpl cron =
        (CronTriggerImpl) TriggerMapping.toTrigger(new Timing(plan, START, null), CURSOR);
    cron.setCronExpression("0 0 10 * * ?");
    cron.setTimeZone(new SimpleTimeZone(3_600_000, "home"));
    CronScheduleBuilder builder = (CronScheduleBuilder) cron.getScheduleBuilder();
    Trigger edited =
        cron.getTriggerBuilder()
            .withSchedule(builder.withMisfireHandlingInstructionDoNothing())
            .build();
    assertThat(TriggerMapping.toTiming(edited).plan())
        .isEqualTo(
            TimeFixtures.cron("0 0 10 * * ?", ZoneOffset.ofHours(1))
                .withJitter(plan.jitter())
                .withMisfire(Misfire.SKIP));

    SimpleTriggerImpl simple =
        (SimpleTriggerImpl)
            newTrigger().withSchedule(BelfrySchedule.fixedDelay(Duration.ofSeconds(1))).build();
    simple.setRepeatInterval(2000);
    assertThat(TriggerMapping.toTiming(simple).plan().schedule())
        .isEqualTo(new Schedule.FixedDelay(Duration.ofSeconds(2)));
  }

  @Test
  void fireTimeGettersUseBelfrysCalculation() {
    Plan plan = TimeFixtures.cron("0 30 2 * * ?", NEW_YORK);
    OperableTrigger trigger =
        TriggerMapping.toTrigger(new Timing(plan, START, at("2026-03-08T12:00Z")), CURSOR);
    Date endOfGap = Date.from(at("2026-03-08T03:00-04:00"));
    assertThat(TriggerUtils.computeFireTimes(trigger, null, 5)).hasSize(3).endsWith(endOfGap);
    assertThat(trigger.getFinalFireTime()).isEqualTo(endOfGap);
    trigger.setEndTime(null);
    assertThat(trigger.getFinalFireTime()).isNull();
  }

  @Test
  void aTriggerWithoutAZoneKeepsThatOfTheJvmThatDefinedIt() {
    TimeZone original = TimeZone.getDefault();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone(NEW_YORK));
      Trigger defined =
          newTrigger()
              .startAt(Date.from(START))
              .withSchedule(dailyTimeIntervalSchedule().startingDailyAt(new TimeOfDay(22, 0)))
              .build();
      String stored = Json.write(TriggerMapping.toTiming(defined));

      TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
      Trigger read = TriggerMapping.toTrigger(Json.read(stored, Timing.class), CURSOR);
      assertThat(read.getFireTimeAfter(Date.from(START)).toInstant())
          .isEqualTo(at("2026-03-06T22:00-05:00"));
    } finally {
      TimeZone.setDefault(original);
    }
  }

  @Test
  void aUsersOwnTriggerClassIsRefusedByName() {
    class Lunar extends CronTriggerImpl {}
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TriggerMapping.toTiming(new Lunar()))
        .withMessageContaining(Lunar.class.getName());
  }

  @Test
  void theBuilderExpressesWhatQuartzCannot() {
    CronTrigger payday =
        newTrigger()
            .withSchedule(
                BelfrySchedule.cron("0 9 25 * *")
                    .inZone("Europe/Berlin")
                    .calendars("bank")
                    .onExcluded(OnExcluded.PREVIOUS)
                    .jitter(Duration.ofMinutes(5))
                    .misfire(Misfire.FIRE_ALL))
            .build();
    assertThat(TriggerMapping.toTiming(payday).plan())
        .isEqualTo(
            TimeFixtures.cron("0 9 25 * *", ZoneId.of("Europe/Berlin"))
                .withCalendars(List.of("bank"), OnExcluded.PREVIOUS)
                .withJitter(Duration.ofMinutes(5))
                .withMisfire(Misfire.FIRE_ALL));
  }

  @Test
  void theBuilderWrapsAQuartzBuilder() {
    BelfrySchedule<CronTrigger> schedule =
        BelfrySchedule.of(cronSchedule("0 0 9 ? * 2").withMisfireHandlingInstructionDoNothing())
            .inZone(NEW_YORK)
            .calendars("b")
            .misfireThreshold(Duration.ofMinutes(5));
    assertThat(
            TriggerMapping.toTiming(
                    newTrigger().modifiedByCalendar("a").withSchedule(schedule).build())
                .plan())
        .isEqualTo(
            TimeFixtures.cron("0 0 9 ? * 2", NEW_YORK)
                .withCalendars(List.of("a", "b"), OnExcluded.SKIP)
                .withMisfire(Misfire.SKIP)
                .withMisfireThreshold(Duration.ofMinutes(5)));
  }
}
