package dev.belfry.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Another scenario's rate over HTTP, against Belfry's own over JDBC. */
final class OverHttpScenario extends Scenario {
  private static final String SHARE = "share";

  private final Scenario delegate;

  OverHttpScenario(String name, String label, Scenario delegate) {
    super(
        name,
        delegate.workload(),
        List.of(
            Row.rate(label, null),
            Row.higher("The same, against JDBC", SHARE, "%", Target.of(50))));
    this.delegate = delegate;
  }

  @Override
  boolean supports(SchedulerAdapter adapter) {
    return !adapter.isPeer();
  }

  @Override
  Map<String, Double> measure(Trial direct) throws Exception {
    Trial remote =
        new Trial(direct.server(), new BelfryHttpAdapter(), direct.workload(), direct.round());
    List<Map<String, Double>> both =
        direct.measureBoth(() -> delegate.measure(remote), () -> delegate.measure(direct));
    Map<String, Double> metrics = new HashMap<>(both.get(0));
    metrics.put(
        SHARE, 100 * requireNonNull(metrics.get(RATE)) / requireNonNull(both.get(1).get(RATE)));
    return metrics;
  }
}
