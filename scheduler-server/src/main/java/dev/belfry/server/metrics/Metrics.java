package dev.belfry.server.metrics;

import dev.belfry.Belfry;
import dev.belfry.internal.metrics.RunLabels;
import dev.belfry.internal.metrics.SchedulerMeters;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.jdbc.internal.service.WorkerDirectory;
import dev.belfry.jdbc.internal.service.WorkerDirectory.OwnedRun;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Completion;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A server's meters in Prometheus's format. They include the runs of the workers that it serves.
 */
public final class Metrics implements AutoCloseable {
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  /** The whole reply to a scrape whose token cannot be checked, as the database is down. */
  public static final String STORE_DOWN = "# TYPE belfry_store_up gauge\nbelfry_store_up 0.0\n";

  /** An entry stays behind if its run is lost, or is completed through another server. */
  private static final int MAX_CACHED_RUNS = 20_000;

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final SchedulerMeters meters;
  private final WorkerDirectory workers;
  private final Map<OwnedRun, RunLabels> labelsByRun = new ConcurrentHashMap<>();

  public Metrics(ServerStore store) {
    meters = new SchedulerMeters(store.cluster(), registry, Tags.empty());
    workers = store.workers();
    List.of(
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
  }

  public void observeNode(Belfry node) {
    meters.observeNode(node);
  }

  /** Counts runs that went to a remote worker. Their claim time counts as their start. */
  public void recordClaims(long node, Claims claims) {
    if (labelsByRun.size() > MAX_CACHED_RUNS) {
      labelsByRun.clear();
    }
    for (Claims.Claim claim : claims.runs()) {
      labelsByRun.put(new OwnedRun(node, claim.id()), RunLabels.of(claim.attempt().job()));
      meters.recordStart(claim.attempt(), Duration.between(claim.attempt().due(), claims.now()));
    }
  }

  /**
   * Stores a remote worker's completions, and counts them. A completion names only its run, so the
   * job of one that another server claimed is read first.
   *
   * @param writer stores completions, and returns the ids of the runs to send again
   */
  public List<Long> recordCompletions(
      List<Completion> completions, Function<List<Completion>, List<Long>> writer) {
    List<Long> uncached =
        completions.stream()
            .filter(completion -> !labelsByRun.containsKey(getOwnedRun(completion)))
            .map(Completion::run)
            .toList();
    Map<OwnedRun, RunLabels> stored =
        uncached.isEmpty() ? Map.of() : workers.findRunLabels(uncached);
    List<Long> retryRunIds = writer.apply(completions);
    Set<Long> retried = Set.copyOf(retryRunIds);
    for (Completion completion : completions) {
      if (!retried.contains(completion.run())) {
        RunLabels cached = labelsByRun.remove(getOwnedRun(completion));
        recordEnd(completion, cached != null ? cached : stored.get(getOwnedRun(completion)));
      }
    }
    return retryRunIds;
  }

  private static OwnedRun getOwnedRun(Completion completion) {
    return new OwnedRun(completion.node(), completion.run());
  }

  /**
   * {@code labels} is null if the run is another node's, or had ended, as for a repeated request.
   */
  private void recordEnd(Completion completion, @Nullable RunLabels labels) {
    AttemptResult result = completion.result();
    Instant start = completion.started();
    Instant end = completion.ended();
    if (result != null && labels != null) {
      meters.recordEnd(
          labels,
          result.outcome(),
          start == null || end == null ? Duration.ZERO : Duration.between(start, end));
    }
  }

  /** All metrics as text. While the database is down, its gauges are omitted. */
  public String scrape() throws InterruptedException {
    meters.refresh();
    return registry.scrape();
  }

  @Override
  public void close() {
    registry.close();
  }
}
