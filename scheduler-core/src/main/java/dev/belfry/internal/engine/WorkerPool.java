package dev.belfry.internal.engine;

import dev.belfry.NodeSettings;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The worker threads of one queue, and the claimed runs that wait for one of them. */
final class WorkerPool {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerPool.class);
  private static final ThreadLocal<Boolean> IN_WORKER = ThreadLocal.withInitial(() -> false);

  /** A claim that has not started by now goes back, for a node that has room. */
  private static final long STALE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private static final long WAKE_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

  private final int size;
  private final RunExecutor executor;
  private final ScheduledExecutorService timer;
  private final ThreadPoolExecutor pool;
  private final PrefetchEstimator prefetchEstimator;

  /** Executes a run on the calling worker, or on the user's executor while that worker waits. */
  private final Consumer<ActiveRun> runner;

  /** Runs that are running or waiting for a worker. */
  private final AtomicInteger load = new AtomicInteger();

  private final Queue<ActiveRun> queuedRuns = new ConcurrentLinkedQueue<>();

  /** Workers that were called, and have not begun to take runs. */
  private final AtomicInteger pendingWakeups = new AtomicInteger();

  /** Workers that have taken a run. */
  private final AtomicInteger busyCount = new AtomicInteger();

  /** Set while one worker records the start of reserved runs. */
  private final AtomicBoolean marking = new AtomicBoolean();

  private final AtomicBoolean staleCheckScheduled = new AtomicBoolean();
  private volatile @Nullable Thread waiter;
  private volatile int wakeAt = -1;

  WorkerPool(
      String name,
      int size,
      NodeSettings settings,
      RunExecutor executor,
      ScheduledExecutorService timer) {
    this.size = size;
    this.executor = executor;
    this.timer = timer;
    prefetchEstimator = new PrefetchEstimator(size);
    AtomicInteger number = new AtomicInteger();
    ThreadFactory threads =
        work -> {
          Thread thread =
              settings
                  .workerThreads()
                  .newThread(() -> {
                    IN_WORKER.set(true);
                    work.run();
                  });
          thread.setName(name + "-" + number.incrementAndGet());
          thread.setContextClassLoader(settings.classLoader());
          return thread;
        };
    pool =
        new ThreadPoolExecutor(
            size, size, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), threads);
    Executor custom = settings.executor();
    runner =
        custom == null
            ? executor::run
            : new ExecutorHandoff(
                    custom, this::runOnForeignThread, executor::release, timer, pool::isShutdown)
                ::run;
  }

  private void runOnForeignThread(ActiveRun run) {
    boolean wasWorker = IN_WORKER.get();
    IN_WORKER.set(true);
    try {
      executor.run(run);
    } finally {
      IN_WORKER.set(wasWorker);
    }
  }

  static boolean isWorkerThread() {
    return IN_WORKER.get();
  }

  int getIdleCount() {
    return Math.max(0, size - load.get());
  }

  /** How many runs there is room for, with those that may be claimed ahead. */
  int getCapacity() {
    return Math.max(0, size + prefetchEstimator.prefetchCount() - load.get());
  }

  /** Waits until a claim is worth its round trips. Only the queue's claimer calls it. */
  void awaitCapacity(boolean claimAhead) throws InterruptedException {
    int maxLoad = claimAhead ? size - 1 + prefetchEstimator.prefetchCount() / 2 : size - 1;

    waiter = Thread.currentThread();
    wakeAt = maxLoad;
    try {
      while (load.get() > maxLoad) {
        LockSupport.park();
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
      }
    } finally {
      wakeAt = -1;
    }
  }

  void submit(List<ActiveRun> runs) {
    prefetchEstimator.recordClaim(runs);
    boolean someWait = load.addAndGet(runs.size()) > size;
    queuedRuns.addAll(runs);
    wakeWorkers(runs.size());
    if (someWait) {
      scheduleStaleCheck();
    }
  }

  /** Hands back every run that has not started. */
  void releaseQueuedRuns() {
    for (ActiveRun run = queuedRuns.poll(); run != null; run = queuedRuns.poll()) {
      executor.release(run);
      decrementLoad();
    }
  }

  /** Takes no more runs. The running ones go on. */
  void close() {
    pool.shutdown();
    releaseQueuedRuns();
  }

  boolean awaitTermination(long nanos) throws InterruptedException {
    return pool.awaitTermination(nanos, TimeUnit.NANOSECONDS);
  }

  private void scheduleStaleCheck() {
    if (!pool.isShutdown() && staleCheckScheduled.compareAndSet(false, true)) {
      Future<?> _ = timer.schedule(this::checkForStale, STALE_NANOS / 4, TimeUnit.NANOSECONDS);
    }
  }

  private void checkForStale() {
    ActiveRun oldest = queuedRuns.peek();
    if (oldest != null && oldest.getAgeNanos() > STALE_NANOS && pool.getActiveCount() == size) {
      prefetchEstimator.reset();
      releaseQueuedRuns();
    }
    staleCheckScheduled.set(false);
    if (load.get() > size) {
      scheduleStaleCheck();
    }
  }

  private void decrementLoad() {
    if (load.decrementAndGet() <= wakeAt) {
      LockSupport.unpark(waiter);
    }
  }

  private void wakeWorkers(int runCount) {
    // Waking a thread costs more than a very short job, and one that is awake gets through many.
    int wakeupCount =
        prefetchEstimator.isMeanDurationBelow(WAKE_NANOS) ? 1 : Math.min(runCount, size);
    for (int i = 0; i < wakeupCount; i++) {
      wakeWorker(wakeupCount);
    }
  }

  /** Calls one more worker to the waiting runs, unless this many are on their way already. */
  private void wakeWorker(int atMost) {
    if (!queuedRuns.isEmpty()
        && pendingWakeups.getAndUpdate(n -> n < atMost ? n + 1 : n) < atMost) {
      try {
        pool.execute(this::runQueuedRuns);
      } catch (RuntimeException | OutOfMemoryError e) {
        if (!pool.isShutdown()) {
          LOG.warn("No worker thread could be started, so the waiting runs go back", e);
        }
        pendingWakeups.decrementAndGet();
        releaseQueuedRuns();
      }
    }
  }

  /** Returns null if no run is queued, or if another worker is marking the next one. */
  private @Nullable ActiveRun takeRun() {
    for (ActiveRun next = queuedRuns.peek(); next != null; next = queuedRuns.peek()) {
      if (!next.isReserved()) {
        if (queuedRuns.remove(next)) {
          return next;
        }
      } else if (marking.compareAndSet(false, true)) {
        wakeWorkers(markRunsOfIdleWorkers() - 1);
      } else {
        return null;
      }
    }
    return null;
  }

  /** Marks no more runs than can start at once, because a crash leaves each outcome unknown. */
  private int markRunsOfIdleWorkers() {
    try {
      List<ActiveRun> reserved =
          queuedRuns.stream().limit(size - busyCount.get()).filter(ActiveRun::isReserved).toList();
      if (!reserved.isEmpty()) {
        executor.markStarted(reserved);
      }
      return reserved.size();
    } finally {
      marking.set(false);
    }
  }

  private void runQueuedRuns() {
    pendingWakeups.decrementAndGet();
    for (ActiveRun run = takeRun(); run != null; run = takeRun()) {
      busyCount.incrementAndGet();
      wakeWorker(1); // This run may be long, and the next must not wait for it.
      Thread.interrupted(); // What one run's listener left set is not meant for the next.
      run.awaitDue();
      long start = System.nanoTime();
      try {
        runner.accept(run);
      } finally {
        prefetchEstimator.recordDuration(System.nanoTime() - start);
        busyCount.decrementAndGet();
        decrementLoad();
      }
    }
  }
}
