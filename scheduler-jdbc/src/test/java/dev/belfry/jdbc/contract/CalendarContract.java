package dev.belfry.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.time.Misfire;
import dev.belfry.trigger.BelfrySchedule;
import dev.belfry.trigger.BusinessCalendar;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.quartz.CalendarIntervalScheduleBuilder;
import org.quartz.DailyTimeIntervalScheduleBuilder;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.SchedulerException;
import org.quartz.TimeOfDay;
import org.quartz.Trigger;
import org.quartz.impl.calendar.CronCalendar;
import org.quartz.impl.calendar.DailyCalendar;
import org.quartz.impl.calendar.HolidayCalendar;
import org.quartz.impl.calendar.WeeklyCalendar;

/** Calendars, and the times that stored triggers fire at. */
public abstract class CalendarContract extends Contract {
  private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

  private static BusinessCalendar everyDayBut(ZoneId zone, String... holidays) {
    return new BusinessCalendar(zone)
        .weekend()
        .holidays(Stream.of(holidays).map(LocalDate::parse).toList());
  }

  /** Moves the clock to each next fire time in turn, and checks that the job runs for it. */
  private void assertFiresAt(Belfry node, String... times) throws SchedulerException {
    for (int i = 0; i < times.length; i++) {
      assertThat(getNextFireTime(node, "t")).isEqualTo(at(times[i]));
      setClock(times[i]);
      assertThat(awaitSuccesses("j", i + 1).get(i).scheduled()).isEqualTo(at(times[i]));
    }
  }

  @Test
  void monthsCountFromTheStart() throws Exception {
    setClock("2026-01-30T00:00Z");
    // A node applies retention on a thread of its own, which could look after the clock has moved.
    cluster.store().cluster().setRetention(Duration.ofDays(365));
    Belfry node = node();
    node.scheduleJob(
        job("j"),
        trigger("t", "j")
            .startAt(Date.from(at("2026-01-31T09:00Z")))
            .withSchedule(
                CalendarIntervalScheduleBuilder.calendarIntervalSchedule()
                    .withIntervalInMonths(1)
                    .inTimeZone(TimeZone.getTimeZone("UTC")))
            .build());

    assertFiresAt(
        node, "2026-01-31T09:00Z", "2026-02-28T09:00Z", "2026-03-31T09:00Z", "2026-04-30T09:00Z");
  }

  @Test
  void aDailyTriggerFiresOnceOnTheDayOfAClockChange() throws Exception {
    setClock("2026-03-07T00:00Z");
    Belfry node = node();
    node.scheduleJob(
        job("j"),
        trigger("t", "j")
            .startAt(Date.from(at("2026-03-07T02:30-05:00")))
            .withSchedule(
                CalendarIntervalScheduleBuilder.calendarIntervalSchedule()
                    .withIntervalInDays(1)
                    .inTimeZone(TimeZone.getTimeZone(NEW_YORK)))
            .build());

    assertFiresAt(
        node, "2026-03-07T02:30-05:00", "2026-03-08T03:00-04:00", "2026-03-09T02:30-04:00");
  }

  @Test
  void aDailyWindowKeepsItsZoneAndStopsAtTheTriggersEnd() throws Exception {
    setClock("2026-03-09T00:00-04:00");
    Belfry node = node();
    DailyTimeIntervalScheduleBuilder window =
        DailyTimeIntervalScheduleBuilder.dailyTimeIntervalSchedule()
            .startingDailyAt(TimeOfDay.hourAndMinuteOfDay(9, 0))
            .endingDailyAt(TimeOfDay.hourAndMinuteOfDay(17, 0))
            .withIntervalInHours(1);
    node.scheduleJob(
        job("j"),
        trigger("t", "j")
            .endAt(Date.from(at("2026-03-09T10:30-04:00")))
            .withSchedule(BelfrySchedule.of(window).inZone(NEW_YORK))
            .build());

    assertFiresAt(node, "2026-03-09T09:00-04:00", "2026-03-09T10:00-04:00");
    assertThat(node.checkExists(triggerKey("t"))).isFalse();
  }

  @Test
  void aHolidayIsADayInTheCalendarsZone() throws Exception {
    setClock("2026-12-24T12:00Z");
    Belfry node = node();
    node.addCalendar("c", everyDayBut(NEW_YORK, "2026-12-25"), false, false);
    node.scheduleJob(
        job("j"),
        trigger("t", "j")
            .modifiedByCalendar("c")
            .withSchedule(BelfrySchedule.cron("0 20 * * *").inZone(NEW_YORK))
            .build());

    assertFiresAt(node, "2026-12-24T20:00-05:00", "2026-12-26T20:00-05:00");
    assertThat(getStarts("j").get(0).getCalendar()).isInstanceOf(BusinessCalendar.class);
  }

  @Test
  void aBusinessCalendarSkipsHolidaysAndWorksItsExtraDays() throws Exception {
    setClock("2026-09-30T12:00+08:00");
    ZoneId shanghai = ZoneId.of("Asia/Shanghai");
    Belfry node = node();
    List<LocalDate> holidays =
        LocalDate.of(2026, 10, 1).datesUntil(LocalDate.of(2026, 10, 9)).toList();
    node.addCalendar(
        "c",
        new BusinessCalendar(shanghai).holidays(holidays).workdays(LocalDate.of(2026, 10, 10)),
        false,
        false);
    node.scheduleJob(
        job("j"),
        trigger("t", "j")
            .withSchedule(BelfrySchedule.cron("@daily").inZone(shanghai).calendars("c"))
            .build());

    assertFiresAt(
        node, "2026-10-09T00:00+08:00", "2026-10-10T00:00+08:00", "2026-10-12T00:00+08:00");
  }

  @Test
  void aChainOfCalendarsIsReadBack() throws Exception {
    DailyCalendar night = new DailyCalendar(new WeeklyCalendar(), "01:00", "05:00");
    night.setDescription("Maintenance");
    scheduler().addCalendar("c", night, false, false);

    Belfry other = scheduler();
    assertThat(other.getCalendarNames()).containsExactly("c");
    assertThat(other.getCalendar("c")).isInstanceOf(DailyCalendar.class);
    assertThat(other.getCalendar("c").getDescription()).isEqualTo("Maintenance");
    assertThat(other.getCalendar("c").getBaseCalendar()).isInstanceOf(WeeklyCalendar.class);
    assertThatThrownBy(() -> other.addCalendar("c", night, false, false))
        .isInstanceOf(ObjectAlreadyExistsException.class);
  }

  @Test
  void aTriggerThatItsCalendarsNeverLetFireIsRefused() throws Exception {
    Belfry scheduler = scheduler();
    scheduler.addCalendar("all", new CronCalendar("* * * * * ?"), false, false);
    scheduler.addCalendar(
        "mondays", new BusinessCalendar(ZoneOffset.UTC).weekend(DayOfWeek.MONDAY), false, false);
    Trigger everySecond =
        trigger("t", "j")
            .modifiedByCalendar("all")
            .withSchedule(cronSchedule("* * * * * ?"))
            .build();
    Trigger weekly =
        trigger("t", "j")
            .startAt(Date.from(at("2026-05-04T09:00Z")))
            .withSchedule(BelfrySchedule.every(Duration.ofDays(7)).calendars("mondays"))
            .build();

    for (Trigger trigger : List.of(everySecond, weekly)) {
      assertThatThrownBy(() -> scheduler.scheduleJob(job("j"), trigger))
          .hasMessageContaining("never fire");
    }
    assertThat(scheduler.checkExists(jobKey("j"))).isFalse();
  }

  @Test
  void anUnknownCalendarIsRefusedAndOneInUseStays() throws Exception {
    Belfry scheduler = scheduler();
    Trigger trigger = tomorrow("t", "j").modifiedByCalendar("bank").build();
    assertThatThrownBy(() -> scheduler.scheduleJob(job("j"), Set.of(trigger), true))
        .isInstanceOf(SchedulerException.class)
        .hasMessageContaining("bank");

    scheduler.addCalendar("bank", new HolidayCalendar(), false, false);
    scheduler.scheduleJob(job("j"), trigger);
    assertThatThrownBy(() -> scheduler.deleteCalendar("bank"))
        .hasMessageContaining("trigger t uses it");

    scheduler.unscheduleJob(trigger.getKey());
    assertThat(scheduler.deleteCalendar("bank")).isTrue();
  }

  @Test
  void replacingACalendarMovesItsTriggersAndKeepsTheirPauses() throws Exception {
    setClock("2026-05-04T12:00Z");
    Belfry node = node();
    node.addCalendar("c", everyDayBut(ZoneOffset.UTC, "2026-05-05"), false, false);
    for (String name : List.of("t", "paused")) {
      node.scheduleJob(
          job("j"),
          Set.of(
              trigger(name, "j").withSchedule(cron("@daily", Misfire.SKIP).calendars("c")).build()),
          true);
    }
    node.pauseTrigger(triggerKey("paused"));

    scheduler().addCalendar("c", everyDayBut(ZoneOffset.UTC, "2026-05-06"), true, false);

    assertThat(getTriggerState(node, "paused")).isEqualTo(Trigger.TriggerState.PAUSED);
    assertThat(getNextFireTime(node, "paused")).isEqualTo(at("2026-05-05T00:00Z"));
    assertFiresAt(node, "2026-05-05T00:00Z", "2026-05-07T00:00Z");
  }

  @Test
  void replacingACalendarAtStartUpKeepsAMissedRun() throws Exception {
    setClock("2026-05-04T12:00Z");
    Belfry scheduler = scheduler();
    scheduler.addCalendar("c", everyDayBut(ZoneOffset.UTC), false, false);
    scheduler.scheduleJob(
        job("j"),
        trigger("t", "j").withSchedule(cron("@daily", Misfire.FIRE_ONCE).calendars("c")).build());
    setClock("2026-05-05T06:00Z");

    scheduler.addCalendar("c", everyDayBut(ZoneOffset.UTC, "2026-12-25"), true, true);
    scheduler.start();

    assertThat(awaitSuccesses("j", 1).get(0).scheduled()).isEqualTo(at("2026-05-05T00:00Z"));
  }
}
