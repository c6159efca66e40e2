package dev.belfry.internal.engine;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Executes each run on the user's {@link Executor}, while a worker of the pool waits for it.
 *
 * <p>A run that the executor does not start in time is released for other nodes. Its worker stays
 * occupied until the executor starts the task, so a saturated executor stops this node's claims.
 * That late task then waits briefly for the next run: without this, an executor whose queue is
 * always slow would never execute one.
 */
final class ExecutorHandoff {
  private static final Logger LOG = LoggerFactory.getLogger(ExecutorHandoff.class);
  private static final Duration START_TIMEOUT = Duration.ofMillis(100);
  private static final Duration LATE_TASK_TIMEOUT = Duration.ofMillis(500);
  private static final Duration REJECTION_BACKOFF = Duration.ofSeconds(1);

  /** An executor may discard a task silently, so a worker does not wait for one for ever. */
  private static final Duration QUEUED_TASK_TIMEOUT = Duration.ofSeconds(30);

  private final Executor executor;
  private final Consumer<ActiveRun> execute;
  private final Consumer<ActiveRun> release;
  private final ScheduledExecutorService timer;
  private final BooleanSupplier closed;
  private final SynchronousQueue<Task> lateTaskQueue = new SynchronousQueue<>();

  ExecutorHandoff(
      Executor executor,
      Consumer<ActiveRun> execute,
      Consumer<ActiveRun> release,
      ScheduledExecutorService timer,
      BooleanSupplier closed) {
    this.executor = executor;
    this.execute = execute;
    this.release = release;
    this.timer = timer;
    this.closed = closed;
  }

  /** Returns when the run has ended, or has been released and the executor has capacity again. */
  void run(ActiveRun run) {
    Task task = new Task(run);
    // On the timer, because execute() itself may block.
    Future<?> expiry =
        timer.schedule(task::releaseIfUnstarted, START_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    Duration timeout = QUEUED_TASK_TIMEOUT;
    try {
      if (!lateTaskQueue.offer(task)) {
        executor.execute(task);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.warn(
          "The executor rejected run {}, which is released: {}", run.claim().id(), e.toString());
      task.releaseIfUnstarted();
      timeout = REJECTION_BACKOFF;
    }
    task.await(timeout);
    expiry.cancel(false);
  }

  private final class Task implements Runnable {
    private final ActiveRun run;
    private final AtomicBoolean taken = new AtomicBoolean();
    private final CountDownLatch done = new CountDownLatch(1);
    private volatile boolean released;

    Task(ActiveRun run) {
      this.run = run;
    }

    @Override
    public void run() {
      if (executeIfUntaken() || closed.getAsBoolean()) {
        return;
      }
      try {
        Task next = lateTaskQueue.poll(LATE_TASK_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        if (next != null) {
          next.executeIfUntaken();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }

    private boolean executeIfUntaken() {
      try {
        boolean isOwner = taken.compareAndSet(false, true);
        if (isOwner) {
          execute.accept(run);
        }
        return isOwner;
      } finally {
        done.countDown();
      }
    }

    void releaseIfUnstarted() {
      if (taken.compareAndSet(false, true)) {
        release.accept(run);
        released = true;
      }
    }

    /** The timeout applies only to a released run: a started one holds its worker to its end. */
    void await(Duration timeout) {
      long start = System.nanoTime();
      while (!released
          || (!closed.getAsBoolean() && System.nanoTime() - start < timeout.toNanos())) {
        try {
          if (done.await(START_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
            return;
          }
        } catch (InterruptedException e) {
          LOG.trace("A worker was interrupted while its run is on the executor", e);
        }
      }
    }
  }
}
