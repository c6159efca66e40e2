package dev.belfry.server.access;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.TimerType;
import dev.belfry.client.HttpStore;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.LogLine;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Outcome;
import dev.belfry.model.Role;
import dev.belfry.model.RunStep;
import dev.belfry.model.TokenRequest;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.api.ApiServer;
import dev.belfry.server.api.TestService;
import dev.belfry.server.api.TestService.Answer;
import dev.belfry.server.dashboard.Dashboard;
import dev.belfry.spi.Change;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.HeartbeatRequest;
import dev.belfry.spi.Lane;
import dev.belfry.spi.ProgressReport;
import dev.belfry.spi.StepWrite;
import dev.belfry.time.Plan;
import dev.belfry.time.Timing;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.quartz.JobKey;

/**
 * A cluster in which the team "payments" has every kind of state, and the team "reports" has one
 * job. Each text of the first contains a word that begins with "secret-". No node is started, so
 * nothing changes unless a request changes it.
 */
final class TwoTeams extends TestService {
  static final String[] REPORTS_GROUPS = {"reports", "timers/report"};
  static final Key JOB = new Key("payments", "secret-job");
  static final Key TRIGGER = new Key("payments", "secret-trigger");
  static final Key SHARED_GROUP_TRIGGER = Key.of("secret-shared-trigger");
  static final TimerType<String> TYPE =
      TimerType.atMostOnce("secret-type", String.class)
          .withOptions(JobOptions.NONE.withQueue("payments"));
  static final Key OWN_JOB = new Key("reports", "daily");

  static final String JOBS_FILE =
      """
      origin: jobs
      calendars: [{name: holidays, weekend: [sun]}]
      jobs:
        - {group: payments, name: secret-job, handler: secret-handler, queue: payments, recover: false,
           description: secret-description, data: {account: secret-data},
           triggers: [{name: secret-trigger, every: 1h, start: "2099-01-01T00:00:00Z", calendars: [holidays]}]}
        - {group: reports, name: daily, handler: report, queue: reports}
        - {group: payments, name: secret-dependent, handler: secret-handler, after: [reports/daily]}
      """;

  /** Each route that the dashboard registers, as "METHOD path". */
  final Set<String> pages = new TreeSet<>();

  long workerNode;
  long unknownRun;
  long runningRun;
  UUID waitingOccurrence;
  UUID runningOccurrence;

  @Override
  public String serve() {
    ApiServer.Extension recorder =
        (config, _) ->
            config.events.handlerAdded(
                handler -> pages.add(handler.getHttpMethod().name() + " " + handler.getPath()));
    return "http://127.0.0.1:"
        + serve(new ApiServer.Options(0, ADMIN_TOKEN), recorder, new Dashboard(null)).port();
  }

  void declare() {
    Answer answer = send("POST", url() + "/api/v1/jobs-file", ADMIN_TOKEN, JOBS_FILE);
    assertThat(answer.status()).as(answer.text()).isEqualTo(200);
  }

  void populate() throws Exception {
    declare();
    Instant due = store().cluster().now().plus(Duration.ofHours(2));
    Belfry client = scheduler();
    client.addTimer(TYPE.newTimer("secret-timer", "secret-payload", due));
    client.addTimer(Timer.forJob("secret-timer", new JobKey(JOB.name(), JOB.group()), due));
    Timing timing = new Timing(Plan.TIMER, due, null);
    admin()
        .definitions()
        .apply(
            Change.of(
                Change.Mode.DECLARE,
                List.of(),
                List.of(new TriggerDefinition(SHARED_GROUP_TRIGGER, JOB, timing, 5, null, "{}"))));

    long lostNode = joinWorker();
    unknownRun = startRun(lostNode);
    store().dispatch().leave(lostNode);
    workerNode = joinWorker();
    runningRun = startRun(workerNode);
    store().stepJournal().write(workerNode, createStepWrite(runningRun));
    runningOccurrence = store().runs().find(runningRun).orElseThrow().occurrence();
    store()
        .dispatch()
        .heartbeat(workerNode, new HeartbeatRequest(false, List.of("secret-handler")));
    waitingOccurrence = admin().runs().runNow(JOB, "{}");
    admin().definitions().setGroupsPaused(Kind.JOB, List.of("secret-paused-group"), true);
    assertThat(store().runs().find(unknownRun).orElseThrow().outcome()).isEqualTo(Outcome.UNKNOWN);
  }

  long joinWorker() {
    return store()
        .dispatch()
        .join(new NodeInfo("worker", Map.of("payments", 1), Duration.ofHours(1), true));
  }

  /** Claims a run of {@link #JOB} for {@code node}, and logs a line. */
  long startRun(long node) throws InterruptedException {
    admin().runs().runNow(JOB, "{}");
    long run = claimRun(node);
    store()
        .dispatch()
        .report(
            node,
            List.of(
                new ProgressReport(
                    run, null, List.of(new LogLine(1, Instant.EPOCH, "secret-log")), null)));
    return run;
  }

  /** Claims one due run of the queue "payments" for {@code node}. */
  long claimRun(long node) {
    Dispatch dispatch = store().dispatch();
    List<Long> earlier = dispatch.listOwnedRuns(node);
    waitUntilAsserted(() -> {
      dispatch.claim(
          new ClaimRequest(
              node, "payments", listDueLanes(), Set.of(), 1, 0, Duration.ofMinutes(1)));
      assertThat(dispatch.listOwnedRuns(node)).hasSizeGreaterThan(earlier.size());
    });
    return Collections.max(dispatch.listOwnedRuns(node));
  }

  StepWrite createStepWrite(long run) {
    return new StepWrite(
        run,
        RunStep.Kind.PLAIN,
        "secret-step",
        0,
        RunStep.State.FINISHED,
        Instant.EPOCH,
        Instant.EPOCH,
        null,
        "1");
  }

  List<Long> listDueLanes() throws InterruptedException {
    return store().dispatch().awaitDue("payments", Set.of(), Duration.ofMinutes(1)).stream()
        .map(Lane::id)
        .toList();
  }

  /** Returns the secret of a new token of the team "reports". */
  String createToken(Role role) {
    TokenRequest request = TokenRequest.of("reports-" + role, role);
    return admin()
        .createToken(
            role == Role.WORKER
                ? request.withQueues("reports")
                : request.withGroups(REPORTS_GROUPS))
        .secret();
  }

  HttpStore openStore(Role role) {
    return HttpStore.open(url(), createToken(role));
  }

  /** Returns the session cookie, or the empty string if the token cannot sign in. */
  String signIn(String token) {
    return send(
            "POST",
            url() + "/sign-in",
            null,
            "token=" + token,
            "Content-Type",
            "application/x-www-form-urlencoded")
        .headers()
        .firstValue("Set-Cookie")
        .orElse("")
        .split(";", 2)[0];
  }

  /**
   * The cluster's rows in every table, but for those that any request, or a background task,
   * writes.
   */
  List<String> dumpRows() throws SQLException {
    List<String> rows = new ArrayList<>();
    int cluster = store().tables().keys().cluster();
    try (Connection connection = dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      try (ResultSet dump =
          statement.executeQuery(
              """
              SELECT DISTINCT ON (table_name) query_to_xml(format(
                  'SELECT %%L || t::text AS row FROM belfry.%%I t WHERE split_part(%%I::text, chr(1), 1) = ''%d'' ORDER BY 1',
                  table_name, table_name, column_name), false, true, '')::text
              FROM information_schema.columns
              WHERE table_schema = 'belfry' AND table_name NOT IN ('token', 'sign_in', 'receipt', 'alert', 'alert_window', 'backlog_sample')
                  AND (column_name IN ('cluster', 'job_key', 'key', 'upstream') OR (table_name, column_name) = ('cluster', 'id'))
              ORDER BY table_name, column_name
              """
                  .formatted(cluster))) {
        while (dump.next()) {
          rows.addAll(dump.getString(1).lines().toList());
        }
      }
    }
    return rows;
  }
}
