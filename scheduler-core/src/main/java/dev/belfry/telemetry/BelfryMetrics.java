package dev.belfry.telemetry;

import dev.belfry.Belfry;
import dev.belfry.internal.engine.BackgroundLoop;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.internal.metrics.SchedulerMeters;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;

/**
 * Publishes a scheduler's meters, tagged with its cluster's name. It needs {@code
 * io.micrometer:micrometer-core}.
 *
 * @param refreshInterval how often the gauges of queues, nodes and jobs are read from the store,
 *     until the scheduler shuts down
 */
public record BelfryMetrics(Belfry scheduler, Duration refreshInterval) implements MeterBinder {
  public BelfryMetrics {
    if (refreshInterval.toMillis() < 100) {
      throw new IllegalArgumentException(
          "The refresh interval of metrics must be at least 100 ms, but was " + refreshInterval);
    }
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    BelfryScheduler node = BelfryScheduler.unwrap(scheduler);
    SchedulerMeters meters =
        new SchedulerMeters(node.cluster(), registry, Tags.of("cluster", node.getSchedulerName()));
    meters.observeNode(node);
    BackgroundLoop loop =
        new BackgroundLoop(
            "belfry-metrics",
            true,
            () -> {
              meters.refresh();
              Thread.sleep(refreshInterval);
            });
    node.addCloseAction(loop::stop);
    loop.start();
  }
}
