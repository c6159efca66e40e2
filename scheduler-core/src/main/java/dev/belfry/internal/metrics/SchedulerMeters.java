package dev.belfry.internal.metrics;

import dev.belfry.Belfry;
import dev.belfry.RunObserver;
import dev.belfry.model.Attempt;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobMetrics;
import dev.belfry.model.Outcome;
import dev.belfry.store.Cluster;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All of Belfry's meters. Attempts are counted where they are reported, so their meters add up
 * across processes. The gauges are read from the store by {@link #refresh}, so they are the same in
 * every process.
 */
public final class SchedulerMeters implements RunObserver {
  /** A scrape waits twice at most, which stays below Prometheus's default timeout of 10 s. */
  private static final Duration STORE_TIMEOUT = Duration.ofSeconds(4);

  private final Cluster cluster;
  private final MeterScope scope;
  private final RunMeters runMeters;
  private final JobCounters jobCounters;
  private final ClusterGauges clusterGauges;
  private @Nullable Future<ClusterSnapshot> pendingSnapshot;

  public SchedulerMeters(Cluster cluster, MeterRegistry registry, Tags commonTags) {
    this.cluster = cluster;
    scope = new MeterScope(registry, commonTags);
    runMeters = new RunMeters(scope);
    jobCounters = new JobCounters(scope);
    clusterGauges = new ClusterGauges(scope);
  }

  /** Measures the attempts that run on {@code node}. */
  public void observeNode(Belfry node) {
    Gauge.builder("belfry.runs.active", node, Belfry::busyWorkers)
        .description("Jobs that are running in this process")
        .tags(scope.createTags())
        .register(scope.registry());
    node.addRunObserver(this);
  }

  @Override
  public void ended(Attempt attempt, Outcome outcome, Duration lateness, Duration duration) {
    recordStart(attempt, lateness);
    recordEnd(RunLabels.of(attempt.job()), outcome, duration);
  }

  public void recordStart(Attempt attempt, Duration lateness) {
    runMeters.recordStart(attempt, clampToZero(lateness));
  }

  public void recordEnd(RunLabels labels, Outcome outcome, Duration duration) {
    runMeters.recordEnd(labels, outcome, clampToZero(duration));
    jobCounters.record(labels.job(), outcome, clampToZero(duration));
  }

  /** Reads the gauges from the store. While that is down, they are removed. */
  public void refresh() throws InterruptedException {
    Optional<ClusterSnapshot> snapshot = awaitQuery(startSnapshot());
    synchronized (this) {
      clusterGauges.publish(snapshot);
      snapshot.ifPresent(state ->
          jobCounters.publish(
              state.jobs().stream().map(JobMetrics::job).collect(Collectors.toSet())));
    }
  }

  /** Runs a query that a scrape depends on. Returns empty if the store is down or too slow. */
  public static <T> Optional<T> queryStore(Supplier<T> query) throws InterruptedException {
    return awaitQuery(CompletableFuture.supplyAsync(query, Thread::startVirtualThread));
  }

  /** Concurrent refreshes share one read, so that they hold at most one connection. */
  private synchronized Future<ClusterSnapshot> startSnapshot() {
    if (pendingSnapshot == null || pendingSnapshot.isDone()) {
      pendingSnapshot =
          CompletableFuture.supplyAsync(
              () -> ClusterSnapshot.read(cluster), Thread::startVirtualThread);
    }
    return pendingSnapshot;
  }

  private static <T> Optional<T> awaitQuery(Future<T> query) throws InterruptedException {
    try {
      return Optional.of(query.get(STORE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS));
    } catch (TimeoutException e) {
      return Optional.empty();
    } catch (ExecutionException e) {
      return switch (e.getCause()) {
        case BelfryException _ -> Optional.empty();
        case RuntimeException cause -> throw cause;
        case null, default -> throw new IllegalStateException(e);
      };
    }
  }

  private static Duration clampToZero(Duration duration) {
    return duration.isNegative() ? Duration.ZERO : duration;
  }
}
