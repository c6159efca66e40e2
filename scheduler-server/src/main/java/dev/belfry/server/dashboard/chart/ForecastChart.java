package dev.belfry.server.dashboard.chart;

import dev.belfry.jdbc.internal.report.BacklogQueries;
import dev.belfry.jdbc.internal.report.BacklogQueries.Firing;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.server.dashboard.calendar.CalculatorFactory;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The chart of firings in the next 24 hours. */
public final class ForecastChart {
  private static final Duration BUCKET_WIDTH = Duration.ofMinutes(30);
  private static final int BUCKET_COUNT = 48;
  private static final Duration CACHE_TTL = Duration.ofSeconds(30);

  /** Beyond this many distinct schedules, a sample is computed. */
  private static final int MAX_SCHEDULES = 200;

  /** Per schedule and bucket. Further firings are extrapolated from their mean period. */
  private static final int MAX_COMPUTED_FIRINGS = 6;

  private record CacheEntry(Chart chart, Instant createdAt) {}

  /** Triggers that fire again at the same times after {@code due}. */
  private record Recurrence(Timing timing, Instant due) {}

  private final ServerStore store;
  private @Nullable CacheEntry cached;

  public ForecastChart(ServerStore store) {
    this.store = store;
  }

  /**
   * A chart that needed sampling is cached: it is expensive, and one more trigger would not be
   * visible in it.
   */
  public synchronized Chart buildChart(Instant now) {
    if (cached != null && cached.createdAt().plus(CACHE_TTL).isAfter(now)) {
      return cached.chart();
    }
    Instant first = Chart.floorToBucket(now, BUCKET_WIDTH);
    BacklogQueries.Upcoming ahead =
        store.reports().backlog().listUpcoming(first, BUCKET_WIDTH, BUCKET_COUNT);
    double[] once = new double[BUCKET_COUNT];
    double[] recurring = new double[BUCKET_COUNT];
    Map<Recurrence, Double> recurrences = new LinkedHashMap<>();
    for (Firing firing : ahead.firings()) {
      Timing timing = firing.recurringTiming();
      (timing == null ? once : recurring)[getBucketIndex(first, firing.due())] += firing.weight();
      if (timing != null) {
        boolean anyStart =
            timing.plan().schedule() instanceof Schedule.Cron && timing.start().isBefore(now);
        Timing shared = anyStart ? new Timing(timing.plan(), Instant.EPOCH, timing.end()) : timing;
        recurrences.merge(
            new Recurrence(shared, firing.due().isBefore(now) ? now : firing.due()),
            firing.weight(),
            Double::sum);
      }
    }
    List<Map.Entry<Recurrence, Double>> all = List.copyOf(recurrences.entrySet());
    int stride = 1 + all.size() / MAX_SCHEDULES;
    CalculatorFactory calculators = new CalculatorFactory(store.catalog());
    for (int i = 0; i < all.size(); i += stride) {
      double weight =
          all.subList(i, Math.min(i + stride, all.size())).stream()
              .mapToDouble(Map.Entry::getValue)
              .sum();
      Recurrence recurrence = all.get(i).getKey();
      calculators
          .createCalculator(recurrence.timing())
          .ifPresent(calculator ->
              addLaterFirings(calculator, recurrence.due(), first, weight, recurring));
    }
    boolean sampled = ahead.estimated() || stride > 1;
    List<Integer> indexes = IntStream.range(0, BUCKET_COUNT).boxed().toList();
    Chart chart =
        new Chart(
            Chart.Type.BARS,
            false,
            Chart.listBucketStarts(first, BUCKET_WIDTH, BUCKET_COUNT),
            List.of(
                Chart.series("Recurring", "info", indexes, i -> Math.rint(recurring[i])),
                Chart.series(
                    "Timers, retries and other single runs",
                    "idle",
                    indexes,
                    i -> Math.rint(once[i]))),
            sampled ? "Estimated from a sample" : "Frequent schedules are estimated",
            false);
    cached = sampled ? new CacheEntry(chart, now) : null;
    return chart;
  }

  private static int getBucketIndex(Instant first, Instant time) {
    return (int) Duration.between(first, time).dividedBy(BUCKET_WIDTH);
  }

  /** Adds the firings after {@code due} to their columns. */
  private static void addLaterFirings(
      FireTimeCalculator calculator, Instant due, Instant first, double weight, double[] counts) {
    Instant last = first.plus(BUCKET_WIDTH.multipliedBy(BUCKET_COUNT)).minusMillis(1);
    List<Instant> times =
        calculator.nominalsBetween(due.plusMillis(1), last).limit(MAX_COMPUTED_FIRINGS).toList();
    while (!times.isEmpty()) {
      Instant start = times.get(0);
      int column = getBucketIndex(first, start);
      Instant end = first.plus(BUCKET_WIDTH.multipliedBy(column + 1L));
      double count = (double) times.stream().filter(end::isAfter).count();
      if (count == MAX_COMPUTED_FIRINGS) {
        double periodMillis =
            Duration.between(start, times.get(MAX_COMPUTED_FIRINGS - 1)).toMillis()
                / (MAX_COMPUTED_FIRINGS - 1.0);
        count = Math.ceil(Duration.between(start, end).toMillis() / periodMillis);
      }
      counts[column] += count * weight;
      times = calculator.nominalsBetween(end, last).limit(MAX_COMPUTED_FIRINGS).toList();
    }
  }
}
