package dev.belfry.server.api;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.client.HttpStore;
import dev.belfry.client.wire.Wire;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.jdbc.internal.admin.TokenTable;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.Outcome;
import dev.belfry.model.Role;
import dev.belfry.server.access.Access;
import dev.belfry.server.access.Caller;
import dev.belfry.server.access.Operations;
import dev.belfry.server.access.Secrets;
import dev.belfry.server.api.TestService.Answer;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.HeartbeatRequest;
import dev.belfry.spi.Lane;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AccessTest {
  @RegisterExtension final TestService service = new TestService();

  /** The manual's table of roles, stated apart from the routes so as to check them. */
  private static Set<Role> getAllowedRoles(String method, String path) {
    String route = method + " " + path;
    if (path.matches("/(workers|work|subscribers)(/.*)?")) {
      return Set.of(Role.WORKER, Role.ADMIN);
    }
    if (path.matches("/(tokens|audit).*")) {
      return Set.of(Role.ADMIN);
    }
    if (route.matches(
        "GET /(cluster|openapi.json|(jobs|triggers|calendars|runs|timers)(/\\{\\w+})+)")) {
      return Set.of(Role.values());
    }
    if (method.equals("GET") || path.endsWith("-groups/keys")) {
      return Set.of(Role.VIEWER, Role.OPERATOR, Role.ADMIN);
    }
    if (path.matches("/jobs/.*/run|/batch|.*/signals/.*")) {
      return Set.of(Role.OPERATOR, Role.PRODUCER, Role.ADMIN);
    }
    if (path.matches("/timers.*|/changes|/triggers/(cancel|.*/reschedule)")) {
      return Set.of(Role.PRODUCER, Role.ADMIN);
    }
    if (path.matches(
        ".*/(pause|resume|resume-after-restore|run-for-date|reset|backfill)|/(runs|occurrences|queues)/.*")) {
      return Set.of(Role.OPERATOR, Role.ADMIN);
    }
    return Set.of(Role.ADMIN);
  }

  @Test
  void everyRouteAdmitsExactlyItsRoles() {
    Map<Role, String> tokens = new EnumMap<>(Role.class);
    for (Role role : Role.values()) {
      tokens.put(role, service.admin().createToken("a " + role, role).secret());
    }
    Map<String, Set<Role>> routes = new TreeMap<>();
    routes.put("GET /metrics", Set.of(Role.VIEWER, Role.OPERATOR, Role.ADMIN));
    for (String route : OpenApiTest.operations(service.get("/openapi.json").json()).keySet()) {
      String[] parts = route.split(" ", 2);
      routes.put(
          parts[0] + " " + Wire.BASE + parts[1].replaceAll("\\{\\w+}", "0"),
          getAllowedRoles(parts[0], parts[1]));
    }
    assertThat(routes).hasSizeGreaterThan(70);

    routes.forEach((route, allowed) -> {
      String[] parts = route.split(" ", 2);
      // The roles of a change depend on what it holds.
      String body =
          route.endsWith("/changes")
              ? "{\"triggers\":[{\"key\":{\"group\":\"timers\",\"name\":\"t\"},\"job\":\"j\",\"at\":\"2099-01-01T00:00:00Z\"}]}"
              : "";
      Function<String, Answer> with =
          token -> TestService.send(parts[0], service.url() + parts[1], token, body);
      assertThat(with.apply(null).status()).as(route).isEqualTo(401);
      assertThat(with.apply("belfry_wrong").status()).as(route).isEqualTo(401);
      for (Role role : Role.values()) {
        int status = with.apply(tokens.get(role)).status();
        if (allowed.contains(role)) {
          assertThat(status).as("%s as %s", route, role).isNotIn(401, 403).isLessThan(500);
        } else {
          assertThat(status).as("%s as %s", route, role).isEqualTo(403);
        }
      }
    });
    assertThat(service.admin().audit(null, 1000))
        .extracting(AuditEntry::actor)
        .doesNotContain("a VIEWER", "a WORKER");
  }

  @Test
  void anUnknownPathRequiresAToken() {
    Answer refused = TestService.send("GET", service.url() + "/api/v1/nothing", null, "");

    assertThat(refused.status()).isEqualTo(401);
    assertThat(refused.headers().firstValue("WWW-Authenticate"))
        .contains("Bearer realm=\"belfry\"");
    assertThat(service.get("/nothing").at("/detail")).contains("no route GET /api/v1/nothing");
  }

  @Test
  void operationsCheckTheRoleThemselves() {
    Access access = new Access(new PostgresServerStore(service.store()), "secret");
    Operations viewer = access.operations(new Caller("v", Role.VIEWER));
    Operations operator = access.operations(new Caller("o", Role.OPERATOR));

    assertThatThrownBy(() -> viewer.setQueuePaused("default", true))
        .hasMessageContaining("operator or admin");
    assertThatThrownBy(() -> operator.definitions().clear()).hasMessageContaining("role admin");
    assertThatThrownBy(() -> operator.listAuditEntries(null, 1)).hasMessageContaining("role admin");
    operator.setQueuePaused("default", true);
    assertThat(service.admin().audit(null, 10)).extracting(AuditEntry::actor).containsExactly("o");
  }

  @Test
  void aRevokedTokenStopsWorkingOnEveryServer() {
    String secret = service.admin().createToken("ci", Role.VIEWER).secret();
    List<String> urls = List.of(service.url() + "/api/v1/jobs", service.serve() + "/api/v1/jobs");
    urls.forEach(
        url -> assertThat(TestService.send("GET", url, secret, "").status()).isEqualTo(200));

    service.admin().revokeToken("ci");

    urls.forEach(url ->
        waitUntilAsserted(
            () -> assertThat(TestService.send("GET", url, secret, "").status()).isEqualTo(401)));
    assertThat(service.admin().tokens()).isEmpty();
    assertThatThrownBy(() -> service.admin().revokeToken("ci"))
        .hasMessageContaining("does not exist");
  }

  @Test
  void aTokenBelongsToOneClusterAndOneName() {
    String secret = service.admin().createToken("ci", Role.ADMIN).secret();

    try (PostgresStore other = PostgresStore.open(TestCluster.dataSource(), service.name() + "2")) {
      assertThat(new Access(new PostgresServerStore(other), "secret").authenticate(secret))
          .isEmpty();
    }
    assertThatThrownBy(() -> service.admin().createToken("ci", Role.VIEWER))
        .hasMessageContaining("exists already");
    assertThatThrownBy(() -> service.admin().createToken("Admin", Role.VIEWER))
        .hasMessageContaining("own token");
    assertThatThrownBy(() -> service.admin().createToken("serve", Role.VIEWER))
        .hasMessageContaining("audit log");
  }

  @Test
  void aSecretIsShownOnceAndStoredNowhere() {
    String body = "{'name':'ci','role':'viewer'}";
    String secret = service.call("POST", "/tokens", body, Wire.IDEMPOTENCY_KEY, "k").at("/secret");

    Answer retryRunIds = service.call("POST", "/tokens", body, Wire.IDEMPOTENCY_KEY, "k");

    assertThat(secret).startsWith("belfry_");
    assertThat(retryRunIds.at("/token/name")).isEqualTo("ci");
    assertThat(retryRunIds.text() + service.get("/tokens").text() + service.get("/audit").text())
        .doesNotContain(secret);
    assertThat(new TokenTable(service.store()).find(Secrets.digest(secret))).isPresent();
  }

  @Test
  void aWorkerOfAnOlderProtocolCannotJoin() {
    Answer refusal =
        service.call("POST", "/workers", "{'name':'w','workers':{'default':1},'lease':'PT10M'}");

    assertThat(refusal.at("/detail")).contains("protocol 1", "Upgrade scheduler-client");
    assertThat(service.store().cluster().nodes()).isEmpty();
  }

  @Test
  void aWorkerCannotActAsAServersOwnNode() throws Exception {
    service.ownNode().start();
    long own = service.store().cluster().nodes().get(0).id();
    Dispatch worker =
        HttpStore.open(service.url(), service.admin().createToken("w", Role.WORKER).secret())
            .dispatch();

    for (Runnable call :
        List.<Runnable>of(
            () -> worker.heartbeat(own, new HeartbeatRequest(true, List.of())),
            () -> worker.leave(own),
            () -> worker.listOwnedRuns(own),
            () -> worker.report(own, List.of()),
            () -> worker.complete(List.of(Completion.unstarted(own, 1))),
            () ->
                worker.claim(
                    new ClaimRequest(
                        own, "default", List.of(), Set.of(), 1, 0, Duration.ofMinutes(1))))) {
      assertThatThrownBy(call::run)
          .hasFieldOrPropertyWithValue("reason", BelfryException.Reason.DENIED);
    }
    long joined = worker.join(new NodeInfo("w", Map.of(), Duration.ofMinutes(1), false));
    assertThat(service.store().cluster().nodes())
        .filteredOn(node -> node.info().remote())
        .extracting(NodeStatus::id)
        .containsExactly(joined);
    assertThatThrownBy(
            () -> worker.heartbeat(Long.MAX_VALUE, new HeartbeatRequest(false, List.of())))
        .hasFieldOrPropertyWithValue("reason", BelfryException.Reason.FENCED);
  }

  private void declareJob(String job) {
    assertThat(service.call("POST", "/jobs-file", "jobs: [" + job + "]").status()).isEqualTo(200);
  }

  private static ClaimRequest createClaimRequest(long node, String queue, List<Lane> lanes) {
    List<Long> ids = lanes.stream().map(Lane::id).toList();
    return new ClaimRequest(node, queue, ids, Set.of(), 1, 0, Duration.ofMinutes(1));
  }

  @Test
  void aWorkerNeitherSeesNorClaimsBuiltInJobs() throws InterruptedException {
    declareJob("{name: call, http: '${node:url}/health'}");
    service.admin().runs().runNow(Key.of("call"), "{}");
    List<Lane> lanes =
        service.store().dispatch().awaitDue("default", Set.of(), Duration.ofMinutes(1));
    Dispatch worker = service.admin().dispatch();
    long node = worker.join(new NodeInfo("w", Map.of(), Duration.ofMinutes(1), true));

    assertThat(worker.awaitDue("default", Set.of(), Duration.ofMillis(50))).isEmpty();
    for (String queue : List.of("default", "other")) {
      assertThatThrownBy(() -> worker.claim(createClaimRequest(node, queue, lanes)))
          .hasMessageContaining("Only servers run");
    }
    assertThat(worker.listOwnedRuns(node)).isEmpty();
  }

  @Test
  void aBuiltInJobIsUnservedInAQueueThatOnlyAWorkerServes() {
    declareJob("{name: call, queue: far, http: '${node:url}/health'}");
    service.admin().runs().runNow(Key.of("call"), "{}");
    Dispatch worker = service.admin().dispatch();
    long node = worker.join(new NodeInfo("w", Map.of("far", 1), Duration.ofMinutes(1), true));

    worker.heartbeat(node, new HeartbeatRequest(false, List.of()));

    assertThat(service.admin().cluster().queues())
        .filteredOn(queue -> queue.name().equals("far"))
        .singleElement()
        .satisfies(queue -> assertThat(queue.unserved()).containsExactly("http"));
  }

  @Test
  void aWorkerSavesNoDataIntoAJobThatBecameBuiltIn() throws InterruptedException {
    Key job = Key.of("call");
    declareJob("{name: call, handler: own}");
    service.admin().runs().runNow(job, "{}");
    Dispatch worker = service.admin().dispatch();
    long node = worker.join(new NodeInfo("w", Map.of(), Duration.ofMinutes(1), true));
    worker.claim(
        createClaimRequest(
            node, "default", worker.awaitDue("default", Set.of(), Duration.ofSeconds(20))));
    declareJob("{name: call, http: '${node:url}/health'}");

    AttemptResult saving =
        new AttemptResult(
            Outcome.SUCCEEDED, null, null, AttemptResult.Instruction.NONE, "{\"n\":1}");
    long run = worker.listOwnedRuns(node).get(0);
    List<Completion> end = List.of(new Completion(node, run, saving, null, null, null));
    // A completion that meets a lock, as when a partition is being made, is to be sent again.
    waitUntilAsserted(() -> assertThat(worker.complete(end)).isEmpty());

    service.awaitOutcomes("call", Outcome.SUCCEEDED);
    assertThat(service.store().catalog().job(job).orElseThrow().definition().data())
        .contains("/health");
  }

  @Test
  void anOperatorCannotGiveARunItsOwnData() {
    declareJob("{name: pay, handler: pay}");
    Access access = new Access(new PostgresServerStore(service.store()), "secret");
    Operations operator = access.operations(new Caller("o", Role.OPERATOR));

    assertThatThrownBy(() -> operator.runNow(Key.of("pay"), "{\"amount\":9}"))
        .hasMessageContaining("role producer or admin");
    operator.runNow(Key.of("pay"), "{ }");
    access.operations(Caller.ADMIN).runNow(Key.of("pay"), "{\"amount\":9}");

    assertThat(service.admin().audit(null, 2))
        .extracting(AuditEntry::actor)
        .containsExactly("admin", "o");
  }
}
