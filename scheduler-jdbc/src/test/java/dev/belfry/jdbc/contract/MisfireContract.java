package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.time.Misfire;
import dev.belfry.trigger.BelfrySchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.JobExecutionContext;
import org.quartz.ScheduleBuilder;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.SimpleTrigger;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.impl.calendar.DailyCalendar;

/** What triggers do after every node has been down. */
public abstract class MisfireContract extends Contract {
  private static final String DAY = "2026-05-04T";

  private static Instant today(String time) {
    return at(DAY + time + "Z");
  }

  /** Two nodes stop at 08:50, and a new one starts at {@code back}. */
  private Belfry outage(String back, ScheduleBuilder<?> schedule) throws SchedulerException {
    setClock(DAY + "08:50Z");
    List<Belfry> nodes = List.of(node(), node());
    Trigger trigger =
        trigger("t", "j").startAt(Date.from(today("09:00"))).withSchedule(schedule).build();
    nodes.get(0).scheduleJob(job("j", Scripted.NonConcurrent.class), trigger);
    nodes.forEach(Belfry::close);
    setClock(DAY + back + "Z");
    return node();
  }

  private List<String> history() {
    return cluster.runs("j").stream()
        .sorted(Comparator.comparing(Run::scheduled))
        .map(run -> run.outcome() + " " + LocalTime.ofInstant(run.scheduled(), ZoneOffset.UTC))
        .toList();
  }

  @Test
  void fireAllRunsEveryMissedOccurrenceOldestFirst() throws Exception {
    Belfry node = outage("10:15", cron("0 * * * *", Misfire.FIRE_ALL));

    assertThat(awaitSuccesses("j", 2))
        .extracting(Run::scheduled)
        .containsExactly(today("09:00"), today("10:00"));
    assertThat(getNextFireTime(node, "t")).isEqualTo(today("11:00"));
  }

  @Test
  void fireOnceStandsForTheOldestMissedOccurrence() throws Exception {
    Belfry node = outage("10:15", cron("0 * * * *", Misfire.FIRE_ONCE));

    waitUntilAsserted(
        () -> assertThat(history()).containsExactly("SUCCEEDED 09:00", "SKIPPED 10:00"));
    JobExecutionContext context = awaitStarts("j", 1).get(0);
    assertThat(RunContext.of(context).scheduledTime()).isEqualTo(today("09:00"));
    assertThat(context.getScheduledFireTime()).isEqualTo(today("09:00"));
    assertThat(context.getFireTime()).isAfter(today("10:15"));
    assertThat(getNextFireTime(node, "t")).isEqualTo(today("11:00"));
  }

  @Test
  void skipRecordsTheMissedRange() throws Exception {
    Belfry node = outage("10:15", cron("0 * * * *", Misfire.SKIP));

    assertThat(cluster.awaitOutcomes("j", Outcome.SKIPPED))
        .extracting(Run::scheduled, Run::skippedThrough, Run::skippedCount, Run::error)
        .containsExactly(tuple(today("09:00"), today("10:00"), 2L, "misfire"));
    assertThat(getNextFireTime(node, "t")).isEqualTo(today("11:00"));
  }

  @Test
  void latenessWithinTheThresholdIsNoMisfire() throws Exception {
    outage("09:20", cron("0 * * * *", Misfire.SKIP).misfireThreshold(Duration.ofMinutes(30)));

    assertThat(awaitSuccesses("j", 1).get(0).scheduled()).isEqualTo(today("09:00"));
  }

  /** The trigger is hourly from 09:00, six times in all. The minutes are those of its next time. */
  @ParameterizedTest
  @CsvSource({
    "FIRE_ALL, 2, 11:00, 5",
    "SMART, 1, 11:15, 5",
    "FIRE_NOW, 1, 11:15, 4",
    "NOW_WITH_EXISTING_COUNT, 1, 11:15, 5",
    "NOW_WITH_REMAINING_COUNT, 1, 11:15, 4",
    "NEXT_WITH_EXISTING_COUNT, 0, 11:00, 5",
    "SKIP, 0, 11:00, 5"
  })
  void aSimpleTriggersInstructionSetsItsNextTimeAndCount(
      Misfire policy, int runs, String next, int repeats) throws Exception {
    Belfry node =
        outage(
            "10:15",
            BelfrySchedule.of(SimpleScheduleBuilder.repeatHourlyForTotalCount(6)).misfire(policy));

    waitUntilAsserted(
        () -> assertThat(getNextFireTime(node, "t")).isBetween(today(next), today(next + ":59")));
    awaitStarts("j", runs);
    assertThat(((SimpleTrigger) node.getTrigger(triggerKey("t"))).getRepeatCount())
        .isEqualTo(repeats);
  }

  @Test
  void aOneShotTriggerThatSkipsGoesWithoutRunning() throws Exception {
    Belfry node = outage("10:15", BelfrySchedule.once().misfire(Misfire.SKIP));

    cluster.awaitOutcomes("j", Outcome.SKIPPED);
    assertThat(node.checkExists(triggerKey("t"))).isFalse();
  }

  @Test
  void aMisfiredRunWaitsForTimeThatItsCalendarIncludes() throws Exception {
    DailyCalendar closed = new DailyCalendar("10:00", "10:30");
    closed.setTimeZone(TimeZone.getTimeZone("UTC"));
    scheduler().addCalendar("c", closed, false, false);
    Belfry node = outage("10:15", cron("0 9 * * *", Misfire.FIRE_ONCE).calendars("c"));

    waitUntilAsserted(
        () -> assertThat(getNextFireTime(node, "t")).isBetween(today("10:30"), today("10:31")));
    assertThat(getStarts("j")).isEmpty();
    setClock(DAY + "10:30:01Z");
    assertThat(awaitSuccesses("j", 1).get(0).scheduled()).isEqualTo(today("09:00"));
  }

  @Test
  void registeringATriggerAgainAtStartUpKeepsItsMissedRun() throws Exception {
    Supplier<Set<Trigger>> noon =
        () ->
            Set.of(
                trigger("t", "j")
                    .withSchedule(
                        cronSchedule("0 0 12 * * ?").inTimeZone(TimeZone.getTimeZone("UTC")))
                    .build());
    setClock(DAY + "11:59Z");
    scheduler().scheduleJob(job("j"), noon.get(), true);
    setClock(DAY + "12:05Z");

    for (Belfry node : List.of(scheduler(), scheduler())) {
      node.scheduleJob(job("j"), noon.get(), true);
      node.start();
    }

    awaitDueWork();
    assertThat(awaitSuccesses("j", 1).get(0).scheduled()).isEqualTo(today("12:00"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void editingAnOldTriggersDescriptionDoesNotFireIt(boolean cron) throws Exception {
    Belfry node =
        outage(
            "09:00",
            cron
                ? cron("0 9 4 5 *", Misfire.FIRE_ALL)
                : BelfrySchedule.every(Duration.ofDays(365)).misfire(Misfire.FIRE_ALL));
    awaitSuccesses("j", 1);
    cluster.store().advanceClock(Duration.ofDays(20));

    Trigger edited =
        node.getTrigger(triggerKey("t")).getTriggerBuilder().withDescription("new").build();

    assertThat(node.rescheduleJob(triggerKey("t"), edited)).isEqualTo(at("2027-05-04T09:00Z"));
    awaitDueWork();
    assertThat(getStarts("j")).hasSize(1);
  }

  @Test
  void aBlockedTriggerMisfiresOnlyAfterItsRelease() throws Exception {
    Gate gate = gate("j");
    Belfry node = outage("09:00", cron("0 * * * *", Misfire.SKIP));
    gate.awaitRunning(1);

    setClock(DAY + "10:15Z");
    awaitDueWork();
    assertThat(history()).containsExactly("RUNNING 09:00");
    assertThat(getNextFireTime(node, "t")).isEqualTo(today("10:00"));

    gate.open();
    waitUntilAsserted(
        () -> assertThat(history()).containsExactly("SUCCEEDED 09:00", "SKIPPED 10:00"));
  }

  private void declareHourly(Belfry node, String name, Duration jitter) {
    BelfrySchedule<?> hourly =
        BelfrySchedule.every(Duration.ofHours(1)).misfire(Misfire.FIRE_ALL).jitter(jitter);
    Trigger trigger =
        trigger(name, "j").startAt(Date.from(today("09:00"))).withSchedule(hourly).build();
    node.declare("file", Map.of(job("j"), Set.of(trigger)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"t", "renamed"})
  void aChangedScheduleWithAnOldStartKeepsWhatIsOwedAndRepeatsNothing(String name)
      throws Exception {
    setClock(DAY + "10:15Z");
    Belfry node = node();
    declareHourly(node, "t", Duration.ZERO);
    awaitSuccesses("j", 2);
    node.close();

    setClock(DAY + "11:30Z");
    Belfry next = scheduler();
    declareHourly(next, name, Duration.ofSeconds(1));
    next.start();

    waitUntilAsserted(() -> assertThat(history()).contains("SUCCEEDED 11:00"));
    awaitDueWork();
    assertThat(history())
        .filteredOn(line -> line.startsWith("SUCCEEDED"))
        .containsExactly("SUCCEEDED 09:00", "SUCCEEDED 10:00", "SUCCEEDED 11:00");
    assertThat(getNextFireTime(next, name)).isBetween(today("12:00"), today("12:00:01"));
  }

  @Test
  void aDeclaredOneShotThatHasFiredDoesNotFireAgainWhenItIsEdited() throws Exception {
    Belfry node = node();
    TriggerBuilder<Trigger> once = trigger("t", "j");
    node.declare("file", Map.of(job("j"), Set.of(once.build())));
    awaitSuccesses("j", 1);

    Trigger edited = once.withSchedule(BelfrySchedule.once().jitter(Duration.ofMillis(5))).build();
    node.declare("file", Map.of(job("j"), Set.of(edited)));

    awaitDueWork();
    assertThat(getStarts("j")).hasSize(1);
    assertThat(getTriggerState(node, "t")).isEqualTo(Trigger.TriggerState.COMPLETE);
  }

  @Test
  void aMisfireListenerThatHangsHoldsUpNoRun() throws Exception {
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    Belfry node = scheduler();
    node.getListenerManager()
        .addTriggerListener(
            new org.quartz.listeners.TriggerListenerSupport() {
              @Override
              public String getName() {
                return "hanging";
              }

              @Override
              public void triggerMisfired(Trigger trigger) {
                over.join();
              }
            });
    node.scheduleJob(
        job("j"), trigger("t", "j").startAt(Date.from(now().minusSeconds(600))).build());
    node.start();
    try {
      awaitSuccesses("j", 1);
    } finally {
      over.complete(true);
    }
  }
}
