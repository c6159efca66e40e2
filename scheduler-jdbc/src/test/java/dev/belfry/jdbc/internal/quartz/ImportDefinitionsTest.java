package dev.belfry.jdbc.internal.quartz;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.CalendarIntervalScheduleBuilder.calendarIntervalSchedule;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.DailyTimeIntervalScheduleBuilder.dailyTimeIntervalSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.quartz.table.DataClasses;
import dev.belfry.jdbc.internal.store.StoreClock;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.store.Catalog;
import dev.belfry.time.CalendarDefinition;
import java.io.ByteArrayOutputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.quartz.Calendar;
import org.quartz.CalendarIntervalTrigger;
import org.quartz.CronTrigger;
import org.quartz.DailyTimeIntervalTrigger;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.PersistJobDataAfterExecution;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.SimpleTrigger;
import org.quartz.TimeOfDay;
import org.quartz.Trigger;
import org.quartz.Trigger.CompletedExecutionInstruction;
import org.quartz.TriggerKey;
import org.quartz.impl.calendar.AnnualCalendar;
import org.quartz.impl.calendar.CronCalendar;
import org.quartz.impl.calendar.DailyCalendar;
import org.quartz.impl.calendar.HolidayCalendar;
import org.quartz.impl.calendar.MonthlyCalendar;
import org.quartz.impl.calendar.WeeklyCalendar;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.spi.OperableTrigger;
import org.quartz.spi.TriggerFiredBundle;

class ImportDefinitionsTest extends ExportTestBase {
  private static final TimeZone NEW_YORK = TimeZone.getTimeZone("America/New_York");
  private static final String FUTURE = "2090-01-31T09:00:00Z";

  @DisallowConcurrentExecution
  @PersistJobDataAfterExecution
  public static final class Stateful extends Recorded {}

  @Test
  void findsTheSameDefinitionsAndStatesAndThenTheJobsRun() throws Exception {
    Scheduler quartz = tables.scheduler(cluster.name());
    quartz.addCalendar("closed", new WeeklyCalendar(null, NEW_YORK), false, false);
    JobDetail job =
        newRecordedJob("report")
            .withDescription("The report")
            .requestRecovery()
            .usingJobData(createJobData())
            .build();
    Date start = Date.from(Instant.parse("2080-01-02T21:07:11.123Z"));
    quartz.scheduleJob(
        job,
        Set.of(
            newTrigger()
                .withIdentity("simple")
                .startAt(start)
                .withPriority(9)
                .withDescription("Hourly")
                .usingJobData("n", 1L)
                .withSchedule(
                    simpleSchedule()
                        .withIntervalInHours(1)
                        .withRepeatCount(5)
                        .withMisfireHandlingInstructionNextWithExistingCount())
                .build(),
            newTrigger()
                .withIdentity("cron")
                .endAt(Date.from(Instant.parse(FUTURE)))
                .modifiedByCalendar("closed")
                .startAt(start)
                .withSchedule(
                    cronSchedule("0 15 10 ? * MON-SAT")
                        .inTimeZone(NEW_YORK)
                        .withMisfireHandlingInstructionDoNothing())
                .build(),
            newTrigger()
                .withIdentity("monthly")
                .startAt(start)
                .withSchedule(
                    calendarIntervalSchedule()
                        .withIntervalInWeeks(4)
                        .inTimeZone(NEW_YORK)
                        .preserveHourOfDayAcrossDaylightSavings(true)
                        .skipDayIfHourDoesNotExist(true)
                        .withMisfireHandlingInstructionIgnoreMisfires())
                .build(),
            newTrigger()
                .withIdentity("daily")
                .startAt(start)
                .withSchedule(
                    dailyTimeIntervalSchedule()
                        .onMondayThroughFriday()
                        .withIntervalInMinutes(30)
                        .startingDailyAt(new TimeOfDay(9, 0))
                        .endingDailyAt(new TimeOfDay(17, 30, 5))
                        .withRepeatCount(40)
                        .withMisfireHandlingInstructionFireAndProceed())
                .build()),
        false);
    StockQuartz.ManualJobStore jobStore = StockQuartz.getJobStore(quartz);
    for (TriggerFiredBundle fired : jobStore.fire(Duration.ofDays(36_500))) {
      jobStore.triggeredJobComplete(fired.getTrigger(), job, CompletedExecutionInstruction.NOOP);
    }
    quartz.addJob(
        newJob(Stateful.class).withIdentity("spare", "other").storeDurably().build(), false);
    for (String name : List.of("paused", "failed", "stopped")) {
      quartz.scheduleJob(newTriggerAt(name, FUTURE).forJob("spare", "other").build());
    }
    quartz.pauseTrigger(triggerKey("paused"));
    completeTrigger(quartz, "failed", CompletedExecutionInstruction.SET_TRIGGER_ERROR);
    completeTrigger(quartz, "stopped", CompletedExecutionInstruction.SET_TRIGGER_COMPLETE);
    quartz.scheduleJob(newTrigger().withIdentity("now").forJob(job).usingJobData("n", 2L).build());
    tables.sql(
        "UPDATE {q}job_details SET job_class_name = 'com.example.Absent' WHERE job_name = 'spare'");

    assertThat(runImport(ZoneId.systemDefault(), false))
        .containsExactly(new QuartzImport.Summary(cluster.name(), 2, 8, 1, 0, 0, 0, 0));

    Belfry belfry = cluster.scheduler();
    Set<TriggerKey> keys = quartz.getTriggerKeys(GroupMatcher.anyGroup());
    assertThat(belfry.getTriggerKeys(GroupMatcher.anyGroup())).isEqualTo(keys);
    for (TriggerKey key : keys) {
      assertThat(belfry.getTriggerState(key)).as("%s", key).isEqualTo(quartz.getTriggerState(key));
      if (!key.getName().equals("stopped")) {
        assertThat(listProperties(belfry.getTrigger(key)))
            .isEqualTo(listProperties(quartz.getTrigger(key)));
      }
    }
    assertThat(((SimpleTrigger) belfry.getTrigger(triggerKey("simple"))).getTimesTriggered())
        .isOne();
    assertThat(belfry.getTrigger(triggerKey("stopped")).getNextFireTime()).isNull();
    JobDetail copy = belfry.getJobDetail(job.getKey());
    assertThat(copy.getJobClass()).isEqualTo(Recorded.class);
    assertThat(copy.getDescription()).isEqualTo("The report");
    assertThat(copy.requestsRecovery()).isTrue();
    assertThat(copy.isDurable()).isFalse();
    assertThat(copy.getJobDataMap().getWrappedMap()).isEqualTo(createJobData().getWrappedMap());
    assertThat(belfry.catalog().job(new Key("other", "spare")).orElseThrow().definition().spec())
        .isEqualTo(new JobSpec("com.example.Absent", false, true, true, JobOptions.NONE));
    belfry.resetTriggerFromErrorState(triggerKey("failed"));
    assertThat(belfry.getTriggerState(triggerKey("failed"))).isEqualTo(Trigger.TriggerState.NORMAL);

    assertExportRestores(quartz, belfry, job);

    belfry.start();
    // The replacing import recorded the removal of the occurrence that was due.
    cluster.awaitOutcomes("report", Outcome.CANCELLED, Outcome.SUCCEEDED);
    assertThat(getExecutions(cluster.name()).get(0).getMergedJobDataMap().get("n")).isEqualTo(2L);
    Date next = quartz.getTrigger(triggerKey("simple")).getNextFireTime();
    new StoreClock(cluster.store()).advanceTo(next.toInstant());
    waitUntilAsserted(() ->
        assertThat(getExecutions(cluster.name()))
            .filteredOn(run -> run.getTrigger().getKey().getName().equals("simple"))
            .extracting(JobExecutionContext::getScheduledFireTime)
            .containsExactly(next));
  }

  /** Exports, compares what Quartz reads with Belfry, and imports again. */
  private void assertExportRestores(Scheduler quartz, Belfry belfry, JobDetail job)
      throws Exception {
    belfry.pauseTriggers(GroupMatcher.triggerGroupEquals("pausedGroup"));
    runExport();
    Set<TriggerKey> keys = belfry.getTriggerKeys(GroupMatcher.anyGroup());
    assertThat(quartz.getTriggerKeys(GroupMatcher.anyGroup())).isEqualTo(keys);
    tables.sql(
        "UPDATE {q}job_details SET job_class_name = ? WHERE job_name = 'spare'",
        Stateful.class.getName());
    for (TriggerKey key : keys) {
      assertThat(quartz.getTriggerState(key)).as("%s", key).isEqualTo(belfry.getTriggerState(key));
      assertThat(listProperties(quartz.getTrigger(key)))
          .isEqualTo(listProperties(belfry.getTrigger(key)));
    }
    assertThat(quartz.getPausedTriggerGroups()).containsExactly("pausedGroup");
    assertThat(quartz.getJobDetail(job.getKey()).getJobDataMap().getWrappedMap())
        .isEqualTo(createJobData().getWrappedMap());
    new QuartzImport(tables.prefix(), ZoneId.systemDefault(), false, true, DataClasses.NONE)
        .run(TestCluster.dataSource(), TestCluster.dataSource(), this);
  }

  private static void completeTrigger(
      Scheduler quartz, String name, CompletedExecutionInstruction instruction)
      throws SchedulerException {
    OperableTrigger trigger = (OperableTrigger) quartz.getTrigger(triggerKey(name));
    trigger.setFireInstanceId("none");
    StockQuartz.getJobStore(quartz)
        .triggeredJobComplete(trigger, quartz.getJobDetail(trigger.getJobKey()), instruction);
  }

  private static JobDataMap createJobData() {
    JobDataMap data = new JobDataMap();
    data.put("amount", new BigDecimal("10.10"));
    data.put("day", LocalDate.of(2026, 10, 1));
    data.put("zone", ZonedDateTime.of(2026, 10, 1, 0, 0, 0, 0, BERLIN));
    data.put("when", new Date(1_000));
    data.put("id", new UUID(1, 2));
    data.put("lists", List.of(Arrays.asList(1, 2L), Collections.singletonList('c'), Set.of(1.5f)));
    data.put("map", new ConcurrentHashMap<>(Map.of("days", EnumSet.of(DayOfWeek.MONDAY))));
    data.put("view", Collections.unmodifiableMap(new TreeMap<>(Map.of("a", true))));
    data.put("long", "\0é".repeat(20_000));
    return data;
  }

  private static List<Object> listProperties(Trigger trigger) {
    List<Object> all =
        new ArrayList<>(
            Arrays.asList(
                trigger.getKey(),
                trigger.getJobKey(),
                trigger.getDescription(),
                trigger.getPriority(),
                trigger.getStartTime(),
                trigger.getEndTime(),
                trigger.getNextFireTime(),
                trigger.getPreviousFireTime(),
                trigger.getCalendarName(),
                trigger.getMisfireInstruction(),
                trigger.getJobDataMap().getWrappedMap()));
    if (trigger instanceof SimpleTrigger simple) {
      all.add(
          List.of(simple.getRepeatCount(), simple.getRepeatInterval(), simple.getTimesTriggered()));
    } else if (trigger instanceof CronTrigger cron) {
      all.add(List.of(cron.getCronExpression(), cron.getTimeZone().getID()));
    } else if (trigger instanceof CalendarIntervalTrigger interval) {
      all.add(
          List.of(
              interval.getRepeatInterval(),
              interval.getRepeatIntervalUnit(),
              interval.getTimesTriggered(),
              interval.getTimeZone().getID(),
              interval.isPreserveHourOfDayAcrossDaylightSavings(),
              interval.isSkipDayIfHourDoesNotExist()));
    } else if (trigger instanceof DailyTimeIntervalTrigger daily) {
      all.add(
          List.of(
              daily.getRepeatInterval(),
              daily.getRepeatIntervalUnit(),
              daily.getTimesTriggered(),
              daily.getRepeatCount(),
              daily.getDaysOfWeek(),
              daily.getStartTimeOfDay(),
              daily.getEndTimeOfDay()));
    }
    return all;
  }

  @Test
  void eachSchedulerBecomesItsOwnClusterInEitherEncoding() throws Exception {
    Scheduler texts = tables.scheduler(cluster.name(), Map.of("useProperties", "true"));
    texts.addJob(
        newRecordedJob("a").storeDurably().usingJobData("payee = ", "Müller\n中").build(), false);
    String other = cluster.name() + "-other";
    tables.scheduler(other).addJob(newRecordedJob("b").storeDurably().build(), false);

    assertThat(runImport(null, false))
        .extracting(QuartzImport.Summary::cluster)
        .containsExactly(cluster.name(), other);

    assertThat(cluster.scheduler().getJobDetail(jobKey("a")).getJobDataMap().getWrappedMap())
        .isEqualTo(Map.of("payee = ", "Müller\n中"));
    try (Belfry second =
        BelfrySchedulerFactory.builder(TestCluster.dataSource()).cluster(other).build()) {
      assertThat(second.getJobKeys(GroupMatcher.anyGroup())).containsExactly(jobKey("b"));
    }
  }

  @Test
  void aChainOfAllSixCalendarsExcludesTheSameTimes() throws Exception {
    HolidayCalendar holidays = new HolidayCalendar(new WeeklyCalendar(null, NEW_YORK));
    holidays.addExcludedDate(Date.from(Instant.parse("2030-01-09T12:00:00Z")));
    AnnualCalendar annual = new AnnualCalendar(holidays, NEW_YORK);
    annual.setDayExcluded(new java.util.GregorianCalendar(2020, 0, 15), true);
    MonthlyCalendar monthly = new MonthlyCalendar(annual, NEW_YORK);
    monthly.setDayExcluded(22, true);
    Calendar chain =
        new CronCalendar(new DailyCalendar(monthly, "01:30", "03:30"), "* * 20-21 ? * *");
    tables.scheduler(cluster.name()).addCalendar("chain", chain, false, false);

    runImport(ZoneId.systemDefault(), false);

    CalendarDefinition copy =
        cluster.store().catalog().calendar("chain").orElseThrow().definition();
    assertThat(copy.layers()).hasSize(6);
    for (int hour = 0; hour < 31 * 24; hour++) {
      Instant time = Instant.parse("2030-01-01T00:10:00Z").plus(HOUR.multipliedBy(hour));
      assertThat(copy.includes(time))
          .as("%s", time)
          .isEqualTo(chain.isTimeIncluded(time.toEpochMilli()));
    }
  }

  @Test
  void rowsWithNoZoneNeedOneAndTakeIt() throws Exception {
    Scheduler quartz = tables.scheduler(cluster.name());
    quartz.addCalendar("evenings", new CronCalendar("* * 20-21 ? * *"), false, false);
    quartz.scheduleJob(
        newRecordedJob("a").build(),
        newTriggerAt("daily", FUTURE).withSchedule(dailyTimeIntervalSchedule()).build());
    quartz.scheduleJob(
        newRecordedJob("b").build(),
        newTriggerAt("cron", FUTURE).withSchedule(cronSchedule("0 0 9 * * ?")).build());
    tables.sql("UPDATE {q}cron_triggers SET time_zone_id = NULL");
    TimeZone before = TimeZone.getDefault();

    assertThatThrownBy(this::runImport)
        .hasMessageContainingAll("no time zone: 3", "calendar evenings", "--zone");
    runImport(BERLIN, false);

    Catalog catalog = cluster.store().catalog();
    assertThat(Stream.of("daily", "cron").map(name -> catalog.trigger(Key.of(name)).orElseThrow()))
        .extracting(trigger -> trigger.definition().timing().plan().zone())
        .containsOnly(BERLIN);
    assertThat(catalog.calendar("evenings").orElseThrow().definition().layers().get(0).zone())
        .isEqualTo(BERLIN);
    assertThat(TimeZone.getDefault()).isEqualTo(before);
  }

  @Test
  void readsAStockTriggerThatWasStoredAsABlob() throws Exception {
    Trigger cron =
        newTriggerAt("blob", FUTURE)
            .withSchedule(cronSchedule("0 0 9 * * ?").inTimeZone(NEW_YORK))
            .build();
    tables.scheduler(cluster.name()).scheduleJob(newRecordedJob("a").build(), cron);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(cron);
    }
    tables.sql("DELETE FROM {q}cron_triggers; UPDATE {q}triggers SET trigger_type = 'BLOB'");
    tables.sql(
        "INSERT INTO {q}blob_triggers VALUES (?, 'blob', 'DEFAULT', ?)",
        cluster.name(),
        bytes.toByteArray());

    runImport();

    assertThat(listProperties(cluster.scheduler().getTrigger(cron.getKey())))
        .isEqualTo(listProperties(cron));
  }

  @Test
  void pausedGroupsCatchNewTriggersButNotOneThatWasResumed() throws Exception {
    Scheduler quartz = tables.scheduler(cluster.name());
    quartz.scheduleJob(newRecordedJob("a").build(), newTriggerAt("held", FUTURE).build());
    quartz.scheduleJob(newTriggerAt("resumed", FUTURE).forJob("a").build());
    quartz.pauseAll();
    quartz.resumeTrigger(triggerKey("resumed"));

    assertThat(runImport().pausedGroups()).isEqualTo(2);

    Belfry belfry = cluster.scheduler();
    assertThat(belfry.getPausedTriggerGroups()).containsExactly("DEFAULT");
    belfry.scheduleJob(
        newTriggerAt("", FUTURE).withIdentity("new", "newGroup").forJob("a").build());
    assertThat(belfry.getTriggerState(triggerKey("new", "newGroup")))
        .isEqualTo(Trigger.TriggerState.PAUSED);
    assertThat(belfry.getTriggerState(triggerKey("held"))).isEqualTo(Trigger.TriggerState.PAUSED);
    assertThat(belfry.getTriggerState(triggerKey("resumed")))
        .isEqualTo(Trigger.TriggerState.NORMAL);
    belfry.resumeAll();
    runImport();
    assertThat(belfry.getPausedTriggerGroups()).isEmpty();
  }

  @Test
  void aMonthlyTriggerThatHasDriftedRunsOnceInItsMonth() throws Exception {
    Scheduler quartz = tables.scheduler(cluster.name());
    JobDetail job = newRecordedJob("interest").build();
    quartz.scheduleJob(
        job,
        newTriggerAt("monthly", FUTURE)
            .withSchedule(
                calendarIntervalSchedule()
                    .withIntervalInMonths(1)
                    .inTimeZone(TimeZone.getTimeZone("UTC")))
            .build());
    StockQuartz.ManualJobStore jobStore = StockQuartz.getJobStore(quartz);
    for (int month = 0; month < 2; month++) {
      OperableTrigger fired = jobStore.fire(Duration.ofDays(36_500)).get(0).getTrigger();
      jobStore.triggeredJobComplete(fired, job, CompletedExecutionInstruction.NOOP);
    }

    runImport();

    Belfry belfry = cluster.scheduler();
    Instant drifted = Instant.parse("2090-03-28T09:00:00Z");
    assertThat(belfry.getTrigger(triggerKey("monthly")).getNextFireTime())
        .isEqualTo(Date.from(drifted));
    new StoreClock(cluster.store()).set(drifted.plus(HOUR));
    belfry.start();
    cluster.awaitOutcomes("interest", Outcome.SUCCEEDED);
    assertThat(belfry.getTrigger(triggerKey("monthly")).getNextFireTime())
        .isEqualTo(Date.from(Instant.parse("2090-04-30T09:00:00Z")));
  }

  @Test
  void aBackfillIntoQuartzsPastNeedsForce() throws Exception {
    tables
        .scheduler(cluster.name())
        .scheduleJob(
            newRecordedJob("a").build(),
            newTriggerAt("cron", FUTURE).withSchedule(cronSchedule("0 0 * * * ?")).build());

    runImport();

    Instant now = Instant.now();
    assertThatThrownBy(
            () -> cluster.store().runs().backfill(Key.of("cron"), now.minus(HOUR), now, false))
        .hasMessageContaining("force the backfill");
  }

  @Test
  void aDryRunChangesNothingAndListsOnlyTheTriggersThatDiffer() throws Exception {
    Scheduler quartz = tables.scheduler(cluster.name());
    TimeZone berlin = TimeZone.getTimeZone(BERLIN);
    String start = "2030-01-31T09:00:00Z";
    quartz.addCalendar("weekends", new WeeklyCalendar(null, berlin), false, false);
    quartz.addCalendar("nights", new DailyCalendar("00:00", "06:00"), false, false);
    quartz.scheduleJob(
        newRecordedJob("a").build(),
        Set.of(
            newTriggerAt("gap", start)
                .withSchedule(cronSchedule("0 30 2 * * ?").inTimeZone(berlin))
                .build(),
            newTriggerAt("gapOnWeekdays", start)
                .modifiedByCalendar("weekends")
                .withSchedule(cronSchedule("0 30 2 * * ?").inTimeZone(berlin))
                .build(),
            newTriggerAt("noon", start)
                .withSchedule(cronSchedule("0 0 12 * * ?").inTimeZone(berlin))
                .build(),
            newTriggerAt("minutely", start)
                .withSchedule(cronSchedule("0 * * * * ?").inTimeZone(berlin))
                .build(),
            newTriggerAt("monthEnd", start)
                .withSchedule(calendarIntervalSchedule().withIntervalInMonths(1).inTimeZone(berlin))
                .build(),
            newTriggerAt("rapid", "2030-02-01T22:59:59Z")
                .modifiedByCalendar("weekends")
                .withSchedule(simpleSchedule().withIntervalInMilliseconds(500).repeatForever())
                .build(),
            newTriggerAt("office", "2030-01-31T00:00:00Z")
                .withSchedule(
                    dailyTimeIntervalSchedule()
                        .onMondayThroughFriday()
                        .withIntervalInHours(1)
                        .startingDailyAt(new TimeOfDay(9, 0))
                        .endingDailyAt(new TimeOfDay(17, 0)))
                .build(),
            newTriggerAt("thrice", start)
                .withSchedule(SimpleScheduleBuilder.repeatHourlyForTotalCount(3))
                .build()),
        false);
    tables.sql(
        "UPDATE {q}triggers SET next_fire_time = ? WHERE trigger_name = 'office'",
        Instant.parse("2030-01-31T08:00:00Z").toEpochMilli());

    assertThat(runImport(BERLIN, true).get(0).triggers()).isEqualTo(8);

    String prefix = cluster.name() + ", trigger DEFAULT/";
    assertThat(differences)
        .containsExactlyInAnyOrder(
            prefix
                + "gap: where Quartz fires at 2030-04-01T02:30:00+02:00, Belfry fires at 2030-03-31T03:00:00+02:00",
            prefix
                + "minutely: where Quartz fires at 2030-10-27T02:00:00+01:00, Belfry fires at 2030-10-27T02:00:00+02:00",
            prefix
                + "monthEnd: where Quartz fires at 2030-03-28T10:00:00+01:00, Belfry fires at 2030-03-31T10:00:00+02:00");
    assertThat(cluster.scheduler().getJobGroupNames()).isEmpty();
    assertThat(runImport(BERLIN, false).get(0).triggers()).isEqualTo(8);
  }
}
