package dev.belfry.spring.internal.instance;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * Measures how long consecutive passes have found an instance absent. A pass that finds it running,
 * or fails before it checks, restarts the period. Not thread-safe.
 */
final class GracePeriodTracker {
  private final Duration period;

  /** For each absent instance, the monotonic time at which it was first found absent. */
  private Map<UUID, Long> currentPass = new HashMap<>();

  private Map<UUID, Long> previousPass = Map.of();

  GracePeriodTracker(Duration period) {
    this.period = period;
  }

  void beginPass() {
    previousPass = currentPass;
    currentPass = new HashMap<>();
  }

  /** Records that the instance is absent, and returns whether the period has elapsed. */
  boolean recordAbsence(UUID instance) {
    long nowNanos = System.nanoTime();
    long sinceNanos = previousPass.getOrDefault(instance, nowNanos);
    currentPass.put(instance, sinceNanos);
    return Duration.ofNanos(nowNanos - sinceNanos).compareTo(period) >= 0;
  }
}
