package dev.belfry.benchmarks;

import java.util.List;
import java.util.concurrent.Callable;

/**
 * One execution of a scenario by one scheduler.
 *
 * @param server where to create databases
 * @param round from 1; 0 is the warm-up
 */
record Trial(Database server, SchedulerAdapter adapter, WorkloadParameters workload, int round) {
  private static final int MIN_JOB_COUNT = 400;

  /** A copy with the job count multiplied by the adapter's factor. */
  Trial scaled() {
    int share = (int) (workload.jobCount() * adapter.jobCountFactor());
    // Jobs that all fit in the first claim would show no cost of claiming or completing.
    int minJobCount = Math.max(MIN_JOB_COUNT, 5 * workload.nodeCount() * workload.workerCount());
    return withWorkload(
        workload.withJobCount(Math.max(share, Math.min(workload.jobCount(), minJobCount))));
  }

  /**
   * For workloads at which the fast schedulers have similar throughput, and so need the full job
   * count.
   */
  Trial scaledIfSlow() {
    return adapter.isSlow() ? scaled() : this;
  }

  Trial withWorkload(WorkloadParameters other) {
    return new Trial(server, adapter, other, round);
  }

  /** Deploys the scheduler on a new database, which closing the run drops. */
  Run openRun() throws Exception {
    return Run.onNewDatabase(this, null);
  }

  /**
   * Takes two measurements, in an order that changes with each round, and returns them as given.
   */
  <T> List<T> measureBoth(Callable<T> one, Callable<T> other) throws Exception {
    if (round % 2 == 0) {
      return List.of(one.call(), other.call());
    }
    T second = other.call();
    return List.of(one.call(), second);
  }
}
