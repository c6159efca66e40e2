package dev.belfry.benchmarks;

import dev.belfry.Belfry;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import java.util.Properties;
import org.quartz.SchedulerException;

/** Belfry over JDBC, with its default settings except for the worker count. */
record BelfryAdapter() implements StepAdapter {
  @Override
  public String name() {
    return "belfry";
  }

  @Override
  public double jobCountFactor() {
    return 1;
  }

  @Override
  public boolean isPeer() {
    return false;
  }

  @Override
  public Deployment deploy(
      Database database, WorkloadParameters workload, ExecutionRecorder recorder) throws Exception {
    return new BelfryDeployment(
        workload,
        recorder,
        connect(database, workload),
        () -> connect(database, workload),
        () -> {});
  }

  /** Creates a scheduler that is not started. */
  static Belfry connect(Database database, WorkloadParameters workload) throws SchedulerException {
    Properties properties =
        SchedulerDeployment.createProperties(database, "benchmark", workload.workerCount());
    return new BelfrySchedulerFactory(properties).getScheduler();
  }

  @Override
  public String getStoredResultsQuery() {
    return "SELECT result FROM belfry.step";
  }

  @Override
  public Deployment deployWithSteps(
      Database database, WorkloadParameters workload, ExecutionRecorder recorder, ThreeStepJob job)
      throws Exception {
    return TimerDeployment.ofTypedTimers(
        database,
        workload,
        recorder,
        node ->
            (order, run) ->
                job.execute(
                    order.id(),
                    node,
                    order.payload(),
                    (name, body) -> run.executeStep(name, String.class, body::call)));
  }
}
