package dev.belfry.benchmarks;

import org.jspecify.annotations.Nullable;

/**
 * One line of the table.
 *
 * @param metric the key of what {@link Scenario#measure} returns
 * @param lowerIsBetter decides which peer is the best
 * @param target for Belfry; null if the row has no target
 */
record Row(
    String label, String metric, String unit, boolean lowerIsBetter, @Nullable Target target) {
  static Row rate(String label, @Nullable Target target) {
    return higher(label, Scenario.RATE, "/s", target);
  }

  static Row higher(String label, String metric, String unit, @Nullable Target target) {
    return new Row(label, metric, unit, false, target);
  }

  static Row lower(String label, String metric, String unit, @Nullable Target target) {
    return new Row(label, metric, unit, true, target);
  }
}
