package dev.belfry.internal.metrics;

import dev.belfry.model.BelfryException;
import dev.belfry.model.JobMetrics;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.QueueStatus;
import dev.belfry.store.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The cluster's state at one refresh. A part that the caller's token may not read is empty. */
record ClusterSnapshot(
    Instant now,
    List<QueueStatus> queues,
    Optional<List<NodeStatus>> nodes,
    List<JobMetrics> jobs) {
  static ClusterSnapshot read(Cluster cluster) {
    return new ClusterSnapshot(
        cluster.now(),
        readIfPermitted(cluster::queues).orElse(List.of()),
        readIfPermitted(cluster::nodes),
        readIfPermitted(cluster::listJobMetrics).orElse(List.of()));
  }

  private static <T> Optional<T> readIfPermitted(Supplier<T> query) {
    try {
      return Optional.of(query.get());
    } catch (BelfryException e) {
      if (e.reason() != BelfryException.Reason.DENIED) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
