package dev.belfry.spi;

import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * The parameters of a node's claim.
 *
 * @param nonConcurrent the lanes whose class, on this node, disallows concurrent execution
 * @param free its idle workers
 * @param ahead how many additional runs it prefetches
 * @param misfireThreshold for triggers that have none of their own
 */
public record ClaimRequest(
    long node,
    String queue,
    List<Long> lanes,
    Set<Long> nonConcurrent,
    int free,
    int ahead,
    Duration misfireThreshold) {
  /** The maximum number of runs in one claim. */
  public static final int MAX_RUNS = 1_000;

  public ClaimRequest {
    if (free < 0 || ahead < 0 || (long) free + ahead > MAX_RUNS) {
      throw new IllegalArgumentException("A claim is for 0 to " + MAX_RUNS + " runs");
    }
  }
}
