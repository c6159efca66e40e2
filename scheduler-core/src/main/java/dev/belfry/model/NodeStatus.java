package dev.belfry.model;

import java.time.Instant;
import java.util.List;

/**
 * A node's status in the cluster. A lost node is listed for a day.
 *
 * @param lacks handlers with scheduled work that it cannot run
 */
public record NodeStatus(
    long id,
    NodeInfo info,
    State state,
    Instant joined,
    Instant renewed,
    int running,
    List<String> lacks) {
  /** Whether a node claims work. */
  public enum State {
    ACTIVE,
    STANDBY,
    LOST
  }
}
