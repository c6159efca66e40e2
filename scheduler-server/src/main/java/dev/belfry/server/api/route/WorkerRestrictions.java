package dev.belfry.server.api.route;

import dev.belfry.internal.json.JobDataCodec;
import dev.belfry.jdbc.internal.scope.Scope;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.jdbc.internal.service.WorkerDirectory;
import dev.belfry.model.BelfryException;
import dev.belfry.server.builtin.BuiltIns;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Completion;
import dev.belfry.spi.HeartbeatRequest;
import dev.belfry.spi.HeartbeatResponse;
import dev.belfry.spi.Lane;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Denies remote workers the built-in jobs. The data of those jobs controls how a server uses its
 * secrets and programs, and the node that runs a job can save its data.
 */
final class WorkerRestrictions {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerRestrictions.class);

  private final ServerStore store;

  /** A lane's id is a hash that covers its queue and handler, so no entry becomes stale. */
  private final Map<Long, WorkerDirectory.LaneInfo> lanesById = new ConcurrentHashMap<>();

  WorkerRestrictions(ServerStore store) {
    this.store = store;
  }

  /** As the store's, but a worker that is limited to queues gets nothing about the others. */
  HeartbeatResponse heartbeat(long node, HeartbeatRequest request, Scope scope) {
    HeartbeatResponse response = store.dispatch().heartbeat(node, addBuiltInHandlers(request));
    if (scope.isAll()) {
      return response;
    }
    Map<String, List<String>> handlersByQueue = new HashMap<>(response.scheduledHandlers());
    handlersByQueue.keySet().retainAll(scope.queues());
    return new HeartbeatResponse(
        response.revocations(), response.stops(), List.of(), handlersByQueue);
  }

  /** A worker is never offered built-in jobs, so it cannot report their handlers as missing. */
  private static HeartbeatRequest addBuiltInHandlers(HeartbeatRequest given) {
    return new HeartbeatRequest(
        given.standby(),
        Stream.concat(given.lacks().stream(), Stream.of(BuiltIns.HTTP, BuiltIns.COMMAND))
            .distinct()
            .toList());
  }

  /** As the store's, but keeps waiting if only built-in jobs are due. */
  List<Lane> awaitDue(String queue, Set<Long> ignoredLanes, Duration timeout)
      throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    Set<Long> ignored = new HashSet<>(ignoredLanes);
    while (true) {
      Duration left = Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
      List<Lane> due = store.dispatch().awaitDue(queue, ignored, left);
      List<Lane> open = due.stream().filter(lane -> !BuiltIns.isBuiltIn(lane.handler())).toList();
      if (!open.isEmpty() || !ignored.addAll(due.stream().map(Lane::id).toList())) {
        return open;
      }
    }
  }

  /**
   * Throws with reason DENIED for a lane of built-in jobs. An unknown lane is left out, as it could
   * become one before the claim is made, and so is a lane of another queue.
   */
  Claims claim(ClaimRequest request) {
    List<Long> known = new ArrayList<>();
    for (long lane : request.lanes()) {
      Optional<WorkerDirectory.LaneInfo> info = findLane(lane);
      if (info.filter(found -> BuiltIns.isBuiltIn(found.handler())).isPresent()) {
        throw new BelfryException(
            BelfryException.Reason.DENIED, "Only servers run http and command jobs");
      }
      if (info.filter(found -> found.queue().equals(request.queue())).isPresent()) {
        known.add(lane);
      }
    }
    return store
        .dispatch()
        .claim(
            new ClaimRequest(
                request.node(),
                request.queue(),
                known,
                request.nonConcurrent(),
                request.free(),
                request.ahead(),
                request.misfireThreshold()));
  }

  private Optional<WorkerDirectory.LaneInfo> findLane(long lane) {
    Optional<WorkerDirectory.LaneInfo> info =
        Optional.ofNullable(lanesById.get(lane)).or(() -> store.workers().findLane(lane));
    info.ifPresent(found -> lanesById.putIfAbsent(lane, found));
    return info;
  }

  /**
   * Checks the data that a completion saves. A job may have become a built-in one during the run.
   * Then only the data is dropped, as the run's end must still be recorded.
   */
  Completion validateCompletion(Completion given) {
    AttemptResult result = given.result();
    if (result == null || result.savedData() == null) {
      return given;
    }
    JobDataCodec.check(result.savedData());
    if (store
        .runs()
        .find(given.run())
        .flatMap(run -> store.catalog().job(run.job()))
        .filter(job -> BuiltIns.isBuiltIn(job.definition().spec().handler()))
        .isEmpty()) {
      return given;
    }
    LOG.warn("Refused the data that run {} saved: its job is a built-in one", given.run());
    return given.withResult(result.withoutSavedData());
  }
}
