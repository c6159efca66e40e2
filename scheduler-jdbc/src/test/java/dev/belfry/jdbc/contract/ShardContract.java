package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.Outcome.CANCELLED;
import static dev.belfry.model.Outcome.FAILED;
import static dev.belfry.model.Outcome.RUNNING;
import static dev.belfry.model.Outcome.SKIPPED;
import static dev.belfry.model.Outcome.SUCCEEDED;
import static dev.belfry.model.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.RunContext;
import dev.belfry.model.Alert;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.RunSelection;
import dev.belfry.model.ShardStatus;
import dev.belfry.model.WaitReason;
import dev.belfry.model.Waiting;
import dev.belfry.time.Misfire;
import dev.belfry.trigger.BelfrySchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.quartz.JobDataMap;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;

/** Sharded occurrences: each shard is an attempt of its own, and all else goes by the parent. */
public abstract class ShardContract extends ShardFixture {

  private static final JobOptions THREE = JobOptions.NONE.withShards(3);

  @Test
  void shardsRunOnSeveralNodesAndTheParentEndsOnceAfterTheLast() throws Exception {
    Gate gate = gate("j");
    Belfry node = node();
    node();
    node.addJob(job("j", JobOptions.NONE.withShards(8)), false);
    node.addJob(job("next", JobOptions.NONE.withAfter(JOB)), false);
    node.scheduleJob(trigger("t", "j").build());
    gate.awaitRunning(8);
    UUID parent = awaitParents(RUNNING).getFirst().occurrence();
    assertThat(node.runs().shards(JOB, parent))
        .extracting(ShardStatus::node)
        .containsOnly("node-1", "node-2");
    assertThat(cluster.runs("next")).isEmpty();

    gate.open();

    assertThat(awaitParents(SUCCEEDED).getFirst().result()).isEqualTo("8 shards: 8 succeeded");
    awaitSuccesses("next", 1);
    List<RunContext> starts = awaitStarts("j", 8).stream().map(RunContext::of).toList();
    assertThat(starts).extracting(RunContext::shardCount).containsOnly(8);
    assertThat(starts)
        .extracting(RunContext::shardIndex)
        .containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 6, 7);
    assertThat(starts).extracting(RunContext::occurrenceId).doesNotHaveDuplicates();
    assertThat(node.checkExists(triggerKey("t"))).isFalse();
    RunContext plain = RunContext.of(getStarts("next").getFirst());
    assertThat(List.of(plain.shardIndex(), plain.shardCount())).containsExactly(0, 1);
  }

  @Test
  void eachParentEndsOnceWhenItsLastShardsEndTogetherOnSeveralNodes() throws Exception {
    CyclicBarrier barrier = new CyclicBarrier(3);
    scripts.put("j", Scripted.script(_ -> barrier.await()));
    Belfry node = node(settings().workers(1));
    node(settings().workers(1));
    node(settings().workers(1));
    node.addJob(atMostOnceJob(THREE.withOverlap(Overlap.WAIT)), false);
    node.addJob(job("next", JobOptions.NONE.withAfter(JOB)), false);
    node.scheduleJob(
        trigger("t", "j")
            .withSchedule(
                SimpleScheduleBuilder.simpleSchedule()
                    .withIntervalInMilliseconds(1)
                    .withRepeatCount(4)
                    .withMisfireHandlingInstructionIgnoreMisfires())
            .build());

    awaitSuccesses("next", 5);
    assertThat(awaitParents(SUCCEEDED, SUCCEEDED, SUCCEEDED, SUCCEEDED, SUCCEEDED))
        .extracting(Run::occurrence)
        .doesNotHaveDuplicates();
  }

  @Test
  void theLastNodeEndsAFinishedParentBeforeItLeaves() throws Exception {
    Belfry node = node();
    addAndRun(node, THREE);
    awaitStarts("j", 3);

    node.shutdown(true);

    assertThat(cluster.runs("j")).hasSize(4).extracting(Run::outcome).containsOnly(SUCCEEDED);
  }

  @Test
  void aShardIsRetriedAloneWithItsOwnIdAndLog() throws Exception {
    scripts.put(
        "j",
        context -> {
          RunContext run = RunContext.of(context);
          run.log("shard " + run.shardIndex());
          if (run.shardIndex() == 1 && run.attempt() == 1) {
            throw new IllegalStateException("Failing on purpose");
          }
        });
    Belfry node = node();
    UUID parent = addAndRun(node, THREE.withRetry(Retry.of(2, Duration.ofMillis(1))));

    awaitParents(SUCCEEDED);
    List<ShardStatus> shards = node.runs().shards(JOB, parent);
    assertThat(shards).extracting(ShardStatus::attempt).containsExactly(1, 2, 1);
    assertThat(node.runs().list(RunQuery.ALL.withOccurrence(shards.get(1).occurrence())))
        .extracting(run -> run.shard().describe() + " " + run.outcome())
        .containsExactly("shard 1 of 3 SUCCEEDED", "shard 1 of 3 FAILED");
    assertThat(node.runs().log(shards.get(2).run(), 0).getFirst().text()).isEqualTo("shard 2");
  }

  @Test
  void anOperatorRetriesOneShardAndThenTheParentWithTheOriginalCount() throws Exception {
    Set<Integer> failing = failShards(0, 2);
    Belfry node = node();
    UUID parent = addAndRun(node, THREE);
    Run first = awaitParents(FAILED).getFirst();
    assertThat(first.error()).isEqualTo("3 shards: 1 succeeded, 2 failed (0, 2)");
    assertThat(first.awaitsOperator()).isTrue();
    failing.clear();
    node.addJob(job("j", JobOptions.NONE), true);

    node.runs().retry(node.runs().shards(JOB, parent).get(0).run());
    Run second = awaitParents(FAILED, FAILED).getLast();
    assertThat(getOutcomes(parent)).containsExactly(SUCCEEDED, SUCCEEDED, FAILED);

    node.runs().retry(second.id());
    awaitParents(FAILED, FAILED, SUCCEEDED);
    assertThat(getStartedIndexes()).containsExactly(0, 0, 1, 2, 2);
    assertThat(node.runs().list(RunQuery.ALL.onlyAwaitingOperator())).isEmpty();
  }

  @Test
  void manyFailingShardsRaiseTwoAlertsAndOneFilterRetriesThem() throws Exception {
    Set<Integer> failing = failShards(IntStream.range(0, 30).boxed().toArray(Integer[]::new));
    Belfry node = node();
    addAndRun(node, JobOptions.NONE.withShards(30));
    awaitParents(FAILED);
    waitUntilAsserted(() ->
        assertThat(node.cluster().alerts(null, 100).stream().mapToLong(Alert::count).sum())
            .isEqualTo(2));
    failing.clear();

    assertThat(node.runs().retryAll(RunSelection.FAILED, false, _ -> {})).isEqualTo(30);

    awaitParents(FAILED, SUCCEEDED);
    awaitStarts("j", 60);
  }

  @Test
  void settlingTheLastUnknownShardSettlesTheParentAndReleasesDependents() throws Exception {
    Belfry client = scheduler();
    client.addJob(atMostOnceJob(THREE), false);
    client.addJob(job("next", JobOptions.NONE.withAfter(JOB)), false);
    UUID parent = client.runs().runNow(JOB, "{}");
    long victim = joinNode("victim", "default");
    assertThat(claimRuns(victim, 2)).hasSize(2);
    cluster.store().dispatch().leave(victim);
    node();
    assertThat(awaitParents(UNKNOWN).getFirst().awaitsOperator()).isTrue();
    List<ShardStatus> unknown =
        client.runs().shards(JOB, parent).stream().filter(ShardStatus::awaitsOperator).toList();

    client.runs().settle(unknown.get(0).run(), SUCCEEDED, "checked");
    awaitParents(UNKNOWN);
    client.runs().settle(unknown.get(1).run(), SUCCEEDED, "checked");

    awaitParents(UNKNOWN, SUCCEEDED);
    awaitSuccesses("next", 1);
    awaitStarts("j", 1);
    assertThat(client.runs().list(RunQuery.ALL.onlyAwaitingOperator())).isEmpty();
  }

  @Test
  void settlingTheParentSettlesItsShards() throws Exception {
    failShards(1);
    Belfry node = node();
    UUID parent = addAndRun(node, THREE);
    long parentRun = awaitParents(FAILED).getFirst().id();
    long shardRun = node.runs().shards(JOB, parent).get(1).run();

    node.runs().settle(parentRun, CANCELLED, "not needed");

    awaitParents(FAILED, CANCELLED);
    assertThat(getOutcomes(parent)).containsExactly(SUCCEEDED, CANCELLED, SUCCEEDED);
    assertRefused(BelfryException.Reason.CONFLICT, "settled", () -> node.runs().retry(shardRun));
  }

  @Test
  void cancellingTheParentStopsRunningShardsAndDropsPendingOnes() throws Exception {
    Gate gate = gate("j");
    Belfry node = node();
    UUID parent = addAndRun(node, JobOptions.NONE.withShards(20));
    gate.awaitRunning(4);
    waitUntilAsserted(() ->
        assertThat(node.runs().waiting(JOB))
            .hasSize(16)
            .allMatch(waiting -> waiting.shard().parent().equals(parent)));

    assertThat(node.runs().cancel(awaitParents(RUNNING).getFirst().id())).isTrue();

    Run cancelled = awaitParents(CANCELLED).getFirst();
    assertThat(getOutcomes(parent)).hasSize(20).containsOnly(CANCELLED);
    awaitStarts("j", 4);
    gate.open();
    node.runs().retry(cancelled.id());
    awaitParents(CANCELLED, SUCCEEDED);
  }

  @Test
  void aCancelledPendingShardOfADependentJobRunsAgainOnlyThroughItsParent() throws Exception {
    Gate gate = gate("j");
    Belfry node = node(settings().workers(1));
    node.addJob(job("first", JobOptions.NONE), false);
    node.addJob(job("j", THREE.withAfter(Key.of("first"))), false);
    node.runs().runNow(Key.of("first"), "{}");
    gate.awaitRunning(1);
    // The pause keeps the node from claiming the other shards ahead.
    node.cluster().setQueuePaused("default", true);
    waitUntilAsserted(() -> assertThat(node.runs().waiting(JOB)).hasSize(2));
    waitUntilAsserted(() -> assertThat(node.runs().waiting(JOB)).hasSize(2));
    Waiting pending = node.runs().waiting(JOB).getFirst();

    assertThat(node.runs().cancelWaiting(pending.occurrence())).isTrue();
    node.cluster().setQueuePaused("default", false);
    gate.open();

    Run parent = awaitParents(CANCELLED).getFirst();
    long shardRun = node.runs().shards(JOB, parent.occurrence()).get(pending.shard().index()).run();
    assertRefused(
        BelfryException.Reason.CONFLICT, "not the last attempt", () -> node.runs().retry(shardRun));
    node.runs().retry(parent.id());
    awaitParents(CANCELLED, SUCCEEDED);
    assertThat(getStartedIndexes()).containsExactly(0, 1, 2);
  }

  @Test
  void aNonConcurrentJobRunsItsShardsInParallelAndSavesItsDataOnce() throws Exception {
    Gate gate = new Gate();
    scripts.put(
        "j",
        context -> {
          JobDataMap data = context.getJobDetail().getJobDataMap();
          data.put("count", data.getInt("count") + 1);
          gate.execute(context);
        });
    Belfry node = node();
    node.addJob(
        BelfryJob.of(Scripted.Stateful.class, JobOptions.NONE.withShards(6))
            .withIdentity("j")
            .usingJobData("count", 0)
            .storeDurably()
            .build(),
        false);
    node.triggerJob(jobKey("j"));
    node.triggerJob(jobKey("j"));
    gate.awaitRunning(4);
    awaitParents(RUNNING);

    gate.open();

    List<Run> parents = awaitParents(SUCCEEDED, SUCCEEDED);
    assertThat(parents.getLast().started()).isAfterOrEqualTo(parents.getFirst().ended());
    assertThat(node.getJobDetail(jobKey("j")).getJobDataMap().getInt("count")).isEqualTo(2);
  }

  @Test
  void skipAndReplaceGoByTheParent() throws Exception {
    Gate gate = gate("j");
    Belfry node = node();
    UUID first = addAndRun(node, THREE.withOverlap(Overlap.SKIP));
    gate.awaitRunning(3);
    node.runs().runNow(JOB, "{}");
    awaitParents(RUNNING, SKIPPED);

    node.addJob(job("j", THREE.withOverlap(Overlap.REPLACE)), true);
    node.runs().runNow(JOB, "{}");

    awaitParents(CANCELLED, SKIPPED, RUNNING);
    assertThat(getOutcomes(first)).containsExactly(CANCELLED, CANCELLED, CANCELLED);
    gate.open();
    awaitParents(CANCELLED, SKIPPED, SUCCEEDED);
  }

  @Test
  void aRetriedShardWaitsWhileALaterOccurrenceOfItsNonConcurrentJobRuns() throws Exception {
    failShards(1);
    Belfry node = node();
    UUID first = addAndRun(node, THREE.withOverlap(Overlap.WAIT));
    awaitParents(FAILED);
    Gate gate = gate("j");
    node.runs().runNow(JOB, "{}");
    gate.awaitRunning(3);

    node.runs().retry(node.runs().shards(JOB, first).get(1).run());

    awaitDueWork();
    assertThat(node.runs().waiting(JOB))
        .filteredOn(waiting -> waiting.shard() != null)
        .extracting(Waiting::reason)
        .containsExactly(new WaitReason.Parent(first));
    gate.open();
    awaitParents(FAILED, SUCCEEDED, SUCCEEDED);
    assertThat(gate.getMaxConcurrency()).isEqualTo(3);
  }

  @Test
  void aFixedDelayAndADeadlineGoByTheParent() throws Exception {
    Gate gate = gate("j");
    Belfry node = node();
    node.scheduleJob(
        job("j", THREE.withDeadline(Duration.ofMinutes(5))),
        trigger("t", "j").withSchedule(BelfrySchedule.fixedDelay(Duration.ofHours(1))).build());
    gate.awaitRunning(3);
    gate.releaseOne();
    gate.releaseOne();
    waitUntilAsserted(
        () -> assertThat(awaitParents(RUNNING).getFirst().progress()).isGreaterThan(0.6));
    assertThat(node.getTrigger(triggerKey("t")).getNextFireTime()).isNull();
    cluster.store().advanceClock(Duration.ofMinutes(10));

    gate.open();

    Instant ended = awaitParents(SUCCEEDED).getFirst().ended();
    assertThat(getNextFireTime(node, "t")).isEqualTo(ended.plus(Duration.ofHours(1)));
    waitUntilAsserted(() ->
        assertThat(node.cluster().alerts(null, 10))
            .extracting(alert -> alert.type() + " " + alert.count())
            .containsExactly("DEADLINE_MISSED 1"));
  }

  @Test
  void aBackfillRunsOnlyTheShardsThatDidNotSucceed() throws Exception {
    Set<Integer> failing = failShards(2);
    setClock("2031-03-01T11:59:00Z");
    Belfry node = node();
    node.scheduleJob(
        job("j", THREE),
        trigger("t", "j").withSchedule(cron("0 12 * * *", Misfire.FIRE_ALL)).build());
    setClock("2031-03-01T12:00:00Z");
    Run failed = awaitParents(FAILED).getFirst();
    assertThat(failed.awaitsOperator()).isFalse();
    failing.clear();
    node.addJob(job("j", JobOptions.NONE.withShards(5)), true);

    assertThat(node.runs().backfill(Key.of("t"), failed.scheduled(), now(), true)).isEqualTo(1);

    assertThat(awaitParents(FAILED, SUCCEEDED)).extracting(Run::shardCount).containsOnly(3);
    assertThat(getStartedIndexes()).containsExactly(0, 1, 2, 2);
    assertThat(node.runs().backfill(Key.of("t"), failed.scheduled(), now(), true)).isZero();
  }

  @Test
  void anOrderedJobWaitsForTheParentAndAForcedRunForItsDateRepeatsEveryShard() throws Exception {
    Set<Integer> failing = failShards(2);
    setClock("2031-03-01T11:59:00Z");
    Belfry node = node();
    node.scheduleJob(
        job("j", THREE.withOverlap(Overlap.ORDERED)),
        trigger("t", "j").withSchedule(cron("0 12 * * *", Misfire.FIRE_ALL)).build());
    setClock("2031-03-01T12:00:00Z");
    UUID first = awaitParents(FAILED).getFirst().occurrence();
    failing.clear();
    setClock("2031-03-02T12:00:00Z");
    waitUntilAsserted(() ->
        assertThat(node.runs().waiting(JOB))
            .extracting(Waiting::reason)
            .singleElement()
            .isInstanceOf(WaitReason.EarlierOccurrence.class));

    node.runs().retry(node.runs().shards(JOB, first).get(2).run());
    awaitParents(FAILED, SUCCEEDED, SUCCEEDED);
    LocalDate date = LocalDate.of(2031, 3, 1);
    assertRefused(
        BelfryException.Reason.CONFLICT,
        "succeeded already",
        () -> node.runs().runForDate(JOB, date, false));
    assertThat(node.runs().runForDate(JOB, date, true)).containsExactly(first);

    awaitParents(FAILED, SUCCEEDED, SUCCEEDED, SUCCEEDED);
    assertThat(node.runs().shards(JOB, first))
        .extracting(ShardStatus::attempt)
        .containsExactly(2, 2, 3);
  }

  @Test
  void aSuspendedShardKeepsItsParentRunningUntilItsSignalArrives() throws Exception {
    scripts.put(
        "j",
        context -> {
          RunContext run = RunContext.of(context);
          if (run.shardIndex() == 1) {
            run.awaitSignal("approved", Boolean.class, Duration.ofDays(1));
          }
        });
    Belfry node = node();
    UUID parent = addAndRun(node, THREE);
    waitUntilAsserted(
        () -> assertThat(getOutcomes(parent)).containsExactly(SUCCEEDED, null, SUCCEEDED));
    awaitParents(RUNNING);

    node.steps()
        .sendSignal(node.runs().shards(JOB, parent).get(1).occurrence(), "approved", "true");

    awaitParents(SUCCEEDED);
  }

  @Test
  void aPauseHoldsPendingShardsAndRemovingTheTriggerCancelsNone() throws Exception {
    Gate gate = gate("j");
    Belfry node = node(settings().workers(1));
    node.scheduleJob(job("j", THREE), trigger("t", "j").build());
    gate.awaitRunning(1);
    node.unscheduleJob(triggerKey("t"));
    node.pauseJob(jobKey("j"));
    waitUntilAsserted(() -> assertThat(node.runs().waiting(JOB)).hasSize(2));
    gate.open();
    waitUntilAsserted(() ->
        assertThat(node.runs().waiting(JOB))
            .extracting(Waiting::paused)
            .containsExactly(true, true));
    awaitStarts("j", 1);

    node.resumeJob(jobKey("j"));

    awaitParents(SUCCEEDED);
  }

  @Test
  void deletingTheJobCancelsPendingShardsAndTheParentAwaitsAnOperator() throws Exception {
    Gate gate = gate("j");
    Belfry node = node(settings().workers(1));
    addAndRun(node, THREE);
    gate.awaitRunning(1);
    waitUntilAsserted(() -> assertThat(node.runs().waiting(JOB)).hasSize(2));

    node.deleteJob(jobKey("j"));
    gate.open();

    assertThat(awaitParents(CANCELLED).getFirst().error())
        .startsWith("3 shards: 1 succeeded, 2 cancelled");
    List<Run> awaiting = node.runs().list(RunQuery.ALL.onlyAwaitingOperator());
    assertThat(awaiting).hasSize(1);

    node.runs().retry(awaiting.getFirst().id());
    awaitParents(CANCELLED, SUCCEEDED);
    assertThat(getStarts("j")).hasSize(3);
  }

  @Test
  void tooMuchDataForTheShardCountPutsTheTriggerInError() throws Exception {
    Belfry node = node();
    node.scheduleJob(
        job("j", JobOptions.NONE.withShards(10_000)),
        trigger("t", "j").usingJobData("text", "x".repeat(4_000)).build());

    waitUntilAsserted(
        () -> assertThat(getTriggerState(node, "t")).isEqualTo(Trigger.TriggerState.ERROR));
    assertThat(node.catalog().trigger(Key.of("t")).orElseThrow().problem())
        .contains("10000 shards", "may have 3200 characters");
  }
}
