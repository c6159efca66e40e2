package dev.belfry.benchmarks;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The rate of SQL statements from idle nodes. */
final class IdleScenario extends Scenario {
  private static final Duration SETTLE_TIME = Duration.ofSeconds(1);

  private final Duration duration;

  IdleScenario(Duration duration) {
    super(
        "idle",
        WorkloadParameters.of(10),
        List.of(Row.lower("Idle: statements from each node", RATE, "/s", Target.of(3))));
    this.duration = duration;
  }

  @Override
  Map<String, Double> measure(Trial trial) throws Exception {
    try (Run run = Run.onNewDatabase(trial, Duration.ZERO)) {
      run.addBacklog();
      run.deployment().start();
      run.recorder().awaitCompletion();
      Thread.sleep(SETTLE_TIME.toMillis());
      long before = run.proxy().statements();
      long start = System.nanoTime();
      Thread.sleep((trial.round() == 0 ? SETTLE_TIME : duration).toMillis());
      double rate = Run.computeRateSince(start, (int) (run.proxy().statements() - before));
      run.awaitAndVerify();
      return Map.of(RATE, rate / trial.workload().nodeCount());
    }
  }
}
