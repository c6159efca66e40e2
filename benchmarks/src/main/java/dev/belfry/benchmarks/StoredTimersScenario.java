package dev.belfry.benchmarks;

import dev.belfry.model.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Whether millions of timers due next year reduce throughput. */
final class StoredTimersScenario extends PopulatedDatabaseScenario {
  private static final String ADD = "add";
  private static final String CANCEL = "cancel";
  private static final String CANCELLED_PREFIX = "doomed-";
  private static final int HEAP_MEGABYTES = 256;

  private final int storedCount;

  StoredTimersScenario(int storedCount) {
    super(
        "stored-timers",
        WorkloadParameters.of(40_000),
        createRow(storedCount, "add", ADD),
        createRow(storedCount, "cancel", CANCEL),
        createRow(storedCount, "drain", RATE));
    this.storedCount = storedCount;
  }

  private static Row createRow(int stored, String delegate, String metric) {
    String label =
        "%s timers stored, %d MB heap: %s rate against none"
            .formatted(ResultTable.formatNumber(stored), HEAP_MEGABYTES, delegate);
    return Row.higher(label, toRelativeKey(metric), "%", Target.of(80));
  }

  @Override
  int heapMegabytes() {
    return HEAP_MEGABYTES;
  }

  @Override
  void populate(Run run) throws Exception {
    run.belfry().storeTimers(run.database(), storedCount, getNextYear());
  }

  @Override
  Map<String, Double> takeSample(Run run) throws Exception {
    BelfryDeployment belfry = run.belfry();
    Instant nextYear = getNextYear();
    double added =
        run.forEachBatch(ids -> belfry.addTimers(CANCELLED_PREFIX, ids, nextYear::plusMillis));
    double cancelled = run.forEachBatch(ids -> cancelTimers(belfry, ids));
    Instant now = Instant.now();
    run.forEachBatch(ids -> belfry.addTimers(ids, id -> now));
    run.drain();
    return Map.of(ADD, added, CANCEL, cancelled, RATE, run.recorder().getRate());
  }

  private static void cancelTimers(BelfryDeployment belfry, List<Integer> ids) {
    List<Cancellation> cancellations =
        belfry.client().cancelTimers(ids.stream().map(id -> CANCELLED_PREFIX + id).toList());
    if (Collections.frequency(cancellations, Cancellation.CANCELLED) != ids.size()) {
      throw new IllegalStateException(
          "Not every timer was cancelled: " + Set.copyOf(cancellations));
    }
  }

  private static Instant getNextYear() {
    return Instant.now().plus(Duration.ofDays(365));
  }
}
