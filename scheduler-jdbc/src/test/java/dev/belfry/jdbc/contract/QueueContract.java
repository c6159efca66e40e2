package dev.belfry.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.QueueStatus;
import dev.belfry.time.Misfire;
import dev.belfry.trigger.BelfrySchedule;
import java.util.Date;
import org.junit.jupiter.api.Test;
import org.quartz.JobDetail;
import org.quartz.SchedulerException;

/** Queues, and what a job does when it falls due while it runs. */
public abstract class QueueContract extends Contract {
  private static final JobOptions BATCH = JobOptions.NONE.withQueue("batch");

  private Belfry batchNode() throws SchedulerException {
    return node(settings().queue("batch", 3));
  }

  private static void fire(Belfry scheduler, JobDetail job, int times) throws SchedulerException {
    scheduler.addJob(job, true);
    for (int i = 0; i < times; i++) {
      scheduler.triggerJob(job.getKey());
    }
  }

  private static QueueStatus batch(Belfry scheduler) {
    return scheduler.cluster().queues().stream()
        .filter(q -> q.name().equals("batch"))
        .findAny()
        .orElseThrow();
  }

  @Test
  void aFloodInOneQueueDoesNotDelayAnother() throws Exception {
    Belfry plain = node();
    batchNode();
    Gate flood = gate("flood");
    fire(plain, job("flood"), 12);
    flood.awaitRunning(8);

    fire(plain, job("j", BATCH), 1);

    assertThat(awaitSuccesses("j", 1).get(0).node()).isEqualTo("node-2");
    flood.open();
    awaitSuccesses("flood", 12);
  }

  @Test
  void aPausedQueueStaysPausedThroughARestart() throws Exception {
    Belfry first = batchNode();
    first.cluster().setQueuePaused("batch", true);
    fire(first, job("j", BATCH), 2);
    first.close();

    Belfry second = batchNode();
    batchNode();
    awaitDueWork();
    assertThat(batch(second))
        .extracting(QueueStatus::paused, QueueStatus::due, QueueStatus::workers)
        .containsExactly(true, 2L, 6);
    assertThat(getStarts("j")).isEmpty();

    second.cluster().setQueuePaused("batch", false);
    awaitSuccesses("j", 2);
  }

  @Test
  void aQueuesLimitHoldsAcrossNodesAndARestart() throws Exception {
    Belfry first = batchNode();
    first.cluster().setQueueLimit("batch", 2);
    first.close();
    Belfry second = batchNode();
    batchNode();
    Gate gate = gate("j");

    fire(second, job("j", BATCH), 8);
    for (int starts = 2; starts <= 4; starts++) {
      awaitStarts("j", starts);
      awaitDueWork();
      assertThat(batch(second).running()).isEqualTo(2);
      gate.releaseOne();
    }
    assertThat(gate.getMaxConcurrency()).isEqualTo(2);

    second.cluster().setQueueLimit("batch", null);
    gate.awaitRunning(5);
    gate.open();
    awaitSuccesses("j", 8);
    assertRefused(
        BelfryException.Reason.INVALID,
        "at least 1",
        () -> second.cluster().setQueueLimit("batch", 0));
  }

  @Test
  void movingAJobToAnotherQueueTakesItsDueWorkAlong() throws Exception {
    Belfry node = node();
    fire(node, job("j", BATCH), 1);
    assertThat(batch(node).unserved()).containsExactly(Scripted.class.getName());

    scheduler().updateJob(job("j", JobOptions.NONE), getJobVersion("j"));

    awaitSuccesses("j", 1);
  }

  /** The first run is on a node that has been shut down, and the second falls due on a new one. */
  private Gate overlap(Overlap policy) throws SchedulerException {
    JobDetail job = job("j", JobOptions.NONE.withOverlap(policy));
    Gate gate = gate("j");
    Belfry first = node();
    fire(first, job, 1);
    gate.awaitRunning(1);
    first.shutdown(false);
    fire(node(), job, 1);
    return gate;
  }

  @Test
  void overlapAllowRunsBoth() throws Exception {
    Gate gate = overlap(Overlap.ALLOW);

    gate.awaitRunning(2);
    gate.open();
    awaitSuccesses("j", 2);
  }

  @Test
  void overlapWaitRunsTheSecondAfterTheFirst() throws Exception {
    Gate gate = overlap(Overlap.WAIT);

    awaitDueWork();
    cluster.awaitOutcomes("j", Outcome.RUNNING);
    gate.open();
    awaitSuccesses("j", 2);
    assertThat(gate.getMaxConcurrency()).isOne();
  }

  @Test
  void overlapSkipRecordsTheSecondAsSkipped() throws Exception {
    Gate gate = overlap(Overlap.SKIP);

    assertThat(cluster.awaitOutcomes("j", Outcome.RUNNING, Outcome.SKIPPED).get(1).error())
        .contains("still in progress");
    gate.open();
    cluster.awaitOutcomes("j", Outcome.SUCCEEDED, Outcome.SKIPPED);
  }

  @Test
  void overlapReplaceCancelsTheFirstBeforeItStartsTheSecond() throws Exception {
    Gate gate = overlap(Overlap.REPLACE);

    awaitStarts("j", 2);
    gate.open();
    assertThat(cluster.awaitOutcomes("j", Outcome.CANCELLED, Outcome.SUCCEEDED).get(0).error())
        .contains("replaced");
    assertThat(gate.getMaxConcurrency()).isOne();
  }

  @Test
  void aNamedHandlersClassCanDisallowConcurrentExecution() throws Exception {
    Belfry node = node();
    node.handle("solo", new Scripted.NonConcurrent());
    Gate gate = gate("j");
    node.addJob(
        BelfryJob.of("solo", JobOptions.NONE).withIdentity("j").storeDurably().build(), false);
    node.triggerJob(jobKey("j"));
    node.triggerJob(jobKey("j"));
    gate.awaitRunning(1);
    awaitDueWork();
    gate.open();

    awaitSuccesses("j", 2);
    assertThat(gate.getMaxConcurrency()).isOne();
  }

  @Test
  void allowingOverlapReleasesAllThatWaited() throws Exception {
    Belfry node = node(settings().workers(10));
    Gate gate = gate("j");
    node.addJob(job("j", JobOptions.NONE.withOverlap(Overlap.WAIT)), false);
    for (int i = 0; i < 8; i++) {
      node.triggerJob(jobKey("j"));
    }
    gate.awaitRunning(1);
    awaitDueWork();

    node.addJob(job("j", JobOptions.NONE), true);

    gate.awaitRunning(8);
    gate.open();
  }

  @Test
  void anOccurrenceThatMisfiresIntoASkipReplacesNothing() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    node.addJob(job("j", JobOptions.NONE.withOverlap(Overlap.REPLACE)), false);
    node.runs().runNow(Key.of("j"), "{}");
    gate.awaitRunning(1);

    node.scheduleJob(
        trigger("t", "j")
            .startAt(Date.from(now().minusSeconds(600)))
            .withSchedule(BelfrySchedule.once().misfire(Misfire.SKIP))
            .build());

    cluster.awaitOutcomes("j", Outcome.RUNNING, Outcome.SKIPPED);
    gate.open();
    cluster.awaitOutcomes("j", Outcome.SUCCEEDED, Outcome.SKIPPED);
  }
}
