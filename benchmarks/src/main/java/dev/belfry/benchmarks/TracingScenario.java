package dev.belfry.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.belfry.Belfry;
import dev.belfry.JobInterceptor;
import dev.belfry.telemetry.OpenTelemetryTracing;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The backlog with and without tracing. Every span is sampled and batched, but none is sent. */
final class TracingScenario extends Scenario {
  private static final String TRACED_RATE = "traced";
  private static final String TRACED_WAL_BYTES = "traced WAL";
  private static final String RATIO = "ratio";

  TracingScenario(WorkloadParameters workload) {
    super(
        "tracing",
        workload,
        List.of(
            Row.rate("Backlog with tracing off", null),
            Row.higher("Backlog with tracing on", TRACED_RATE, "/s", null),
            Row.higher("Tracing on against off", RATIO, "x", null),
            Row.lower("WAL for each traced run", TRACED_WAL_BYTES, " bytes", null)));
  }

  @Override
  boolean supports(SchedulerAdapter adapter) {
    return !adapter.isPeer();
  }

  @Override
  Map<String, Double> measure(Trial trial) throws Exception {
    Map<String, Double> metrics = new HashMap<>();
    List<Double> rates =
        trial.measureBoth(() -> measureUntraced(trial), () -> measureTraced(trial, metrics));
    metrics.putAll(
        Map.of(RATE, rates.get(0), TRACED_RATE, rates.get(1), RATIO, rates.get(1) / rates.get(0)));
    return metrics;
  }

  private static double measureUntraced(Trial trial) throws Exception {
    try (Run run = trial.openRun()) {
      run.addBacklog();
      run.drain();
      return run.recorder().getRate();
    }
  }

  private static double measureTraced(Trial trial, Map<String, Double> metrics) throws Exception {
    SdkTracerProvider provider =
        SdkTracerProvider.builder()
            .addSpanProcessor(BatchSpanProcessor.builder(SpanExporter.composite()).build())
            .build();
    try (OpenTelemetrySdk sdk = OpenTelemetrySdk.builder().setTracerProvider(provider).build();
        Run run = trial.openRun()) {
      JobInterceptor tracing = OpenTelemetryTracing.createInterceptor(sdk);
      run.belfry().client().addInterceptor(tracing);
      run.belfry().customizeNodes(node -> ((Belfry) node).addInterceptor(tracing));
      try (var _ = sdk.getTracer("benchmark").spanBuilder("request").startSpan().makeCurrent()) {
        run.addBacklog();
      }
      metrics.put(TRACED_WAL_BYTES, requireNonNull(run.drain().get(WriteCounters.WAL_BYTES)));
      return run.recorder().getRate();
    }
  }
}
