package dev.belfry.internal.shard;

import dev.belfry.model.JobSpec;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.Shard;
import java.util.List;
import java.util.Optional;

/**
 * A node, as a broadcast sees it.
 *
 * @param lacks the handlers that it has reported as missing
 */
public record BroadcastNode(long id, NodeInfo info, NodeStatus.State state, List<String> lacks) {

  /** Why the node cannot run a job, as the end of a sentence about the node. */
  public Optional<String> findUnavailability(JobSpec job) {
    String queue = job.options().queue();
    return Optional.ofNullable(
        switch (state) {
          case LOST -> "was lost";
          case STANDBY -> "is in standby or is shutting down";
          case ACTIVE ->
              !info.workers().containsKey(queue)
                  ? "has no workers for queue " + queue
                  : lacks.contains(job.handler()) ? "lacks the handler " + job.handler() : null;
        });
  }

  /**
   * The nodes that get a shard each. They include the claiming node, whose last heartbeat may be
   * outdated, so they are never none.
   */
  public static List<Shard.Target> selectTargets(
      List<BroadcastNode> nodes, JobSpec job, long claimingNode) {
    return nodes.stream()
        .filter(node -> node.id() == claimingNode || node.findUnavailability(job).isEmpty())
        .map(node -> new Shard.Target(node.id(), node.info().name()))
        .toList();
  }
}
