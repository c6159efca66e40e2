package dev.belfry.server.dashboard;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.model.Key;
import dev.belfry.model.Role;
import dev.belfry.model.RunQuery;
import dev.belfry.model.TokenRequest;
import dev.belfry.server.access.Access;
import dev.belfry.server.access.Caller;
import dev.belfry.server.api.TestService;
import dev.belfry.server.api.TestService.Answer;
import dev.belfry.server.dashboard.TestDashboard.User;
import dev.belfry.server.dashboard.web.Links;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.JobExecutionException;

class DashboardAccessTest {
  private static final List<String> PAGES =
      List.of(
          "/",
          "/ui/jobs",
          "/ui/job?name=a",
          "/ui/runs",
          "/ui/calendars",
          "/ui/calendar?name=a",
          "/ui/attention",
          "/ui/grid",
          "/ui/timers",
          "/ui/jobs/names",
          "/ui/nodes",
          "/ui/charts/runs",
          "/ui/charts/ahead",
          "/ui/charts/durations?name=a");
  private static final List<String> OPERATIONS =
      List.of(
          "/ui/jobs/act",
          "/ui/job/trigger",
          "/ui/job/backfill",
          "/ui/job/drop",
          "/ui/runs/1/cancel",
          "/ui/runs/1/retry",
          "/ui/runs/1/settle",
          "/ui/queue/pause",
          "/ui/queue/limit",
          "/ui/queue/rate",
          "/ui/cluster/resume",
          "/ui/attention/act",
          "/ui/grid/run",
          "/ui/runs/1/settle-step",
          "/ui/runs/1/signal",
          "/ui/timer/signal");
  private static final List<String> EDITS =
      List.of(
          "/ui/job/save",
          "/ui/job/preview",
          "/ui/calendar/create",
          "/ui/calendar/save",
          "/ui/calendar/delete",
          "/ui/timer/reschedule",
          "/ui/timer/cancel");
  private static final Object[] PAUSE = {"action", "PAUSE", "keys", "DEFAULT*a"};

  @RegisterExtension final TestDashboard cluster = new TestDashboard();

  @BeforeEach
  void declare() {
    cluster.declare(
        "{calendars: [{name: a, weekend: [sun]}], jobs: [{name: a, handler: h, triggers: [{every: 1h}]}]}");
  }

  @Test
  void nothingIsShownOrDoneWithoutASignIn() {
    User anonymous = cluster.anonymous();
    Stream.concat(
            PAGES.stream().map(anonymous::get),
            Stream.concat(OPERATIONS.stream(), EDITS.stream())
                .map(path -> anonymous.post(path, PAUSE)))
        .forEach(answer ->
            assertThat(answer.headers().firstValue("Location").orElseThrow())
                .startsWith("/sign-in"));
    assertThat(anonymous.post("/sign-in", "token", "wrong").status()).isEqualTo(403);
    assertThat(anonymous.post("/sign-in", "token", cluster.createToken(Role.WORKER)).text())
        .contains("cannot sign in");
    assertThat(cluster.getJob("a").paused()).isFalse();
  }

  @Test
  void aViewerSeesEverythingButTheAuditLogAndChangesNothing() {
    User viewer = cluster.signIn(cluster.createToken(Role.VIEWER));
    for (String path : PAGES) {
      assertThat(viewer.getPage(path).replaceFirst("(?s).*<main", ""))
          .as(path)
          .doesNotContain("method=\"post\"");
    }
    for (String path :
        List.of("/ui/audit", "/ui/job/new", "/ui/job/edit?name=a", "/ui/jobs/confirm?action=RUN")) {
      assertThat(viewer.get(path).status()).as(path).isEqualTo(403);
    }
    Stream.concat(OPERATIONS.stream(), EDITS.stream())
        .forEach(path -> assertThat(viewer.post(path, PAUSE).status()).as(path).isEqualTo(403));
    assertThat(cluster.getJob("a").paused()).isFalse();
  }

  @Test
  void anOperatorPausesUnderTheirOwnNameButCannotEditOrDelete() {
    User operator = cluster.signIn(cluster.createToken(Role.OPERATOR));
    EDITS.forEach(
        path -> assertThat(operator.post(path, "name", "a").status()).as(path).isEqualTo(403));
    assertThat(operator.post("/ui/jobs/act", "action", "DELETE", "keys", "DEFAULT*a").status())
        .isEqualTo(403);
    assertThat(operator.post("/ui/jobs/act", PAUSE).status()).isEqualTo(303);
    assertThat(cluster.getJob("a").paused()).isTrue();
    assertThat(cluster.signIn(TestService.ADMIN_TOKEN).getPage("/ui/audit"))
        .contains("<td>OPERATOR-token</td>");
  }

  @Test
  void aWriteNeedsTheFormsKeyAndThisSite() {
    User admin = cluster.signIn(TestService.ADMIN_TOKEN);
    for (User forged :
        List.of(
            new User(admin.url(), admin.cookie(), ""),
            new User(admin.url(), admin.cookie(), cluster.signIn(TestService.ADMIN_TOKEN).csrf()),
            admin.withHeader("Sec-Fetch-Site", "same-site"),
            admin.withHeader("Origin", "https://example.com"))) {
      assertThat(forged.post("/ui/jobs/act", PAUSE).status()).isEqualTo(403);
    }
    assertThat(cluster.getJob("a").paused()).isFalse();
    assertThat(admin.withHeader("Origin", admin.url()).post("/ui/jobs/act", PAUSE).status())
        .isEqualTo(303);
  }

  @Test
  void cookiesAreClosedToScriptsAndPagesCarryAPolicy() {
    Answer answer =
        cluster
            .anonymous()
            .post(
                "/sign-in",
                "token",
                TestService.ADMIN_TOKEN,
                "zone",
                "Asia/Tokyo",
                "back",
                "//example.com");
    assertThat(answer.headers().allValues("Set-Cookie"))
        .hasSize(2)
        .allSatisfy(cookie ->
            assertThat(cookie)
                .contains("HttpOnly", "SameSite=Lax")
                .doesNotContain(TestService.ADMIN_TOKEN));
    assertThat(answer.headers().firstValue("Location")).contains("/");
    assertThat(
            cluster
                .anonymous()
                .get("/sign-in")
                .headers()
                .firstValue("Content-Security-Policy")
                .orElseThrow())
        .contains("default-src 'none'", "frame-ancestors 'none'")
        .doesNotContain("unsafe");
  }

  @Test
  void aSignInHoldsOnEveryServerUntilItIsEndedOrItsTokenIsRevoked() {
    User admin = cluster.signIn(TestService.ADMIN_TOKEN);
    User otherServer = new User(cluster.serve(), admin.cookie(), admin.csrf());
    assertThat(otherServer.post("/ui/sign-out").status()).isEqualTo(303);
    assertThat(admin.get("/").status()).isEqualTo(303);

    User viewer = cluster.signIn(cluster.createToken(Role.VIEWER));
    new Access(new PostgresServerStore(cluster.store()), "any")
        .operations(Caller.ADMIN)
        .tokens()
        .revoke("VIEWER-token");
    waitUntilAsserted(() -> assertThat(viewer.get("/ui/calendars").status()).isEqualTo(303));
  }

  @Test
  void markupInNamesAndFiltersStaysText() {
    String markup = "\"><script>&";
    cluster.declare(
        """
        calendars: [{name: 'X', description: 'X', weekend: [sun]}]
        jobs: [{name: 'X', group: 'X', description: 'X', handler: 'X', queue: 'X', data: {'X': 'X'},
                triggers: [{name: 'X', every: 1h, calendars: ['X']}]}]
        """
            .replace("X", markup));
    User admin = cluster.signIn(TestService.ADMIN_TOKEN);
    for (String path :
        List.of(
            "/ui/jobs",
            "/ui/job",
            "/ui/job/edit",
            "/ui/jobs/confirm",
            "/ui/runs",
            "/ui/calendars",
            "/ui/calendar",
            "/ui/nodes",
            "/ui/grid",
            "/ui/attention",
            "/ui/timers",
            "/ui/audit")) {
      assertThat(
              admin.getPage(
                  Links.withQuery(
                      path, "name", markup, "group", markup, "search", markup, "action", "DELETE")))
          .as(path)
          .contains("&quot;&gt;&lt;script&gt;&amp;")
          .doesNotContain("<script>");
    }
  }

  @Test
  void badInputIsNamed() {
    User admin = cluster.signIn(TestService.ADMIN_TOKEN);
    Map.of(
            "/ui/runs/x", "must be a whole number",
            "/ui/runs/7", "Run 7 does not exist",
            "/ui/runs?outcome=good", "must be one of",
            "/ui/jobs?search=%00", "U+0000",
            "/ui/job?name=b", "Job b does not exist",
            "/ui/calendar?name=a&year=99999999999", "year must be",
            "/ui/nothing", "does not exist")
        .forEach((path, message) -> {
          assertThat(admin.get(path).status()).as(path).isIn(400, 404);
          assertThat(admin.get(path).text()).contains(message);
        });
  }

  @Test
  void anOperatorOfOneGroupUsesEveryPageWithinThatGroup() throws Exception {
    LocalDate day =
        LocalDate.ofInstant(cluster.store().cluster().now(), ZoneOffset.UTC).minusDays(3);
    cluster.declare(
        """
        jobs:
          - {name: own, group: team, handler: own, retry: {attempts: 1}, triggers: [{name: own, cron: '0 0 0 * * ?', start: %s, misfire: skip}]}
          - {name: next, group: team, handler: own, after: [team/own, a]}
        """
            .formatted(day));
    cluster.node(
        Map.of(
            "own",
            _ -> {
              throw new JobExecutionException("no funds");
            }));
    RunQuery ownRuns = RunQuery.ALL.withJob(new Key("team", "own"));
    waitUntilAsserted(() -> assertThat(cluster.store().runs().list(ownRuns)).isNotEmpty());
    User operator =
        cluster.signIn(
            cluster
                .admin()
                .createToken(TokenRequest.of("team", Role.OPERATOR).withGroups("team"))
                .secret());

    String cell = day + ".team*own";
    String plan = TestDashboard.getInputValue(operator.getPage("/ui/grid?cell=" + cell), "plan");
    assertThat(operator.post("/ui/grid/run", "cell", cell, "plan", "outdated").status())
        .isEqualTo(409);
    assertThat(operator.post("/ui/grid/run", "cell", cell, "plan", plan, "once", "1").status())
        .isEqualTo(303);
    waitUntilAsserted(
        () -> assertThat(cluster.store().runs().list(ownRuns.onlyAwaitingOperator())).hasSize(1));
    long run = cluster.store().runs().list(ownRuns.onlyAwaitingOperator()).getFirst().id();
    String backfill = "/ui/job/backfill?keys=team*own&from=" + day + "&to=" + day.plusDays(1);
    for (String path :
        List.of(
            "/",
            "/ui/attention",
            "/ui/attention/confirm?group=team&name=own&cause=FAILED&action=RETRY",
            "/ui/jobs?state=ACTIVE",
            "/ui/job?group=team&name=next",
            "/ui/runs?job=team/own",
            "/ui/runs/" + run,
            backfill)) {
      assertThat(operator.getPage(path)).as(path).contains("own").doesNotContain("?name=a\"");
    }
    for (String path : List.of("/ui/timers", "/ui/nodes", "/ui/calendars", "/ui/charts/runs")) {
      assertThat(operator.getPage(path).replaceFirst("(?s).*<main", ""))
          .as(path)
          .doesNotContain("method=\"post\"");
    }
    assertThat(
            operator
                .post("/ui/attention/act", "action", "SETTLE", "outcome", "FAILED", "ids", run)
                .status())
        .isEqualTo(303);
    String backfillPlan = TestDashboard.getInputValue(operator.getPage(backfill), "plan");
    assertThat(
            operator
                .post(
                    "/ui/job/backfill",
                    "keys",
                    "team*own",
                    "from",
                    day,
                    "to",
                    day.plusDays(1),
                    "plan",
                    backfillPlan)
                .status())
        .isEqualTo(303);
  }
}
