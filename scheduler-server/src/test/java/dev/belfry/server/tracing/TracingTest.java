package dev.belfry.server.tracing;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.NodeSettings;
import dev.belfry.RunContext;
import dev.belfry.Timer;
import dev.belfry.TimerType;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.LogLine;
import dev.belfry.model.Outcome;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.server.api.TestService;
import dev.belfry.server.builtin.BuiltIns;
import dev.belfry.server.builtin.HttpJob;
import dev.belfry.server.builtin.HttpSender;
import dev.belfry.server.builtin.MockHttpServer;
import dev.belfry.spi.Change;
import dev.belfry.telemetry.OpenTelemetryTracing;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.io.IOException;
import java.net.URI;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.JobExecutionException;
import org.quartz.JobKey;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.TriggerBuilder;

class TracingTest {
  private static final String TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736";
  private static final String TRACEPARENT = "00-" + TRACE_ID + "-00f067aa0ba902b7-01";

  @RegisterExtension final TestService service = new TestService();
  private final InMemorySpanExporter exporter = InMemorySpanExporter.create();
  private final OpenTelemetrySdk openTelemetry =
      OpenTelemetrySdk.builder()
          .setTracerProvider(
              SdkTracerProvider.builder()
                  .addSpanProcessor(SimpleSpanProcessor.create(exporter))
                  .build())
          .build();

  private Belfry createTracedScheduler() {
    Belfry belfry = service.scheduler();
    belfry.addInterceptor(OpenTelemetryTracing.createInterceptor(openTelemetry));
    return belfry;
  }

  private List<SpanData> awaitSpans(String name, int count) {
    Supplier<List<SpanData>> finder =
        () ->
            exporter.getFinishedSpanItems().stream()
                .filter(span -> span.getName().equals(name))
                .toList();
    waitUntilAsserted(() -> assertThat(finder.get()).hasSize(count));
    return finder.get();
  }

  private void addJob(String name, String handler) {
    service
        .store()
        .definitions()
        .apply(
            Change.of(
                Change.Mode.ADD,
                List.of(
                    new JobDefinition(
                        Key.of(name),
                        JobSpec.of(
                            handler,
                            true,
                            JobOptions.NONE.withRetry(Retry.of(2, Duration.ofMillis(1)))),
                        true,
                        null,
                        "{}")),
                List.of()));
  }

  @Test
  void eachAttemptOfATimerIsAChildOfItsAddAndARecurringRunIsLinked() throws Exception {
    addJob("pay", "pay");
    addJob("sweep", "sweep");
    Belfry client = createTracedScheduler();
    Belfry worker = createTracedScheduler();
    worker.handle(
        "pay",
        context -> {
          if (RunContext.of(context).attempt() == 1) {
            throw new JobExecutionException("bank is busy");
          }
        });
    worker.handle("sweep", _ -> {});
    worker.start();

    Span request = openTelemetry.getTracer("test").spanBuilder("request").startSpan();
    try (var _ = request.makeCurrent()) {
      client.addTimer(Timer.forJob("payout-17", new JobKey("pay"), Instant.now()));
      client.scheduleJob(
          TriggerBuilder.newTrigger()
              .forJob("sweep")
              .withSchedule(SimpleScheduleBuilder.repeatHourlyForever())
              .build());
    }

    List<SpanData> adds = awaitSpans("belfry add", 2);
    assertThat(adds)
        .extracting(SpanData::getParentSpanId)
        .containsOnly(request.getSpanContext().getSpanId());
    List<SpanData> attempts = awaitSpans("run pay", 2);
    assertThat(attempts)
        .extracting(SpanData::getParentSpanId)
        .containsOnly(adds.getFirst().getSpanId());
    assertThat(attempts)
        .extracting(span -> span.getStatus().getStatusCode())
        .containsExactly(StatusCode.ERROR, StatusCode.UNSET);
    List<Run> runs = service.awaitOutcomes("pay", Outcome.FAILED, Outcome.SUCCEEDED);
    assertThat(runs).extracting(Run::traceId).containsOnly(request.getSpanContext().getTraceId());
    assertThat(attempts.getLast().getAttributes().get(AttributeKey.stringKey("belfry.run.id")))
        .isEqualTo(Long.toString(runs.getLast().id()));

    SpanData sweep = awaitSpans("run sweep", 1).getFirst();
    assertThat(sweep.getParentSpanContext().isValid()).isFalse();
    assertThat(sweep.getLinks())
        .extracting(link -> link.getSpanContext().getSpanId())
        .containsExactly(adds.getLast().getSpanId());
    assertThat(service.awaitOutcomes("sweep", Outcome.SUCCEEDED).getFirst().traceId())
        .isEqualTo(sweep.getTraceId());
  }

  @Test
  void aRestCallersTraceReachesHistoryAndHttpJobsWithoutATracer() throws Exception {
    try (MockHttpServer ledger = new MockHttpServer();
        HttpSender sender = new HttpSender(false)) {
      String url = ledger.addResponse("/accrue", 200, "");
      service.ownNode().handle(BuiltIns.HTTP, new HttpJob(sender, Map.of(), url));
      service.ownNode().start();
      service.call(
          "POST",
          "/jobs",
          "{'key':{'name':'call'},'handler':'http','durable':true,'data':{'url':'" + url + "'}}");
      String[] headers = {"traceparent", TRACEPARENT, "tracestate", "vendor=a"};

      Map.of(
              "/jobs/DEFAULT/call/run", "{}",
              "/timers",
                  "{'timers':[{'key':'k','job':{'name':'call'},'due':'2020-01-01T00:00:00Z'}]}",
              "/triggers", "{'key':{'name':'t'},'job':{'name':'call'},'every':'1d','times':1}")
          .forEach((path, body) -> {
            TestService.Answer answer = service.call("POST", path, body, headers);
            assertThat(answer.status()).as(answer.text()).isBetween(200, 204);
          });

      List<Run> runs =
          service.awaitOutcomes("call", Outcome.SUCCEEDED, Outcome.SUCCEEDED, Outcome.SUCCEEDED);
      assertThat(runs)
          .allSatisfy(run ->
              assertThat(service.get("/runs/" + run.id()).at("/traceId")).isEqualTo(TRACE_ID));
      assertThat(ledger.requests)
          .allSatisfy(request -> {
            assertThat(request.headers().get("traceparent")).containsExactly(TRACEPARENT);
            assertThat(request.headers().get("tracestate")).containsExactly("vendor=a");
          });

      service.call("POST", "/jobs/DEFAULT/call/run", "{}", "traceparent", "malformed");

      waitUntilAsserted(() -> assertThat(ledger.requests).hasSize(4));
      assertThat(ledger.requests.getLast().headers()).doesNotContainKey("Traceparent");
      assertThat(service.get("/runs/" + service.runs("call").getLast().id()).text())
          .doesNotContain("traceId");
    }
  }

  @Test
  void typedTimersResumptionsAndShardsStayInTheTrace() throws Exception {
    TimerType<String> payout = TimerType.atMostOnce("payout", String.class);
    try (Belfry node =
            BelfrySchedulerFactory.builder(TestCluster.dataSource())
                .cluster(service.name())
                .build();
        Connection connection = TestCluster.dataSource().getConnection()) {
      node.addInterceptor(OpenTelemetryTracing.createInterceptor(openTelemetry));
      Set<UUID> snoozed = ConcurrentHashMap.newKeySet();
      node.handle(
          payout,
          (_, run) -> {
            if (snoozed.add(run.occurrenceId())) {
              run.snooze(Duration.ofMillis(1));
            }
          });
      node.handle("accrue", _ -> {});
      node.addJob(
          BelfryJob.of("accrue", JobOptions.NONE.withShards(2))
              .withIdentity("accrue")
              .storeDurably()
              .requestRecovery()
              .build(),
          false);
      node.start();

      Span request = openTelemetry.getTracer("test").spanBuilder("request").startSpan();
      try (var _ = request.makeCurrent()) {
        connection.setAutoCommit(false);
        for (String key : List.of("first", "second")) {
          node.within(connection).addTimer(payout.newTimer(key, "payload", Instant.EPOCH));
        }
        connection.commit();
        node.triggerJob(new JobKey("accrue"));
      }

      assertThat(
              Stream.concat(
                  awaitSpans("run timers/payout", 4).stream(),
                  awaitSpans("run accrue", 2).stream()))
          .allSatisfy(span -> {
            assertThat(span.getTraceId()).isEqualTo(request.getSpanContext().getTraceId());
            assertThat(span.getStatus().getStatusCode()).isEqualTo(StatusCode.UNSET);
          });
    }
  }

  @Test
  void settingsAreValidated() {
    assertThat(
            Stream.of(
                    "http://collector:4318",
                    "http://collector:4318/",
                    "http://collector:4318/v1/traces")
                .map(TraceExporter::parseEndpoint))
        .containsOnly(URI.create("http://collector:4318/v1/traces"));
    assertThatThrownBy(() -> TraceExporter.parseEndpoint("collector:4317"))
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(new TraceUrlTemplate("https://jaeger/trace/{traceId}").expand("ab"))
        .isEqualTo("https://jaeger/trace/ab");
    assertThatThrownBy(() -> new TraceUrlTemplate("https://jaeger/trace"))
        .hasMessageContaining("{traceId}");
    assertThatThrownBy(() -> new TraceUrlTemplate("javascript:{traceId}"))
        .hasMessageContaining("http or https");
  }

  @Test
  void aSecretInALogLineAnExceptionOrItsCausesReachesNeitherTheSpanNorHistory() throws Exception {
    addJob("pay", "pay");
    Belfry worker = service.scheduler(new NodeSettings().secrets(List.of("hunter2")));
    worker.addInterceptor(OpenTelemetryTracing.createInterceptor(openTelemetry));
    worker.handle(
        "pay",
        context -> {
          RunContext.of(context).log("Paying with hunter2");
          IOException cause = new IOException("GET /pay?key=hunter2");
          IllegalStateException failure = new IllegalStateException("declined", cause);
          cause.addSuppressed(new IllegalArgumentException("closing hunter2", failure));
          throw failure;
        });
    worker.start();

    worker.triggerJob(new JobKey("pay"));

    String event =
        awaitSpans("run pay", 2).getFirst().getEvents().getFirst().getAttributes().toString();
    Run run = service.awaitOutcomes("pay", Outcome.FAILED, Outcome.FAILED).getFirst();
    assertThat(worker.runs().log(run.id(), 0))
        .extracting(LogLine::text)
        .containsExactly("Paying with [secret]");
    for (String text : List.of(event, String.valueOf(run.error()))) {
      assertThat(text)
          .contains(
              "java.lang.IllegalStateException: declined",
              "Caused by: java.io.IOException: GET /pay?key=[secret]",
              "closing [secret]",
              "TracingTest.java")
          .doesNotContain("hunter2");
    }
  }
}
