package dev.belfry.server.metrics;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.NodeSettings;
import dev.belfry.Timer;
import dev.belfry.client.BelfryClient;
import dev.belfry.client.HttpStore;
import dev.belfry.model.JobOptions;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Outcome;
import dev.belfry.model.Role;
import dev.belfry.model.Run;
import dev.belfry.server.api.TestService;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.Lane;
import dev.belfry.telemetry.BelfryMetrics;
import dev.belfry.telemetry.OpenTelemetryTracing;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.opentelemetry.api.OpenTelemetry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.TriggerBuilder;

class MetricsTest {
  private static final String LABELS = "{group=\"DEFAULT\",name=\"accrue\"";
  private static final Pattern METRIC_NAME = Pattern.compile("belfry_\\w+");

  @RegisterExtension final TestService service = new TestService();

  private static String scrape(String url) {
    return TestService.send("GET", url + "/metrics", TestService.ADMIN_TOKEN, "").text();
  }

  private static Set<String> findMetricNames(String text) {
    return METRIC_NAME.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
  }

  private static double getValue(String text, String series) {
    return text.lines()
        .filter(line -> line.startsWith(series))
        .mapToDouble(line -> Double.parseDouble(line.replaceFirst(".* ", "")))
        .findFirst()
        .orElse(Double.NaN);
  }

  private static JobDetail createJob(String name, boolean durable) {
    return BelfryJob.of("work", JobOptions.NONE)
        .withIdentity(name)
        .storeDurably(durable)
        .requestRecovery()
        .build();
  }

  /** The example of docs/observability.md. */
  private static void enableTelemetry(
      Belfry belfry, OpenTelemetry openTelemetry, MeterRegistry meterRegistry) {
    belfry.addInterceptor(OpenTelemetryTracing.createInterceptor(openTelemetry));
    new BelfryMetrics(belfry, Duration.ofSeconds(15)).bindTo(meterRegistry);
  }

  @Test
  void aServerAndALibraryPublishTheSameMetersWhichTheAlertRulesAndDocsName() throws Exception {
    String otherServer = service.serve();
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    Belfry worker = service.scheduler();
    new BelfryMetrics(worker, Duration.ofMillis(100)).bindTo(registry);
    worker.handle("work", _ -> {});
    worker.start();
    worker.scheduleJob(createJob("one-shot", false), TriggerBuilder.newTrigger().build());
    worker.scheduleJob(
        createJob("accrue", false),
        TriggerBuilder.newTrigger()
            .withSchedule(SimpleScheduleBuilder.repeatHourlyForever())
            .build());

    Run run = service.awaitOutcomes("accrue", Outcome.SUCCEEDED).getFirst();
    service.awaitOutcomes("one-shot", Outcome.SUCCEEDED);
    double lastSuccess = run.ended().toEpochMilli() / 1000.0;

    waitUntilAsserted(() -> {
      assertThat(scrape(service.url()))
          .contains(
              "belfry_job_runs_total" + LABELS + ",outcome=\"succeeded\"} 1.0\n",
              "belfry_job_runs_total" + LABELS + ",outcome=\"failed\"} 0.0\n",
              "belfry_job_duration_seconds_count" + LABELS + "} 1\n")
          .doesNotContain("one-shot");
      assertThat(getValue(registry.scrape(), "belfry_job_last_success_timestamp_seconds{cluster="))
          .isEqualTo(lastSuccess);
      assertThat(findMetricNames(registry.scrape()))
          .isEqualTo(findMetricNames(scrape(service.url())));
    });
    String elsewhere = scrape(otherServer);
    assertThat(getValue(elsewhere, "belfry_job_last_success_timestamp_seconds" + LABELS))
        .isEqualTo(lastSuccess);
    assertThat(getValue(elsewhere, "belfry_job_next_fire_timestamp_seconds" + LABELS))
        .isEqualTo(run.scheduled().plusSeconds(3600).toEpochMilli() / 1000.0);
    assertThat(getValue(elsewhere, "belfry_job_runs_total" + LABELS + ",outcome=\"succeeded\""))
        .isZero();
    for (String file : List.of("../deploy/prometheus/alerts.yaml", "../docs/observability.md")) {
      assertThat(findMetricNames(Files.readString(Path.of(file))))
          .as(file)
          .isSubsetOf(findMetricNames(scrape(service.url())));
    }

    worker.deleteJob(new JobKey("accrue"));

    assertThat(scrape(service.url())).doesNotContain("accrue");
    waitUntilAsserted(() -> assertThat(registry.scrape()).doesNotContain("accrue"));
  }

  @Test
  void aRunThatAnotherServerClaimedIsCountedOnceForItsJob() throws Exception {
    String otherServer = service.serve();
    Dispatch claiming = service.admin().dispatch();
    Dispatch completing = HttpStore.open(otherServer, TestService.ADMIN_TOKEN).dispatch();
    Belfry client = service.scheduler();
    client.addJob(createJob("accrue", true), false);
    client.triggerJob(new JobKey("accrue"));
    long node =
        claiming.join(new NodeInfo("worker", Map.of("default", 1), Duration.ofMinutes(1), true));
    List<Long> lanes =
        claiming.awaitDue("default", Set.of(), Duration.ofSeconds(20)).stream()
            .map(Lane::id)
            .toList();
    long run =
        claiming
            .claim(new ClaimRequest(node, "default", lanes, Set.of(), 1, 0, Duration.ofMinutes(1)))
            .runs()
            .getFirst()
            .id();
    List<Completion> completion =
        List.of(
            new Completion(
                node, run, AttemptResult.of(Outcome.FAILED, "declined"), null, null, null));

    completing.complete(completion);
    completing.complete(completion);

    assertThat(scrape(otherServer))
        .contains(
            "belfry_job_runs_total" + LABELS + ",outcome=\"failed\"} 1.0\n",
            "belfry_job_awaiting_runs" + LABELS + "} 1.0\n",
            "belfry_runs_seconds_count{handler=\"work\",outcome=\"failed\",queue=\"default\"} 1\n");
  }

  @Test
  void aWorkerTokenGetsTheMetersOfItsOwnRuns() throws Exception {
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    String token = service.admin().createToken("worker", Role.WORKER).secret();
    try (Belfry worker = BelfryClient.connect(service.url(), token, new NodeSettings())) {
      enableTelemetry(worker, OpenTelemetry.noop(), registry);
      worker.handle("work", _ -> {});
      worker.start();

      service.scheduler().addTimer(Timer.of("key", "work", Instant.EPOCH));

      waitUntilAsserted(() -> {
        assertThat(getValue(registry.scrape(), "belfry_store_up")).isOne();
        assertThat(getValue(registry.scrape(), "belfry_runs_seconds_count")).isOne();
      });
      assertThat(registry.scrape()).doesNotContain("belfry_nodes", "belfry_queue_", "belfry_job_");
    }
  }
}
