package dev.belfry.benchmarks;

import org.jspecify.annotations.Nullable;

/**
 * The bound that Belfry's metric should reach: a minimum, or a maximum where lower is better.
 *
 * @param relative whether the bound is a multiple of another scheduler's metric
 * @param referenceName that scheduler; null for the best peer
 */
record Target(double bound, boolean relative, @Nullable String referenceName) {
  static Target of(double bound) {
    return new Target(bound, false, null);
  }

  static Target timesBestPeer(double factor) {
    return new Target(factor, true, null);
  }

  static Target times(double factor, String adapter) {
    return new Target(factor, true, adapter);
  }
}
