package dev.belfry.benchmarks;

import dev.belfry.BelfryJob;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Overlap;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntFunction;
import org.quartz.JobExecutionException;
import org.quartz.JobKey;

/** Whether due jobs that the nodes cannot run make other jobs late. */
final class UnrunnableScenario extends PopulatedDatabaseScenario {
  private static final JobKey BLOCKED = new JobKey("blocked");

  private final int count;

  UnrunnableScenario(WorkloadParameters workload, int count) {
    super(
        "unrunnable",
        workload,
        createRow(count, LatencyScenario.P50),
        createRow(count, LatencyScenario.P99));
    this.count = count;
  }

  private static Row createRow(int count, String percentile) {
    String label =
        "%s due jobs that cannot run: %s lateness against none"
            .formatted(ResultTable.formatNumber(count), percentile);
    return Row.lower(label, toRelativeKey(percentile), "%", Target.of(200));
  }

  /** A quarter each: paused, blocked by a running job, in another queue, of a missing class. */
  @Override
  void populate(Run run) throws Exception {
    BelfryDeployment belfry = run.belfry();
    JobKey paused = belfry.addJob(BelfryDeployment.newDurableJob("paused", JobOptions.NONE));
    List<JobKey> jobs =
        List.of(
            paused,
            belfry.addJob(
                BelfryDeployment.newDurableJob(
                    BLOCKED.getName(), JobOptions.NONE.withOverlap(Overlap.WAIT))),
            belfry.addJob(
                BelfryDeployment.newDurableJob("queued", JobOptions.NONE.withQueue("unserved"))),
            belfry.addJob(
                BelfryJob.of("com.example.Missing", JobOptions.NONE)
                    .withIdentity("missing")
                    .storeDurably()));
    Run.forEachBatch(
        count, ids -> belfry.addTimersFor(id -> jobs.get(id % jobs.size()), "stuck-", ids));
    belfry.client().pauseJob(paused);
  }

  @Override
  Map<String, Double> takeSample(Run run) throws Exception {
    CountDownLatch finished = new CountDownLatch(1);
    run.belfry()
        .wrapJobs(job ->
            context -> {
              if (context.getJobDetail().getKey().equals(BLOCKED)) {
                awaitLatch(finished);
              } else {
                job.execute(context);
              }
            });
    IntFunction<Instant> due;
    try {
      run.deployment().start();
      due = LatencyScenario.addInAdvance(run);
      run.recorder().awaitCompletion();
      run.belfry().standby();
    } finally {
      finished.countDown();
    }
    run.awaitAndVerify();
    Map<String, Double> metrics =
        new HashMap<>(LatencyScenario.computeMetrics(run.recorder().getSortedLatenessMillis(due)));
    metrics.remove(LatencyScenario.EARLY);
    return metrics;
  }

  private static void awaitLatch(CountDownLatch finished) throws JobExecutionException {
    try {
      finished.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobExecutionException(e);
    }
  }
}
