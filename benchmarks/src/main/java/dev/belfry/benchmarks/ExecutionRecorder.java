package dev.belfry.benchmarks;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The body of every job, and the record of which ran, when and where. */
final class ExecutionRecorder {
  private static final Duration STALL_TIMEOUT = Duration.ofSeconds(60);

  private final WorkloadParameters workload;
  private final AtomicIntegerArray runs;
  private final AtomicLongArray starts;
  private final AtomicIntegerArray runsByNode;
  private final AtomicInteger unexpectedRunCount = new AtomicInteger();
  private final LongAccumulator firstStart = new LongAccumulator(Math::min, Long.MAX_VALUE);
  private final LongAccumulator lastEnd = new LongAccumulator(Math::max, 0);
  private final LongAdder busyMicros = new LongAdder();
  private final CountDownLatch remainingJobs;

  ExecutionRecorder(WorkloadParameters workload) {
    this.workload = workload;
    runs = new AtomicIntegerArray(workload.jobCount());
    starts = new AtomicLongArray(workload.jobCount());
    runsByNode = new AtomicIntegerArray(workload.nodeCount());
    remainingJobs = new CountDownLatch(workload.jobCount());
  }

  static long toEpochMicros(Instant time) {
    return ChronoUnit.MICROS.between(Instant.EPOCH, time);
  }

  /**
   * Expected jobs have ids from 0 and the workload's payload; any other run counts as unexpected.
   */
  void executeJob(String id, int node, @Nullable String payload) {
    long start = toEpochMicros(Instant.now());
    int job = Character.isDigit(id.charAt(0)) ? Integer.parseInt(id) : -1;
    if (job < 0
        || job >= workload.jobCount()
        || (payload == null ? 0 : payload.length()) != workload.dataBytes()) {
      unexpectedRunCount.incrementAndGet();
      return;
    }
    long end = start;
    if (!workload.jobDuration().isZero()) {
      Threads.sleepUntil(System.nanoTime() + workload.jobDuration().toNanos());
      end = toEpochMicros(Instant.now());
    }
    starts.set(job, start);
    firstStart.accumulate(start);
    lastEnd.accumulate(end);
    busyMicros.add(end - start);
    runsByNode.incrementAndGet(node);
    if (runs.incrementAndGet(job) == 1) {
      remainingJobs.countDown();
    }
  }

  /** Waits until every job has run, or none has run for {@code STALL_TIMEOUT}. */
  void awaitCompletion() throws InterruptedException {
    long before;
    do {
      before = remainingJobs.getCount();
    } while (!remainingJobs.await(STALL_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
        && remainingJobs.getCount() < before);
  }

  /** Call it after the nodes have stopped, so that a late second run is seen. */
  void requireExactlyOnce() {
    long duplicateCount =
        IntStream.range(0, runs.length()).filter(job -> runs.get(job) > 1).count();
    if (remainingJobs.getCount() > 0 || duplicateCount > 0 || unexpectedRunCount.get() > 0) {
      throw new IllegalStateException(
          "Of %d jobs, %d never ran and %d ran more than once; %d runs were of a wrong job or with wrong data"
              .formatted(
                  runs.length(),
                  remainingJobs.getCount(),
                  duplicateCount,
                  unexpectedRunCount.get()));
    }
  }

  /** Jobs per second from the first start to the last end, which excludes node startup. */
  double getRate() {
    return workload.jobCount() * 1e6 / getElapsedMicros();
  }

  double getUtilizationPercent() {
    return 100.0
        * busyMicros.doubleValue()
        / getElapsedMicros()
        / (workload.nodeCount() * workload.workerCount());
  }

  /** The runs of the least busy node, as a percentage of an even share. */
  double getMinNodeSharePercent() {
    int minimum = IntStream.range(0, workload.nodeCount()).map(runsByNode::get).min().orElseThrow();
    return 100.0 * minimum * workload.nodeCount() / workload.jobCount();
  }

  /** Each job's start time minus its due time, in milliseconds, sorted. */
  double[] getSortedLatenessMillis(IntFunction<Instant> due) {
    return IntStream.range(0, workload.jobCount())
        .mapToDouble(job -> (starts.get(job) - toEpochMicros(due.apply(job))) / 1e3)
        .sorted()
        .toArray();
  }

  private long getElapsedMicros() {
    return Math.max(1, lastEnd.get() - firstStart.get());
  }
}
