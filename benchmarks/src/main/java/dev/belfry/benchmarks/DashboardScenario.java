package dev.belfry.benchmarks;

import dev.belfry.client.HttpStore;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Role;
import dev.belfry.model.RunQuery;
import dev.belfry.model.TokenRequest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The slowest of three responses for each page, from a server that has cached nothing yet. */
final class DashboardScenario extends Scenario {
  private static final int REQUEST_COUNT = 3;
  private static final String TIMERS = "group=timers&name=expire";

  /**
   * In {@code path}, RUN stands for a failed run's id, SHARDED for a sharded one's, and DAY for
   * next Monday. {@code group} is the job group that the page is about, or null for none.
   */
  private record Page(String label, String path, @Nullable String group) {
    Page(String label, String path) {
      this(label, path, null);
    }
  }

  /** A page as a token sees it that is limited to the group {@code scope}, or null for no limit. */
  private record Request(Page page, @Nullable String scope) {
    String getLabel() {
      return scope == null ? page.label() : page.label() + ", limited to the group " + scope;
    }
  }

  /** The group "ledger" has few of the runs and no timer. The group "timers" has most of both. */
  private static final List<@Nullable String> SCOPES = Arrays.asList(null, "ledger", "timers");

  private static final List<Page> PAGES =
      List.of(
          new Page("overview", "/"),
          new Page("charts of an hour", "/ui/charts/runs?period=hour"),
          new Page("charts of a day", "/ui/charts/runs?period=day"),
          new Page("charts of a week", "/ui/charts/runs?period=week"),
          new Page("load ahead", "/ui/charts/ahead"),
          new Page("jobs", "/ui/jobs"),
          new Page("jobs, the timers' group", "/ui/jobs?group=timers"),
          new Page("jobs, a search without matches", "/ui/jobs?search=nothing"),
          new Page("jobs, by state and queue", "/ui/jobs?state=ATTENTION&queue=default"),
          new Page("jobs that are paused", "/ui/jobs?state=PAUSED"),
          new Page("count of all jobs that match", "/ui/jobs/confirm?action=PAUSE&search=e"),
          new Page("the timers' job", "/ui/job?" + TIMERS, "timers"),
          new Page("its durations", "/ui/charts/durations?" + TIMERS, "timers"),
          new Page("its form", "/ui/job/edit?" + TIMERS, "timers"),
          new Page("a recurring job", "/ui/job?name=job-7", "DEFAULT"),
          new Page("a job that never ran", "/ui/job?group=tenants&name=expire-1", "tenants"),
          new Page("runs", "/ui/runs"),
          new Page("runs by outcome", "/ui/runs?outcome=FAILED"),
          new Page("runs by job and outcome", "/ui/runs?outcome=FAILED&name=job-7", "DEFAULT"),
          new Page(
              "runs of the timers' job, by an outcome that none has",
              "/ui/runs?outcome=LOST&" + TIMERS,
              "timers"),
          new Page("runs by a node that has none", "/ui/runs?node=nobody"),
          new Page("a run", "/ui/runs/RUN", "timers"),
          new Page("a run with 10,000 shards", "/ui/runs/SHARDED", "ledger"),
          new Page("needs attention", "/ui/attention"),
          new Page(
              "preview of a group's retry",
              "/ui/attention/confirm?cause=FAILED&action=RETRY&" + TIMERS,
              "timers"),
          new Page("grid of daily jobs", "/ui/grid?group=ledger"),
          new Page("grid of frequent jobs", "/ui/grid"),
          new Page("a job with dependencies", "/ui/job?group=ledger&name=day-10", "ledger"),
          new Page("timers", "/ui/timers"),
          new Page("timers by the start of a key", "/ui/timers?search=order-5"),
          new Page("a pending timer", "/ui/timer?key=order-7", "timers"),
          new Page("a finished timer", "/ui/timer?key=done-1", "timers"),
          new Page("calendars", "/ui/calendars"),
          new Page("a calendar, with a day to change", "/ui/calendar?name=bank&day=off.DAY"),
          new Page("nodes and queues", "/ui/nodes"),
          new Page("audit log", "/ui/audit"));

  private static final List<Request> REQUESTS =
      SCOPES.stream()
          .flatMap(scope ->
              PAGES.stream()
                  .filter(
                      page -> scope == null || page.group() == null || scope.equals(page.group()))
                  .map(page -> new Request(page, scope)))
          .toList();

  private final int timers;
  private @Nullable Database server;
  private @Nullable Database populated;

  DashboardScenario(int timers) {
    super(
        "dashboard",
        WorkloadParameters.of(timers),
        REQUESTS.stream().map(request -> createRow(request, timers)).toList());
    this.timers = timers;
  }

  private static Row createRow(Request request, int timers) {
    String label =
        "Dashboard, %s timers and %s runs: %s"
            .formatted(
                ResultTable.formatNumber(timers),
                ResultTable.formatNumber(5.0 * timers),
                request.getLabel());
    return Row.lower(label, request.getLabel(), " ms", Target.of(200));
  }

  @Override
  boolean supports(SchedulerAdapter adapter) {
    return !adapter.isPeer();
  }

  @Override
  Map<String, Double> measure(Trial trial) throws Exception {
    if (populated == null) {
      server = trial.server();
      populated = server.create();
      DashboardFixture.populate(populated, timers);
    }
    try (InProcessServer service = new InProcessServer(populated)) {
      Map<@Nullable String, String> cookies = new HashMap<>();
      for (String scope : SCOPES) {
        cookies.put(
            scope, signIn(service, scope == null ? service.token() : createToken(service, scope)));
      }
      RunQuery failed = RunQuery.ALL.withOutcome(Outcome.FAILED);
      long run =
          service.store().runs().list(failed.withJob(new Key("timers", "expire"))).getFirst().id();
      long sharded =
          service.store().runs().list(failed.withJob(new Key("ledger", "day-0"))).getLast().id();
      LocalDate monday =
          LocalDate.now(ZoneOffset.UTC)
              .with(java.time.temporal.TemporalAdjusters.next(DayOfWeek.MONDAY));
      Map<String, Double> metrics = new HashMap<>();
      for (Request pageRequest : REQUESTS) {
        String path =
            pageRequest
                .page()
                .path()
                .replace("RUN", "" + run)
                .replace("SHARDED", "" + sharded)
                .replace("DAY", monday.toString());
        HttpRequest request =
            HttpRequest.newBuilder(URI.create(service.url() + path))
                .header("Cookie", cookies.get(pageRequest.scope()))
                .build();
        for (int i = 0; i < REQUEST_COUNT; i++) {
          long startNanos = System.nanoTime();
          int status =
              InProcessServer.HTTP
                  .send(request, HttpResponse.BodyHandlers.discarding())
                  .statusCode();
          metrics.merge(pageRequest.getLabel(), (System.nanoTime() - startNanos) / 1e6, Math::max);
          if (status != 200) {
            throw new IllegalStateException(path + " returned status " + status);
          }
        }
      }
      return metrics;
    }
  }

  private static String createToken(InProcessServer service, String group) {
    try (HttpStore admin = HttpStore.open(service.url(), service.token())) {
      return admin
          .createToken(TokenRequest.of(UUID.randomUUID().toString(), Role.ADMIN).withGroups(group))
          .secret();
    }
  }

  private static String signIn(InProcessServer service, String token)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(service.url() + "/sign-in"))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString("token=" + token))
            .build();
    return InProcessServer.HTTP
        .send(request, HttpResponse.BodyHandlers.discarding())
        .headers()
        .firstValue("Set-Cookie")
        .orElseThrow()
        .replaceFirst(";.*", "");
  }

  @Override
  public void close() throws SQLException {
    if (server != null && populated != null) {
      server.drop(populated);
      populated = null;
    }
  }
}
