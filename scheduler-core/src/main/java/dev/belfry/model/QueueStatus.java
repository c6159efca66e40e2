package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queue, across the cluster.
 *
 * @param limit the maximum number of concurrent runs, if limited
 * @param workers on all active nodes together
 * @param due occurrences that are due and not paused or blocked, including those that wait for a
 *     limit, counted up to {@link #DUE_CAP}
 * @param unserved handlers with due work that no active node of this queue can run
 * @param rateLimit the maximum rate of starts, if limited
 */
public record QueueStatus(
    String name,
    boolean paused,
    @Nullable Integer limit,
    int workers,
    int running,
    long due,
    @Nullable Instant oldestDue,
    List<String> unserved,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable RateLimit rateLimit) {
  /** The maximum count for each handler, which bounds the cost of monitoring a large backlog. */
  public static final int DUE_CAP = 100_000;
}
