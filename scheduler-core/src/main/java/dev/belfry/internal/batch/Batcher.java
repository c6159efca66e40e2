package dev.belfry.internal.batch;

import dev.belfry.model.BelfryException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Executes the requests of concurrent callers in batches, one batch at a time. Thread-safe.
 *
 * <p>It has no thread of its own. Callers join a queue, and the one at its head is the leader: it
 * executes a batch from the head of the queue, and then wakes those callers and the next leader.
 *
 * <p>Callers that submit in a loop would split into two groups that alternate. So a leader lingers
 * until as many callers are queued as the previous batch saw, for at most a quarter of that batch's
 * duration. A single caller never lingers.
 *
 * @param <Q> a request
 * @param <R> its result
 */
public final class Batcher<Q, R> {
  private static final long MAX_LINGER_NANOS = Duration.ofMillis(5).toNanos();

  private final class Submission {
    final Thread caller = Thread.currentThread();
    final List<Q> requests;
    final int weight;
    volatile boolean leader;
    volatile @Nullable List<R> results;
    volatile @Nullable Throwable failure;

    Submission(List<Q> requests) {
      this.requests = requests;
      weight = requests.stream().mapToInt(weigher).sum();
    }
  }

  private final Function<List<Q>, List<R>> executor;
  private final ToIntFunction<Q> weigher;
  private final int maxWeight;

  /** Guards itself and the fields below. A submission stays in it until its batch has ended. */
  private final Queue<Submission> queue = new ArrayDeque<>();

  private int expectedCallerCount;
  private long lingerDeadlineNanos = System.nanoTime();

  /**
   * Creates an idle batcher.
   *
   * @param executor returns one result for each request, in order
   * @param maxWeight the most that a batch weighs, unless its first submission alone is heavier
   */
  public Batcher(Function<List<Q>, List<R>> executor, ToIntFunction<Q> weigher, int maxWeight) {
    this.executor = executor;
    this.weigher = weigher;
    this.maxWeight = maxWeight;
  }

  /** As {@link #submitAll}, for one request. */
  public R submit(Q request) {
    return submitAll(List.of(request)).getFirst();
  }

  /**
   * Waits until {@code requests} have been executed, all in the same batch. An interrupt does not
   * end the wait, because the outcome would then be unknown; the interrupt status is preserved.
   *
   * @throws BelfryException UNAVAILABLE if the executor threw
   */
  public List<R> submitAll(List<Q> requests) {
    Submission submission = new Submission(requests);
    enqueue(submission);
    boolean interrupted = Thread.interrupted();
    try {
      while (true) {
        List<R> results = submission.results;
        Throwable failure = submission.failure;
        if (results != null) {
          return results;
        }
        if (failure != null) {
          throw new BelfryException(
              BelfryException.Reason.UNAVAILABLE, String.valueOf(failure.getMessage()), failure);
        }
        if (submission.leader) {
          lingerOrExecute();
        } else {
          LockSupport.park(this);
        }
        interrupted |= Thread.interrupted();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void enqueue(Submission submission) {
    synchronized (queue) {
      submission.leader = queue.isEmpty();
      queue.add(submission);
      if (queue.size() == expectedCallerCount && !submission.leader) {
        LockSupport.unpark(queue.element().caller);
      }
    }
  }

  private void lingerOrExecute() {
    long remainingNanos;
    synchronized (queue) {
      remainingNanos =
          queue.size() < expectedCallerCount ? lingerDeadlineNanos - System.nanoTime() : 0;
    }
    if (remainingNanos > 0) {
      LockSupport.parkNanos(this, remainingNanos);
    } else {
      execute(selectBatch());
    }
  }

  private List<Submission> selectBatch() {
    List<Submission> batch = new ArrayList<>();
    long weight = 0;
    synchronized (queue) {
      for (Submission submission : queue) {
        weight += submission.weight;
        if (weight > maxWeight && !batch.isEmpty()) {
          break;
        }
        batch.add(submission);
      }
    }
    return batch;
  }

  private void execute(List<Submission> batch) {
    long startNanos = System.nanoTime();
    List<List<R>> results;
    try {
      results =
          Merging.applyToConcatenation(
              batch.stream().map(each -> each.requests).toList(), executor);
    } catch (Throwable e) {
      handOver(batch.size(), startNanos);
      for (Submission submission : batch) {
        submission.failure = e;
        LockSupport.unpark(submission.caller);
      }
      return;
    }
    handOver(batch.size(), startNanos);
    for (int i = 0; i < batch.size(); i++) {
      batch.get(i).results = results.get(i);
      LockSupport.unpark(batch.get(i).caller);
    }
  }

  /** Removes the ended batch from the queue, and promotes the next leader. */
  private void handOver(int batchSize, long startNanos) {
    long endNanos = System.nanoTime();
    synchronized (queue) {
      expectedCallerCount = queue.size();
      lingerDeadlineNanos = endNanos + Math.min(MAX_LINGER_NANOS, (endNanos - startNanos) / 4);
      for (int i = 0; i < batchSize; i++) {
        queue.remove();
      }
      Submission next = queue.peek();
      if (next != null) {
        next.leader = true;
        LockSupport.unpark(next.caller);
      }
    }
  }
}
