package dev.belfry.benchmarks;

/** A scheduler whose jobs can have steps. */
interface StepAdapter extends SchedulerAdapter {
  /** Selects one column of text in which the stored results of steps occur. */
  String getStoredResultsQuery();

  /** As {@link #deploy}, but each job that {@link Deployment#addAll} adds runs {@code job}. */
  Deployment deployWithSteps(
      Database database, WorkloadParameters workload, ExecutionRecorder recorder, ThreeStepJob job)
      throws Exception;
}
