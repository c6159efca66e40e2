package dev.belfry.internal.engine;

import dev.belfry.model.BelfryException;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Stop;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.HeartbeatRequest;
import dev.belfry.spi.HeartbeatResponse;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's lease. It is measured from before each heartbeat was sent, on the monotonic clock, so
 * it always expires locally before it expires in the database.
 */
final class Lease {
  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);

  private final Dispatch dispatch;
  private final NodeInfo info;
  private final OwnedRuns owned;
  private final ScheduledExecutorService timer;

  private volatile long node;
  private volatile long safeUntil = System.nanoTime();
  private volatile boolean healthy;
  private long revocations;
  private @Nullable Future<?> expiryTask;

  Lease(Dispatch dispatch, NodeInfo info, OwnedRuns owned, ScheduledExecutorService timer) {
    this.dispatch = dispatch;
    this.info = info;
    this.owned = owned;
    this.timer = timer;
  }

  long node() {
    return node;
  }

  boolean isHealthy() {
    return healthy && isHeld();
  }

  boolean isHeld() {
    return safeUntil - System.nanoTime() > 0;
  }

  void join() {
    long sent = System.nanoTime();
    node = dispatch.join(info);
    revocations = 0;
    recordRenewal(sent);
  }

  /** Sends one heartbeat and processes the response. Empty if the node had to join again. */
  Optional<HeartbeatResponse> renew(HeartbeatRequest heartbeat) {
    long sent = System.nanoTime();
    HeartbeatResponse response;
    try {
      response = dispatch.heartbeat(node, heartbeat);
    } catch (BelfryException e) {
      healthy = false;
      if (e.reason() != BelfryException.Reason.FENCED) {
        throw e;
      }
      LOG.warn("Node {} was declared lost. It stops its runs and joins again.", info.name());
      safeUntil = sent;
      owned.all().forEach(run -> run.stop(Stop.LOST));
      join();
      return Optional.empty();
    }
    if (response.revocations() != revocations) {
      revocations = response.revocations();
      owned.requestReconciliation();
    }
    recordRenewal(sent);
    response.stops().forEach(owned::stop);
    return Optional.of(response);
  }

  private void recordRenewal(long sent) {
    // The margin is the time that an interrupted job has to end before a peer may take it over.
    long margin = Math.min(TimeUnit.SECONDS.toNanos(1), info.lease().toNanos() / 5);
    safeUntil = sent + info.lease().toNanos() - margin;
    healthy = true;
    if (expiryTask != null) {
      expiryTask.cancel(false);
    }
    expiryTask =
        timer.schedule(
            this::stopExclusiveRuns, safeUntil - System.nanoTime(), TimeUnit.NANOSECONDS);
  }

  /**
   * Other runs continue: the database may be down for all nodes, and then no peer recovers them.
   */
  private void stopExclusiveRuns() {
    for (ActiveRun run : owned.all()) {
      if (run.claim().exclusive() && !isHeld()) {
        run.stop(Stop.LOST);
      }
    }
  }
}
