package dev.belfry.internal.engine;

import dev.belfry.model.LogLine;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.ProgressReport;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Writes completions in batches, and retains each until the store has acknowledged it. */
final class Completer {
  private static final int MAX_BATCH_SIZE = 1_000;
  private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(6);
  private static final long DEFER_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /**
   * With this many unwritten completions, claims block: more runs would only be repeated after a
   * crash.
   */
  private static final int MAX_BACKLOG = 4 * MAX_BATCH_SIZE;

  /** Keeps a batch of runs with long logs or large data to a few megabytes. */
  private static final int MAX_BATCH_CHARACTERS = 2_000_000;

  private final Dispatch dispatch;
  private final OwnedRuns owned;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition arrived = lock.newCondition();
  private final Condition written = lock.newCondition();
  private final Deque<Completion> pending = new ArrayDeque<>();

  /**
   * Completions that hit a lock conflict or an error. They are retried in separate batches, so that
   * they delay no others.
   */
  private final Deque<Completion> deferred = new ArrayDeque<>();

  private long deferredUntil;
  private boolean flushRequested;
  private volatile int unwrittenCount;
  private volatile boolean failing;

  Completer(Dispatch dispatch, OwnedRuns owned) {
    this.dispatch = dispatch;
    this.owned = owned;
  }

  void add(Completion completion, boolean awaited) {
    lock.lock();
    try {
      pending.addLast(completion);
      addToUnwrittenCount(1);
      flushRequested |= awaited || pending.size() >= MAX_BATCH_SIZE;
      if (flushRequested || pending.size() == 1) {
        arrived.signal();
      }
    } finally {
      lock.unlock();
    }
  }

  boolean isBehind() {
    return unwrittenCount >= MAX_BACKLOG;
  }

  /** Whether the latest attempt to store completions threw. */
  boolean isFailing() {
    return failing;
  }

  /**
   * Waits until all completions are stored or the timeout expires, and returns the unwritten count.
   */
  int flush(Duration timeout) throws InterruptedException {
    lock.lock();
    try {
      flushRequested = true;
      arrived.signal();
      long left = timeout.toNanos();
      while (unwrittenCount > 0 && left > 0) {
        left = written.awaitNanos(left);
      }
      return unwrittenCount;
    } finally {
      lock.unlock();
    }
  }

  void runOnce() throws InterruptedException {
    List<Completion> batch = take();
    Set<Long> again;
    try {
      again = Set.copyOf(dispatch.complete(batch));
      failing = false;
    } catch (RuntimeException | Error e) {
      failing = true;
      finishBatch(batch, id -> true);
      throw e;
    }
    finishBatch(batch, again::contains);
  }

  private List<Completion> take() throws InterruptedException {
    lock.lock();
    try {
      while (true) {
        long wait = deferred.isEmpty() ? Long.MAX_VALUE : deferredUntil - System.nanoTime();
        if (wait <= 0) {
          return takeBatch(deferred);
        }
        if (!pending.isEmpty()) {
          for (long linger = LINGER_NANOS; !flushRequested && linger > 0; ) {
            linger = arrived.awaitNanos(linger);
          }
          List<Completion> batch = takeBatch(pending);
          flushRequested = !pending.isEmpty();
          return batch;
        }
        arrived.awaitNanos(wait);
      }
    } finally {
      lock.unlock();
    }
  }

  private static List<Completion> takeBatch(Deque<Completion> source) {
    List<Completion> batch = new ArrayList<>();
    for (int size = 0;
        !source.isEmpty() && batch.size() < MAX_BATCH_SIZE && size < MAX_BATCH_CHARACTERS; ) {
      Completion completion = source.removeFirst();
      batch.add(completion);
      size += countCharacters(completion);
    }
    return batch;
  }

  private static int countCharacters(Completion completion) {
    int size = 0;
    ProgressReport report = completion.report();
    if (report != null) {
      for (LogLine line : report.log()) {
        size += line.text().length();
      }
    }
    AttemptResult result = completion.result();
    return result == null
        ? size
        : size + length(result.error()) + length(result.value()) + length(result.savedData());
  }

  private static int length(@Nullable String text) {
    return text == null ? 0 : text.length();
  }

  private void finishBatch(List<Completion> batch, java.util.function.LongPredicate again) {
    List<Completion> kept = new ArrayList<>();
    for (Completion completion : batch) {
      if (again.test(completion.run())) {
        kept.add(completion);
      } else {
        owned.remove(completion.run());
      }
    }
    lock.lock();
    try {
      if (deferred.addAll(kept)) {
        deferredUntil = System.nanoTime() + DEFER_NANOS;
      }
      addToUnwrittenCount(kept.size() - batch.size());
      written.signalAll();
    } finally {
      lock.unlock();
    }
  }

  // Only called under the lock; the field is volatile for isBehind.
  private void addToUnwrittenCount(int change) {
    int total = unwrittenCount + change;
    unwrittenCount = total;
  }
}
