package dev.belfry.jdbc.internal.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.model.Alert;
import dev.belfry.model.Cause;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.Waiting;
import java.util.Date;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.impl.matchers.GroupMatcher;

class ImportUnfinishedRunsTest extends ImportTestBase {
  private Scheduler quartz;
  private StockQuartz.ManualJobStore jobStore;

  @BeforeEach
  void makeQuartz() throws SchedulerException {
    quartz = tables.scheduler(cluster.name());
    jobStore = StockQuartz.getJobStore(quartz);
  }

  @Test
  void anAcquiredTriggerRunsOnce() throws Exception {
    scheduleOnce(quartz, "payout", true);
    assertThat(jobStore.acquire(HOUR)).hasSize(1);

    assertThat(runImport().recoveries()).isZero();

    cluster.node(Map.of());
    assertThat(cluster.awaitOutcomes("payout", Outcome.SUCCEEDED).get(0).cause())
        .isEqualTo(Cause.SCHEDULE);
  }

  /** 0: it was executing. 1: Quartz had made a recovery trigger. 2: that was executing in turn. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aRunThatRequestsRecoveryIsRecoveredOnce(int stage) throws Exception {
    scheduleOnce(quartz, "payout", true);
    Date scheduled = jobStore.fire(HOUR).get(0).getScheduledFireTime();
    if (stage >= 1) {
      jobStore.recover();
      assertThat(quartz.getTriggerGroupNames()).containsExactly(Scheduler.DEFAULT_RECOVERY_GROUP);
    }
    if (stage == 2) {
      assertThat(jobStore.fire(HOUR)).hasSize(1);
    }

    assertThat(runImport().recoveries()).isOne();
    assertThat(runImport().recoveries()).isZero();

    Belfry belfry = cluster.node(Map.of());
    cluster.awaitOutcomes("payout", Outcome.LOST, Outcome.SUCCEEDED);
    JobExecutionContext context = getExecutions(cluster.name()).get(0);
    assertThat(context.isRecovering()).isTrue();
    assertThat(context.getRecoveringTriggerKey()).isEqualTo(triggerKey("payout"));
    assertThat(context.getScheduledFireTime()).isEqualTo(scheduled);
    assertThat(context.getTrigger().getPriority()).isEqualTo(7);
    assertThat(context.getMergedJobDataMap().getWrappedMap())
        .containsEntry("account", 5L)
        .containsEntry("product", "savings");
    assertThat(runImport())
        .isEqualTo(new QuartzImport.Summary(cluster.name(), 0, 0, 0, 0, 0, 0, stage == 0 ? 1 : 0));
    assertThat(belfry.getJobGroupNames()).isEmpty();
    assertThat(belfry.getTriggerGroupNames()).isEmpty();
  }

  @Test
  void aPausedRecoveryWaitsToBeResumed() throws Exception {
    scheduleOnce(quartz, "payout", true);
    jobStore.fire(HOUR);
    jobStore.recover();
    quartz.pauseAll();

    runImport();

    Belfry belfry = cluster.node(Map.of());
    assertThat(belfry.runs().waiting(Key.of("payout")))
        .extracting(Waiting::paused)
        .containsExactly(true);
    belfry.resumeAll();
    cluster.awaitOutcomes("payout", Outcome.LOST, Outcome.SUCCEEDED);
  }

  @Test
  void aRunWithoutRecoveryAwaitsAnOperator() throws Exception {
    scheduleOnce(quartz, "payout", false);
    jobStore.fire(HOUR);

    assertThat(runImport().unknown()).isOne();
    assertThat(runImport().unknown()).isZero();

    Belfry belfry = cluster.node(Map.of());
    Run lost = cluster.awaitOutcomes("payout", Outcome.UNKNOWN).get(0);
    assertThat(lost.awaitsOperator()).isTrue();
    assertThat(lost.node()).isEqualTo(quartz.getSchedulerInstanceId());
    assertThat(belfry.cluster().alerts(null, 10))
        .extracting(Alert::type)
        .containsExactly(Alert.Type.OUTCOME_UNKNOWN);
    assertThat(belfry.checkExists(triggerKey("payout"))).isFalse();
    belfry.runs().retry(lost.id());
    cluster.awaitOutcomes("payout", Outcome.UNKNOWN, Outcome.SUCCEEDED);
  }

  @Test
  void aRunWhoseJobWasDeletedIsStillRecorded() throws Exception {
    scheduleOnce(quartz, "payout", true);
    jobStore.fire(HOUR);
    quartz.deleteJob(jobKey("payout"));

    assertThat(runImport().unknown()).isOne();

    cluster.awaitOutcomes("payout", Outcome.UNKNOWN);
  }

  @Test
  void aRepeatAddsOnlyWhatIsNew() throws Exception {
    scheduleOnce(quartz, "payout", false);
    quartz.scheduleJob(
        newRecordedJob("edited").build(), newTriggerAt("edited", "2090-01-01T00:00:00Z").build());
    quartz.addJob(newRecordedJob("removed").storeDurably().build(), false);
    runImport();
    Belfry belfry = cluster.node(Map.of());
    cluster.awaitOutcomes("payout", Outcome.SUCCEEDED);
    belfry.pauseTrigger(triggerKey("edited"));
    belfry.deleteJob(jobKey("removed"));

    assertThat(runImport())
        .isEqualTo(new QuartzImport.Summary(cluster.name(), 0, 0, 0, 0, 0, 0, 2));
    assertThat(belfry.getJobKeys(GroupMatcher.anyGroup())).containsExactly(jobKey("edited"));
    assertThat(belfry.getTriggerState(triggerKey("edited"))).isEqualTo(Trigger.TriggerState.PAUSED);

    quartz.scheduleJob(newTrigger().withIdentity("again").forJob("payout").build());
    assertThat(runImport())
        .isEqualTo(new QuartzImport.Summary(cluster.name(), 1, 1, 0, 0, 0, 0, 2));
    cluster.awaitOutcomes("payout", Outcome.SUCCEEDED, Outcome.SUCCEEDED);
  }
}
