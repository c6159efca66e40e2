package dev.belfry.benchmarks;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares a scheduler on an empty database and on a populated one, which is filled only once. */
abstract class PopulatedDatabaseScenario extends Scenario {
  private @Nullable Database server;
  private final Map<SchedulerAdapter, Database> populated = new HashMap<>();

  PopulatedDatabaseScenario(String name, WorkloadParameters workload, Row... rows) {
    super(name, workload, List.of(rows));
  }

  /** Stores the background rows, none of which may run. */
  abstract void populate(Run run) throws Exception;

  /** Takes the same measurement on either database. */
  abstract Map<String, Double> takeSample(Run run) throws Exception;

  /**
   * The key under which a metric's value on the populated database appears as a percentage of the
   * baseline.
   */
  static String toRelativeKey(String metric) {
    return metric + " %";
  }

  /** The key of a metric's value on the empty database. */
  static String toBaselineKey(String metric) {
    return metric + " baseline";
  }

  @Override
  boolean supports(SchedulerAdapter adapter) {
    return !adapter.isPeer();
  }

  @Override
  Map<String, Double> measure(Trial trial) throws Exception {
    Database database = populated(trial);
    List<Map<String, Double>> samples =
        trial.measureBoth(
            () -> sampleAndClose(Run.on(database, trial)), () -> sampleAndClose(trial.openRun()));
    Map<String, Double> metrics = new HashMap<>(samples.get(0));
    samples
        .get(1)
        .forEach((metric, baseline) -> {
          metrics.put(toBaselineKey(metric), baseline);
          metrics.put(
              toRelativeKey(metric), 100 * Objects.requireNonNull(metrics.get(metric)) / baseline);
        });
    return metrics;
  }

  @Override
  public void close() throws SQLException {
    for (Database database : populated.values()) {
      Objects.requireNonNull(server).drop(database);
    }
    populated.clear();
  }

  private Map<String, Double> sampleAndClose(Run run) throws Exception {
    try (run) {
      return takeSample(run);
    }
  }

  private Database populated(Trial trial) throws Exception {
    Database database = populated.get(trial.adapter());
    if (database == null) {
      server = trial.server();
      database = server.create();
      populated.put(trial.adapter(), database);
      try (Run run = Run.on(database, trial)) {
        populate(run);
      }
    }
    return database;
  }
}
