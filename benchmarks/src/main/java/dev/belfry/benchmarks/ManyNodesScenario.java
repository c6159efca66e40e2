package dev.belfry.benchmarks;

import java.util.List;
import java.util.Map;

/** Whether four times the nodes maintain throughput and balance the load. */
final class ManyNodesScenario extends Scenario {
  private static final String RELATIVE_RATE = "kept";
  private static final String MIN_NODE_SHARE = "least share";

  ManyNodesScenario() {
    super(
        "many-nodes",
        WorkloadParameters.of(100_000).withNodeCount(8),
        List.of(
            Row.rate("8 nodes", null),
            Row.higher("8 nodes: rate against 2 nodes", RELATIVE_RATE, "%", Target.of(80)),
            Row.higher(
                "8 nodes: least loaded node's runs against an even share",
                MIN_NODE_SHARE,
                "%",
                Target.of(50))));
  }

  /** A slow scheduler's few jobs would finish before all its nodes had started. */
  @Override
  boolean supports(SchedulerAdapter adapter) {
    return !adapter.isSlow();
  }

  @Override
  Map<String, Double> measure(Trial unscaled) throws Exception {
    Trial many = unscaled.scaled();
    Trial two = many.withWorkload(many.workload().withNodeCount(2));
    List<ExecutionRecorder> ledgers = many.measureBoth(() -> drain(many), () -> drain(two));
    return Map.of(
        RATE, ledgers.get(0).getRate(),
        RELATIVE_RATE, 100 * ledgers.get(0).getRate() / ledgers.get(1).getRate(),
        MIN_NODE_SHARE, ledgers.get(0).getMinNodeSharePercent());
  }

  private static ExecutionRecorder drain(Trial trial) throws Exception {
    try (Run run = trial.openRun()) {
      run.addBacklog();
      run.drain();
      return run.recorder();
    }
  }
}
