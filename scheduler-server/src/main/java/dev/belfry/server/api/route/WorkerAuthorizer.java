package dev.belfry.server.api.route;

import dev.belfry.jdbc.internal.service.WorkerDirectory;
import dev.belfry.model.BelfryException;
import dev.belfry.model.NodeInfo;
import dev.belfry.server.access.Caller;
import dev.belfry.server.access.Permission;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Checks the nodes and queues that a worker's request names. Thread-safe. */
public final class WorkerAuthorizer {
  private static final int MAX_CACHED_NODES = 100_000;

  private final WorkerDirectory directory;

  /** The queues of the nodes that are known to be remote. An id is never reused. */
  private final Map<Long, Set<String>> queuesByNode = new ConcurrentHashMap<>();

  public WorkerAuthorizer(WorkerDirectory directory) {
    this.directory = directory;
  }

  /**
   * Checks a call of a worker that is limited to queues: by the route's own check, or else by the
   * node in its path. A route with neither concerns the whole cluster, and is refused.
   */
  public void authorize(ApiCall call) {
    if (call.caller.getScope(Permission.WORK).isAll()) {
      return;
    }
    if (call.route.workerCheck != null) {
      call.route.workerCheck.accept(call);
    } else if (call.route.path.contains("{node}")) {
      long node = call.path("node", Long::valueOf);
      requireNodes(call.caller, Stream.of(node));
    } else {
      call.caller.requireUnlimited(Permission.WORK);
    }
  }

  /**
   * Throws with reason DENIED if one of {@code nodes} serves a queue outside the caller's scope.
   */
  void requireNodes(Caller caller, Stream<Long> nodes) {
    nodes
        .distinct()
        .forEach(node -> findQueues(node).ifPresent(queues -> requireQueues(caller, queues)));
  }

  /** Throws with reason DENIED unless {@code caller} may work in each of {@code queues}. */
  static void requireQueues(Caller caller, Collection<String> queues) {
    if (!queues.stream().allMatch(caller.getScope(Permission.WORK)::includesQueue)) {
      throw caller.createDeniedError("This", Permission.WORK, " for another queue");
    }
  }

  /** As {@link #isWorker}, but throws with reason FENCED for an unknown node. */
  long requireWorker(long node) {
    if (!isWorker(node)) {
      throw new BelfryException(
          BelfryException.Reason.FENCED, "Node " + node + " is unknown; join again");
    }
    return node;
  }

  /** Returns false for an unknown node. Throws with reason DENIED for one that is not remote. */
  boolean isWorker(long node) {
    return findQueues(node).isPresent();
  }

  private Optional<Set<String>> findQueues(long node) {
    return Optional.ofNullable(queuesByNode.get(node)).or(() -> loadQueues(node));
  }

  private Optional<Set<String>> loadQueues(long node) {
    Optional<NodeInfo> info = directory.findNode(node);
    if (info.isEmpty()) {
      return Optional.empty();
    }
    if (!info.get().remote()) {
      throw new BelfryException(
          BelfryException.Reason.DENIED, "Node " + node + " is not a remote worker");
    }
    if (queuesByNode.size() >= MAX_CACHED_NODES) {
      queuesByNode.clear();
    }
    Set<String> queues = info.get().workers().keySet();
    queuesByNode.put(node, queues);
    return Optional.of(queues);
  }
}
