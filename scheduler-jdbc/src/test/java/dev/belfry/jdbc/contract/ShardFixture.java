package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.ShardStatus;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.Lane;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.quartz.JobDetail;
import org.quartz.SchedulerException;

/** Helpers for the contracts of shards and broadcasts, whose job is named "j". */
abstract class ShardFixture extends Contract {

  static final Key JOB = Key.of("j");

  static JobDetail atMostOnceJob(JobOptions options) {
    return job("j", options).getJobBuilder().requestRecovery(false).build();
  }

  UUID addAndRun(Belfry scheduler, JobOptions options) throws SchedulerException {
    scheduler.addJob(job("j", options), false);
    return scheduler.runs().runNow(JOB, "{}");
  }

  /** Makes the shards fail for as long as their indexes are in the returned set. */
  Set<Integer> failShards(Integer... indexes) {
    Set<Integer> failing = ConcurrentHashMap.newKeySet();
    failing.addAll(List.of(indexes));
    scripts.put(
        "j",
        context -> {
          if (failing.contains(RunContext.of(context).shardIndex())) {
            Scripted.FAILING.execute(context);
          }
        });
    return failing;
  }

  /** Waits until the job's runs that are no shards have exactly these outcomes, oldest first. */
  List<Run> awaitParents(Outcome... outcomes) {
    waitUntilAsserted(
        () -> assertThat(listParents()).extracting(Run::outcome).containsExactly(outcomes));
    return listParents();
  }

  private List<Run> listParents() {
    return cluster.runs("j").stream().filter(run -> run.shard() == null).toList();
  }

  List<Outcome> getOutcomes(UUID parent) {
    return cluster.store().runs().shards(JOB, parent).stream().map(ShardStatus::outcome).toList();
  }

  List<Integer> getStartedIndexes() {
    return getStarts("j").stream()
        .map(start -> RunContext.of(start).shardIndex())
        .sorted()
        .toList();
  }

  /** Joins a node that has no engine. */
  long joinNode(String name, String queue) {
    return cluster
        .store()
        .dispatch()
        .join(new NodeInfo(name, Map.of(queue, 4), Duration.ofMinutes(5), true));
  }

  /** Claims for a node that has no engine, until it owns {@code count} runs. */
  List<Claims.Claim> claimRuns(long node, int count) {
    Dispatch dispatch = cluster.store().dispatch();
    List<Claims.Claim> claimed = new ArrayList<>();
    waitUntilAsserted(() -> {
      List<Long> lanes =
          dispatch.awaitDue("default", Set.of(), Duration.ofSeconds(1)).stream()
              .filter(lane -> lane.node() == null || lane.node() == node)
              .map(Lane::id)
              .toList();
      ClaimRequest request =
          new ClaimRequest(
              node, "default", lanes, Set.of(), count - claimed.size(), 0, Duration.ofMinutes(1));
      claimed.addAll(dispatch.claim(request).runs());
      assertThat(claimed).hasSize(count);
    });
    return claimed;
  }
}
