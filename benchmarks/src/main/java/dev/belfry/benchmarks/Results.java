package dev.belfry.benchmarks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;

/** Every scheduler's metrics from the rounds of one scenario. */
final class Results {
  private final Map<String, List<Map<String, Double>>> rounds = new HashMap<>();
  private final Set<String> failed = new HashSet<>();

  void add(String adapter, Map<String, Double> metrics) {
    rounds.computeIfAbsent(adapter, name -> new ArrayList<>()).add(metrics);
  }

  /** One failed round discards all of the scheduler's metrics. */
  void markFailed(String adapter) {
    failed.add(adapter);
  }

  boolean failed(String adapter) {
    return failed.contains(adapter);
  }

  OptionalDouble getMedian(String adapter, String metric) {
    double[] values =
        rounds.getOrDefault(adapter, List.of()).stream()
            .map(metrics -> metrics.get(metric))
            .filter(Objects::nonNull)
            .mapToDouble(Double::doubleValue)
            .sorted()
            .toArray();
    return values.length == 0 || failed(adapter)
        ? OptionalDouble.empty()
        : OptionalDouble.of((values[(values.length - 1) / 2] + values[values.length / 2]) / 2);
  }
}
