package dev.belfry.internal.engine;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Finds the handlers of scheduled work that this node lacks, before that work is due. */
final class HandlerProbe {
  private final JobRunner runner;
  private final Set<String> queues;
  private final Map<String, Boolean> canRunByHandler = new ConcurrentHashMap<>();
  private final AtomicBoolean isStale = new AtomicBoolean();
  private volatile List<String> scheduled = List.of();

  HandlerProbe(JobRunner runner, Set<String> queues) {
    this.runner = runner;
    this.queues = queues;
  }

  void setScheduled(Map<String, List<String>> handlersByQueue) {
    scheduled =
        queues.stream()
            .flatMap(queue -> handlersByQueue.getOrDefault(queue, List.of()).stream())
            .toList();
  }

  /** Makes the next probe test the missing handlers again. */
  void recordRegistration() {
    isStale.set(true);
  }

  /** Tests each handler once. It loads classes, so it must not run on the heartbeat's thread. */
  void probe() {
    if (isStale.getAndSet(false)) {
      canRunByHandler.values().removeIf(canRun -> !canRun);
    }
    for (String handler : scheduled) {
      if (!canRunByHandler.containsKey(handler)) {
        canRunByHandler.put(handler, runner.canRun(handler));
      }
    }
  }

  Stream<String> listMissing() {
    return isStale.get()
        ? Stream.empty()
        : scheduled.stream().filter(handler -> !canRunByHandler.getOrDefault(handler, true));
  }
}
