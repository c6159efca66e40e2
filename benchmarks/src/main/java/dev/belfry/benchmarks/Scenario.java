package dev.belfry.benchmarks;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** A workload, and the rows of the result table that it produces. */
abstract class Scenario implements AutoCloseable {
  /** The metric of a scenario that measures jobs a second. */
  static final String RATE = "rate";

  private final String name;
  private final WorkloadParameters workload;
  private final List<Row> rows;

  Scenario(String name, WorkloadParameters workload, List<Row> rows) {
    this.name = name;
    this.workload = workload;
    this.rows = rows;
  }

  /** Its name on the command line. */
  String name() {
    return name;
  }

  /** Its default workload, which options override. */
  WorkloadParameters workload() {
    return workload;
  }

  List<Row> rows() {
    return rows;
  }

  boolean supports(SchedulerAdapter adapter) {
    return true;
  }

  boolean usesSteps() {
    return false;
  }

  /** Whether the scheduler has the scenario's kind of job, and the scenario supports it. */
  final boolean appliesTo(SchedulerAdapter adapter) {
    return (usesSteps() ? adapter instanceof StepAdapter : adapter.supportsJobsWithoutSteps())
        && supports(adapter);
  }

  /** Whether an unmeasured trial precedes the rounds. */
  boolean needsWarmUp() {
    return true;
  }

  /** The heap limit in MB, or 0 for the default. */
  int heapMegabytes() {
    return 0;
  }

  /** Returns the metrics that its rows name, and those of {@link WriteCounters} if they apply. */
  abstract Map<String, Double> measure(Trial trial) throws Exception;

  /** Drops the databases that it retains between rounds. */
  @Override
  public void close() throws SQLException {}
}
