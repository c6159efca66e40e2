package dev.belfry.benchmarks;

import dev.belfry.model.JobOptions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.quartz.JobKey;

/**
 * How soon other work starts beside one job's backlog. All jobs have the same class. The backlog's
 * runs keep every worker busy, and each takes {@link #RUN_TIME}, so workers come free all the time.
 */
final class FairnessScenario extends TwoSizeScenario {
  private static final int SAMPLE_COUNT = 20;
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private static final Duration RUN_TIME = Duration.ofMillis(10);

  private static final String BACKLOG = "backlog-";
  private static final String OTHER_JOB = "other job";
  private static final String MANUAL_RUN = "manual run";

  private interface Submission {
    void submit(int index) throws Exception;
  }

  FairnessScenario() {
    super(
        "fairness",
        WorkloadParameters.of(1_000_000),
        Row.lower(
            "Beside a backlog, from adding another job to its start, maximum",
            OTHER_JOB,
            " ms",
            Target.of(100)),
        Row.lower(
            "The same, for a manual run of the backlog's job", MANUAL_RUN, " ms", Target.of(100)));
  }

  @Override
  Map<String, Double> measureSize(Trial trial) throws Exception {
    int workerCount = trial.workload().nodeCount() * trial.workload().workerCount();
    Semaphore entries = new Semaphore(0);

    BlockingQueue<Long> startNanos = new LinkedBlockingQueue<>();

    try (Run run = trial.openRun()) {
      BelfryDeployment belfry = run.belfry();
      JobKey flood = belfry.addJob(BelfryDeployment.newDurableJob("flood", JobOptions.NONE));
      JobKey other = belfry.addJob(BelfryDeployment.newDurableJob("other", JobOptions.NONE));
      Run.forEachBatch(
          run.jobCount() + workerCount, ids -> belfry.addTimersFor(_ -> flood, BACKLOG, ids));
      belfry.wrapJobs(_ ->
          context -> {
            if (context.getTrigger().getKey().getName().startsWith(BACKLOG)) {
              entries.release();
              Threads.sleepUntil(System.nanoTime() + RUN_TIME.toNanos());
            } else {
              startNanos.add(System.nanoTime());
            }
          });

      try {
        run.deployment().start();
        requireEntries(entries, workerCount);
        Map<String, Submission> submissions =
            Map.of(
                OTHER_JOB, index -> belfry.addTimersFor(_ -> other, "other-", List.of(index)),
                MANUAL_RUN, _ -> belfry.client().triggerJob(flood));

        Map<String, Double> maxMillis = new HashMap<>();
        for (int i = 0; i < SAMPLE_COUNT; i++) {
          for (Map.Entry<String, Submission> submission : submissions.entrySet()) {
            submission.getValue().submit(i);
            long addedNanos = System.nanoTime();
            Long started = startNanos.poll(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            if (started == null) {
              throw new IllegalStateException("The " + submission.getKey() + " did not start");
            }
            maxMillis.merge(submission.getKey(), (started - addedNanos) / 1e6, Math::max);
          }
        }
        if (entries.availablePermits() >= run.jobCount()) {
          throw new IllegalStateException(
              "The backlog of "
                  + run.jobCount()
                  + " jobs ended before the last sample; use more jobs or fewer workers");
        }
        return maxMillis;
      } finally {
        belfry.standby();
      }
    }
  }

  private static void requireEntries(Semaphore entries, int count) throws InterruptedException {
    if (!entries.tryAcquire(count, TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
      throw new IllegalStateException("The backlog did not occupy every worker within " + TIMEOUT);
    }
  }
}
