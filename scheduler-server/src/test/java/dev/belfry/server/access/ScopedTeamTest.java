package dev.belfry.server.access;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.BelfryException.Reason.DENIED;
import static dev.belfry.server.access.TwoTeams.OWN_JOB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.Timer;
import dev.belfry.TimerType;
import dev.belfry.client.BelfryClient;
import dev.belfry.client.HttpStore;
import dev.belfry.client.wire.Wire;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.jdbc.internal.scope.Scope;
import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Alert;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.Cancellation;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.LogLine;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.Outcome;
import dev.belfry.model.Role;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.RunSelection;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TimerQuery;
import dev.belfry.model.TimerState;
import dev.belfry.model.Token;
import dev.belfry.model.TokenRequest;
import dev.belfry.server.api.TestService;
import dev.belfry.server.api.TestService.Answer;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.HeartbeatRequest;
import dev.belfry.spi.HeartbeatResponse;
import dev.belfry.spi.Store;
import dev.belfry.store.Runs;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.JobDataMap;
import org.quartz.JobKey;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.TriggerBuilder;

/** What a limited caller can do in its own scope, and where that scope meets another. */
class ScopedTeamTest {
  private static final JobKey OWN_JOB_KEY = new JobKey(OWN_JOB.name(), OWN_JOB.group());
  private static final TimerType<String> REPORT = TimerType.atLeastOnce("report", String.class);
  private static final Instant DUE = Instant.parse("2099-01-01T00:00:00Z");

  @RegisterExtension final TwoTeams cluster = new TwoTeams();

  private static void assertRefused(ThrowingCallable call, String message) {
    assertThatThrownBy(call).hasMessageContaining(message);
  }

  private Answer applyFile(String token, String query, String text) {
    return TestService.send("POST", cluster.url() + "/api/v1/jobs-file" + query, token, text);
  }

  private List<String> listJobs(Store store) {
    return store.catalog().jobs(KeyQuery.ALL).stream()
        .map(job -> job.definition().key().toString())
        .toList();
  }

  @Test
  void anOperatorSeesAndOperatesItsOwnGroup() throws Exception {
    cluster.populate();
    HttpStore payments =
        HttpStore.open(
            cluster.url(),
            cluster
                .admin()
                .createToken(
                    TokenRequest.of("pay", Role.OPERATOR)
                        .withGroups("payments", "timers/secret-type"))
                .secret());

    assertThat(listJobs(payments))
        .containsExactly("payments/secret-dependent", "payments/secret-job", "timers/secret-type");
    assertThat(payments.catalog().groups(Kind.TRIGGER))
        .containsExactly("DEFAULT", "payments", "timers", "timers:secret-type");
    assertThat(payments.catalog().triggers(KeyQuery.ALL.ofJob(TwoTeams.JOB))).hasSize(3);
    List<StoredTimer> timers = payments.timers().search(TimerQuery.ALL);
    assertThat(timers).hasSize(2);
    assertThat(payments.timers().search(TimerQuery.ALL.page(null, 1)))
        .containsExactly(timers.getFirst());
    assertThat(payments.timers().search(TimerQuery.ALL.page(timers.getFirst().timerKey(), 5)))
        .containsExactly(timers.getLast());
    assertThat(payments.timers().search(TimerQuery.ALL.withPrefix(timers.getLast().key())))
        .contains(timers.getLast());
    assertThat(payments.timers().search(TimerQuery.ALL.withPrefix("absent"))).isEmpty();
    assertThat(payments.steps().list(cluster.runningOccurrence)).hasSize(1);
    assertThat(payments.runs().log(cluster.runningRun, 0))
        .extracting(LogLine::text)
        .containsExactly("secret-log");
    assertThat(payments.cluster().alerts(null, 10)).extracting(Alert::job).contains(TwoTeams.JOB);
    assertThat(payments.cluster().nodes())
        .flatExtracting(NodeStatus::lacks)
        .containsExactly("secret-handler");
    payments.definitions().setGroupsPaused(Kind.JOB, List.of("payments"), true);
    payments.definitions().setPaused(Kind.TRIGGER, List.of(TwoTeams.SHARED_GROUP_TRIGGER), false);
    assertThat(payments.runs().cancelWaiting(cluster.waitingOccurrence)).isTrue();
    assertThat(payments.runs().cancel(cluster.runningRun)).isTrue();
    assertThat(
            payments
                .runs()
                .retryAll(
                    RunSelection.FAILED.withOutcome(Outcome.UNKNOWN), "checked", false, _ -> {}))
        .isOne();
    assertRefused(
        () -> payments.definitions().setGroupsPaused(Kind.JOB, List.of("timers"), true),
        "Job group timers needs");

    HttpStore admin =
        HttpStore.open(
            cluster.url(),
            cluster
                .admin()
                .createToken(TokenRequest.of("lead", Role.ADMIN).withGroups("payments"))
                .secret());
    assertThat(admin.audit(null, 100))
        .filteredOn(entry -> entry.actor().equals("pay"))
        .extracting(AuditEntry::action)
        .containsExactly("retry", "cancel", "cancel", "resume", "pause");
  }

  @Test
  void anAdminPrunesOnlyItsOwnJobsOfASharedOrigin() {
    cluster.declare();
    String token = cluster.createToken(Role.ADMIN);
    String file =
        """
        origin: jobs
        calendars: [{name: holidays, weekend: [sun]}]
        jobs:
          - {group: reports, name: daily, handler: report, triggers: [{every: 1h, calendars: [holidays]}]}
        """;

    assertThat(
            applyFile(token, "", file + "  - {group: reports, name: weekly, handler: report}")
                .status())
        .isEqualTo(200);
    assertThat(applyFile(token, "?prune", file).text()).contains("weekly").doesNotContain("secret");

    assertThat(listJobs(cluster.admin()))
        .containsExactly("payments/secret-dependent", "payments/secret-job", "reports/daily");
    assertThat(cluster.admin().catalog().calendarNames()).containsExactly("holidays");
    assertThat(applyFile(token, "?prune", "{origin: jobs, jobs: []}").at("/detail"))
        .isEqualTo("Job reports/daily cannot be deleted: a job of another group runs after it");
  }

  @Test
  void anAdminKeepsAnUpstreamJobOfAnotherGroupThatItCouldNotAdd() {
    cluster.declare();
    String token = cluster.createToken(Role.ADMIN);
    String file =
        "jobs: [{group: reports, name: after, handler: report, description: %s, after: [payments/secret-job]}]";
    assertThat(applyFile(token, "", file.formatted("a")).at("/detail")).contains("there is no job");

    applyFile(TestService.ADMIN_TOKEN, "", file.formatted("a"));

    assertThat(applyFile(token, "", file.formatted("b")).status()).isEqualTo(200);
  }

  @Test
  void aProducerManagesTimersAndFiresJobsButDefinesNothing() throws Exception {
    cluster.declare();
    Belfry producer = BelfryClient.connect(cluster.url(), cluster.createToken(Role.PRODUCER));
    assertThatThrownBy(() -> producer.addTimer(REPORT.newTimer("1", "a", DUE)))
        .hasMessageContaining("timers/report does not exist");
    cluster.scheduler().addTimer(REPORT.newTimer("0", "a", DUE));

    producer.addTimer(
        REPORT.withOptions(JobOptions.NONE.withQueue("other")).newTimer("1", "a", DUE));
    producer.addTimers(
        List.of(Timer.of("2", "report", DUE), Timer.forJob("3", OWN_JOB_KEY, DUE).with("day", 1)));
    producer.triggerJob(OWN_JOB_KEY, new JobDataMap(Map.of("day", 2)));

    assertThat(producer.rescheduleTimer(REPORT, "1", DUE.plusSeconds(1)).changed()).isTrue();
    assertThat(producer.findTimer(REPORT, "1").state()).isEqualTo(TimerState.PENDING);
    producer.sendSignal(REPORT, "1", "approved", true);
    assertThat(producer.cancelTimer(REPORT, "1").changed()).isTrue();
    assertThat(producer.cancelTimer("2")).isEqualTo(Cancellation.CANCELLED);
    assertThat(cluster.store().catalog().triggers(KeyQuery.ALL.ofJob(OWN_JOB))).hasSize(2);
    assertThat(
            cluster
                .store()
                .catalog()
                .job(new Key("timers", "report"))
                .orElseThrow()
                .definition()
                .spec())
        .isEqualTo(REPORT.spec());
    TriggerBuilder<?> hourly =
        TriggerBuilder.newTrigger()
            .forJob(OWN_JOB_KEY)
            .withIdentity("hourly", "timers")
            .startAt(Date.from(DUE))
            .withSchedule(SimpleScheduleBuilder.repeatHourlyForever());
    assertRefused(() -> producer.scheduleJob(hourly.build()), "needs the role admin");
    assertRefused(
        () -> producer.rescheduleJob(triggerKey("3", "timers"), hourly.build()),
        "needs the role admin");
    assertRefused(
        () -> producer.addJob(producer.getJobDetail(OWN_JOB_KEY), true, true),
        "needs the role admin");
    cluster.scheduler().scheduleJob(hourly.build());
    assertRefused(() -> producer.cancelTimer("hourly"), "is not a timer");
    producer.close();
  }

  @Test
  void aProducerCannotCancelTheRetriedTimerOfAnotherGroup() throws Exception {
    cluster.declare();
    cluster.scheduler().addTimer(TwoTeams.TYPE.newTimer("1", "a", Instant.EPOCH));
    long node = cluster.joinWorker();
    long run = cluster.claimRun(node);
    cluster
        .store()
        .dispatch()
        .complete(
            List.of(
                new Completion(
                    node, run, AttemptResult.of(Outcome.FAILED, "declined"), null, null, null)));
    cluster.admin().runs().retry(run, "checked");
    Key trigger = new TimerKey("secret-type", "1").toTriggerKey();
    assertThat(cluster.store().catalog().trigger(trigger)).isEmpty();
    HttpStore producer = cluster.openStore(Role.PRODUCER);

    assertRefused(() -> producer.definitions().cancel(List.of(trigger)), "a job outside");

    assertThat(cluster.store().runs().waiting(new Key("timers", "secret-type"))).hasSize(1);
  }

  @Test
  void aWorkerNeitherLearnsOfOtherQueuesNorChangesTheirMetrics() throws Exception {
    cluster.populate();
    Dispatch dispatch = cluster.openStore(Role.WORKER).dispatch();
    long node = dispatch.join(new NodeInfo("w", Map.of("reports", 1), Duration.ofMinutes(1), true));
    HeartbeatRequest heartbeat = new HeartbeatRequest(false, List.of());
    Dispatch unlimited = cluster.admin().dispatch();
    unlimited.awaitDue("payments", Set.of(), Duration.ofSeconds(20));
    assertThat(unlimited.heartbeat(node, heartbeat).scheduledHandlers()).containsKey("payments");

    HeartbeatResponse response = dispatch.heartbeat(node, heartbeat);
    dispatch.complete(
        List.of(
            new Completion(
                node,
                cluster.runningRun,
                AttemptResult.of(Outcome.FAILED, "declined"),
                null,
                null,
                null)));

    assertThat(response.scheduledHandlers()).doesNotContainKey("payments");
    assertThat(
            TestService.send("GET", cluster.url() + "/metrics", TestService.ADMIN_TOKEN, "").text())
        .contains("name=\"secret-job\",outcome=\"failed\"} 0.0");
  }

  @Test
  void aViewerSeesAMissingHandlerBeforeItsWorkIsDue() {
    cluster.declare();
    cluster
        .store()
        .dispatch()
        .heartbeat(cluster.joinWorker(), new HeartbeatRequest(false, List.of("secret-handler")));
    String token =
        cluster
            .admin()
            .createToken(TokenRequest.of("pay", Role.VIEWER).withGroups("payments"))
            .secret();

    assertThat(
            TestService.send("GET", cluster.url() + "/", null, "", "Cookie", cluster.signIn(token))
                .text())
        .contains("No node can run secret-handler");
  }

  @Test
  void aProducerCannotRedirectABuiltInJob() throws Exception {
    applyFile(TestService.ADMIN_TOKEN, "", "jobs: [{name: call, http: '${node:url}/health'}]");
    Belfry producer =
        BelfryClient.connect(
            cluster.url(), cluster.admin().createToken("p", Role.PRODUCER).secret());

    assertRefused(
        () -> producer.addTimer(Timer.of("1", "http", DUE).with("url", "/other")),
        "timers/http does not exist");
    assertRefused(
        () -> producer.addTimer(Timer.forJob("1", jobKey("call"), DUE).with("url", "/other")),
        "takes no data");
    assertRefused(
        () -> producer.triggerJob(jobKey("call"), new JobDataMap(Map.of("url", "/other"))),
        "takes no data");

    assertThat(listJobs(cluster.admin())).containsExactly("call");
    assertThat(cluster.admin().catalog().triggers(KeyQuery.ALL)).isEmpty();
    producer.close();
  }

  @Test
  void aWorkerRunsOnlyTheJobsOfItsQueues() throws Exception {
    cluster.populate();
    String token = cluster.createToken(Role.WORKER);
    Dispatch dispatch = HttpStore.open(cluster.url(), token).dispatch();
    long node = dispatch.join(new NodeInfo("w", Map.of("reports", 1), Duration.ofMinutes(1), true));
    dispatch.claim(
        new ClaimRequest(
            node, "reports", cluster.listDueLanes(), Set.of(), 1, 0, Duration.ofMinutes(1)));
    assertThat(dispatch.listOwnedRuns(node)).isEmpty();

    try (Belfry worker =
        BelfryClient.connect(
            cluster.url(), token, new NodeSettings().workers(0).queue("reports", 1))) {
      worker.handle("report", _ -> {});
      worker.start();
      cluster.admin().runs().runNow(OWN_JOB, "{}");

      waitUntilAsserted(() ->
          assertThat(cluster.store().runs().list(RunQuery.ALL.withJob(OWN_JOB)))
              .extracting(Run::outcome)
              .containsExactly(Outcome.SUCCEEDED));
      assertThat(worker.checkExists(OWN_JOB_KEY)).isTrue();
    }
  }

  @Test
  void oneTokenAddsATypesTimersAndRunsThem() throws Exception {
    TimerType<String> type = REPORT.withOptions(JobOptions.NONE.withQueue("reports"));
    cluster.scheduler().declareTimerType(type);
    TokenRequest request =
        TokenRequest.of("app", Role.PRODUCER).withGroups("timers/report").withQueues("reports");

    try (Belfry app =
        BelfryClient.connect(
            cluster.url(),
            cluster.admin().createToken(request).secret(),
            new NodeSettings().workers(0).queue("reports", 1))) {
      app.handle(type, (payload, run) -> run.executeStep("render", String.class, () -> payload));
      app.start();
      app.addTimer(type.newTimer("1", "a", Instant.EPOCH));

      waitUntilAsserted(
          () -> assertThat(app.findTimer(type, "1").state()).isEqualTo(TimerState.FINISHED));
      assertThat(cluster.store().runs().list(RunQuery.ALL))
          .extracting(Run::outcome)
          .containsExactly(Outcome.SUCCEEDED);
    }
  }

  @Test
  void anUnknownOutcomeIsRetriedOrSettledOnlyWithAnAuditedReason() throws Exception {
    cluster.populate();
    long second = cluster.runningRun;
    cluster.store().dispatch().leave(cluster.workerNode);
    Runs runs = cluster.admin().runs();
    RunSelection listed = RunSelection.of(List.of(cluster.unknownRun, second));

    assertRefused(() -> runs.retry(second, " "), "--reason");
    assertRefused(() -> runs.retryAll(listed, false, _ -> {}), "--reason");
    assertRefused(
        () -> runs.retryAll(RunSelection.FAILED.withOutcome(Outcome.UNKNOWN), false, _ -> {}),
        "--reason");
    assertRefused(() -> runs.settle(second, Outcome.FAILED, null), "--note");
    assertRefused(
        () -> runs.settleAll(RunSelection.AWAITING_OPERATOR, Outcome.FAILED, "", false, _ -> {}),
        "--note");
    assertThat(runs.retryAll(listed, true, _ -> {})).isEqualTo(2);
    runs.retry(cluster.unknownRun, "not in the bank's statement");
    runs.settleAll(listed, Outcome.SUCCEEDED, "in the statement", false, _ -> {});

    assertThat(cluster.admin().audit(null, 2))
        .extracting(AuditEntry::after)
        .satisfiesExactly(
            after -> assertThat(after).contains("in the statement", Long.toString(second)),
            after -> assertThat(after).contains("not in the bank's statement"));
    assertThat(runs.find(cluster.unknownRun).orElseThrow().error())
        .endsWith("Retried by an operator: not in the bank's statement");
  }

  @Test
  void aTokenShowsItsLastUseAndEndsWithItsSessions() throws SQLException {
    HttpStore admin = cluster.admin();
    Token.Issued issued =
        admin.createToken(TokenRequest.of("ci", Role.VIEWER).withExpiresIn(Duration.ofDays(30)));
    assertThat(issued.token().lastUsed()).isNull();
    assertThat(Duration.between(issued.token().created(), issued.token().expires()))
        .isBetween(Duration.ofDays(30), Duration.ofDays(30).plusMinutes(1));

    String cookie = cluster.signIn(issued.secret());
    waitUntilAsserted(() -> assertThat(admin.tokens().getFirst().lastUsed()).isNotNull());
    Instant firstUse = admin.tokens().getFirst().lastUsed();
    assertThat(
            TestService.send("GET", cluster.url() + "/api/v1/jobs", issued.secret(), "").status())
        .isEqualTo(200);
    assertThat(admin.tokens().getFirst().lastUsed()).isEqualTo(firstUse);
    TestCluster.sql(
        "UPDATE belfry.token SET expires_at = belfry.real_ms() WHERE cluster = ?",
        cluster.store().tables().keys().cluster());

    String otherServer = cluster.serve();
    assertThat(TestService.send("GET", otherServer + "/api/v1/jobs", issued.secret(), "").status())
        .isEqualTo(401);
    assertThat(TestService.send("GET", otherServer + "/", null, "", "Cookie", cookie).status())
        .isEqualTo(303);
  }

  @Test
  void aLimitThatTheRoleCannotHaveIsRefused() {
    HttpStore admin = cluster.admin();

    assertRefused(
        () -> admin.createToken(TokenRequest.of("a", Role.WORKER).withGroups("g")),
        "limited by queues");
    assertRefused(
        () -> admin.createToken(TokenRequest.of("a", Role.VIEWER).withQueues("q")),
        "limited by groups");
    assertRefused(
        () -> admin.createToken(TokenRequest.of("a", Role.VIEWER).withGroups("")),
        "group is empty");
    assertRefused(
        () -> admin.createToken(TokenRequest.of("a", Role.VIEWER).withGroups("*")),
        "not a pattern");
    assertRefused(() -> admin.createToken("OIDC:ann", Role.VIEWER), "reserved");
    assertThat(admin.tokens()).isEmpty();
  }

  @Test
  void aNarrowerTokenOfTheSameNameDoesNotGetTheFormerOnesReplies() {
    cluster.declare();
    Function<String, Answer> delete =
        token ->
            TestService.send(
                "DELETE",
                cluster.url() + "/api/v1/jobs/payments/secret-job",
                token,
                "",
                Wire.IDEMPOTENCY_KEY,
                "k");
    assertThat(
            delete.apply(cluster.admin().createToken("reports-ADMIN", Role.ADMIN).secret()).text())
        .contains("secret-trigger");
    cluster.admin().revokeToken("reports-ADMIN");

    assertThat(delete.apply(cluster.createToken(Role.ADMIN)).status()).isEqualTo(409);
  }

  @Test
  void theStoreRefusesALimitedCallersWritesAndUnlistedTables() {
    ServerStore store = new PostgresServerStore(cluster.store());
    Scope scope = Scope.of(List.of("reports"), List.of());

    for (Supplier<?> call :
        List.<Supplier<?>>of(() -> store.runs().cancel(1), () -> store.tokens().list())) {
      assertThatThrownBy(() -> ScopeContext.callFiltered(scope, call))
          .hasFieldOrPropertyWithValue("reason", DENIED);
    }
  }

  @Test
  void anAdminsJobsUseOnlyWhatAJobOfItsGroupsAlreadyUses() {
    cluster.declare();
    String token = cluster.createToken(Role.ADMIN);
    Function<String, String> toFile =
        "{origin: team, jobs: [{group: reports, name: new, %s}]}"::formatted;
    Answer granted =
        applyFile(
            TestService.ADMIN_TOKEN,
            "",
            """
            origin: grants
            jobs:
              - {group: payments, name: pay, http: {url: "https://localhost/pay", body: "${secret:bank}"}}
              - {group: reports, name: mail, http: {url: "https://localhost/mail", body: "${secret:mail}"}}
              - {group: reports, name: copy, command: [/bin/cp, a, b]}
            """);
    assertThat(granted.status()).as(granted.text()).isEqualTo(200);

    Map.of(
            "handler: secret-handler", "the handler secret-handler",
            "handler: report, queue: payments", "the queue payments",
            "command: [/bin/cp, c, d]", "the command",
            "http: 'https://localhost:8443/mail'", "the host https://localhost:8443",
            "http: 'https://localhost/?key=${secret:bank}'", "the secret bank",
            "http: {url: 'https://localhost', headers: {Key: '${secret:bank}'}}", "the secret bank",
            "http: {url: 'https://localhost', json: {key: '${secret:bank}'}}", "the secret bank")
        .forEach((fields, capability) -> {
          Answer answer = applyFile(token, "", toFile.apply(fields));
          assertThat(answer.status()).as(answer.text()).isEqualTo(403);
          assertThat(answer.at("/detail")).contains(capability, "for the whole cluster");
        });
    assertThat(listJobs(cluster.admin())).doesNotContain("reports/new");

    for (String fields :
        List.of(
            "handler: report, queue: reports",
            "command: [/bin/cp, a, b]",
            "http: 'https://localhost/other?key=${secret:mail}'")) {
      Answer answer = applyFile(token, "", toFile.apply(fields));
      assertThat(answer.status()).as(answer.text()).isEqualTo(200);
    }
  }
}
