package dev.belfry.benchmarks;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The throughput of nodes on a backlog of due jobs. */
final class DrainScenario extends TwoPhaseScenario {
  /** The percentage of worker time spent in jobs. */
  static final String UTILIZATION = "busy";

  /** The kind of backlog. */
  enum Load {
    ONE_SHOT,
    ONE_SHOT_BEHIND_DELAY,
    SIMPLE,
    CRON
  }

  private final Load load;

  DrainScenario(String name, Load load, WorkloadParameters workload, Row... rows) {
    super(name, workload, List.of(rows));
    this.load = load;
  }

  @Override
  boolean supports(SchedulerAdapter adapter) {
    return !isRecurring() || adapter.supportsPreciseTiming();
  }

  @Override
  Run openRun(Trial trial) throws Exception {
    Duration delay = load == Load.ONE_SHOT_BEHIND_DELAY ? Duration.ofMillis(1) : null;
    // Long jobs are bound by the worker count, and a reduced job count would not saturate the
    // workers.
    Trial scaledTrial =
        trial.workload().jobDuration().isZero() ? trial.scaled() : trial.scaledIfSlow();
    return Run.onNewDatabase(scaledTrial, delay);
  }

  @Override
  void loadJobs(Run run) throws Exception {
    if (isRecurring()) {
      Instant first = Instant.now().truncatedTo(ChronoUnit.SECONDS);
      run.forEachBatch(ids -> run.deployment().addDaily(ids, first, load == Load.CRON));
    } else {
      run.addBacklog();
    }
  }

  @Override
  Map<String, Double> measureLoaded(Run run) throws Exception {
    Map<String, Double> metrics = new HashMap<>(run.drain());
    metrics.put(RATE, run.recorder().getRate());
    metrics.put(UTILIZATION, run.recorder().getUtilizationPercent());
    return metrics;
  }

  private boolean isRecurring() {
    return load == Load.SIMPLE || load == Load.CRON;
  }
}
