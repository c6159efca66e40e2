package dev.belfry.benchmarks;

import dev.belfry.Timer;
import dev.belfry.model.JobOptions;
import dev.belfry.model.RateLimit;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.quartz.JobKey;

/**
 * Drains timers that have ten for each value of a limit key, against the same timers without
 * limits.
 */
final class LimitKeysScenario extends TwoSizeScenario {
  private static final int TIMERS_PER_KEY = 10;
  private static final String KEY = "merchant";
  private static final String INTERLEAVED = "interleaved";
  private static final String ADJACENT = "adjacent";
  private static final JobOptions LIMITS =
      JobOptions.NONE
          .withRateLimit(RateLimit.perSecond(100))
          .withConcurrencyLimit(2)
          .withLimitKey(KEY);

  LimitKeysScenario() {
    super(
        "limit-keys",
        WorkloadParameters.of(1_000_000),
        Row.rate("Timers without limits", null),
        Row.higher(
            "Ten timers for each limit key, against no limits", INTERLEAVED, "%", Target.of(50)),
        Row.higher(
            "The same, with each key's timers adjacent, so that most wait", ADJACENT, "%", null));
  }

  @Override
  Map<String, Double> measureSize(Trial trial) throws Exception {
    int keyCount = Math.max(1, trial.workload().jobCount() / TIMERS_PER_KEY);
    double plainRate = drain(trial, JobOptions.NONE, id -> id % keyCount);
    return Map.of(
        RATE, plainRate,
        INTERLEAVED, 100 * drain(trial, LIMITS, id -> id % keyCount) / plainRate,
        ADJACENT, 100 * drain(trial, LIMITS, id -> id / TIMERS_PER_KEY) / plainRate);
  }

  private static double drain(Trial trial, JobOptions options, IntUnaryOperator keyOf)
      throws Exception {
    try (Run run = trial.openRun()) {
      BelfryDeployment belfry = run.belfry();
      JobKey job = belfry.addJob(BelfryDeployment.newDurableJob("limited", options));
      run.forEachBatch(ids -> {
        Instant now = Instant.now();
        belfry
            .client()
            .addTimers(
                ids.stream()
                    .map(id -> {
                      Map<String, Object> data = new HashMap<>(belfry.data());
                      data.put(KEY, "merchant-" + keyOf.applyAsInt(id));
                      return new Timer(id.toString(), job, null, now, data);
                    })
                    .toList());
      });
      run.drain();
      return run.recorder().getRate();
    }
  }
}
