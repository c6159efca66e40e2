package dev.belfry.test;

import dev.belfry.Belfry;
import dev.belfry.jdbc.internal.store.StoreClock;
import dev.belfry.model.QueueStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.quartz.SchedulerException;

/**
 * Advances one test's clock from due time to due time.
 *
 * <p>The test's time is constant between moves. The store's clock keeps running after each move, so
 * it is slightly ahead. Each move sets it to an absolute instant, so the offset does not
 * accumulate.
 */
final class TestClockDriver {
  /** Run ids hold the time in 43 bits. */
  private static final Instant MIN_TIME = Instant.parse("1971-01-01T00:00:00Z");

  private static final Instant MAX_TIME = Instant.parse("2199-12-31T23:59:59Z");

  /** Long enough for a heartbeat or two to report what the node can run. */
  private static final Duration STALL_THRESHOLD = Duration.ofSeconds(2);

  private static final long MIN_POLL_NANOS = 500_000;
  private static final long MAX_POLL_NANOS = 50_000_000;

  private final StoreClock clock;
  private final Belfry scheduler;
  private final Duration timeout;
  private volatile Instant now;

  TestClockDriver(StoreClock clock, Belfry scheduler, @Nullable Instant start, Duration timeout) {
    this.clock = clock;
    this.scheduler = scheduler;
    this.timeout = timeout;
    now = start == null ? clock.getActivity().now() : start;
    clock.set(now);
  }

  /** The time in the store's precision, rounded up as due times are. */
  static Instant checkTime(Instant time) {
    if (time.isBefore(MIN_TIME) || time.isAfter(MAX_TIME)) {
      throw new IllegalArgumentException(
          "The clock must stay in the years 1971 to 2199, not " + time);
    }
    return time.plusNanos(999_999).truncatedTo(ChronoUnit.MILLIS);
  }

  Instant now() {
    return now;
  }

  void advanceTo(Instant time) {
    Instant target = checkTarget(time);
    Instant next = waitUntilIdle(target);
    while (next != null && !next.isAfter(target)) {
      moveTo(next);
      next = waitUntilIdle(target);
    }
    moveTo(target);
    clock.runPeriodicChecks();
    waitUntilIdle(target);
  }

  void jumpTo(Instant time) {
    Instant target = checkTarget(time);
    moveTo(target);
    clock.runPeriodicChecks();
    waitUntilIdle(target);
  }

  private Instant checkTarget(Instant time) {
    if (time.isBefore(now)) {
      throw new IllegalArgumentException("The clock cannot go back, from " + now + " to " + time);
    }
    return checkTime(time);
  }

  private void moveTo(Instant time) {
    if (time.isAfter(now)) {
      now = time;
      clock.advanceTo(time);
    }
  }

  /** Waits until nothing is running or due, and returns the next due time. */
  private @Nullable Instant waitUntilIdle(Instant target) {
    long start = System.nanoTime();
    long unchangedSince = start;
    Instant due = null;
    while (true) {
      StoreClock.Activity activity = clock.getActivity();
      if (activity.isIdle()) {
        return activity.nextDue();
      }
      long time = System.nanoTime();
      if (activity.running() != null || !Objects.equals(due, activity.nextDue())) {
        due = activity.nextDue();
        unchangedSince = time;
      } else if (time - unchangedSince > STALL_THRESHOLD.toNanos()) {
        failIfNothingCanRun(activity);
      }
      if (time - start > timeout.toNanos()) {
        failIfNothingCanRun(activity);
        throw createFailure(
            activity.running() != null
                ? "job " + activity.running() + " is still running"
                : "job " + activity.nextJob() + " is still due",
            " after %d ms of real time. If it is only slow, increase BelfryExtension.patience."
                .formatted(timeout.toMillis()));
      }
      if (Thread.currentThread().isInterrupted()) {
        throw createFailure("the test was interrupted", " while advancing to " + target);
      }
      LockSupport.parkNanos(Math.min(MIN_POLL_NANOS + (time - start) / 20, MAX_POLL_NANOS));
    }
  }

  private void failIfNothingCanRun(StoreClock.Activity activity) {
    if (activity.running() != null) {
      return;
    }
    try {
      if (scheduler.isShutdown() || scheduler.isInStandbyMode()) {
        throw createFailure(
            "job " + activity.nextJob() + " is due",
            ", but the scheduler is in standby or shut down");
      }
    } catch (SchedulerException e) {
      throw new IllegalStateException(e);
    }
    for (QueueStatus queue : scheduler.cluster().queues()) {
      if (!queue.paused() && !queue.unserved().isEmpty()) {
        throw createFailure(
            "nothing can run " + String.join(", ", queue.unserved()),
            queue.workers() == 0
                ? ": the settings give queue " + queue.name() + " no workers"
                : ": it is neither a job class nor a handler that was given to Belfry.handle");
      }
    }
  }

  private AssertionError createFailure(String problem, String detail) {
    return new AssertionError("At " + now + ", " + problem + detail);
  }
}
