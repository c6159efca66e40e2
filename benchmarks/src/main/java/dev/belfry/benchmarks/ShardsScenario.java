package dev.belfry.benchmarks;

import dev.belfry.RunContext;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.RunQuery;
import dev.belfry.store.Runs;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.quartz.JobDataMap;

/**
 * One occurrence with as many shards as the workload has jobs, and with a tenth of them, against as
 * many plain jobs. Both are timed from the call that adds the work to running nodes, so the shards'
 * time includes creating them and ending their parent.
 */
final class ShardsScenario extends Scenario {

  private static final String SMALL = "small";
  private static final String LARGE = "ten times the size";
  private static final String SHARE = " share";
  private static final Key JOB = Key.of("sharded");
  private static final Duration POLL_INTERVAL = Duration.ofMillis(2);
  private static final Duration END_TIMEOUT = Duration.ofSeconds(60);

  ShardsScenario() {
    super(
        "shards",
        WorkloadParameters.of(Limits.MAX_SHARD_COUNT),
        Stream.of(SMALL, LARGE)
            .flatMap(size ->
                Stream.of(
                    Row.higher("Shards of one occurrence, " + size, size, "/s", null),
                    Row.higher("The same, against plain jobs", size + SHARE, "%", Target.of(50))))
            .toList());
  }

  @Override
  boolean supports(SchedulerAdapter adapter) {
    return !adapter.isPeer();
  }

  @Override
  Map<String, Double> measure(Trial trial) throws Exception {
    int count = Math.min(trial.workload().jobCount(), Limits.MAX_SHARD_COUNT);
    Map<String, Double> metrics = new HashMap<>();
    for (String size : List.of(SMALL, LARGE)) {
      Trial sized =
          trial.withWorkload(
              trial.workload().withJobCount(size.equals(SMALL) ? Math.max(1, count / 10) : count));
      List<Double> rates =
          trial.measureBoth(() -> measureShardRate(sized), () -> measurePlainRate(sized));
      metrics.put(size, rates.get(0));
      metrics.put(size + SHARE, 100 * rates.get(0) / rates.get(1));
    }
    return metrics;
  }

  private static double measurePlainRate(Trial trial) throws Exception {
    try (Run run = trial.openRun()) {
      run.deployment().start();
      long start = System.nanoTime();
      Instant now = Instant.now();
      run.forEachBatch(ids -> run.belfry().addTimers(ids, _ -> now));
      run.recorder().awaitCompletion();
      double rate = Run.computeRateSince(start, run.jobCount());
      run.awaitAndVerify();
      return rate;
    }
  }

  private static double measureShardRate(Trial trial) throws Exception {
    try (Run run = trial.openRun()) {
      BelfryDeployment belfry = run.belfry();
      belfry.addJob(
          BelfryDeployment.newDurableJob(JOB.name(), JobOptions.NONE.withShards(run.jobCount()))
              .usingJobData(new JobDataMap(belfry.data())));
      belfry.wrapJobs(job ->
          context -> {
            context
                .getMergedJobDataMap()
                .put(SchedulerDeployment.ID, RunContext.of(context).shardIndex());
            job.execute(context);
          });
      belfry.start();
      long start = System.nanoTime();
      UUID parent = belfry.client().runs().runNow(JOB, "{}");
      run.recorder().awaitCompletion();
      awaitParent(belfry.client().runs());
      double rate = Run.computeRateSince(start, run.jobCount());
      RunQuery succeeded =
          RunQuery.ALL.withJob(JOB).withOccurrence(parent).withOutcome(Outcome.SUCCEEDED);
      if (belfry.client().runs().list(succeeded).isEmpty()) {
        throw new IllegalStateException("Occurrence " + parent + " did not succeed");
      }
      run.awaitAndVerify();
      return rate;
    }
  }

  private static void awaitParent(Runs runs) throws InterruptedException {
    long deadline = System.nanoTime() + END_TIMEOUT.toNanos();
    RunQuery running = RunQuery.ALL.withJob(JOB).withOutcome(Outcome.RUNNING).page(null, 1);
    while (!runs.list(running).isEmpty() && System.nanoTime() - deadline < 0) {
      Thread.sleep(POLL_INTERVAL);
    }
  }
}
