package dev.belfry.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What monitoring needs to know about a job, across the cluster.
 *
 * @param lastSuccess when its latest successful run ended, even if history no longer holds that run
 * @param nextFire the due time of its first trigger that is not paused
 * @param awaitingCount its runs that await an operator, counted up to {@link #MAX_AWAITING_COUNT}
 */
public record JobMetrics(
    Key job, @Nullable Instant lastSuccess, @Nullable Instant nextFire, int awaitingCount) {
  /** The maximum number of a cluster's jobs that have metrics. */
  public static final int MAX_JOB_COUNT = 1_000;

  public static final int MAX_AWAITING_COUNT = 1_000;
}
