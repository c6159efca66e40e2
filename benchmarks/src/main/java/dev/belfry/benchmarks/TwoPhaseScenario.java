package dev.belfry.benchmarks;

import java.util.List;
import java.util.Map;

/** A scenario whose loading and measurement share only the database, so two JVMs can run them. */
abstract class TwoPhaseScenario extends Scenario {
  TwoPhaseScenario(String name, WorkloadParameters workload, List<Row> rows) {
    super(name, workload, rows);
  }

  /** Deploys the trial's scheduler on a new database. */
  Run openRun(Trial trial) throws Exception {
    return trial.openRun();
  }

  /** Stores the jobs that must exist before the measurement. */
  void loadJobs(Run run) throws Exception {}

  /** Starts the nodes and returns the metrics. */
  abstract Map<String, Double> measureLoaded(Run run) throws Exception;

  @Override
  final Map<String, Double> measure(Trial trial) throws Exception {
    try (Run run = openRun(trial)) {
      loadJobs(run);
      return measureLoaded(run);
    }
  }
}
