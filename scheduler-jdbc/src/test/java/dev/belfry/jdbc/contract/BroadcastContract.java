package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.Outcome.FAILED;
import static dev.belfry.model.Outcome.RUNNING;
import static dev.belfry.model.Outcome.SKIPPED;
import static dev.belfry.model.Outcome.SUCCEEDED;
import static dev.belfry.model.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.RunContext;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.ShardStatus;
import dev.belfry.model.WaitReason;
import dev.belfry.model.Waiting;
import dev.belfry.spi.HeartbeatRequest;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.quartz.JobExecutionContext;

/** Broadcasts: one shard for each node that is active and can run the job. */
public abstract class BroadcastContract extends ShardFixture {

  private static final JobOptions BROADCAST = JobOptions.NONE.withBroadcast(true);

  @Test
  void itRunsOnceOnEachActiveNodeOfItsQueueAndRetriesStayOnTheirNode() throws Exception {
    scripts.put(
        "j",
        context -> {
          if (RunContext.of(context).attempt() == 1) {
            Scripted.FAILING.execute(context);
          }
        });
    Belfry node = node();
    node();
    joinNode("other-queue", "other");
    cluster
        .store()
        .dispatch()
        .heartbeat(joinNode("standby", "default"), new HeartbeatRequest(true, List.of()));

    addAndRun(node, BROADCAST.withRetry(Retry.of(2, Duration.ofMillis(1))));

    assertThat(awaitParents(SUCCEEDED).getFirst().shardCount()).isEqualTo(2);
    assertThat(cluster.runs("j"))
        .filteredOn(run -> run.shard() != null)
        .extracting(run -> run.shard().describe(), Run::node, Run::outcome)
        .containsExactlyInAnyOrder(
            tuple("shard 0 of 2 (node node-1)", "node-1", FAILED),
            tuple("shard 0 of 2 (node node-1)", "node-1", SUCCEEDED),
            tuple("shard 1 of 2 (node node-2)", "node-2", FAILED),
            tuple("shard 1 of 2 (node node-2)", "node-2", SUCCEEDED));
    assertThat(getStarts("j"))
        .extracting(
            start -> start.getScheduler().equals(node), start -> RunContext.of(start).shardIndex())
        .containsOnly(tuple(true, 0), tuple(false, 1));
  }

  @Test
  void aConcurrencyLimitOfOneRunsItOnOneNodeAtATime() throws Exception {
    Gate gate = gate("j");
    Belfry node = node();
    node();
    node();
    UUID parent = addAndRun(node, BROADCAST.withConcurrencyLimit(1));
    gate.awaitRunning(1);
    waitUntilAsserted(() ->
        assertThat(node.runs().waiting(JOB))
            .hasSize(2)
            .allMatch(waiting ->
                waiting.shard() != null && waiting.reason() instanceof WaitReason.Limit));

    gate.open();

    awaitParents(SUCCEEDED);
    assertThat(gate.getMaxConcurrency()).isOne();
    assertThat(node.runs().shards(JOB, parent))
        .extracting(ShardStatus::node)
        .containsExactly("node-1", "node-2", "node-3");
    assertThat(getStarts("j"))
        .extracting(JobExecutionContext::getScheduler)
        .doesNotHaveDuplicates();
  }

  @Test
  void aNodeThatLacksTheHandlerIsSkippedOnceAndThenLeftOut() throws Exception {
    Belfry node = node();
    node.handle("refresh", _ -> {});
    node();
    node.addJob(BelfryJob.of("refresh", BROADCAST).withIdentity("j").storeDurably().build(), false);

    UUID first = node.runs().runNow(JOB, "{}");
    awaitParents(SUCCEEDED);
    node.runs().runNow(JOB, "{}");

    assertThat(getOutcomes(first)).startsWith(SUCCEEDED).isSubsetOf(SUCCEEDED, SKIPPED);
    assertThat(awaitParents(SUCCEEDED, SUCCEEDED).getLast().shardCount()).isEqualTo(1);
  }

  @Test
  void aShardWaitsForItsNodeUntilThatLeavesOrGoesToStandby() throws Exception {
    Belfry node = node();
    long leaving = joinNode("leaving", "default");
    long draining = joinNode("draining", "default");
    UUID parent = addAndRun(node, BROADCAST);
    awaitStarts("j", 1);
    // An edit moves the job's rows to the lane that all nodes claim from.
    node.addJob(job("j", BROADCAST.withTimeout(Duration.ofHours(1))), true);
    awaitDueWork();
    assertThat(node.runs().waiting(JOB))
        .extracting(Waiting::reason)
        .containsExactlyInAnyOrder(
            new WaitReason.TargetNode("leaving"), new WaitReason.TargetNode("draining"));
    awaitParents(RUNNING);

    cluster.store().dispatch().leave(leaving);
    cluster.store().dispatch().heartbeat(draining, new HeartbeatRequest(true, List.of()));

    assertThat(awaitParents(SUCCEEDED).getFirst().result())
        .isEqualTo("3 shards: 1 succeeded, 2 on an unavailable node (leaving, draining)");
    assertThat(node.runs().list(RunQuery.ALL.withOutcome(SKIPPED).withNode("draining")))
        .extracting(Run::error)
        .containsExactly("Its node, draining, is in standby or is shutting down");
    assertThat(getOutcomes(parent)).containsExactly(SUCCEEDED, SKIPPED, SKIPPED);
    awaitStarts("j", 1);
  }

  @Test
  void aNodeThatDiesInAnAtMostOnceShardIsRecordedAndAwaitsNoOperator() throws Exception {
    Belfry node = node();
    long victim = joinNode("victim", "default");
    node.addJob(atMostOnceJob(BROADCAST), false);
    UUID parent = node.runs().runNow(JOB, "{}");
    claimRuns(victim, 1);

    cluster.store().dispatch().leave(victim);

    awaitParents(SUCCEEDED);
    assertThat(node.runs().shards(JOB, parent))
        .extracting(ShardStatus::node, ShardStatus::outcome, ShardStatus::awaitsOperator)
        .containsExactly(tuple("node-1", SUCCEEDED, false), tuple("victim", UNKNOWN, false));
  }

  @Test
  void itWaitsWhileThereIsNoNodeAndFailsIfItsOnlyNodeDies() throws Exception {
    Belfry client = scheduler();
    UUID parent = addAndRun(client, BROADCAST);
    assertThat(client.runs().waiting(JOB)).extracting(Waiting::occurrence).containsExactly(parent);
    long victim = joinNode("victim", "default");
    claimRuns(victim, 1);

    cluster.store().dispatch().leave(victim);
    node();

    assertThat(awaitParents(FAILED).getFirst().error())
        .isEqualTo("1 shard: 1 on an unavailable node (victim)");
    assertThat(getStarts("j")).isEmpty();
  }
}
