package dev.belfry.benchmarks;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/** Runs a scenario for each scheduler: a warm-up, then rounds in alternating order. */
final class RoundRunner {
  private static final int MAX_WARM_UP_ROUNDS = 6;

  /** No further warm-up round begins after this time. */
  private static final Duration WARM_UP_TIME_LIMIT = Duration.ofSeconds(40);

  /** A round is warm if the JIT compiler worked for less than this share of its duration. */
  private static final double MAX_COMPILATION_SHARE = 0.15;

  private final Database server;
  private final List<SchedulerAdapter> adapters;
  private final int roundCount;
  private final Set<SchedulerAdapter> warmedUp = new HashSet<>();

  RoundRunner(Database server, List<SchedulerAdapter> adapters, int roundCount) {
    this.server = server;
    this.adapters = adapters;
    this.roundCount = roundCount;
  }

  Results runScenario(Scenario scenario, WorkloadParameters workload) {
    Results results = new Results();
    List<SchedulerAdapter> order =
        new ArrayList<>(adapters.stream().filter(scenario::appliesTo).toList());
    for (SchedulerAdapter adapter : order) {
      // Slow schedulers are bound by the database, not by JIT compilation, so they warm up only
      // once.
      if (scenario.needsWarmUp() && (warmedUp.add(adapter) || !adapter.isSlow())) {
        int jobs = adapter.isSlow() ? Math.max(1, workload.jobCount() / 3) : workload.jobCount();
        warmUp(scenario, new Trial(server, adapter, workload.withJobCount(jobs), 0), results);
      }
    }
    for (int round = 1; round <= roundCount; round++) {
      for (SchedulerAdapter adapter : order) {
        runTrial(scenario, new Trial(server, adapter, workload, round), results);
      }
      Collections.reverse(order);
    }
    return results;
  }

  /** Repeats a trial until the JIT compiler no longer competes with it for the cores. */
  private static void warmUp(Scenario scenario, Trial trial, Results results) {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    long deadline = System.nanoTime() + WARM_UP_TIME_LIMIT.toNanos();
    for (int i = 0; i < MAX_WARM_UP_ROUNDS && System.nanoTime() - deadline < 0; i++) {
      long startNanos = System.nanoTime();
      long startCompilationMillis = compiler.getTotalCompilationTime();
      runTrial(scenario, trial, results);
      double compilationNanos = (compiler.getTotalCompilationTime() - startCompilationMillis) * 1e6;
      if (compilationNanos < MAX_COMPILATION_SHARE * (double) (System.nanoTime() - startNanos)) {
        return;
      }
    }
  }

  private static void runTrial(Scenario scenario, Trial trial, Results results) {
    String adapter = trial.adapter().name();
    if (results.failed(adapter)) {
      return;
    }
    String trialLabel =
        scenario.name()
            + ", "
            + (trial.round() == 0 ? "warm-up" : "round " + trial.round())
            + ", "
            + adapter;
    System.gc();
    long start = System.nanoTime();
    try {
      Map<String, Double> metrics = scenario.measure(trial);
      if (trial.round() > 0) {
        results.add(adapter, metrics);
      }
      String summary =
          metrics.entrySet().stream()
              .map(metric -> metric.getKey() + " " + ResultTable.formatNumber(metric.getValue()))
              .sorted()
              .collect(Collectors.joining("; "));
      System.err.printf(
          Locale.ROOT, "%s (%.1f s): %s%n", trialLabel, (System.nanoTime() - start) / 1e9, summary);
    } catch (Exception e) {
      results.markFailed(adapter);
      LoggerFactory.getLogger(RoundRunner.class).error("{} FAILED", trialLabel, e);
    }
  }
}
