package dev.belfry.benchmarks;

import dev.belfry.model.JobOptions;
import dev.belfry.model.RateLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.quartz.JobKey;

/** How much of its rate a saturated limit delivers. It fails if any window has too many starts. */
final class RateLimitScenario extends TwoSizeScenario {
  /** The limit for each second is the job count divided by this. */
  private static final int WINDOW_COUNT = 6;

  private static final String OF_JOB = "job";
  private static final String OF_QUEUE = "queue";

  RateLimitScenario() {
    super(
        "rate-limit",
        WorkloadParameters.of(3_000).withJobDuration(Duration.ofMillis(20)),
        Row.higher("A job's saturated rate limit: share delivered", OF_JOB, "%", Target.of(95)),
        Row.higher(
            "A queue's saturated rate limit: share delivered", OF_QUEUE, "%", Target.of(95)));
  }

  @Override
  Map<String, Double> measureSize(Trial trial) throws Exception {
    return Map.of(OF_JOB, measurePercent(trial, false), OF_QUEUE, measurePercent(trial, true));
  }

  private static double measurePercent(Trial trial, boolean ofQueue) throws Exception {
    RateLimit limit = RateLimit.perSecond(Math.max(1, trial.workload().jobCount() / WINDOW_COUNT));
    try (Run run = trial.openRun()) {
      BelfryDeployment belfry = run.belfry();
      belfry.client().cluster().setQueueRateLimit(JobOptions.DEFAULT_QUEUE, ofQueue ? limit : null);
      JobKey job =
          belfry.addJob(
              BelfryDeployment.newDurableJob(
                  "limited", JobOptions.NONE.withRateLimit(ofQueue ? null : limit)));
      run.forEachBatch(ids -> belfry.addTimersFor(_ -> job, "", ids));
      run.drain();

      // Each permit is used again after one window plus the scheduler's delay.
      double[] startMillis = run.recorder().getSortedLatenessMillis(_ -> Instant.EPOCH);
      double windowMillis = (double) limit.getWindow().toMillis();
      double totalMillis = 0;
      for (int i = limit.count(); i < startMillis.length; i++) {
        double cycleMillis = startMillis[i] - startMillis[i - limit.count()];
        if (cycleMillis < windowMillis) {
          throw new IllegalStateException(
              "%d jobs started within %.1f ms, but the limit is %s"
                  .formatted(limit.count() + 1, cycleMillis, limit));
        }
        totalMillis += cycleMillis;
      }
      return 100 * windowMillis * (startMillis.length - limit.count()) / totalMillis;
    }
  }
}
