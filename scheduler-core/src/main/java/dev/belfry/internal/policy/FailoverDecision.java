package dev.belfry.internal.policy;

import java.time.Duration;

/**
 * The action that a node may take on an unresponsive peer. All times are database time, in
 * milliseconds.
 */
public enum FailoverDecision {
  WAIT,
  /** Revoke its recoverable runs, except those that must not overlap. It keeps its lease. */
  REVOKE,
  /** Declare it lost, and revoke all its runs. */
  EXPEL;

  /** The maximum interval between two heartbeats of a healthy node. */
  public static final Duration HEARTBEAT = Duration.ofMillis(700);

  /** The grace period in which a node may re-establish its database session. */
  private static final long RECONNECT = 2_000;

  /**
   * Decides the failover action for a peer.
   *
   * @param sessionGone the peer had a database session of its own, and has none now
   * @param watchingSince when the deciding node joined. It has no earlier observations, so it lets
   *     the peer reconnect first.
   * @param outageEnded when the last database outage ended, as observed by the deciding node. A
   *     peer that has not renewed since gets a full lease from then.
   */
  public static FailoverDecision of(
      long renewed,
      long lease,
      boolean sessionGone,
      long watchingSince,
      long outageEnded,
      long now) {
    if (now < watchingSince + RECONNECT || (renewed < outageEnded && now < outageEnded + lease)) {
      return WAIT;
    }
    if (now >= renewed + lease) {
      return EXPEL;
    }
    // The session may have closed as late as one heartbeat after the last renewal.
    return sessionGone && now >= renewed + HEARTBEAT.toMillis() + RECONNECT ? REVOKE : WAIT;
  }
}
