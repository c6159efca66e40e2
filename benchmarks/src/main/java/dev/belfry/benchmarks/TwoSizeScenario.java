package dev.belfry.benchmarks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A scenario of Belfry alone, measured with a tenth of its jobs and with all of them. */
abstract class TwoSizeScenario extends Scenario {
  private static final String SMALL = " small";

  TwoSizeScenario(String name, WorkloadParameters workload, Row... rows) {
    super(
        name,
        workload,
        Stream.of(rows)
            .flatMap(row ->
                Stream.of(copyRow(row, ": small", SMALL), copyRow(row, ": ten times the jobs", "")))
            .toList());
  }

  private static Row copyRow(Row row, String labelSuffix, String metricSuffix) {
    return new Row(
        row.label() + labelSuffix,
        row.metric() + metricSuffix,
        row.unit(),
        row.lowerIsBetter(),
        row.target());
  }

  /** Returns the metrics of one size. */
  abstract Map<String, Double> measureSize(Trial trial) throws Exception;

  @Override
  final boolean supports(SchedulerAdapter adapter) {
    return !adapter.isPeer();
  }

  @Override
  final Map<String, Double> measure(Trial large) throws Exception {
    Trial small =
        large.withWorkload(
            large.workload().withJobCount(Math.max(1, large.workload().jobCount() / 10)));
    List<Map<String, Double>> results =
        large.measureBoth(() -> measureSize(small), () -> measureSize(large));

    Map<String, Double> metrics = new HashMap<>(results.getLast());
    results.getFirst().forEach((metric, value) -> metrics.put(metric + SMALL, value));
    return metrics;
  }
}
