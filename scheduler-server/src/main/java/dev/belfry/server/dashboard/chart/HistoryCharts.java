package dev.belfry.server.dashboard.chart;

import static java.util.Objects.requireNonNull;

import dev.belfry.jdbc.internal.report.BacklogSamples;
import dev.belfry.jdbc.internal.report.HistoryQueries;
import dev.belfry.jdbc.internal.report.HistoryQueries.Bucket;
import dev.belfry.jdbc.internal.service.ServerStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The charts of recent history. A bucket is cached for good once no run can be added to it. */
public final class HistoryCharts {
  /** The time range that the overview shows. */
  public enum Period {
    HOUR("Hour", 1, 60),
    DAY("Day", 30, 48),
    WEEK("Week", 180, 56);

    private final String label;
    private final Duration width;
    private final int columns;

    Period(String label, int minutes, int columns) {
      this.label = label;
      width = Duration.ofMinutes(minutes);
      this.columns = columns;
    }

    public String label() {
      return label;
    }

    public Duration width() {
      return width;
    }
  }

  /** After this long, a request leaves the remaining buckets to the next request. */
  private static final Duration QUERY_TIME_BUDGET = Duration.ofMillis(100);

  /** A claim that began in a bucket has committed by this long after the bucket ends. */
  private static final Duration COMMIT_DELAY = Duration.ofSeconds(15);

  /** A bucket that may still grow is counted again after this long. */
  private static final Duration CACHE_TTL = Duration.ofSeconds(3);

  private record CacheEntry(Bucket bucket, Instant expiresAt) {}

  private final HistoryQueries history;
  private final BacklogSamples backlogSamples;
  private final Map<Period, Map<Long, CacheEntry>> cache = new ConcurrentHashMap<>();

  public HistoryCharts(ServerStore store) {
    history = store.reports().history();
    backlogSamples = store.reports().backlogSamples();
  }

  public Map<String, Chart> buildCharts(Period period, Instant now) {
    Instant first =
        Chart.floorToBucket(now, period.width)
            .minus(period.width.multipliedBy(period.columns - 1L));
    List<Long> times = Chart.listBucketStarts(first, period.width, period.columns);
    Map<Long, Bucket> buckets = loadBuckets(period, times, now);
    boolean partial = buckets.size() < times.size();
    boolean estimated = buckets.values().stream().anyMatch(Bucket::estimated);
    Map<Long, Long> peaks = backlogSamples.listPeaks(first, period.width);
    List<Chart.Series> outcomes =
        Chart.buildOutcomeSeries(
            times, (time, category) -> countOutcomes(buckets.get(time), category));
    List<Chart.Series> lateness =
        List.of(
            Chart.series(
                "Median", "info", times, time -> getLatenessQuantile(buckets.get(time), 0.5)),
            Chart.series(
                "95th percentile",
                "warn",
                times,
                time -> getLatenessQuantile(buckets.get(time), 0.95)));
    Chart.Series backlog =
        Chart.series(
            "Waiting",
            "info",
            times,
            time -> peaks.containsKey(time) ? (Double) peaks.get(time).doubleValue() : null);
    String counting = estimated ? "Estimated past 100,000 a column" : "";
    return Map.of(
        "runs",
            new Chart(
                Chart.Type.BARS, false, times, outcomes, partial ? "Counting…" : counting, partial),
        "lateness",
            new Chart(
                Chart.Type.LINES,
                true,
                times,
                lateness,
                "From up to " + HistoryQueries.SAMPLE_SIZE + " runs a point",
                partial),
        "backlog",
            new Chart(
                Chart.Type.LINES,
                false,
                times,
                List.of(backlog),
                "Counted while a server runs",
                partial));
  }

  private Map<Long, Bucket> loadBuckets(Period period, List<Long> times, Instant now) {
    long startNanos = System.nanoTime();
    Map<Long, CacheEntry> entries = cache.computeIfAbsent(period, any -> new ConcurrentHashMap<>());
    entries.keySet().retainAll(times);
    Set<Instant> activeBuckets = history.listActiveBuckets(period.width);
    // Uncached buckets go first, or a busy newest bucket could consume every time budget.
    List<Long> staleTimes =
        times.stream()
            .filter(time ->
                !entries.containsKey(time)
                    || requireNonNull(entries.get(time)).expiresAt().isBefore(now))
            .sorted(
                Comparator.<Long, Boolean>comparing(entries::containsKey)
                    .thenComparing(Comparator.reverseOrder()))
            .toList();
    for (long time : staleTimes) {
      Instant start = Instant.ofEpochMilli(time);
      Instant end = start.plus(period.width);
      boolean isFinal = end.plus(COMMIT_DELAY).isBefore(now) && !activeBuckets.contains(start);
      entries.put(
          time,
          new CacheEntry(
              history.summarizeBucket(start, end), isFinal ? Instant.MAX : now.plus(CACHE_TTL)));
      if (System.nanoTime() - startNanos > QUERY_TIME_BUDGET.toNanos()) {
        break;
      }
    }
    Map<Long, Bucket> buckets = new HashMap<>();
    entries.forEach((time, counted) -> buckets.put(time, counted.bucket()));
    return buckets;
  }

  private static @Nullable Double countOutcomes(
      @Nullable Bucket bucket, Chart.OutcomeCategory category) {
    return bucket == null
        ? null
        : (Double)
            bucket.outcomes().entrySet().stream()
                .filter(count -> Chart.OutcomeCategory.of(count.getKey()) == category)
                .mapToDouble(Map.Entry::getValue)
                .sum();
  }

  private static @Nullable Double getLatenessQuantile(@Nullable Bucket bucket, double quantile) {
    if (bucket == null || bucket.lateness().isEmpty()) {
      return null;
    }
    double[] sorted =
        bucket.lateness().stream()
            .mapToDouble(late -> (double) Math.max(0, late.toMillis()))
            .sorted()
            .toArray();
    return sorted[(int) Math.ceil(quantile * sorted.length) - 1];
  }
}
