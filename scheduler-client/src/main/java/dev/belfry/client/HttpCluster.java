package dev.belfry.client;

import dev.belfry.client.wire.Bodies;
import dev.belfry.model.Alert;
import dev.belfry.model.JobMetrics;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.RateLimit;
import dev.belfry.store.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Nodes, queues, alerts and retention, through the REST API. */
record HttpCluster(Transport transport, RequestCoalescer coalescer) implements Cluster {
  @Override
  public Instant now() {
    return coalescer.readClock();
  }

  @Override
  public List<NodeStatus> nodes() {
    return transport.list(Request.get("/nodes"), NodeStatus.class);
  }

  @Override
  public List<QueueStatus> queues() {
    return transport.list(Request.get("/queues"), QueueStatus.class);
  }

  @Override
  public List<JobMetrics> listJobMetrics() {
    return transport.list(Request.get("/job-metrics"), JobMetrics.class);
  }

  @Override
  public void setQueuePaused(String queue, boolean paused) {
    transport.send(Request.write("POST", "/queues/{}" + Request.getPauseSuffix(paused), queue));
  }

  @Override
  public void setQueueLimit(String queue, @Nullable Integer limit) {
    transport.send(
        Request.write("PUT", "/queues/{}/limit", queue).body(new Bodies.QueueLimit(limit)));
  }

  @Override
  public void setQueueRateLimit(String queue, @Nullable RateLimit limit) {
    transport.send(
        Request.write("PUT", "/queues/{}/rate-limit", queue)
            .body(new Bodies.QueueRateLimit(limit)));
  }

  @Override
  public boolean isPausedAfterRestore() {
    return transport.fetch(Request.get("/cluster"), Bodies.ClusterInfo.class).pausedAfterRestore();
  }

  @Override
  public void resumeAfterRestore() {
    transport.send(Request.write("POST", "/cluster/resume-after-restore"));
  }

  @Override
  public List<Alert> alerts(@Nullable Long before, int limit) {
    return transport.listPages(() -> Request.get("/alerts"), before, limit, Alert.class);
  }

  @Override
  public Duration retention() {
    return transport
        .fetch(Request.get("/cluster/retention"), Bodies.HistoryRetention.class)
        .retention();
  }

  @Override
  public void setRetention(Duration retention) {
    transport.send(
        Request.write("PUT", "/cluster/retention").body(new Bodies.HistoryRetention(retention)));
  }
}
