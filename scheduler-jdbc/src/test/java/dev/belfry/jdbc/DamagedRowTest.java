package dev.belfry.jdbc;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.jdbc.contract.Contract;
import dev.belfry.model.Alert;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Outcome;
import dev.belfry.model.Waiting;
import dev.belfry.trigger.BelfrySchedule;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.quartz.JobDetail;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.impl.calendar.HolidayCalendar;
import org.quartz.impl.matchers.GroupMatcher;

/** A row that cannot be read harms only itself, and heals without SQL. */
class DamagedRowTest extends Contract {
  private void damage(String table, String column, String name) throws SQLException {
    TestCluster.sql(
        "UPDATE belfry.%s SET %s = '{oops' WHERE key = (SELECT id FROM belfry.cluster WHERE name = ?) || ?"
            .formatted(table, column),
        cluster.name(),
        "\1DEFAULT\1" + name);
  }

  private Belfry withDamaged(String table, String column) throws Exception {
    Belfry node = scheduler();
    node.addCalendar("bad", new HolidayCalendar(), false, false);
    node.scheduleJob(job("bad"), hourly());
    node.scheduleJob(job("good"), trigger("good", "good").build());
    damage(table, column, "bad");
    node.start();
    awaitSuccesses("good", 1);
    waitUntilAsserted(
        () -> assertThat(getTriggerState(node, "bad")).isEqualTo(Trigger.TriggerState.ERROR));
    return node;
  }

  private Trigger hourly() {
    return trigger("bad", "bad")
        .modifiedByCalendar("bad")
        .withSchedule(
            SimpleScheduleBuilder.repeatHourlyForever()
                .withMisfireHandlingInstructionIgnoreMisfires())
        .build();
  }

  @ParameterizedTest
  @CsvSource({"job, spec", "job, data", "trigger, plan", "trigger, data", "calendar, definition"})
  void itIsMarkedAndCanBeListedAndDeleted(String table, String column) throws Exception {
    Belfry node = withDamaged(table, column);
    node.scheduleJob(job("other"), tomorrow("other", "other").build());

    assertThat(getStarts("bad")).isEmpty();
    assertThat(node.catalog().trigger(Key.of("bad")).orElseThrow().problem()).isNotBlank();
    assertThat(node.catalog().jobs(KeyQuery.ALL)).hasSize(3);
    assertThat(node.getJobKeys(GroupMatcher.anyGroup())).hasSize(3);
    assertThat(node.getJobDetails(GroupMatcher.anyGroup()))
        .extracting(JobDetail::getKey)
        .contains(jobKey("good"), jobKey("other"));
    assertThat(node.getTriggersOfJob(jobKey("bad"))).hasSizeLessThan(2);

    assertThat(node.deleteJob(jobKey("bad"))).isTrue();
    assertThat(node.deleteCalendar("bad")).isTrue();
    assertThat(node.getTriggerKeys(GroupMatcher.anyGroup())).containsExactly(triggerKey("other"));
  }

  @ParameterizedTest
  @CsvSource({"job, spec", "job, data", "trigger, plan", "trigger, data"})
  void storingItAgainHealsIt(String table, String column) throws Exception {
    Belfry node = withDamaged(table, column);

    node.declare("app", Map.of(job("bad"), Set.of(hourly())));

    assertThat(getTriggerState(node, "bad")).isEqualTo(Trigger.TriggerState.NORMAL);
    cluster.store().advanceClock(Duration.ofHours(1));
    waitUntilAsserted(() -> assertThat(getStarts("bad")).isNotEmpty());
  }

  @Test
  void aTriggerIsResetOnceItsCalendarHasBeenReplaced() throws Exception {
    Belfry node = withDamaged("calendar", "definition");

    node.addCalendar("bad", new HolidayCalendar(), true, true);
    node.resetTriggerFromErrorState(triggerKey("bad"));

    awaitSuccesses("bad", 1);
  }

  @Test
  void aTriggerThatIsBlockedWithNoRunToWakeItIsWoken() throws Exception {
    Belfry node = scheduler();
    node.scheduleJob(job("j"), trigger(cluster.name(), "j").build());
    TestCluster.sql(
        "UPDATE belfry.trigger SET state = 'BLOCKED' WHERE key LIKE ?", "%" + cluster.name());

    node.start();

    awaitSuccesses("j", 1);
  }

  @Test
  void aFixedDelayGoesOnOnceItsJobIsMended() throws Exception {
    Belfry node = scheduler();
    node.scheduleJob(
        job("bad"),
        trigger("bad", "bad").withSchedule(BelfrySchedule.fixedDelay(Duration.ofHours(1))).build());
    damage("job", "data", "bad");
    node.start();
    waitUntilAsserted(
        () -> assertThat(getTriggerState(node, "bad")).isEqualTo(Trigger.TriggerState.ERROR));

    node.addJob(job("bad"), true);

    cluster.awaitOutcomes("bad", Outcome.FAILED, Outcome.SUCCEEDED);
  }

  @Test
  void aPendingAttemptInErrorIsListedAlertedAndAccountedFor() throws Exception {
    Belfry node = scheduler();
    node.addJob(job("bad"), false);
    node.runs().runNow(Key.of("bad"), "{}");
    damage("job", "spec", "bad");

    node.start();

    waitUntilAsserted(() ->
        assertThat(node.runs().waiting(Key.of("bad")))
            .singleElement()
            .extracting(Waiting::problem)
            .isNotNull());
    waitUntilAsserted(() ->
        assertThat(node.cluster().alerts(null, 10))
            .extracting(Alert::type)
            .contains(Alert.Type.TRIGGER_ERROR));
    node.deleteJob(jobKey("bad"));
    cluster.awaitOutcomes("bad", Outcome.CANCELLED);
  }

  @Test
  void theWatchdogResumesAnAttemptAndReleasesADependentJobThatARaceLeftBehind() throws Exception {
    Belfry node = scheduler();
    node.addJob(job("upstream"), false);
    node.addJob(job("dependent", JobOptions.NONE.withAfter(Key.of("upstream"))), false);
    node.addJob(job("j"), false);
    TestCluster.sql(
        "UPDATE belfry.trigger SET paused = true WHERE id = ?",
        node.runs().runNow(Key.of("j"), "{}"));
    TestCluster.sql(
        "INSERT INTO belfry.arrival (job_key, scheduled_at, arrived, changed_at) SELECT id || ?, 0, ARRAY[id || ?], belfry.real_ms() FROM belfry.cluster WHERE name = ?",
        "\1DEFAULT\1dependent",
        "\1DEFAULT\1upstream",
        cluster.name());

    node.start();

    awaitSuccesses("j", 1);
    awaitSuccesses("dependent", 1);
  }
}
