package dev.belfry.server.access;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.HttpStore;
import dev.belfry.client.wire.Wire;
import dev.belfry.jdbc.internal.scope.Scope;
import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.model.Role;
import dev.belfry.model.TokenRequest;
import dev.belfry.server.api.TestService;
import dev.belfry.server.api.TestService.Answer;
import dev.belfry.store.Cluster;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Calls every route and page with every role of another group, and looks for data and effects. */
class ScopeTest {
  @RegisterExtension final TwoTeams cluster = new TwoTeams();

  private final SoftAssertions softly = new SoftAssertions();
  private Pattern secrets;
  private List<String> rowsBefore;

  @BeforeEach
  void populate() throws Exception {
    cluster.populate();
    secrets =
        Pattern.compile(
            "secret-\\w+|%d|%d|%s|%s"
                .formatted(
                    cluster.unknownRun,
                    cluster.runningRun,
                    cluster.waitingOccurrence,
                    cluster.runningOccurrence));
  }

  /** A reply may repeat what its request named, and nothing else of the other team. */
  private void assertNoData(String request, Answer answer) {
    String reply = answer.text() + answer.headers().allValues("Set-Cookie");
    softly
        .assertThat(
            secrets
                .matcher(reply)
                .results()
                .map(match -> match.group())
                .filter(secret -> !request.contains(secret)))
        .as("%s: %s", request, Limits.truncate(reply, 300))
        .isEmpty();
    softly.assertThat(answer.status()).as("%s: %s", request, reply).isLessThan(500);
  }

  private void assertNoEffect(Role role) throws SQLException {
    List<String> rowsAfter = cluster.dumpRows();
    softly
        .assertThat(rowsAfter.stream().filter(row -> !rowsBefore.contains(row)))
        .as("rows that %s wrote", role)
        .isEmpty();
    softly
        .assertThat(rowsBefore.stream().filter(row -> !rowsAfter.contains(row)))
        .as("rows that %s removed", role)
        .isEmpty();
  }

  @Test
  void noRouteGivesDataOrHasAnEffect() throws Exception {
    List<ForeignRequests.Request> requests = listRequests();
    Map<Role, String> tokens = createTokens();
    rowsBefore = cluster.dumpRows();

    for (Role role : Role.values()) {
      for (ForeignRequests.Request request : requests) {
        Answer answer = send(request, tokens.get(role));
        assertNoData(role + " " + request, answer);
        softly
            .assertThat(answer.status())
            .as("%s must be valid: %s", request, answer.text())
            .isNotEqualTo(400);
      }
      assertNoData(
          role + " /metrics",
          TestService.send("GET", cluster.url() + "/metrics", tokens.get(role), ""));
      assertNoEffect(role);
    }

    softly.assertAll();
    assertThat(requests).hasSizeGreaterThan(150);
    assertThat(String.join("", rowsBefore)).contains("secret-log", "secret-payload");
    for (String path :
        List.of(
            "/jobs",
            "/triggers",
            "/runs",
            "/alerts",
            "/audit",
            "/nodes",
            "/queues",
            "/job-groups/paused")) {
      assertThat(cluster.get(path).text()).as("the admin's " + path).containsPattern(secrets);
    }
  }

  /** Without this, a scope that refused everything would pass. */
  @Test
  void aScopeThatHoldsTheJobsIsRefusedOnlyWhatConcernsTheWholeCluster() throws Exception {
    TokenRequest insider =
        TokenRequest.of("insider", Role.ADMIN)
            .withGroups(
                "payments",
                "reports",
                "timers",
                "DEFAULT",
                "timers:secret-type",
                "secret-paused-group")
            .withQueues("payments", "reports");
    String token = cluster.admin().createToken(insider).secret();
    String cookie = cluster.signIn(token);
    String adminCookie = cluster.signIn(TestService.ADMIN_TOKEN);
    for (String page : listPages().stream().filter(page -> page.startsWith("GET")).toList()) {
      for (String form : listForms()) {
        softly
            .assertThat(visit(page, form, cookie, "").status())
            .as("%s?%s", page, form)
            .isEqualTo(visit(page, form, adminCookie, "").status());
      }
    }

    List<ForeignRequests.Request> requests = new ArrayList<>(listRequests());
    requests.sort(Comparator.comparing(request -> !request.method().equals("GET")));
    for (ForeignRequests.Request request : requests) {
      Answer answer = send(request, token);
      softly.assertThat(answer.status()).as("%s: %s", request, answer.text()).isLessThan(500);
      softly
          .assertThat(answer.status() == 403)
          .as("%s: %s", request, answer.text())
          .isEqualTo(isClusterWide(request));
    }

    softly.assertAll();
  }

  private static boolean isClusterWide(ForeignRequests.Request request) {
    return request.path().matches("/(tokens|subscribers|instances|applications).*")
        || (!request.method().equals("GET")
            && request
                .path()
                .matches("/(cluster|queues|calendars)/.*|/trigger-groups/(pause|resume)"))
        || request.body().contains("weekend");
  }

  /** A new table fails here until {@code ScopedTables} lists it, or it is named as cluster-wide. */
  @Test
  void onlyClusterWideTablesAreRefused() {
    Database database = cluster.store().database();
    Scope scope = Scope.of(List.of("reports"), List.of());
    List<String> refused = new ArrayList<>();

    for (String table :
        database.query(
            new Sql("SELECT tablename FROM pg_tables WHERE schemaname = 'belfry'").call(),
            Row::getString)) {
      Call read = new Sql("SELECT 1 FROM belfry." + table + " t LIMIT 1").call();
      try {
        ScopeContext.callFiltered(scope, () -> database.query(read, Row::getLong));
      } catch (BelfryException e) {
        assertThat(e.reason()).as(e.getMessage()).isEqualTo(BelfryException.Reason.DENIED);
        refused.add(table);
      }
    }

    assertThat(refused)
        .containsExactlyInAnyOrder(
            "alert_window",
            "cutover",
            "cutover_item",
            "deleted_trigger",
            "delivery",
            "format",
            "imported",
            "instance",
            "schema_history",
            "subscriber",
            "token");
  }

  private List<ForeignRequests.Request> listRequests() throws InterruptedException {
    ForeignRequests foreign = new ForeignRequests(cluster);
    List<ForeignRequests.Request> requests = new ArrayList<>();
    for (var path : cluster.get("/openapi.json").json().get("paths").properties()) {
      for (var operation : path.getValue().properties()) {
        requests.addAll(
            foreign.list(
                operation.getKey().toUpperCase(Locale.ROOT), path.getKey(), operation.getValue()));
      }
    }
    return requests;
  }

  private Answer send(ForeignRequests.Request request, String token) {
    return TestService.send(
        request.method(), cluster.url() + Wire.BASE + request.path(), token, request.body());
  }

  private List<String> listPages() {
    return cluster.pages.stream()
        .filter(page -> page.matches("\\w+ /(ui/.*)?") && !page.endsWith("/ui/sign-out"))
        .flatMap(page ->
            Stream.of(cluster.unknownRun, cluster.runningRun)
                .map(id -> page.replace("{id}", id.toString())))
        .distinct()
        .toList();
  }

  private Map<Role, String> createTokens() {
    return Stream.of(Role.values()).collect(Collectors.toMap(role -> role, cluster::createToken));
  }

  /** Pages ignore unknown parameters, so each gets all that any of them reads. */
  private List<String> listForms() {
    String common =
        "&occurrence=%s&outcome=%%s&note=checked&reason=checked&paused=true&limit=1&once=1&zone=UTC&force=on&durable=on&kind=handler&handler=h&versions=%%%%5B%%%%5D&day=2099-01-01"
            .formatted(cluster.waitingOccurrence);
    String range = "&from=2020-01-01T00:00&to=2099-01-01T00:00";
    return List.of(
        "",
        "search=secret&group=payments&action=PAUSE",
        "key=secret-timer&type=secret-type&due=2099-01-01&signal=go&step=secret-step&reason=checked&deleted=on",
        "group=payments&name=secret-job&cause=UNKNOWN&action=RETRY&reason=checked&ids="
            + cluster.unknownRun,
        "group=payments&to=2099-01-02&cell=2099-01-01.payments*secret-job",
        "name=holidays&weekend=MONDAY&zone=UTC&version=1",
        "group=payments&name=secret-job&keys=payments*secret-job&action=RUN"
            + common.formatted("UNKNOWN"),
        "group=timers&name=secret-type&keys=timers*secret-type&action=DELETE"
            + common.formatted("FAILED"),
        "name=payments&keys=DEFAULT*secret-shared-trigger&action=PAUSE"
            + range
            + common.formatted("SUCCEEDED"));
  }

  @Test
  void noPageGivesDataOrHasAnEffect() throws Exception {
    List<String> pages = listPages();
    Map<Role, String> tokens = createTokens();
    rowsBefore = cluster.dumpRows();
    // The admin's visits fill every cache.
    String adminCookie = cluster.signIn(TestService.ADMIN_TOKEN);
    StringBuilder adminPages = new StringBuilder();
    pages.stream()
        .filter(page -> page.startsWith("GET"))
        .forEach(page -> adminPages.append(visit(page, "", adminCookie, "").text()));

    assertThat(cluster.signIn(tokens.get(Role.WORKER)) + cluster.signIn(tokens.get(Role.PRODUCER)))
        .isEmpty();
    for (Role role : List.of(Role.VIEWER, Role.OPERATOR, Role.ADMIN)) {
      String cookie = cluster.signIn(tokens.get(role));
      String jobs = visit("GET /ui/jobs", "", cookie, "").text();
      Matcher csrf = Pattern.compile("name=\"csrf\" value=\"(\\w+)\"").matcher(jobs);
      assertThat(jobs).contains("daily");
      assertThat(csrf.find()).isTrue();
      for (String page : pages) {
        Set<Integer> statuses = new TreeSet<>();
        for (String form : listForms()) {
          Answer answer = visit(page, form, cookie, csrf.group(1));
          assertNoData(role + " " + page + " " + form, answer);
          // A form shows a refusal in place, as it does an invalid value.
          statuses.add(answer.text().contains("needs the role") ? 403 : answer.status());
        }
        softly
            .assertThat(statuses)
            .as("one form must be valid for %s", page)
            .isNotEqualTo(Set.of(400));
      }
      assertNoEffect(role);
    }

    softly.assertAll();
    assertThat(pages).hasSizeGreaterThan(25).noneMatch(page -> page.contains("{"));
    assertThat(adminPages).contains("secret-job", "secret-log");
  }

  private Answer visit(String page, String form, String cookie, String csrf) {
    String[] parts = page.split(" ", 2);
    String url = cluster.url() + parts[1];
    return parts[0].equals("GET")
        ? TestService.send("GET", url + "?" + form, null, "", "Cookie", cookie)
        : TestService.send(
            "POST",
            url,
            null,
            "csrf=" + csrf + "&" + form,
            "Cookie",
            cookie,
            "Content-Type",
            "application/x-www-form-urlencoded");
  }

  @Test
  void countsChartsAndMetricsLeaveOutOtherGroups() {
    String token = cluster.createToken(Role.VIEWER);
    String adminCookie = cluster.signIn(TestService.ADMIN_TOKEN);
    String cookie = cluster.signIn(token);

    for (String chart : List.of("GET /ui/charts/runs", "GET /ui/charts/ahead")) {
      waitUntilAsserted(
          () -> assertThat(sumValues(visit(chart, "", adminCookie, "").json())).isPositive());
      assertThat(sumValues(visit(chart, "", cookie, "").json())).as(chart).isZero();
    }
    Cluster visible = HttpStore.open(cluster.url(), token).cluster();
    assertThat(visible.queues())
        .isNotEmpty()
        .allMatch(queue -> queue.due() + queue.running() == 0 && queue.oldestDue() == null);
    assertThat(visible.nodes()).isNotEmpty().allMatch(node -> node.running() == 0);
    assertThat(TestService.send("GET", cluster.url() + "/metrics", token, "").text().lines())
        .contains("belfry_store_up 1.0")
        .allMatch(line -> line.matches("#.*|belfry_store_up .*|.*group=\"reports\".*"));
  }

  private static double sumValues(JsonNode charts) {
    return charts.findValues("values").stream()
        .flatMap(JsonNode::valueStream)
        .mapToDouble(value -> value.asDouble(0))
        .sum();
  }
}
