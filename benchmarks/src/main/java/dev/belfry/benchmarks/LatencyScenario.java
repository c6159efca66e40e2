package dev.belfry.benchmarks;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** The delay from due time to start, at 100 jobs per second. */
final class LatencyScenario extends TwoPhaseScenario {
  static final String P50 = "p50";
  static final String P99 = "p99";
  static final String EARLY = "early";

  private static final Duration INTERVAL = Duration.ofMillis(10);

  /** Covers pool initialization and the longest polling interval. */
  private static final Duration START_DELAY = Duration.ofMillis(1500);

  /** How jobs are submitted. */
  enum Submission {
    /** One {@code triggerJob} call at each job's due time. */
    TRIGGER_JOB,
    /** One {@code scheduleJob} call at each job's due time. */
    SCHEDULE_JOB,
    /** All jobs are stored before the first is due. */
    IN_ADVANCE
  }

  private final Submission submission;

  LatencyScenario(String name, Submission submission, WorkloadParameters workload, Row... rows) {
    super(name, workload, List.of(rows));
    this.submission = submission;
  }

  /** The workload that has the given duration. */
  static WorkloadParameters createWorkload(Duration length) {
    return WorkloadParameters.of((int) length.dividedBy(INTERVAL));
  }

  @Override
  boolean supports(SchedulerAdapter adapter) {
    return adapter.supportsPreciseTiming();
  }

  @Override
  Map<String, Double> measureLoaded(Run run) throws Exception {
    run.checkpointIfFresh();
    run.deployment().start();
    IntFunction<Instant> due =
        submission == Submission.IN_ADVANCE ? addInAdvance(run) : submitAtFixedRate(run);
    run.awaitAndVerify();
    return computeMetrics(run.recorder().getSortedLatenessMillis(due));
  }

  /** Adds the run's jobs for the near future, and returns when each is due. */
  static IntFunction<Instant> addInAdvance(Run run) throws Exception {
    // Quartz takes a millisecond or two to add each job, and all must be stored before the first is
    // due.
    Instant first =
        Instant.now()
            .plus(START_DELAY)
            .plusMillis(2L * run.jobCount())
            .truncatedTo(ChronoUnit.MILLIS);
    IntFunction<Instant> due = id -> first.plus(INTERVAL.multipliedBy(id));
    run.forEachBatch(ids -> run.deployment().addAll(ids, due));
    return due;
  }

  static Map<String, Double> computeMetrics(double[] sortedLateness) {
    return Map.of(
        P50, getPercentile(sortedLateness, 50),
        P99, getPercentile(sortedLateness, 99),
        EARLY, (double) Arrays.stream(sortedLateness).filter(lateness -> lateness < 0).count());
  }

  /** Latency is measured from the intended call time, to avoid coordinated omission. */
  private IntFunction<Instant> submitAtFixedRate(Run run) throws Exception {
    Instant first = Instant.now().plus(START_DELAY);
    long firstNanos = System.nanoTime() + START_DELAY.toNanos();
    for (int id = 0; id < run.jobCount(); id++) {
      Threads.sleepUntil(firstNanos + id * INTERVAL.toNanos());
      if (submission == Submission.TRIGGER_JOB) {
        run.deployment().runNow(id);
      } else {
        run.deployment().add(id);
      }
    }
    return id -> first.plus(INTERVAL.multipliedBy(id));
  }

  private static double getPercentile(double[] sorted, int percent) {
    return sorted[(sorted.length * percent + 99) / 100 - 1];
  }
}
