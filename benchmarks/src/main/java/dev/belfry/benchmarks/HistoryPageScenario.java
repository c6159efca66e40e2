package dev.belfry.benchmarks;

import dev.belfry.model.RunQuery;
import dev.belfry.store.Runs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Whether a page of history takes longer as history spans more days. The job count is per day. */
final class HistoryPageScenario extends Scenario {
  private static final List<Integer> DAY_COUNTS = List.of(1, 366, 1583);
  private static final String GROWTH = "growth";
  private static final int PAGE_SIZE = 50;
  private static final int QUERY_COUNT = 301;

  HistoryPageScenario() {
    super("history", WorkloadParameters.of(100), createRows());
  }

  private static List<Row> createRows() {
    List<Row> rows = new ArrayList<>();
    for (int dayCount : DAY_COUNTS) {
      String label = formatDays(dayCount);
      rows.add(Row.lower("A page of history, with " + label + " stored", label, " ms", null));
    }
    rows.add(Row.lower("The slowest of these, against 1 day", GROWTH, "x", Target.of(1.5)));
    return rows;
  }

  private static String formatDays(int dayCount) {
    return dayCount == 1 ? "1 day" : dayCount + " days";
  }

  @Override
  boolean supports(SchedulerAdapter adapter) {
    return !adapter.isPeer();
  }

  @Override
  Map<String, Double> measure(Trial trial) throws Exception {
    Map<String, Double> metrics = new HashMap<>();
    List<Double> millis = new ArrayList<>();
    for (int dayCount : DAY_COUNTS) {
      millis.add(measurePageMillis(trial, dayCount));
      metrics.put(formatDays(dayCount), millis.getLast());
    }
    metrics.put(GROWTH, Collections.max(millis) / millis.getFirst());
    return metrics;
  }

  /** Returns the median time. No node runs meanwhile, so retention deletes nothing. */
  private static double measurePageMillis(Trial trial, int dayCount) throws Exception {
    int runsPerDay = Math.max(PAGE_SIZE, trial.workload().jobCount());
    Trial singleJob = trial.withWorkload(trial.workload().withJobCount(1));
    try (Run loader = singleJob.openRun()) {
      loader.addBacklog();
      loader.drain();
      String age = "i * " + Duration.ofDays(1).toMillis() + " / " + runsPerDay;
      loader
          .database()
          .replicateRow(
              "belfry.history",
              (long) dayCount * runsPerDay - 1,
              Map.of(
                  "id", "id - ((" + age + ") << 20)",
                  "occurrence", "gen_random_uuid()",
                  "scheduled_at", "scheduled_at - " + age,
                  "started_at", "started_at - " + age,
                  "ended_at", "ended_at - " + age));
      try (Run reader = Run.on(loader.database(), singleJob)) {
        Runs runs = reader.belfry().client().runs();
        double[] millis = new double[QUERY_COUNT];
        for (int i = 0; i < QUERY_COUNT; i++) {
          long start = System.nanoTime();
          int rowCount = runs.list(RunQuery.ALL.page(null, PAGE_SIZE)).size();
          millis[i] = (System.nanoTime() - start) / 1e6;
          if (rowCount != PAGE_SIZE) {
            throw new IllegalStateException(
                "Expected a page of " + PAGE_SIZE + " runs, but got " + rowCount);
          }
        }
        Arrays.sort(millis);
        return millis[QUERY_COUNT / 2];
      }
    }
  }
}
