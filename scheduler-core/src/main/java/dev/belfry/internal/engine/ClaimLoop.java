package dev.belfry.internal.engine;

import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.Lane;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Claims the due work of one queue that this node can run and has capacity for. */
final class ClaimLoop {
  private static final Duration POLL_TIMEOUT = Duration.ofSeconds(1);
  private static final Duration RECHECK_INTERVAL = Duration.ofMillis(10);

  /** While a crash suspect runs, this is how soon after its end the next one is looked for. */
  private static final Duration ISOLATION_POLL_TIMEOUT = Duration.ofMillis(25);

  private static final int MAX_OTHER_NODES_LANES = 1_000;

  private final String queue;
  private final Duration misfireThreshold;
  private final Dispatch dispatch;
  private final JobRunner runner;
  private final Lease lease;
  private final OwnedRuns owned;
  private final WorkerPool workers;
  private final BooleanSupplier mayClaim;
  private final MisfireNotifier misfireNotifier;

  /** The lanes whose handler this node lacks, with that handler. */
  private final Map<Long, String> unsupportedLanes = new ConcurrentHashMap<>();

  private final Set<Long> newerFormatLanes = new HashSet<>();
  private final Set<Long> isolatedLanes = new HashSet<>();
  private final Set<Long> otherNodesLanes = new HashSet<>();
  private boolean prefetchEnabled = true;
  private volatile boolean failing;

  ClaimLoop(
      String queue,
      Duration misfireThreshold,
      Dispatch dispatch,
      JobRunner runner,
      Lease lease,
      OwnedRuns owned,
      WorkerPool workers,
      BooleanSupplier mayClaim) {
    this.queue = queue;
    this.misfireThreshold = misfireThreshold;
    this.dispatch = dispatch;
    this.runner = runner;
    this.lease = lease;
    this.owned = owned;
    this.workers = workers;
    this.mayClaim = mayClaim;
    misfireNotifier = new MisfireNotifier(runner);
  }

  Collection<String> getMissingHandlers() {
    return unsupportedLanes.values();
  }

  /** Looks at a handler's lanes again, now that this node has it. */
  void recheckHandler(String handler) {
    unsupportedLanes.values().removeIf(handler::equals);
  }

  /** Whether the latest claim threw, and work has been due ever since. */
  boolean isFailing() {
    return failing;
  }

  void runOnce() throws InterruptedException {
    workers.awaitCapacity(prefetchEnabled);
    if (!mayClaim.getAsBoolean()) {
      failing = false;
      Thread.sleep(RECHECK_INTERVAL);
      return;
    }
    List<Lane> lanes = awaitDueLanes();
    if (lanes.isEmpty() || !mayClaim.getAsBoolean()) {
      failing = false;
      return;
    }
    Optional<Lane> isolated = lanes.stream().filter(Lane::isolated).findFirst();
    // Crash suspects need an idle worker, so prefetching would starve them.
    prefetchEnabled = isolated.isEmpty();
    int free = Math.min(workers.getIdleCount(), isolated.isPresent() ? 1 : ClaimRequest.MAX_RUNS);
    int ahead =
        prefetchEnabled
            ? Math.max(0, Math.min(workers.getCapacity(), ClaimRequest.MAX_RUNS) - free)
            : 0;
    if (free + ahead > 0) {
      claim(isolated.map(List::of).orElse(lanes), free, ahead);
    }
  }

  /** The due lanes that this node may claim from now, oldest first. */
  private List<Lane> awaitDueLanes() throws InterruptedException {
    boolean runsSuspect = !isolatedLanes.isEmpty() && owned.hasRecentCrashSuspect();
    Set<Long> ignored = new HashSet<>(unsupportedLanes.keySet());
    ignored.addAll(newerFormatLanes);
    if (otherNodesLanes.size() > MAX_OTHER_NODES_LANES) {
      otherNodesLanes.clear(); // Most belong to nodes that have left.
    }
    ignored.addAll(otherNodesLanes);
    if (runsSuspect) {
      ignored.addAll(isolatedLanes);
    }
    List<Lane> claimable = new ArrayList<>();
    for (Lane lane :
        dispatch.awaitDue(queue, ignored, runsSuspect ? ISOLATION_POLL_TIMEOUT : POLL_TIMEOUT)) {
      if (lane.isolated()) {
        isolatedLanes.add(lane.id());
      }
      if (lane.format() > Dispatch.FORMAT) {
        newerFormatLanes.add(lane.id());
      } else if (lane.node() != null && lane.node() != lease.node()) {
        otherNodesLanes.add(lane.id());
      } else if (hasHandler(lane) && !(lane.isolated() && owned.hasRecentCrashSuspect())) {
        claimable.add(lane);
      }
    }
    return claimable;
  }

  private boolean hasHandler(Lane lane) {
    if (runner.canRun(lane.handler())) {
      return true;
    }
    unsupportedLanes.put(lane.id(), lane.handler());
    if (runner.canRun(lane.handler())) {
      recheckHandler(lane.handler()); // It was registered between the two lines above.
    }
    return false;
  }

  private void claim(List<Lane> lanes, int free, int ahead) {
    List<Long> ids = new ArrayList<>();
    Set<Long> nonConcurrent = new HashSet<>();
    for (Lane lane : lanes) {
      ids.add(lane.id());
      if (runner.isNonConcurrent(lane.handler())) {
        nonConcurrent.add(lane.id());
      }
    }
    try {
      owned.claim(
          new ClaimRequest(lease.node(), queue, ids, nonConcurrent, free, ahead, misfireThreshold),
          (claims, runs) -> {
            failing = false;
            misfireNotifier.notifyMisfires(claims.misfired());
            workers.submit(runs);
          });
    } catch (RuntimeException e) {
      failing = true;
      throw e;
    }
  }
}
