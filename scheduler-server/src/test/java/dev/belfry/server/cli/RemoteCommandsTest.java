package dev.belfry.server.cli;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.RunContext;
import dev.belfry.TimerType;
import dev.belfry.client.BelfryClient;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.server.api.TestService;
import dev.belfry.server.cli.run.LogTail;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.server.document.Document;
import dev.belfry.server.jobsfile.Attachments;
import dev.belfry.server.jobsfile.JobsFile;
import dev.belfry.spi.Change;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.Lane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.quartz.Job;
import org.quartz.JobExecutionException;
import org.quartz.SchedulerException;
import tools.jackson.databind.JsonNode;

class RemoteCommandsTest {
  private static final String FILE =
      """
      origin: test
      calendars: [{name: days, weekend: [sun]}]
      jobs:
        - name: daily
          group: money
          handler: work
          triggers: [{name: yearly, cron: "0 0 1 1 *", start: 2090-01-01}]
        - {name: flaky, handler: fail, retry: {attempts: 2, delay: 1ms}}
        - {name: slow, handler: block}
      """;

  @RegisterExtension final TestService service = new TestService();

  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void applyTheFile() {
    environment.putAll(
        Map.of("BELFRY_URL", service.url(), "BELFRY_TOKEN", TestService.ADMIN_TOKEN));
    apply(FILE).assertSuccess();
  }

  private CliResult runCli(String... args) {
    return CliResult.run(environment, "", args);
  }

  private CliResult apply(String text, String... options) {
    return CliResult.run(
        environment,
        text,
        Stream.concat(Stream.of("apply", "-"), Stream.of(options)).toArray(String[]::new));
  }

  private void startNode() throws SchedulerException {
    Job work =
        context ->
            RunContext.of(context)
                .log("got " + context.getMergedJobDataMap().get("n") + "\u001b[2J");
    Job fail =
        context -> {
          throw new JobExecutionException("no luck");
        };
    Job block =
        context -> {
          RunContext run = RunContext.of(context);
          run.log("began");
          while (!run.shouldStop()) {
            LockSupport.parkNanos(10_000_000);
          }
          run.log("ended");
        };
    service.node(
        new NodeSettings().name("worker-1").workers(2),
        Map.of("work", work, "fail", fail, "block", block));
  }

  @Test
  void shardsOfAJobsFileAreNamedListedAndRetriedAlone() throws Exception {
    apply("jobs: [{name: split, handler: split, shards: 3}]").assertSuccess();
    service.node(
        new NodeSettings().name("worker-1").workers(2),
        Map.of(
            "split",
            context -> {
              RunContext run = RunContext.of(context);
              if (run.shardIndex() == 1 && run.attempt() == 1) {
                throw new JobExecutionException("planned failure");
              }
            }));

    assertThat(runCli("run", "split", "--wait").err())
        .contains("3 shards: 2 succeeded, 1 failed (1)");
    assertThat(runCli("runs", "--job", "split").out()).contains("shard 1 of 3: ", "shard 2 of 3");
    String failed = runCli("shards", "split").out().lines().toList().get(2);
    assertThat(failed).startsWith("1 ").contains("failed (awaits you)", "worker-1");

    runCli("retry", failed.split(" +", 3)[1]).assertSuccess();

    waitUntilAsserted(
        () -> assertThat(runCli("runs", "--job", "split").out()).contains("3 shards: 3 succeeded"));
  }

  private String getNewestRunId(String job) {
    return runCli("runs", "--job", job, "--json").parseJson().at("/0/id").asString();
  }

  @Test
  void anOperatorSettlesAStepAndSendsASignal() throws Exception {
    Job pay =
        context -> {
          RunContext run = RunContext.of(context);
          int reference =
              run.executeStepAtMostOnce("pay", Integer.class, () -> Integer.valueOf("timed out"));
          context.setResult(
              reference + run.awaitSignal("confirmed", String.class, Duration.ofDays(1)));
        };
    service.node(Map.of("work", pay));
    runCli("run", "money/daily", "--wait");
    String run = getNewestRunId("money/daily");

    assertThat(runCli("steps", run).out()).containsPattern("pay +at.most.once +unknown");
    assertThat(runCli("settle", run, "succeeded", "--step", "pay").err()).contains("no OUTCOME");
    runCli("settle", run, "--step", "pay", "--result", "7", "--note", "checked").assertSuccess();
    waitUntilAsserted(
        () -> assertThat(runCli("jobs", "money/daily").out()).contains("the signal \"confirmed\""));
    assertThat(runCli("signal", run, "confirmed", "--payload", "yes").err())
        .contains("must be valid JSON");
    assertThat(runCli("signal", run, "confirmed", "--payload", "\"yes\"").out())
        .contains("has received");

    waitUntilAsserted(() -> assertThat(runCli("runs").out()).containsPattern("succeeded .* 7yes"));
    assertThat(runCli("steps", run).out())
        .containsPattern("(?s)settled .* 7\\Rconfirmed +signal +finished");
    assertThat(runCli("signal", run, "other").err()).contains("has ended");
    assertThat(runCli("signal", "--type", "payout", "absent", "confirmed").err())
        .contains("does not exist");
  }

  @Test
  void applyShowsItsDifferencesAndADryRunStoresNothing() {
    String edited =
        FILE.replace("attempts: 2", "attempts: 3")
            .replace(
                "{name: slow, handler: block}", "{name: new, handler: h, triggers: [{every: 5s}]}");
    String shown = apply(edited, "--dry-run", "--prune").assertSuccess();

    assertThat(shown.lines())
        .contains(
            "~ job flaky",
            "    retry: {attempts: 2, delay: 1ms} -> {attempts: 3, delay: 1ms}",
            "+ job new",
            "    every: 5s",
            "- job slow");
    assertThat(apply(edited, "--dry-run", "--prune").assertSuccess()).isEqualTo(shown);
    assertThat(apply(edited, "--prune", "--json").parseJson().get("changes")).hasSize(4);
    assertThat(apply(edited, "--prune").assertSuccess()).isEqualTo("No changes.\n");
  }

  @Test
  void aRestartKeepsAnOperatorsHolidayAndApplyRevertsIt() {
    String edit =
        "{'layers':[{'zone':'UTC','excludes':{'type':'business','weekend':['SUNDAY'],'holidays':['2090-05-01']}}]}";
    assertThat(service.call("PUT", "/calendars/days", edit).status()).isEqualTo(200);

    // As serve --jobs does at start-up.
    Change restart =
        JobsFile.parse(Document.parse("f", FILE), null, Attachments.NONE)
            .change(service.store(), false);
    assertThat(service.store().definitions().apply(restart).diffs()).isEmpty();
    assertThat(service.call("POST", "/jobs-file?enforce=false", FILE).json().get("diffs"))
        .isEmpty();
    assertThat(service.get("/calendars/days").text()).contains("2090-05-01");

    assertThat(service.call("POST", "/jobs-file?dryRun", FILE).json().get("diffs")).hasSize(1);
    assertThat(apply(FILE).assertSuccess().lines())
        .contains("~ calendar days", "    holidays: [\"2090-05-01\"] -> []");
    assertThat(service.get("/calendars/days").text()).doesNotContain("2090-05-01");
  }

  @Test
  void applyShowsEachImportedDateWithItsSummary(@TempDir Path directory) throws IOException {
    Files.writeString(
        directory.resolve("h.ics"),
        "BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\nUID:1\nDTSTART;VALUE=DATE:20900618\nSUMMARY:Charter Day\nEND:VEVENT\nEND:VCALENDAR\n");
    Path file =
        Files.writeString(directory.resolve("f.yaml"), "calendars: [{name: c, ical: h.ics}]");

    assertThat(runCli("apply", file.toString()).assertSuccess().lines())
        .contains("    imported holiday 2090-06-18: Charter Day");
  }

  @Test
  void applyIsAllOrNothing() {
    String cycle =
        "jobs: [{name: fine, handler: h}, {name: a, handler: h, after: b}, {name: b, handler: h, after: a}]";
    assertThat(apply(cycle).assertFailure()).contains("a after b after a");
    assertThat(runCli("jobs").assertSuccess()).doesNotContain("fine");
    assertThat(apply("jobs: []", "--prune").assertFailure()).contains("origin");
    assertThat(runCli("apply", "absent.yaml").assertFailure())
        .contains("absent.yaml: there is no such file");
  }

  @Test
  void applyWarnsOfATriggerThatIsOverdueFromTheStart() {
    assertThat(apply("jobs: [{name: old, handler: h, triggers: [{at: 2020-01-01}]}]").err())
        .contains("which has passed");
  }

  @Test
  void anExportAppliesWithoutChange() {
    assertThat(apply(runCli("export").assertSuccess(), "--prune").assertSuccess())
        .isEqualTo("No changes.\n");
    assertThat(
            apply(runCli("export", "--json", "--origin", "test").assertSuccess()).assertSuccess())
        .isEqualTo("No changes.\n");
    assertThat(runCli("export", "--origin", "other").assertFailure()).contains("other");
  }

  @Test
  void jobsArePausedResumedAndDeletedByName() {
    assertThat(runCli("jobs").assertSuccess())
        .containsPattern("money/daily +work +active +2090-01-01T00:00:00Z +at 00:00");
    assertThat(runCli("pause", "money/daily", "flakey").assertFailure())
        .contains("Did you mean 'flaky'?");
    assertThat(runCli("jobs").assertSuccess()).doesNotContain("paused");

    runCli("pause", "--trigger", "money/yearly").assertSuccess();
    assertThat(runCli("jobs", "money/daily").assertSuccess())
        .contains("handler: work")
        .containsPattern("money/yearly +paused");
    runCli("resume", "--group", "money").assertSuccess();
    runCli("pause", "flaky").assertSuccess();
    assertThat(runCli("jobs", "--json").parseJson())
        .extracting(job -> job.get("name").asString() + " " + job.get("state").asString())
        .containsExactly("flaky paused", "slow active", "daily active");

    assertThat(runCli("delete", "money/daily").assertSuccess()).contains("jobs 1, triggers 1");
    assertThat(runCli("delete", "--calendar", "days").assertSuccess()).contains("calendars 1");
    assertThat(runCli("jobs", "--search", "dail", "--json").parseJson()).isEmpty();
  }

  @Test
  void runWaitsThroughRetriesAndAnOperatorRetriesOrSettles() throws SchedulerException {
    startNode();
    CliResult worked = runCli("run", "money/daily", "--data", "{n: 7}", "--wait");
    assertThat(worked.assertSuccess()).isEqualTo("succeeded\n");
    assertThat(runCli("logs", "money/daily").assertSuccess())
        .contains("got 7")
        .doesNotContain("\u001b");

    CliResult failed = runCli("run", "flaky", "--wait", "--json");
    assertThat(failed.status()).isOne();
    assertThat(failed.out()).contains("\"attempt\":2");
    assertThat(runCli("runs", "--awaiting").assertSuccess())
        .contains("failed (awaits you)", "no luck")
        .hasLineCount(2);
    assertThat(runCli("alerts").assertSuccess()).contains("out-of-attempts");

    runCli("retry", getNewestRunId("flaky")).assertSuccess();
    service.awaitOutcomes("flaky", Outcome.FAILED, Outcome.FAILED, Outcome.FAILED, Outcome.FAILED);
    runCli("settle", getNewestRunId("flaky"), "cancelled", "--note", "by hand").assertSuccess();
    assertThat(runCli("runs", "--awaiting", "--json").parseJson()).isEmpty();
    CliResult limited = runCli("runs", "--limit", "2", "--outcome", "failed", "--json");
    assertThat(limited.parseJson()).hasSize(2);
    assertThat(limited.err()).contains("newest 2");
    assertThat(runCli("nodes").assertSuccess()).containsPattern("worker-1 +worker +active");
  }

  @Test
  void manyRunsAreRetriedOrSettledByOneCommand() throws SchedulerException {
    startNode();
    for (int i = 0; i < 3; i++) {
      runCli("run", "flaky", "--wait");
    }
    assertThat(runCli("retry").assertFailure()).contains("either run ids, or a filter");
    assertThat(runCli("retry", "1", "--job", "flaky").assertFailure())
        .contains("either run ids, or a filter");
    assertThat(runCli("retry", "--job", "flaky", "--dry-run").assertSuccess())
        .startsWith("flaky: 3\n3 runs would be retried.");

    CliResult settled =
        runCli("settle", getNewestRunId("flaky"), "1", "cancelled", "--note", "duplicate");
    assertThat(settled.status()).isOne();
    assertThat(settled.out()).endsWith("1 run settled, 1 skipped.\n");
    assertThat(settled.err()).contains("run 1 does not await an operator");

    CliResult retried = runCli("retry", "--job", "flaky", "--json");
    assertThat(retried.parseJson().get("retriedCount").asInt()).isEqualTo(2);
    waitUntilAsserted(
        () -> assertThat(runCli("runs", "--awaiting", "--json").parseJson()).hasSize(2));
    String firstStart = retried.err().strip().replaceFirst(".*--to ", "");
    assertThat(runCli("retry", "--job", "flaky", "--to", firstStart).assertSuccess())
        .isEqualTo("0 runs retried.\n");
    assertThat(runCli("settle", "--awaiting", "failed").assertSuccess())
        .endsWith("2 runs settled.\n");
    assertThat(runCli("audit").assertSuccess())
        .containsPattern("retry +2 runs")
        .containsPattern("settle +2 runs");
  }

  @Test
  void followingARunEndsWithTheReasonIfItIsHandedBack() throws InterruptedException {
    Dispatch dispatch = service.store().dispatch();
    Duration minute = Duration.ofMinutes(1);
    long node = dispatch.join(new NodeInfo("leaving", Map.of("default", 1), minute, true));
    runCli("run", "slow").assertSuccess();
    List<Long> lanes =
        dispatch.awaitDue("default", Set.of(), minute).stream().map(Lane::id).toList();
    waitUntilAsserted(() ->
        assertThat(
                dispatch
                    .claim(new ClaimRequest(node, "default", lanes, Set.of(), 1, 0, minute))
                    .runs())
            .hasSize(1));
    Run seen = service.awaitOutcomes("slow", Outcome.RUNNING).get(0);
    waitUntilAsserted(() ->
        assertThat(dispatch.complete(List.of(Completion.unstarted(node, seen.id())))).isEmpty());
    List<String> notes = new ArrayList<>();

    assertThat(new LogTail(service.store().runs(), line -> {}, notes::add).print(seen, true))
        .isEmpty();

    assertThat(notes).singleElement().asString().contains("handed back");
  }

  @Test
  void logsFollowARunUntilItIsCancelled() throws Exception {
    startNode();
    runCli("run", "slow").assertSuccess();
    String id = Long.toString(service.awaitOutcomes("slow", Outcome.RUNNING).get(0).id());
    CompletableFuture<CliResult> followed =
        CompletableFuture.supplyAsync(() -> runCli("logs", id, "--follow"));
    waitUntilAsserted(() -> assertThat(runCli("logs", id, "--json").parseJson()).hasSize(1));

    runCli("cancel", id).assertSuccess();

    assertThat(followed.get(1, TimeUnit.MINUTES).assertSuccess())
        .containsSubsequence("began", "ended")
        .hasLineCount(2);
    assertThat(runCli("cancel", id).assertFailure()).contains("is not running");
  }

  @Test
  void timersAndWaitingRunsAreCancelled() {
    service
        .scheduler()
        .addTimer(dev.belfry.Timer.of("order-1", "h", Instant.parse("2090-01-01T00:00:00Z")));
    runCli("cancel", "--timer", "order-1").assertSuccess();
    assertThat(runCli("cancel", "--timer", "order-1").assertFailure()).contains("absent");

    String occurrence = runCli("run", "slow", "--json").parseJson().get("occurrence").asString();
    assertThat(runCli("jobs", "slow").assertSuccess()).contains(occurrence);
    runCli("cancel", occurrence).assertSuccess();
    assertThat(runCli("jobs", "slow", "--json").parseJson().get("waiting")).isEmpty();
  }

  @Test
  void backfillCountsDaysInTheTriggersZone() throws SchedulerException {
    apply(
            "jobs: [{name: past, handler: work, triggers: [{cron: '0 0 23 * * ? 2020,2090', zone: America/New_York, start: 2020-01-01, misfire: skip}]}]")
        .assertSuccess();
    startNode();
    assertThat(
            runCli("backfill", "past", "--from", "2020-03-01", "--to", "2020-03-03")
                .assertFailure())
        .contains("force");

    CliResult backfill =
        runCli(
            "backfill", "past", "--from", "2020-03-01", "--to", "2020-03-03", "--force", "--wait");

    assertThat(backfill.err()).endsWith("Left: 0\n");
    assertThat(
            runCli("runs", "--job", "past", "--outcome", "succeeded", "--json")
                .parseJson()
                .findValuesAsString("scheduled"))
        .containsExactlyInAnyOrder(
            "2020-03-02T04:00:00Z", "2020-03-03T04:00:00Z", "2020-03-04T04:00:00Z");
  }

  @Test
  void runForADateRefusesASuccessUnlessForced() throws SchedulerException {
    apply(
            "jobs: [{name: dated, handler: work, retention: 400d, triggers: [{cron: '0 23 * * *', zone: America/New_York, start: 2090-01-01}]}]")
        .assertSuccess();
    startNode();
    String date = LocalDate.now(ZoneOffset.UTC).minusDays(100).toString();

    JsonNode run = runCli("run", "dated", "--for", date, "--wait", "--json").parseJson();

    assertThat(run.get("scheduled").asString())
        .isEqualTo(
            LocalDate.parse(date)
                .atTime(23, 0)
                .atZone(ZoneId.of("America/New_York"))
                .toInstant()
                .toString());
    assertThat(run.get("businessDate").asString()).isEqualTo(date);
    assertThat(runCli("runs", "--job", "dated").assertSuccess()).contains(" " + date + " ");
    assertThat(runCli("run", "dated", "--for", date).assertFailure())
        .contains("has succeeded already");
    assertThat(runCli("run", "dated", "--for", date, "--force").assertSuccess())
        .contains(run.get("occurrence").asString());
  }

  @Test
  void limitsOfAJobsFileAreAppliedNamedAndExported() throws Exception {
    String file =
        """
        queues: [{name: default, rate-limit: 100/s, concurrency-limit: 5}]
        jobs:
          - {name: pay, handler: work, rate-limit: 1/h, limit-key: merchant, data: {merchant: acme}}
        """;
    assertThat(apply(file, "--dry-run").assertSuccess())
        .contains("~ queue default", "rate-limit: (none) -> \"100/s\"");
    assertThat(runCli("export").assertSuccess()).doesNotContain("queues");
    apply(file).assertSuccess();
    assertThat(runCli("queues", "--rate-limit", "default=fast").assertFailure())
        .contains("such as 5/s");
    assertThat(runCli("queues", "--rate-limit", "default=50/s").assertSuccess())
        .containsPattern("default +active +5 +50/s");
    assertThat(apply(file).assertSuccess()).contains("rate-limit: \"50/s\" -> \"100/s\"");
    assertThat(runCli("export").assertSuccess())
        .contains("rate-limit: \"100/s\"", "limit-key: merchant");

    startNode();
    runCli("run", "pay", "--wait").assertSuccess();
    runCli("run", "pay").assertSuccess();
    String limit = "the rate limit 1/h for merchant 'acme'";
    waitUntilAsserted(() -> assertThat(runCli("jobs", "pay").out()).contains(limit));
    service.store().advanceClock(Duration.ofMinutes(61));
    waitUntilAsserted(
        () -> assertThat(runCli("runs", "--job", "pay").out()).contains("waited for " + limit));
  }

  @Test
  void queuesArePausedAndLimited() throws SchedulerException {
    startNode();
    assertThat(runCli("pause", "--queue", "defualt").assertFailure()).contains("'default'");
    runCli("pause", "--all-queues").assertSuccess();
    assertThat(runCli("queues", "--limit", "defualt=3").assertFailure()).contains("default");
    assertThat(runCli("queues", "--limit", "default=3").assertSuccess())
        .containsPattern("default +paused +3");
    runCli("resume", "--queue", "default").assertSuccess();
    assertThat(runCli("queues", "--limit", "default=none").assertSuccess())
        .containsPattern("default +active +-");
  }

  @Test
  void aRestoredDatabaseIsResumedByOneCommand() throws Exception {
    TestCluster.sql(
        "UPDATE belfry.cluster SET database_identity = 'another' WHERE name = ?", service.name());
    startNode();
    assertThat(runCli("alerts", "--json").assertSuccess()).contains("DATABASE_RESTORED");
    assertThat(runCli("resume", "--all-queues").assertFailure()).contains("resume --after-restore");

    assertThat(runCli("resume", "--after-restore").assertSuccess()).contains("resumed");

    runCli("run", "money/daily", "--wait").assertSuccess();
    assertThat(runCli("audit").assertSuccess()).contains("Restored database");
    assertThat(runCli("resume", "--after-restore").assertSuccess()).contains("not paused");
  }

  @Test
  void aTokenHasItsRoleUntilItIsRevoked() {
    String secret = runCli("token", "create", "ci", "--role", "viewer").assertSuccess().strip();
    Map<String, String> viewer = Map.of("BELFRY_URL", service.url(), "BELFRY_TOKEN", secret);
    CliResult.run(viewer, "", "jobs").assertSuccess();
    assertThat(CliResult.run(viewer, "", "delete", "slow").assertFailure()).doesNotContain(secret);
    assertThat(runCli("token", "list").assertSuccess()).contains("viewer").doesNotContain(secret);

    runCli("token", "revoke", "ci").assertSuccess();

    waitUntilAsserted(() -> CliResult.run(viewer, "", "jobs").assertFailure());
    assertThat(runCli("audit").assertSuccess()).contains("revoke");
  }

  @Test
  void aTokenTakesGroupsAndAnExpiry() {
    String secret =
        runCli(
                "token",
                "create",
                "team",
                "--role",
                "operator",
                "--group",
                "money",
                "--group",
                "timers/pay",
                "--expires",
                "30d")
            .assertSuccess()
            .strip();
    Map<String, String> team = Map.of("BELFRY_URL", service.url(), "BELFRY_TOKEN", secret);

    assertThat(
            CliResult.run(team, "", "jobs").assertSuccess()
                + CliResult.run(team, "", "export").assertSuccess())
        .contains("daily")
        .doesNotContain("flaky");
    CliResult.run(team, "", "pause", "money/daily").assertSuccess();
    assertThat(CliResult.run(team, "", "pause", "--all").assertFailure())
        .contains("for the whole cluster");
    assertThat(runCli("token", "list").assertSuccess()).contains("money,timers/pay", "EXPIRES");
    assertThat(service.admin().tokens().getFirst().expires())
        .isAfter(Instant.now().plus(Duration.ofDays(29)));
  }

  @Test
  void theLocalTokenIsFoundAndIsOnlyForThisMachine(@TempDir Path home) throws IOException {
    environment.remove("BELFRY_TOKEN");
    environment.put("BELFRY_HOME", home.toString());
    assertThat(runCli("jobs").assertFailure()).contains("no token in " + home);
    Files.writeString(home.resolve("token"), TestService.ADMIN_TOKEN + "\n");
    assertThat(runCli("jobs").assertSuccess()).contains("flaky");
    assertThat(runCli("jobs", "--url", "localhost:7700").assertFailure()).contains("http://");
    assertThat(List.of("http://localhost.example.test", "http://127.0.0.1.example.test:1"))
        .noneMatch(RemoteCommand.LOOPBACK_URL.asMatchPredicate());
  }

  @Test
  void timersSearchesReschedulesAndCancelsByKey() {
    Instant later = Instant.parse("2090-01-01T00:00:00Z");
    try (Belfry client = BelfryClient.connect(service.url(), TestService.ADMIN_TOKEN)) {
      client.addTimer(TimerType.atMostOnce("payout", Integer.class).newTimer("p-17", 17, later));
      client.addTimers(
          List.of(
              dev.belfry.Timer.of("p-1", "work", later), dev.belfry.Timer.of("q", "work", later)));
    }

    assertThat(
            runCli("timers", "--type", "payout", "--reschedule", "p-17", "--at", "2091-02-03 04:05")
                .assertSuccess())
        .contains("Timer p-17 of type payout was rescheduled to 2091-02-03T04:05:00Z");
    assertThat(runCli("timers", "--cancel", "p-1").assertSuccess()).contains("was cancelled");

    assertThat(runCli("timers", "--search", "p-1").assertSuccess().lines().skip(1))
        .satisfiesExactly(
            plain -> assertThat(plain).matches("- +p-1 +cancelled .*"),
            typed ->
                assertThat(typed).matches("payout +p-17 +pending +2091-02-03T04:05:00Z .*17}"));
    assertThat(runCli("timers", "--limit", "1", "--json").parseJson().findValuesAsString("state"))
        .containsExactly("CANCELLED");
    assertThat(runCli("timers", "--cancel", "p-1").assertFailure())
        .contains("was not changed: it is cancelled");
    assertThat(runCli("timers", "--cancel", "p-17").assertFailure())
        .contains("does not exist. Give --type payout");
    assertThat(runCli("timers", "--reschedule", "q").assertFailure()).contains("--at");
  }
}
