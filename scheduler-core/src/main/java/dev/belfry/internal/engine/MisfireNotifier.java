package dev.belfry.internal.engine;

import dev.belfry.model.StoredTrigger;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls the trigger listeners of misfires, on a thread of its own. They are called before the late
 * runs start, unless they are slow: claims then go on without waiting until they have caught up.
 */
final class MisfireNotifier {
  private static final Logger LOG = LoggerFactory.getLogger(MisfireNotifier.class);
  private static final long TIMEOUT_MILLIS = 1_000;

  /** Bounds the memory that a blocked listener can hold. */
  private static final int MAX_QUEUED_TRIGGERS = 100_000;

  private final JobRunner runner;
  private final AtomicInteger queuedCount = new AtomicInteger();

  /** Its one thread ends when idle, so it needs no shutdown. */
  private final Executor executor =
      new ThreadPoolExecutor(
          0,
          1,
          100,
          TimeUnit.MILLISECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().name("belfry-misfire-listeners").daemon().factory());

  MisfireNotifier(JobRunner runner) {
    this.runner = runner;
  }

  void notifyMisfires(List<StoredTrigger> triggers) {
    int backlog = queuedCount.get();
    if (triggers.isEmpty()) {
      return;
    }
    if (backlog >= MAX_QUEUED_TRIGGERS) {
      LOG.warn(
          "A trigger listener is {} misfires behind, so it is not told of {} more",
          backlog,
          triggers.size());
      return;
    }
    queuedCount.addAndGet(triggers.size());
    CompletableFuture<Void> notified =
        CompletableFuture.runAsync(
            () -> {
              try {
                triggers.forEach(runner::notifyMisfire);
              } finally {
                queuedCount.addAndGet(-triggers.size());
              }
            },
            executor);
    if (backlog == 0) {
      notified
          .exceptionally(_ -> null)
          .completeOnTimeout(null, TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)
          .join();
    }
  }
}
