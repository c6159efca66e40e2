package dev.belfry.server.api;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.client.ClientSettings;
import dev.belfry.client.HttpStore;
import dev.belfry.model.NodeInfo;
import dev.belfry.server.api.route.WorkerRoutes;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.HeartbeatRequest;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.quartz.JobExecutionException;

class ServingTest {
  private static final String PASSWORD = "store-password";

  @RegisterExtension final TestService service = new TestService();

  private List<Integer> getHealthStatuses() {
    return Stream.of("/health/live", "/health", "/health/ready")
        .map(path -> TestService.send("GET", service.url() + path, null, "").status())
        .toList();
  }

  @Test
  void aServerIsReadyOnlyWhileItsNodeTakesWork() throws Exception {
    assertThat(getHealthStatuses()).containsExactly(200, 200, 503);
    service.ownNode().start();
    waitUntilAsserted(() -> assertThat(getHealthStatuses()).containsExactly(200, 200, 200));
    service.ownNode().standby();
    assertThat(getHealthStatuses()).containsExactly(200, 200, 503);
    service.ownNode().shutdown();
    assertThat(getHealthStatuses()).containsExactly(200, 503, 503);
  }

  @Test
  void metricsCoverLocalRunsRemoteRunsAndTheBacklog() throws Exception {
    service.url();
    service.ownNode().handle("local", context -> {});
    service.ownNode().start();
    Belfry worker =
        service.node(
            Map.of(
                "remote",
                context -> {
                  throw new JobExecutionException("no");
                }));
    Instant hourAgo = worker.cluster().now().minusSeconds(3_700);

    worker.addTimers(
        Stream.of("local", "remote", "nobody").map(name -> Timer.of(name, name, hourAgo)).toList());

    waitUntilAsserted(() ->
        assertThat(
                TestService.send("GET", service.url() + "/metrics", TestService.ADMIN_TOKEN, "")
                    .text())
            .contains(
                "belfry_run_duration_seconds_count{outcome=\"succeeded\"} 1\n",
                "belfry_run_duration_seconds_count{outcome=\"failed\"} 1\n",
                "belfry_run_lateness_seconds_bucket{queue=\"default\",le=\"3600.0\"} 0\n",
                "belfry_run_lateness_seconds_count{queue=\"default\"} 2\n",
                "belfry_queue_backlog{queue=\"default\"} 1.0\n",
                "belfry_queue_oldest_due_age_seconds{queue=\"default\"} 37",
                "belfry_nodes{state=\"active\"} 2.0\n",
                "belfry_store_up 1.0\n"));
  }

  @Test
  void longPollsHoldNoPlatformThreadAndEndAtShutdown() throws Exception {
    ApiServer server = service.serve(new ApiServer.Options(0, "secret"));
    Dispatch worker = HttpStore.open("http://127.0.0.1:" + server.port(), "secret").dispatch();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Future<?> poll =
          threads.submit(() -> worker.awaitDue("default", Set.of(), Duration.ofSeconds(20)));
      worker.awaitDue("default", Set.of(), Duration.ofMillis(300));

      assertThat(Thread.getAllStackTraces().values())
          .noneMatch(stack -> Arrays.toString(stack).contains(WorkerRoutes.class.getName()));
      server.close();
      assertThatThrownBy(poll::get).hasMessageContaining("No server could take the call");
    }
  }

  @Test
  void aPortInUseIsNamed() {
    int port = URI.create(service.url()).getPort();

    assertThatThrownBy(() -> service.serve(new ApiServer.Options(port, "secret")))
        .hasMessageStartingWith("Cannot listen on http://127.0.0.1:" + port + ": ");
  }

  @Test
  void anExtensionServesBesideTheApi() {
    ApiServer server =
        service.serve(
            new ApiServer.Options(0, "secret"),
            (config, access) -> config.routes.get("/", http -> http.result(access.store().name())));

    assertThat(TestService.send("GET", "http://127.0.0.1:" + server.port() + "/", null, "").text())
        .isEqualTo(service.name());
  }

  @Test
  void pagesShareTheReadBulkheadAndHeartbeatsAndMetricsBypassIt() throws Exception {
    Semaphore permits = new Semaphore(0);
    ApiServer server =
        service.serve(
            new ApiServer.Options(0, "secret"),
            (config, access) -> config.routes.get("/slow", http -> permits.acquire()));
    String url = "http://127.0.0.1:" + server.port();
    Dispatch worker = HttpStore.open(url, "secret").dispatch();
    Function<String, CompletableFuture<Integer>> get =
        path ->
            CompletableFuture.supplyAsync(
                () -> TestService.send("GET", url + path, "secret", "").status(),
                task -> new Thread(task).start());
    List<CompletableFuture<Integer>> calls = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      calls.add(get.apply("/slow"));
    }
    waitUntilAsserted(() -> assertThat(permits.getQueueLength()).isEqualTo(3));
    calls.add(get.apply("/api/v1/jobs"));

    long node = worker.join(new NodeInfo("w", Map.of(), Duration.ofMinutes(1), true));
    worker.heartbeat(node, new HeartbeatRequest(false, List.of()));

    assertThat(get.apply("/metrics").join()).isEqualTo(200);
    assertThat(permits.getQueueLength()).isEqualTo(3);
    assertThat(calls).noneMatch(CompletableFuture::isDone);
    permits.release(4);
    assertThat(calls).map(CompletableFuture::join).containsOnly(200);
  }

  @Test
  void tlsIsServedFromAKeyStoreOrPemToClientsThatTrustIt(@TempDir Path directory) throws Exception {
    Path keyStore = directory.resolve("server.p12");
    List<String> keytool =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
    keytool.addAll(
        List.of(
            "-genkeypair -alias s -keyalg EC -dname CN=test -ext san=ip:127.0.0.1".split(" ", -1)));
    keytool.addAll(List.of("-storepass", PASSWORD, "-keystore", keyStore.toString()));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    KeyStore made = KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray());
    Path certificate = writePem(directory, "CERTIFICATE", made.getCertificate("s").getEncoded());
    Path key =
        writePem(directory, "PRIVATE KEY", made.getKey("s", PASSWORD.toCharArray()).getEncoded());

    for (Tls tls : List.of(Tls.keyStore(keyStore, PASSWORD), Tls.pem(certificate, key))) {
      String url =
          "https://127.0.0.1:"
              + service
                  .serve(new ApiServer.Options(ApiServer.Options.LOOPBACK, 0, "secret", tls, null))
                  .port();

      assertThat(HttpStore.open(new ClientSettings(url, "secret").trust(certificate)).name())
          .isEqualTo(service.name());
      assertThatThrownBy(() -> HttpStore.open(url, "secret").name())
          .hasMessageContaining("certification path");
    }
    assertThatThrownBy(() -> Tls.keyStore(keyStore, "wrong"))
        .hasMessageContaining("password was incorrect");
    assertThatThrownBy(() -> Tls.pem(certificate, certificate))
        .hasMessageContaining("no unencrypted PKCS8 key");
  }

  private static Path writePem(Path directory, String label, byte[] der) throws IOException {
    String text =
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(der), label);
    return Files.writeString(directory.resolve(label + ".pem"), text);
  }
}
