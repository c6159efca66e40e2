package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.model.Cause;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.quartz.InterruptableJob;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SchedulerMetaData;
import org.quartz.UnableToInterruptJobException;

/** Starting, standing by, interrupting and shutting down. */
public abstract class LifecycleContract extends Contract {
  private Gate runningOn(Belfry node, JobDetail job) throws SchedulerException {
    Gate gate = gate("j");
    node.scheduleJob(job, trigger("t", "j").withPriority(8).usingJobData("order", 42).build());
    gate.awaitRunning(1);
    return gate;
  }

  private static void assertNoThreadIsLeft(String prefix) {
    waitUntilAsserted(() ->
        assertThat(Thread.getAllStackTraces().keySet())
            .extracting(Thread::getName)
            .noneMatch(name -> name.startsWith(prefix)));
  }

  @Test
  void aSchedulerReportsEachStageOfItsLife() throws Exception {
    Belfry node = scheduler();
    assertThat(List.of(node.isStarted(), node.isInStandbyMode(), node.isHealthy()))
        .containsExactly(false, true, true);

    node.start();
    node.start();
    awaitDueWork();
    SchedulerMetaData about = node.getMetaData();
    assertThat(about.getSchedulerName()).isEqualTo(cluster.name());
    assertThat(about.getSchedulerInstanceId()).isEqualTo("node-1");
    assertThat(about.getThreadPoolSize()).isEqualTo(4);
    assertThat(about.getNumberOfJobsExecuted()).isOne();
    assertThat(about.isJobStoreClustered()).isTrue();
    assertThat(about.getSummary()).contains("Running since");
    assertThat(node.isInStandbyMode()).isFalse();

    node.shutdown();
    node.shutdown(true);
    assertThat(node.isShutdown()).isTrue();
    assertThat(node.isHealthy()).isFalse();
    assertThatThrownBy(node::start).isInstanceOf(SchedulerException.class);
    assertThatThrownBy(() -> node.addJob(job("j"), false)).hasMessageContaining("shutdown");
    assertThat(cluster.store().cluster().nodes())
        .noneMatch(n -> n.state() == NodeStatus.State.ACTIVE);
  }

  @Test
  void aDelayedStartHappensUnlessShutdownComesFirst() throws Exception {
    Belfry never = scheduler(settings().threadName(cluster.name()));
    never.startDelayed(3600);
    never.shutdown();
    assertNoThreadIsLeft(cluster.name());

    Belfry later = scheduler();
    later.startDelayed(1);
    awaitDueWork();
    assertThat(never.isStarted()).isFalse();
  }

  @Test
  void aNodeInStandbyFinishesItsRunAndTakesNoMore() throws Exception {
    Belfry node = node();
    Gate gate = runningOn(node, job("j"));

    node.standby();
    node.triggerJob(jobKey("j"));
    waitUntilAsserted(() ->
        assertThat(node.cluster().nodes())
            .extracting(NodeStatus::state)
            .containsExactly(NodeStatus.State.STANDBY));
    Instant renewed = node.cluster().nodes().get(0).renewed();
    waitUntilAsserted(() -> assertThat(node.cluster().nodes().get(0).renewed()).isAfter(renewed));
    gate.open();
    awaitSuccesses("j", 1);

    node.start();
    awaitSuccesses("j", 2);
  }

  @Test
  void shutdownWithoutWaitingKeepsTheLeaseUntilTheJobEnds() throws Exception {
    Belfry node = node(settings().threadName(cluster.name()));
    Gate gate = runningOn(node, job("j", JobOptions.NONE));
    Belfry other = node();

    node.shutdown(false);

    assertThat(node.isShutdown()).isTrue();
    for (int beats = 0; beats < 2; beats++) {
      Instant renewed = other.cluster().nodes().get(0).renewed();
      waitUntilAsserted(
          () -> assertThat(other.cluster().nodes().get(0).renewed()).isAfter(renewed));
    }
    gate.open();
    assertThat(awaitSuccesses("j", 1).get(0).node()).isEqualTo("node-1");
    assertNoThreadIsLeft(cluster.name());
  }

  @Test
  void shutdownWithWaitingReturnsOnceTheRunIsRecorded() throws Exception {
    Belfry node = node(settings().threadName(cluster.name()));
    Gate gate = runningOn(node, job("j"));
    Events.of(node).hook =
        event -> {
          if (event.equals("schedulerShuttingdown")) {
            gate.open();
          }
        };

    node.shutdown(true);

    assertThat(cluster.runs("j")).extracting(Run::outcome).containsExactly(Outcome.SUCCEEDED);
    assertNoThreadIsLeft(cluster.name());
  }

  @Test
  void aJobCanShutItsOwnSchedulerDownAndGoOnUsingIt() throws Exception {
    scripts.put(
        "j",
        Scripted.script(context -> {
          context.getScheduler().shutdown(true);
          context.getScheduler().scheduleJob(tomorrow("next", "j").build());
        }));
    Belfry client = scheduler();
    node();

    client.scheduleJob(job("j"), trigger("t", "j").build());

    awaitSuccesses("j", 1);
    assertThat(client.checkExists(triggerKey("next"))).isTrue();
  }

  @Test
  void aRunThatItsNodeGivesUpIsRecoveredWithItsOriginalDetails() throws Exception {
    Belfry node = node();
    runningOn(node, nonDurable("j").getJobBuilder().requestRecovery().build());
    scripts.remove("j");
    node();

    node.drain(Duration.ofMillis(1));

    List<Run> runs = cluster.awaitOutcomes("j", Outcome.LOST, Outcome.SUCCEEDED);
    assertThat(runs.get(1).occurrence()).isEqualTo(runs.get(0).occurrence());
    assertThat(runs.get(1).cause()).isEqualTo(Cause.RECOVERY);
    Date scheduled = getStarts("j").get(0).getScheduledFireTime();
    JobExecutionContext recovery = getStarts("j").get(1);
    assertThat(recovery.isRecovering()).isTrue();
    assertThat(recovery.getRecoveringTriggerKey()).isEqualTo(triggerKey("t"));
    assertThat(recovery.getScheduledFireTime()).isEqualTo(scheduled);
    assertThat(recovery.getTrigger().getPriority()).isEqualTo(8);
    assertThat(recovery.getMergedJobDataMap())
        .containsEntry("order", 42)
        .containsEntry(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_NAME, "t")
        .containsEntry(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_GROUP, "DEFAULT")
        .containsEntry(
            Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_SCHEDULED_FIRETIME_IN_MILLISECONDS,
            "" + scheduled.getTime())
        .containsEntry(
            Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_FIRETIME_IN_MILLISECONDS,
            "" + runs.get(0).started().toEpochMilli());
    assertThat(cluster.store().catalog().job(Key.of("j"))).isEmpty();
  }

  @Test
  void aRunWithoutRecoveryThatIsGivenUpNeverStartsAgain() throws Exception {
    Belfry node = node();
    runningOn(node, job("j"));
    node();

    node.drain(Duration.ofMillis(1));

    awaitDueWork();
    assertThat(cluster.awaitOutcomes("j", Outcome.UNKNOWN).get(0).awaitsOperator()).isTrue();
  }

  @Test
  void interruptReachesARunOnAnotherNodeByKeyOrById() throws Exception {
    node();
    Belfry other = scheduler();
    scripts.put("j", Scripted.Interruptible.untilInterrupted());
    other.addJob(job("j", Scripted.Interruptible.class), false);

    other.triggerJob(jobKey("j"));
    awaitStarts("j", 1);
    assertThat(other.interrupt(jobKey("j"))).isTrue();
    cluster.awaitOutcomes("j", Outcome.CANCELLED);

    other.triggerJob(jobKey("j"));
    String id = awaitStarts("j", 2).get(1).getFireInstanceId();
    assertThat(other.interrupt(id)).isTrue();
    cluster.awaitOutcomes("j", Outcome.CANCELLED, Outcome.CANCELLED);
    assertThat(other.interrupt(id)).isFalse();
  }

  @Test
  void interruptRefusesAJobThatIsNotInterruptable() throws Exception {
    Belfry node = node();
    Gate gate = runningOn(node, job("j"));

    for (Belfry caller : List.of(node, scheduler())) {
      assertThatThrownBy(() -> caller.interrupt(jobKey("j")))
          .isInstanceOf(UnableToInterruptJobException.class);
    }

    gate.open();
    awaitSuccesses("j", 1);
  }

  @Test
  void shutdownInterruptsWillingJobsIfSoSet() throws Exception {
    Belfry node = node(settings().interruptOnShutdown(false, true));
    scripts.put("j", Scripted.Interruptible.untilInterrupted());
    node.scheduleJob(job("j", Scripted.Interruptible.class), trigger("t", "j").build());
    awaitStarts("j", 1);

    node.shutdown(true);

    cluster.awaitOutcomes("j", Outcome.CANCELLED);
  }

  @Test
  void aSecondShutdownStillGetsTheWaitThatItAsksFor() throws Exception {
    Belfry node = node();
    runningOn(node, job("j"));
    node.shutdown(false);

    node.drain(Duration.ofMillis(1));

    assertThat(cluster.runs("j")).extracting(Run::outcome).containsExactly(Outcome.UNKNOWN);
  }

  @Test
  void aListenerThatShutsDownAStartingSchedulerKeepsItDown() throws Exception {
    Belfry node = scheduler(settings().threadName(cluster.name()));
    Events.of(node).hook = event -> node.close();

    assertThatThrownBy(node::start).hasMessageContaining("shutdown");

    assertNoThreadIsLeft(cluster.name());
  }

  /** It is in a section that must not be left. */
  public static class Unwilling extends Scripted implements InterruptableJob {
    @Override
    public void interrupt() throws UnableToInterruptJobException {
      throw new UnableToInterruptJobException("Not now");
    }
  }

  @Test
  void aJobThatRefusesAnInterruptSaysSoEachTimeAndSucceeds() throws Exception {
    Belfry node = node();
    Gate gate = runningOn(node, job("j", Unwilling.class));

    assertThatThrownBy(() -> node.interrupt(jobKey("j"))).hasMessage("Not now");
    assertThatThrownBy(() -> node.interrupt(jobKey("j"))).hasMessage("Not now");

    gate.open();
    awaitSuccesses("j", 1);
  }
}
