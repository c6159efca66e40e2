package dev.belfry.server.api;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.belfry.client.ClientSettings;
import dev.belfry.client.HttpStore;
import dev.belfry.client.wire.Problem;
import dev.belfry.client.wire.Wire;
import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.model.Applied;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.Role;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.model.Waiting;
import dev.belfry.server.access.Access;
import dev.belfry.server.api.route.Bulkhead;
import dev.belfry.spi.Change;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.HeartbeatRequest;
import dev.belfry.spi.Lane;
import dev.belfry.time.Plan;
import dev.belfry.time.Timing;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The client, behind proxies and stub servers that fail. */
class ClientFailoverTest {
  private static final Key JOB = new Key("g", "j");

  @RegisterExtension final TestService service = new TestService();

  private final List<String> droppedResponses = new CopyOnWriteArrayList<>();
  private HttpServer droppingProxy;

  /** Forwards each request, and closes the connection instead of responding. */
  @BeforeEach
  void startDroppingProxy() throws IOException {
    service.call("PUT", "/jobs/g/j", "{'handler':'h'}");
    droppingProxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    droppingProxy.createContext("/", this::forwardAndDisconnect);
    droppingProxy.start();
  }

  private void forwardAndDisconnect(HttpExchange exchange) throws IOException {
    String key = exchange.getRequestHeaders().getFirst(Wire.IDEMPOTENCY_KEY);
    droppedResponses.add(
        TestService.send(
                exchange.getRequestMethod(),
                service.url() + exchange.getRequestURI(),
                TestService.ADMIN_TOKEN,
                new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8),
                key == null ? new String[0] : new String[] {Wire.IDEMPOTENCY_KEY, key})
            .text());
    exchange.close();
  }

  @AfterEach
  void stopProxy() {
    droppingProxy.stop(0);
  }

  private String getProxyUrl() {
    return "http://127.0.0.1:" + droppingProxy.getAddress().getPort();
  }

  private HttpStore openClient(String first) {
    return HttpStore.open(first + " , " + service.url() + "/", TestService.ADMIN_TOKEN);
  }

  @Test
  void aWriteWhoseReplyIsLostTakesEffectOnceAndGetsItsFirstAnswer() {
    HttpStore client = openClient(getProxyUrl());

    UUID occurrence = client.runs().runNow(JOB, "{}");

    assertThat(client.runs().waiting(JOB))
        .extracting(Waiting::occurrence)
        .containsExactly(occurrence);
    assertThat(droppedResponses).singleElement().asString().contains(occurrence.toString());
    assertThat(openClient(getProxyUrl()).definitions().remove(Kind.JOB, List.of(JOB)).jobs())
        .containsExactly(JOB);
  }

  @Test
  void aCoalescedAddWhoseReplyIsLostTakesEffectOnce() {
    TriggerDefinition trigger =
        new TriggerDefinition(
            Key.of("t"),
            JOB,
            new Timing(Plan.TIMER, Instant.parse("2099-01-01T00:00:00Z"), null),
            5,
            null,
            "{}");

    Applied applied =
        openClient(getProxyUrl())
            .definitions()
            .apply(Change.of(Change.Mode.ADD, List.of(), List.of(trigger)));

    assertThat(applied.cursors()).hasSize(1);
    assertThat(droppedResponses).singleElement().asString().contains("\"applied\":true");
    assertThat(service.admin().audit(null, 10))
        .extracting(AuditEntry::subject)
        .containsOnlyOnce("Trigger t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'type':'about:blank','title':'Bad Gateway','status':502}",
        "{'type':'about:blank','title':'Bad Gateway','status':502,'detail':'d','reason':'INVALID'}",
        "{}",
        "<html>"
      })
  void aGatewaysProblemFailsOverToTheNextServer(String problem) {
    droppingProxy.removeContext("/");
    droppingProxy.createContext(
        "/",
        exchange -> {
          byte[] body = problem.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
          exchange.getResponseHeaders().set("Content-Type", Problem.MEDIA_TYPE);
          exchange.sendResponseHeaders(502, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });

    assertThat(openClient(getProxyUrl()).name()).isEqualTo(service.name());
  }

  @Test
  void readingTheClockRetriesButAProbeDoesNot() {
    ClientSettings settings = new ClientSettings(getProxyUrl(), TestService.ADMIN_TOKEN);
    AtomicInteger refusals = new AtomicInteger(4);
    droppingProxy.removeContext("/");
    droppingProxy.createContext(
        "/",
        exchange -> {
          byte[] body = service.get("/cluster").text().getBytes(StandardCharsets.UTF_8);
          exchange.sendResponseHeaders(refusals.getAndDecrement() > 0 ? 503 : 200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    HttpStore client = HttpStore.open(settings);

    assertThatThrownBy(client::probe).hasMessageContaining("503");
    assertThat(client.cluster().now()).isNotNull();
  }

  @Test
  void aTokenWhoseSecretIsLostIsReplaced() {
    String secret = openClient(getProxyUrl()).createToken("ci", Role.VIEWER).secret();

    Access access = new Access(new PostgresServerStore(service.store()), "other");
    assertThat(access.authenticate(secret)).isPresent();
    assertThat(
            access.authenticate(
                Json.read(droppedResponses.get(0), JsonNode.class).get("secret").asString()))
        .isEmpty();
  }

  @Test
  void aClaimIsNeverRepeated() throws InterruptedException {
    Dispatch direct = service.admin().dispatch();
    long node = direct.join(new NodeInfo("w", Map.of("default", 2), Duration.ofMinutes(10), true));
    service.admin().runs().runNow(JOB, "{}");
    service.admin().runs().runNow(JOB, "{}");
    List<Long> lanes =
        direct.awaitDue("default", Set.of(), Duration.ofSeconds(20)).stream()
            .map(Lane::id)
            .toList();
    Dispatch worker = openClient(getProxyUrl()).dispatch();

    assertThatThrownBy(() ->
            worker.claim(
                new ClaimRequest(node, "default", lanes, Set.of(), 1, 0, Duration.ofMinutes(1))))
        .hasFieldOrPropertyWithValue("reason", BelfryException.Reason.UNAVAILABLE);

    assertThat(worker.listOwnedRuns(node)).hasSize(1);
    assertThat(droppedResponses).hasSize(1);
  }

  @Test
  void aHeartbeatFailsOverFromAnUnresponsiveServer() throws IOException {
    long node =
        service.admin().dispatch().join(new NodeInfo("w", Map.of(), Duration.ofMinutes(10), true));
    try (ServerSocket frozen = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      Dispatch worker = openClient("http://127.0.0.1:" + frozen.getLocalPort()).dispatch();

      worker.heartbeat(node, new HeartbeatRequest(true, List.of()));
    }
    assertThat(service.store().cluster().nodes())
        .extracting(NodeStatus::state)
        .containsExactly(NodeStatus.State.STANDBY);
  }

  @Test
  void retriesEndAtTheRetryTimeout() {
    HttpStore client =
        HttpStore.open(
            new ClientSettings(getProxyUrl(), TestService.ADMIN_TOKEN)
                .patience(Duration.ofSeconds(2)));

    assertThatThrownBy(() -> client.runs().runNow(JOB, "{}"))
        .hasFieldOrPropertyWithValue("reason", BelfryException.Reason.UNAVAILABLE)
        .hasMessageContaining(getProxyUrl());

    assertThat(droppedResponses).hasSizeGreaterThan(1);
    assertThat(service.store().runs().waiting(JOB)).hasSize(1);
  }

  @Test
  void blockedWritesDelayNoHeartbeat() throws Exception {
    HttpStore client = service.admin();
    long node = client.dispatch().join(new NodeInfo("w", Map.of(), Duration.ofMinutes(1), true));
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<?>> writes = new ArrayList<>();
    try (Connection holder = TestCluster.dataSource().getConnection()) {
      holder.setAutoCommit(false);
      service.store().within(holder).cluster().setRetention(Duration.ofDays(2));
      // More than the pool has connections.
      for (int i = 0; i < 60; i++) {
        writes.add(
            threads.submit(() -> service.call("PUT", "/cluster/retention", "{'retention':'P3D'}")));
      }
      waitUntilAsserted(() -> assertThat(countThreadsInBulkhead()).isEqualTo(writes.size()));

      assertThat(client.dispatch().heartbeat(node, new HeartbeatRequest(false, List.of())).stops())
          .isEmpty();
      assertThat(writes).noneMatch(Future::isDone);
      holder.rollback();
    } finally {
      threads.shutdown();
    }
    for (Future<?> write : writes) {
      assertThat(write.get()).hasFieldOrPropertyWithValue("status", 204);
    }
  }

  private static long countThreadsInBulkhead() {
    return Thread.getAllStackTraces().values().stream()
        .filter(stack ->
            Arrays.stream(stack)
                .anyMatch(frame -> frame.getClassName().equals(Bulkhead.class.getName())))
        .count();
  }
}
