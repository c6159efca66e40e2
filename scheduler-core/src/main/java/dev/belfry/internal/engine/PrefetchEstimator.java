package dev.belfry.internal.engine;

import dev.belfry.model.Attempt;
import dev.belfry.spi.ClaimRequest;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/**
 * How many runs a queue claims beyond its idle workers: as many as it should start within {@link
 * #HORIZON_NANOS}, based on the recent duration of its jobs.
 */
final class PrefetchEstimator {
  private static final long HORIZON_NANOS = TimeUnit.MILLISECONDS.toNanos(30);
  private static final long MAX_PREFETCH_CHARACTERS = 4_000_000;

  private final int workers;
  private final LongAdder finished = new LongAdder();
  private final LongAdder busyNanos = new LongAdder();
  private volatile double meanNanos = Double.NaN;
  private volatile int prefetchCount;

  PrefetchEstimator(int workers) {
    this.workers = workers;
  }

  int prefetchCount() {
    return prefetchCount;
  }

  /** Whether the average duration of recent jobs is below the given duration. */
  boolean isMeanDurationBelow(long nanos) {
    return meanNanos < (double) nanos;
  }

  void recordDuration(long nanos) {
    busyNanos.add(nanos);
    finished.increment();
  }

  /**
   * Adjusts the estimate after a claim. It at most doubles, so that it adapts to load gradually.
   */
  synchronized void recordClaim(List<ActiveRun> runs) {
    long count = finished.sumThenReset();
    if (count > 0) {
      double mean = (double) busyNanos.sumThenReset() / (double) count;
      meanNanos = Double.isNaN(meanNanos) ? mean : (meanNanos + mean) / 2;
    }
    if (runs.isEmpty() || Double.isNaN(meanNanos)) {
      return;
    }
    long characters = 1;
    for (ActiveRun run : runs) {
      Attempt work = run.claim().attempt();
      characters += work.data().length() + work.job().data().length();
    }
    double byTime = (double) workers * HORIZON_NANOS / Math.max(meanNanos, 1);
    long bySize = MAX_PREFETCH_CHARACTERS * runs.size() / characters;
    long byStep = Math.max(prefetchCount, 2L * runs.size());
    prefetchCount =
        (int) Math.min(Math.min((long) byTime, bySize), Math.min(byStep, ClaimRequest.MAX_RUNS));
  }

  /** Records that claims were released: the jobs have become slower than estimated. */
  synchronized void reset() {
    meanNanos = Double.NaN;
    prefetchCount = 0;
  }
}
