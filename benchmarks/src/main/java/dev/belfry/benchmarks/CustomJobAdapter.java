package dev.belfry.benchmarks;

/** A scheduler that a scenario deploys with another kind of job. */
record CustomJobAdapter(SchedulerAdapter scheduler, double jobCountFactor, Deployer deployer)
    implements SchedulerAdapter {
  /** As {@link SchedulerAdapter#deploy}. */
  interface Deployer {
    Deployment deploy(Database database, WorkloadParameters workload, ExecutionRecorder recorder)
        throws Exception;
  }

  /** Opens a run of {@code trial} whose job count is multiplied by {@code jobCountFactor}. */
  static Run openRun(Trial trial, double jobCountFactor, Deployer deployer) throws Exception {
    SchedulerAdapter adapter = new CustomJobAdapter(trial.adapter(), jobCountFactor, deployer);
    return new Trial(trial.server(), adapter, trial.workload(), trial.round()).scaled().openRun();
  }

  @Override
  public String name() {
    return scheduler.name();
  }

  @Override
  public boolean isPeer() {
    return scheduler.isPeer();
  }

  @Override
  public Deployment deploy(
      Database database, WorkloadParameters workload, ExecutionRecorder recorder) throws Exception {
    return deployer.deploy(database, workload, recorder);
  }
}
