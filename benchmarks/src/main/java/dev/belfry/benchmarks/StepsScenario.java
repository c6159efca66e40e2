package dev.belfry.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The throughput of nodes on a backlog of three-step jobs. A scheduler's figure goes into the row
 * of the guarantee that it was observed to give.
 */
final class StepsScenario extends Scenario {
  private static final String NON_DURABLE_RATE = "rate without durable steps";

  /** Gives each peer enough jobs to run for several seconds. */
  private static final double PEER_JOB_COUNT_FACTOR = 0.25;

  StepsScenario() {
    super(
        "steps",
        WorkloadParameters.of(20_000),
        List.of(
            Row.rate(
                "Three-step jobs, each step committed before it returns", Target.timesBestPeer(3)),
            Row.higher(
                "Three-step jobs, steps not committed when they return",
                NON_DURABLE_RATE,
                "/s",
                null)));
  }

  @Override
  boolean usesSteps() {
    return true;
  }

  @Override
  Map<String, Double> measure(Trial trial) throws Exception {
    StepAdapter adapter = (StepAdapter) trial.adapter();
    AtomicReference<ThreeStepJob> job = new AtomicReference<>();
    CustomJobAdapter.Deployer deployer =
        (database, workload, recorder) -> {
          job.set(new ThreeStepJob(database, adapter.getStoredResultsQuery(), recorder));
          return adapter.deployWithSteps(database, workload, recorder, requireNonNull(job.get()));
        };
    try (Run run =
        CustomJobAdapter.openRun(trial, adapter.isPeer() ? PEER_JOB_COUNT_FACTOR : 1, deployer)) {
      run.addBacklog();
      Map<String, Double> metrics = new HashMap<>(run.drain());
      metrics.put(
          requireNonNull(job.get()).hasDurableSteps() ? RATE : NON_DURABLE_RATE,
          run.recorder().getRate());
      return metrics;
    }
  }
}
