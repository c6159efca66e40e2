package dev.belfry.spi;

import dev.belfry.model.Alert;
import dev.belfry.model.BelfryException;
import dev.belfry.model.NodeInfo;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The store operations that a node's engine calls.
 *
 * <p>A node joins, and then holds a lease that its heartbeats renew. A claim makes it the owner of
 * some runs. Only the owner can complete a run, and only until its ownership is revoked, so any
 * call but {@link #join} and {@link #claim} can be retried safely. A claim must never be retried
 * without reconciliation: if its response is lost, the node finds the runs through {@link
 * #listOwnedRuns} and releases them.
 */
public interface Dispatch {
  /**
   * How long after requesting a claim a node may start its runs unchecked. It bounds how late a job
   * can begin after a pause; see {@link #confirm}.
   */
  Duration START_WINDOW = Duration.ofMillis(200);

  /** The stored format that this release reads and writes. */
  int FORMAT = 2;

  /** Returns the id of this incarnation of the node. */
  long join(NodeInfo node);

  /**
   * Renews the lease.
   *
   * @throws BelfryException FENCED if the node was declared lost; it must join again
   */
  HeartbeatResponse heartbeat(long node, HeartbeatRequest heartbeat);

  /** Ends the lease at once. Runs that the node still owns count as lost. */
  void leave(long node);

  /** Waits until a lane of the queue has due work, and returns those that have, next turn first. */
  List<Lane> awaitDue(String queue, Set<Long> ignoredLanes, Duration timeout)
      throws InterruptedException;

  /**
   * Claims due work, without waiting.
   *
   * @throws BelfryException FENCED if the node's lease is not current
   */
  Claims claim(ClaimRequest request);

  /**
   * Returns those of a node's unstarted runs that may still start, because nothing has paused,
   * unscheduled or cancelled them since their claim. The node releases the others.
   */
  List<Long> confirm(long node, List<Long> runs);

  /**
   * Records durably that reserved runs are about to start. If the node is lost, a run that is still
   * only reserved is released, and a marked one has an unknown outcome.
   *
   * @throws BelfryException FENCED if the node was declared lost
   */
  void markStarted(long node, List<Long> runs);

  /**
   * Records when the jobs of rate-limited runs began. Until this call or its completion, a run
   * counts against its rate limit indefinitely.
   */
  void reportRateLimitedStarts(long node, List<StartReport> starts);

  /**
   * Completes runs. Those that their node no longer owns are skipped.
   *
   * @return the runs whose completions could not be written, and should be retried
   */
  List<Long> complete(List<Completion> completions);

  /** Stores the progress and log of running attempts. */
  void report(long node, List<ProgressReport> reports);

  /** The ids of the runs that a node owns. */
  List<Long> listOwnedRuns(long node);

  /** Retains subsequent alerts for this subscriber, until one of its nodes has delivered them. */
  void subscribe(String subscriber);

  /** Claims a subscriber's next alert. It is offered again, with backoff, until it is delivered. */
  Optional<Alert> takeAlert(String subscriber);

  void acknowledgeAlert(String subscriber, long alert);
}
