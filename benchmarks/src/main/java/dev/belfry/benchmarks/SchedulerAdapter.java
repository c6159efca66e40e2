package dev.belfry.benchmarks;

/** A scheduler that is measured. */
interface SchedulerAdapter {
  /** Its name on the command line and in the result table. */
  String name();

  /** Multiplies a scenario's job count, so that slow schedulers' runs have a similar duration. */
  double jobCountFactor();

  /** False for Belfry, through any of its interfaces. */
  default boolean isPeer() {
    return true;
  }

  default boolean isSlow() {
    return jobCountFactor() < 0.1;
  }

  /** False for a peer that only the scenario with steps measures. */
  default boolean supportsJobsWithoutSteps() {
    return true;
  }

  /** Whether it can start jobs on time, and supports thousands of recurring jobs. */
  default boolean supportsPreciseTiming() {
    return true;
  }

  /**
   * Creates its tables if they are absent, and a client. Every job that runs reports to the
   * recorder.
   */
  Deployment deploy(Database database, WorkloadParameters workload, ExecutionRecorder recorder)
      throws Exception;
}
