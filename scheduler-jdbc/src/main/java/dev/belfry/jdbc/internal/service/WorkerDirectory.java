package dev.belfry.jdbc.internal.service;

import dev.belfry.internal.metrics.RunLabels;
import dev.belfry.model.NodeInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Resolves the node and lane ids in remote workers' requests, in order to authorize them. */
public interface WorkerDirectory {
  /** Returns what {@code node} sent when it joined, or empty if the id is unknown. */
  Optional<NodeInfo> findNode(long node);

  /** A run and the node that has claimed it. */
  record OwnedRun(long node, long run) {}

  /** Returns the labels of those of these runs that have not ended. */
  Map<OwnedRun, RunLabels> findRunLabels(List<Long> runs);

  /** The queue and the handler of a lane. */
  record LaneInfo(String queue, String handler) {}

  /** Returns empty if the cluster has no such lane. */
  Optional<LaneInfo> findLane(long lane);
}
