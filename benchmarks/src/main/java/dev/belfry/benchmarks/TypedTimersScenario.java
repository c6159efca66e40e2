package dev.belfry.benchmarks;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Typed timers against plain timers with the same data: the rates of adding and of running them.
 */
final class TypedTimersScenario extends Scenario {
  private static final String ADD = "Bulk adds";
  private static final String DRAIN = "Backlog";
  private static final String PLAIN = " of plain timers";
  private static final String TYPED = " of typed timers";
  private static final String RATIO = ", typed against plain";

  /** Rounds differ by more than this, so a smaller gap means that both are as fast. */
  private static final int TOLERANCE_PERCENT = 5;

  TypedTimersScenario() {
    super(
        "typed-timers",
        WorkloadParameters.of(60_000),
        Stream.concat(
                Stream.of(ADD, DRAIN).flatMap(TypedTimersScenario::createRows),
                Stream.of(PLAIN, TYPED)
                    .map(kind ->
                        Row.lower(
                            "WAL for each run" + kind,
                            WriteCounters.WAL_BYTES + kind,
                            " bytes",
                            null)))
            .toList());
  }

  private static Stream<Row> createRows(String work) {
    return Stream.of(
        Row.higher(work + PLAIN, work + PLAIN, "/s", null),
        Row.higher(work + TYPED, work + TYPED, "/s", null),
        Row.higher(work + RATIO, work + RATIO, "%", Target.of(100 - TOLERANCE_PERCENT)));
  }

  @Override
  boolean supports(SchedulerAdapter adapter) {
    return !adapter.isPeer();
  }

  @Override
  Map<String, Double> measure(Trial trial) throws Exception {
    Map<String, Double> metrics = new HashMap<>();
    trial
        .measureBoth(() -> measureTimers(trial, false), () -> measureTimers(trial, true))
        .forEach(metrics::putAll);
    for (String work : List.of(ADD, DRAIN)) {
      metrics.put(
          work + RATIO,
          100 * metrics.getOrDefault(work + TYPED, 0.0) / metrics.getOrDefault(work + PLAIN, 0.0));
    }
    return metrics;
  }

  private static Map<String, Double> measureTimers(Trial trial, boolean typed) throws Exception {
    String kind = typed ? TYPED : PLAIN;
    try (Run run =
        CustomJobAdapter.openRun(
            trial,
            1,
            typed ? TypedTimersScenario::deployTypedTimers : TimerDeployment::ofPlainTimers)) {
      Instant now = Instant.now();
      double addRate = run.forEachBatch(ids -> run.deployment().addAll(ids, _ -> now));
      Map<String, Double> metrics = new HashMap<>(Map.of(ADD + kind, addRate));
      run.drain().forEach((counter, value) -> metrics.put(counter + kind, value));
      metrics.put(DRAIN + kind, run.recorder().getRate());
      return metrics;
    }
  }

  private static Deployment deployTypedTimers(
      Database database, WorkloadParameters workload, ExecutionRecorder recorder) throws Exception {
    return TimerDeployment.ofTypedTimers(
        database,
        workload,
        recorder,
        node -> (order, _) -> recorder.executeJob("" + order.id(), node, order.payload()));
  }
}
