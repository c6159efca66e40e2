package dev.belfry.benchmarks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Times each {@link Feature} with a tenth of the jobs and with all of them. */
final class FeaturesScenario extends Scenario {
  private static final String SMALL = " small";
  private static final String LARGE = " large";
  private static final String GROWTH = " growth";

  FeaturesScenario() {
    super(
        "features",
        WorkloadParameters.of(5000),
        Stream.of(Feature.values()).flatMap(FeaturesScenario::rows).toList());
  }

  private static Stream<Row> rows(Feature feature) {
    return Stream.of(
        Row.lower(feature.label + ": small", feature + SMALL, " us", null),
        Row.lower(feature.label + ": ten times the jobs", feature + LARGE, " us", null),
        Row.lower(feature.label + ": growth", feature + GROWTH, "x", Target.of(2)));
  }

  @Override
  boolean supports(SchedulerAdapter adapter) {
    return !adapter.isPeer();
  }

  @Override
  Map<String, Double> measure(Trial large) throws Exception {
    Trial small =
        large.withWorkload(
            large.workload().withJobCount(Math.max(1, large.workload().jobCount() / 10)));
    Map<String, Double> metrics = new HashMap<>();
    for (Feature feature : Feature.values()) {
      List<Double> micros =
          large.measureBoth(
              () -> measureMicros(feature, small), () -> measureMicros(feature, large));
      metrics.put(feature + SMALL, micros.get(0));
      metrics.put(feature + LARGE, micros.get(1));
      metrics.put(feature + GROWTH, micros.get(1) / micros.get(0));
    }
    return metrics;
  }

  private static double measureMicros(Feature feature, Trial trial) throws Exception {
    try (Run run = trial.openRun()) {
      return feature.measureMicros(run);
    } catch (IllegalStateException e) {
      throw new IllegalStateException(feature + ": " + e.getMessage(), e);
    }
  }
}
