package dev.belfry.spring;

import static dev.belfry.spring.TestApplications.awaitCondition;
import static org.assertj.core.api.Assertions.assertThat;

import brave.Tracing;
import brave.handler.SpanHandler;
import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.Timer;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.LogLine;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.server.api.ApiServer;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import jakarta.servlet.DispatcherType;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.EnumSet;
import java.util.UUID;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.support.GenericWebApplicationContext;
import org.springframework.web.filter.ServerHttpObservationFilter;
import org.springframework.web.servlet.DispatcherServlet;

/** The shop traces with Micrometer over OpenTelemetry, and its remote worker over Brave. */
class TracingTest {
  private static final String TOKEN = "tracing-test-token";
  private static final String TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736";

  @RegisterExtension final TestApplications apps = new TestApplications();
  private final InMemorySpanExporter spans = InMemorySpanExporter.create();
  private final OpenTelemetry openTelemetry =
      OpenTelemetrySdk.builder()
          .setTracerProvider(
              SdkTracerProvider.builder()
                  .addSpanProcessor(SimpleSpanProcessor.create(spans))
                  .build())
          .build();

  @RestController
  record OrderController(Belfry belfry) {
    @PostMapping("/orders")
    void createOrder() {
      belfry.addTimer(Timer.of("order-17", CancelOrder.class, Instant.now()));
    }
  }

  public static final class CancelOrder implements Job {
    @Autowired Tracer tracer;

    @Override
    public void execute(JobExecutionContext context) {
      var span = tracer.currentSpan().context();
      context.setResult(span.traceId() + "/" + span.parentId());
      LoggerFactory.getLogger("com.example.Orders")
          .error("Cancelled with {} and {}", "key-4711", TOKEN);
    }
  }

  @Test
  void oneTraceIdLeadsFromASpringRequestToARemoteWorkersRun() throws Exception {
    String cluster = UUID.randomUUID().toString();
    PostgresStore store = PostgresStore.open(apps.getDatabase().dataSource(), cluster);
    Tracer shopTracer =
        new OtelTracer(openTelemetry.getTracer("shop"), new OtelCurrentTraceContext(), _ -> {});
    try (Belfry node = new BelfryScheduler(store, new NodeSettings(), false);
        ApiServer server =
            ApiServer.start(new ApiServer.Options(0, TOKEN), new PostgresServerStore(store), node);
        Tracing brave = Tracing.newBuilder().addSpanHandler(new SpanHandler() {}).build();
        ConfigurableApplicationContext shop =
            startRemote(server, cluster, shopTracer, "spring.quartz.auto-startup=false");
        var _ =
            startRemote(
                server,
                cluster,
                new BraveTracer(
                    brave.tracer(), new BraveCurrentTraceContext(brave.currentTraceContext())),
                "belfry.capture-logs=true")) {

      postOrder(shop, shopTracer);

      Run run = awaitSuccess(node);
      SpanData add = spans.getFinishedSpanItems().getFirst();
      assertThat(add.getName()).isEqualTo("belfry add");
      assertThat(add.getTraceId()).isEqualTo(TRACE_ID);
      assertThat(run.traceId()).isEqualTo(TRACE_ID);
      assertThat(run.result()).isEqualTo(TRACE_ID + "/" + add.getSpanId());
      assertThat(node.cluster().nodes()).singleElement().matches(worker -> worker.info().remote());
      assertThat(node.runs().log(run.id(), 0))
          .extracting(LogLine::text)
          .containsExactly("ERROR Orders Cancelled with [secret] and [secret]");
    }
  }

  @Test
  void anOpenTelemetryBeanIsUsedIfTheTracerIsDisabled() {
    Belfry belfry =
        apps.startScheduler(
            (TestApplications.BeanSetup)
                context -> {
                  context.registerBean(OpenTelemetry.class, () -> openTelemetry);
                  context.registerBean(Tracer.class, () -> Tracer.NOOP);
                });
    belfry.handle("empty", _ -> {});

    belfry.addTimer(Timer.of("untraced-add", "empty", Instant.now()));

    String traceId = awaitSuccess(belfry).traceId();
    assertThat(spans.getFinishedSpanItems())
        .extracting(SpanData::getTraceId)
        .containsExactly(traceId);
  }

  private static Run awaitSuccess(Belfry belfry) {
    return awaitCondition()
        .until(
            () -> belfry.runs().list(RunQuery.ALL),
            runs -> runs.stream().anyMatch(run -> run.outcome() == Outcome.SUCCEEDED))
        .getFirst();
  }

  private ConfigurableApplicationContext startRemote(
      ApiServer server, String cluster, Tracer tracer, String setting) {
    return apps.start(
        "belfry.remote.url=http://127.0.0.1:" + server.port(),
        "belfry.remote.token=" + TOKEN,
        "belfry.secrets=key-4711",
        "spring.quartz.scheduler-name=" + cluster,
        "spring.autoconfigure.exclude=" + DataSourceAutoConfiguration.class.getName(),
        setting,
        (TestApplications.BeanSetup) context -> context.registerBean(Tracer.class, () -> tracer));
  }

  /** Serves one request through Spring MVC, observed as Boot's actuator would set it up. */
  private void postOrder(ConfigurableApplicationContext shop, Tracer tracer) throws Exception {
    ObservationRegistry observations = ObservationRegistry.create();
    observations
        .observationConfig()
        .observationHandler(
            new PropagatingReceiverTracingObservationHandler<>(
                tracer,
                new OtelPropagator(
                    ContextPropagators.create(W3CTraceContextPropagator.getInstance()),
                    openTelemetry.getTracer("shop"))));
    GenericWebApplicationContext controllers = new GenericWebApplicationContext();
    controllers.registerBean(
        OrderController.class, () -> new OrderController(shop.getBean(Belfry.class)));
    ServletContextHandler servlets = new ServletContextHandler();
    servlets.addFilter(
        new ServerHttpObservationFilter(observations), "/*", EnumSet.of(DispatcherType.REQUEST));
    servlets.addServlet(new DispatcherServlet(controllers), "/");
    Server jetty = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    jetty.setHandler(servlets);
    jetty.start();
    try (HttpClient http = HttpClient.newHttpClient()) {
      HttpRequest request =
          HttpRequest.newBuilder(jetty.getURI().resolve("/orders"))
              .header("traceparent", "00-" + TRACE_ID + "-00f067aa0ba902b7-01")
              .POST(HttpRequest.BodyPublishers.noBody())
              .build();
      assertThat(http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode())
          .isEqualTo(200);
    } finally {
      jetty.stop();
    }
  }
}
