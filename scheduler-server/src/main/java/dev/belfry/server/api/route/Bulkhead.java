package dev.belfry.server.api.route;

import dev.belfry.model.BelfryException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Limits the concurrent use of a resource, such as connections or bytes of heap. Calls wait in
 * order of arrival, and are refused with UNAVAILABLE if the queue is full or their wait times out.
 */
public final class Bulkhead {
  static final int MAX_QUEUE_LENGTH = 200;
  private static final Duration QUEUE_TIMEOUT = Duration.ofSeconds(30);

  /** Acquired permits. Closing releases them. */
  public interface Permits extends AutoCloseable {
    @Override
    void close();
  }

  private final String name;
  private final int capacity;
  private final Semaphore semaphore;

  public Bulkhead(String name, int capacity) {
    this.name = name;
    this.capacity = capacity;
    semaphore = new Semaphore(capacity, true);
  }

  /** Runs {@code work} with one permit. */
  public <T> T call(Supplier<T> work) {
    try (var _ = acquire(1)) {
      return work.get();
    }
  }

  /** Waits for {@code count} permits, or for all of them if {@code count} exceeds the capacity. */
  public Permits acquire(long count) {
    return acquire(count, QUEUE_TIMEOUT);
  }

  /** As {@link #acquire(long)}, but waits for at most {@code timeout}. */
  public Permits acquire(long count, Duration timeout) {
    int permitCount = (int) Math.min(count, capacity);
    if (permitCount == 0) {
      return () -> {};
    }
    try {
      if (semaphore.getQueueLength() >= MAX_QUEUE_LENGTH
          || !semaphore.tryAcquire(permitCount, timeout.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new BelfryException(
            BelfryException.Reason.UNAVAILABLE, "The server is busy with other " + name);
      }
    } catch (InterruptedException e) {
      throw shutdownError(e);
    }
    return () -> semaphore.release(permitCount);
  }

  static BelfryException shutdownError(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new BelfryException(BelfryException.Reason.UNAVAILABLE, "The server is stopping", e);
  }
}
