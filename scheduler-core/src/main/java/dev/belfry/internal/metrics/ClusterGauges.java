package dev.belfry.internal.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.JobMetrics;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.QueueStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tag;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The gauges of a {@link ClusterSnapshot}. They are updated in place: Micrometer's MultiGauge would
 * remove and register each one again, and a concurrent scrape would miss it.
 */
final class ClusterGauges {
  private record Series(String name, String description, Iterable<Tag> tags) {}

  private final MeterScope scope;
  private final Map<Series, Meter> gauges = new HashMap<>();
  private volatile Map<Series, Double> values = Map.of();

  ClusterGauges(MeterScope scope) {
    this.scope = scope;
  }

  /** Without a snapshot, only {@code belfry.store.up} remains. Not for concurrent calls. */
  void publish(Optional<ClusterSnapshot> snapshot) {
    Map<Series, Double> next = new HashMap<>();
    next.put(
        new Series(
            "belfry.store.up", "Whether the store answered the last refresh", scope.createTags()),
        snapshot.isPresent() ? 1.0 : 0.0);
    snapshot.ifPresent(state -> {
      state.queues().forEach(queue -> addQueue(next, queue, state.now()));
      state.nodes().ifPresent(nodes -> addNodes(next, nodes));
      state.jobs().forEach(job -> addJob(next, job));
    });
    for (Series series : values.keySet()) {
      if (!next.containsKey(series)) {
        scope.registry().remove(requireNonNull(gauges.remove(series)));
      }
    }
    values = next;
    next.keySet().forEach(series -> gauges.computeIfAbsent(series, this::registerGauge));
  }

  private Meter registerGauge(Series series) {
    return Gauge.builder(series.name(), () -> values.getOrDefault(series, Double.NaN))
        .description(series.description())
        .tags(series.tags())
        .register(scope.registry());
  }

  private void addQueue(Map<Series, Double> next, QueueStatus queue, Instant now) {
    Iterable<Tag> tags = scope.createTags("queue", queue.name());
    next.put(
        new Series("belfry.queue.backlog", "Occurrences that are due", tags), (double) queue.due());
    next.put(new Series("belfry.queue.running", "Runs under way", tags), (double) queue.running());
    next.put(
        new Series("belfry.queue.workers", "Workers on active nodes", tags),
        (double) queue.workers());
    next.put(
        new Series("belfry.queue.paused", "1 while it is paused", tags),
        queue.paused() ? 1.0 : 0.0);
    next.put(
        new Series(
            "belfry.queue.oldest.due.age.seconds",
            "How long the oldest due occurrence has waited",
            tags),
        Math.max(0, Duration.between(requireNonNullElse(queue.oldestDue(), now), now).toMillis())
            / 1000.0);
  }

  private void addNodes(Map<Series, Double> next, List<NodeStatus> nodes) {
    for (NodeStatus.State state : NodeStatus.State.values()) {
      next.put(
          new Series(
              "belfry.nodes",
              "Nodes and remote workers",
              scope.createTags("state", MeterScope.toTagValue(state))),
          (double) nodes.stream().filter(node -> node.state() == state).count());
    }
  }

  private void addJob(Map<Series, Double> next, JobMetrics job) {
    Iterable<Tag> tags = scope.createTags(job.job());
    next.put(
        new Series(
            "belfry.job.last.success.timestamp.seconds",
            "When the job last succeeded; 0 if never",
            tags),
        requireNonNullElse(job.lastSuccess(), Instant.EPOCH).toEpochMilli() / 1000.0);
    next.put(
        new Series("belfry.job.awaiting.runs", "Runs that await an operator", tags),
        (double) job.awaitingCount());
    if (job.nextFire() != null) {
      next.put(
          new Series("belfry.job.next.fire.timestamp.seconds", "When the job is due next", tags),
          job.nextFire().toEpochMilli() / 1000.0);
    }
  }
}
