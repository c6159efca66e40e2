package dev.belfry.store;

import dev.belfry.model.Alert;
import dev.belfry.model.JobMetrics;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.RateLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Nodes, queues, alerts and other cluster-wide state. */
public interface Cluster {
  /** The store's clock, which decides what is due. */
  Instant now();

  List<NodeStatus> nodes();

  List<QueueStatus> queues();

  /**
   * The metrics of up to {@link JobMetrics#MAX_JOB_COUNT} jobs: first of those that recur, were
   * declared or have timers, then of other durable jobs, each in the order of their keys.
   */
  List<JobMetrics> listJobMetrics();

  /** A paused queue starts no run of any kind. Its triggers misfire as after downtime. */
  void setQueuePaused(String queue, boolean paused);

  /**
   * Sets a queue's maximum number of concurrent runs across the cluster; null removes the limit.
   */
  void setQueueLimit(String queue, @Nullable Integer limit);

  /** Sets a queue's maximum rate of starts across the cluster; null removes the limit. */
  void setQueueRateLimit(String queue, @Nullable RateLimit limit);

  /**
   * Whether the cluster is paused because its database is a restored dump or a clone. No run starts
   * meanwhile, and every queue reads as paused.
   */
  boolean isPausedAfterRestore();

  /**
   * Accepts a restored or cloned database as this cluster's own, so that runs start. Pauses of
   * queues, jobs and triggers stay. Does nothing on a database that is not a copy.
   */
  void resumeAfterRestore();

  /** Alerts, newest first. For the next page, pass the last id as {@code before}. */
  List<Alert> alerts(@Nullable Long before, int limit);

  /** How long history is kept; 30 days unless set. */
  Duration retention();

  /** Nodes periodically delete the history rows that are older than {@code retention}. */
  void setRetention(Duration retention);
}
