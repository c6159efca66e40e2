package dev.belfry.model;

import java.time.Duration;
import java.util.Map;

/**
 * The properties that a node reports about itself.
 *
 * @param workers the number of workers for each queue that it serves
 * @param remote whether it is a worker that reaches the store through a server
 */
public record NodeInfo(String name, Map<String, Integer> workers, Duration lease, boolean remote) {
  public NodeInfo {
    Limits.checkName("node name", name);
    workers = Map.copyOf(workers);
    workers.keySet().forEach(queue -> Limits.checkName("queue", queue));
    checkLease(lease);
  }

  public static Duration checkLease(Duration lease) {
    if (lease.compareTo(Duration.ofSeconds(2)) < 0 || lease.compareTo(Duration.ofHours(1)) > 0) {
      throw new IllegalArgumentException("The lease must be from 2 s to 1 h, not " + lease);
    }
    return lease;
  }
}
