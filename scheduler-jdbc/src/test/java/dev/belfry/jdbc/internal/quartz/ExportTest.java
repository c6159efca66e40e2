package dev.belfry.jdbc.internal.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.jdbc.contract.Scripted;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Outcome;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Change;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.Lane;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Dialect;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.quartz.Calendar;
import org.quartz.CronTrigger;
import org.quartz.JobDataMap;
import org.quartz.Scheduler;
import org.quartz.Trigger.TriggerState;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.spi.TriggerFiredBundle;

class ExportTest extends ExportTestBase {
  private static final String FUTURE = "2090-01-01T00:00:00Z";

  private void addJob(String name, String handler, JobOptions options, Plan plan) {
    Key key = Key.of(name);
    cluster
        .store()
        .definitions()
        .apply(
            Change.of(
                Change.Mode.ADD,
                List.of(
                    new JobDefinition(key, JobSpec.of(handler, false, options), false, null, "{}")),
                List.of(
                    new TriggerDefinition(
                        key, key, new Timing(plan, Instant.parse(FUTURE), null), 5, null, "{}"))));
  }

  private void addJob(String name, Schedule schedule) {
    addJob(name, Recorded.class.getName(), JobOptions.NONE, Plan.of(schedule, BERLIN));
  }

  @Test
  void namesEachLossAndWritesNothingUntilTheyAreAllowed() throws Exception {
    Scheduler quartz = tables.scheduler(cluster.name());
    scheduleOnce(quartz, "unknown", false);
    StockQuartz.getJobStore(quartz).fire(HOUR);
    runImport();
    String jobClass = Recorded.class.getName();
    addJob("timeout", jobClass, JobOptions.NONE.withTimeout(HOUR), Plan.TIMER);
    addJob("handler", "expire", JobOptions.NONE, Plan.TIMER);
    addJob("jitter", jobClass, JobOptions.NONE, Plan.TIMER.withJitter(HOUR));
    addJob("delay", new Schedule.FixedDelay(HOUR));
    addJob("eitherDay", new Schedule.Cron("0 9 1 * 1", Dialect.UNIX));
    cluster.store().cluster().setQueuePaused("slow", true);

    assertThat(runExport(true, false).triggers()).isEqualTo(4);
    assertThatThrownBy(this::runExport)
        .hasMessageContainingAll("Nothing was exported", "express: 7", "--allow-loss");

    assertThat(losses)
        .satisfiesExactly(
            loss ->
                assertThat(loss).startsWith("job handler: its handler 'expire' is not a job class"),
            loss -> assertThat(loss).startsWith("job timeout: its options").contains("PT1H"),
            loss ->
                assertThat(loss)
                    .isEqualTo("trigger delay: its fixed delay of PT1H becomes a fixed rate"),
            loss -> assertThat(loss).startsWith("trigger eitherDay: Quartz has no equivalent"),
            loss -> assertThat(loss).startsWith("trigger jitter: its jitter"),
            loss -> assertThat(loss).startsWith("queue slow: its pause"),
            loss ->
                assertThat(loss).startsWith("job unknown: run ").contains("awaits an operator"));
    assertThat(quartz.getJobKeys(GroupMatcher.anyGroup())).containsExactly(jobKey("unknown"));
    checkGuard(false);

    runExport(false, true);
    assertThat(quartz.getTriggerKeys(GroupMatcher.anyGroup()))
        .extracting(key -> key.getName())
        .containsExactlyInAnyOrder("timeout", "handler", "jitter", "delay");
    assertThat(quartz.getTriggerState(triggerKey("handler"))).isEqualTo(TriggerState.PAUSED);
    assertThat(quartz.getTriggerState(triggerKey("delay"))).isEqualTo(TriggerState.NORMAL);
  }

  @Test
  void pendingShardsAreNotWrittenAndTheirParentIsALoss() throws Exception {
    Scheduler quartz = tables.scheduler(cluster.name());
    addJob("split", Recorded.class.getName(), JobOptions.NONE.withShards(3), Plan.TIMER);
    cluster.store().runs().runNow(Key.of("split"), "{}");
    Dispatch dispatch = cluster.store().dispatch();
    long node = dispatch.join(new NodeInfo("node", Map.of("default", 1), HOUR, true));
    List<Long> lanes =
        dispatch.awaitDue("default", Set.of(), Duration.ofMinutes(1)).stream()
            .map(Lane::id)
            .toList();
    dispatch.claim(new ClaimRequest(node, "default", lanes, Set.of(), 1, 0, HOUR));
    dispatch.leave(node);
    assertThat(cluster.store().runs().waiting(Key.of("split"))).hasSize(3);

    runExport(false, true);

    assertThat(losses).anyMatch(loss -> loss.matches("job split: run .* has not ended.*"));
    assertThat(quartz.getTriggerKeys(GroupMatcher.anyGroup())).containsExactly(triggerKey("split"));
  }

  @Test
  void translatesOtherCronDialectsAndBusinessCalendars() throws Exception {
    Map<String, String> translations =
        Map.of(
            "30 4 * * 1-5",
            "0 30 4 ? * 2-6",
            "@daily",
            "0 0 0 * * ?",
            "0 */5 * 1 * *",
            "0 */5 * 1 * ?",
            "0 0 9 * * SUN",
            "0 0 9 ? * SUN");
    translations.keySet().forEach(expression -> addJob(expression, Schedule.Cron.of(expression)));
    CalendarDefinition business =
        CalendarDefinition.business(
            "business",
            BERLIN,
            Set.of(DayOfWeek.FRIDAY),
            Set.of(LocalDate.of(2090, 1, 3)),
            Set.of());
    cluster
        .store()
        .definitions()
        .apply(Change.of(Change.Mode.ADD, List.of(), List.of()).withCalendars(List.of(business)));

    runExport();

    Scheduler quartz = tables.scheduler(cluster.name());
    for (Map.Entry<String, String> translation : translations.entrySet()) {
      assertThat(
              ((CronTrigger) quartz.getTrigger(triggerKey(translation.getKey())))
                  .getCronExpression())
          .isEqualTo(translation.getValue());
    }
    Calendar calendar = quartz.getCalendar("business");
    for (int hour = 0; hour < 14 * 24; hour++) {
      Instant time = Instant.parse(FUTURE).plus(HOUR.multipliedBy(hour));
      assertThat(calendar.isTimeIncluded(time.toEpochMilli()))
          .as("%s", time)
          .isEqualTo(business.includes(time));
    }
  }

  @Test
  void reportsTheSignalsOfAPendingOccurrenceAsALoss() throws Exception {
    tables.scheduler(cluster.name());
    Belfry scheduler = cluster.scheduler();
    scheduler.addTimer(Timer.of("t", Scripted.class, Instant.now().plusSeconds(60)));
    scheduler.sendSignal("t", "approved", null);

    runExport(true, true);

    assertThat(losses)
        .singleElement()
        .asString()
        .contains("steps and signals of its pending occurrences (1)");
  }

  @Test
  void quartzRunsAPendingRecoveryAndAManualRunOnce() throws Exception {
    Scheduler quartz = tables.scheduler(cluster.name());
    StockQuartz.ManualJobStore jobStore = StockQuartz.getJobStore(quartz);
    scheduleOnce(quartz, "payout", true);
    Date scheduled = jobStore.fire(HOUR).getFirst().getScheduledFireTime();
    runImport();
    cluster.scheduler().triggerJob(jobKey("payout"), new JobDataMap(Map.of("account", 6L)));

    runExport();

    jobStore.recover();
    List<TriggerFiredBundle> fired = jobStore.fire(HOUR);
    assertThat(fired)
        .extracting(run -> run.getTrigger().getJobDataMap().get("account"))
        .containsExactly(5L, 6L);
    assertThat(fired).extracting(TriggerFiredBundle::isRecovering).containsExactly(true, false);
    assertThat(fired.getFirst().getScheduledFireTime()).isEqualTo(scheduled);
  }

  @Test
  void keepsUsePropertiesAndWritesNothingIfAValueIsNoString() throws Exception {
    Scheduler quartz = tables.scheduler(cluster.name(), Map.of("useProperties", "true"));
    quartz.addJob(
        newRecordedJob("text").storeDurably().usingJobData("payee", "Müller").build(), false);
    runImport();
    Belfry belfry = cluster.scheduler();
    belfry.addJob(newRecordedJob("number").storeDurably().usingJobData("cents", 5L).build(), false);

    assertThatThrownBy(() -> runExport(false, true)).hasMessageContaining("cannot be converted: 1");
    assertThat(problems)
        .singleElement()
        .asString()
        .contains("job number", "only strings", "'cents'");
    assertThat(quartz.getJobKeys(GroupMatcher.anyGroup())).containsExactly(jobKey("text"));

    belfry.deleteJob(jobKey("number"));
    runExport();
    assertThat(quartz.getJobDetail(jobKey("text")).getJobDataMap().getString("payee"))
        .isEqualTo("Müller");
  }

  @Test
  void anExportedClusterStartsOnlyAfterAReplacingImport() throws Exception {
    Belfry running = cluster.node(Map.of());
    scheduleOnce(running, "first", false);
    cluster.awaitOutcomes("first", Outcome.SUCCEEDED);
    assertThatThrownBy(this::runExport).hasMessageContaining("has live nodes");
    running.shutdown(true);
    Belfry unstarted = cluster.scheduler();
    scheduleOnce(unstarted, "second", false);

    runExport();
    runExport();

    assertThatThrownBy(() -> checkGuard(true)).hasMessageContaining("was exported to Quartz");
    assertThatThrownBy(unstarted::start).hasStackTraceContaining("was exported to Quartz");
    assertThatThrownBy(this::runImport).hasMessageContaining("Use --replace");
    StockQuartz.getJobStore(tables.scheduler(cluster.name())).fireAndComplete(HOUR);
    assertThatThrownBy(() -> runExport(false, true))
        .hasMessageContaining("Quartz has run since the export");

    runReplacingImport();
    checkGuard(false);
    assertThat(cluster.node(Map.of()).getJobGroupNames()).isEmpty();
    cluster.awaitOutcomes("second", Outcome.CANCELLED);
  }

  @Test
  void anExportWhoseCommitInQuartzFailsMustBeRepeated() throws Exception {
    scheduleOnce(cluster.scheduler(), "payout", false);
    tables.sql(
        """
        CREATE TABLE {q}allowed (name text PRIMARY KEY);
        ALTER TABLE {q}job_details ADD FOREIGN KEY (job_name) REFERENCES {q}allowed DEFERRABLE INITIALLY DEFERRED
        """);

    assertThatThrownBy(this::runExport).hasMessageContaining("foreign key");

    assertThatThrownBy(() -> checkGuard(false)).hasMessageContaining("was exported");
    assertThatThrownBy(this::runReplacingImport).hasMessageContaining("did not finish");
    tables.sql("INSERT INTO {q}allowed VALUES ('payout')");
    assertThat(runExport().triggers()).isOne();
  }
}
