package dev.belfry.server.api;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.NodeSettings;
import dev.belfry.RunContext;
import dev.belfry.Timer;
import dev.belfry.client.BelfryClient;
import dev.belfry.client.HttpStore;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cancellation;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.LogLine;
import dev.belfry.model.Outcome;
import dev.belfry.model.Role;
import dev.belfry.model.RunQuery;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Change;
import dev.belfry.time.Plan;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.JobDetail;

class ClientTest {
  private static final Instant LATER = Instant.parse("2099-01-01T00:00:00Z");

  @RegisterExtension final TestService service = new TestService();

  @Test
  void aRemoteWorkerRunsATimerAndItsLogReachesTheStore() throws Exception {
    Belfry worker =
        service.node(
            Map.of(
                "greet",
                context -> {
                  RunContext.of(context).log("hello");
                  context.setResult(context.getMergedJobDataMap().get("amount"));
                }));

    worker.addTimer(Timer.of("first", "greet", Instant.EPOCH).with("amount", 5L));

    waitUntilAsserted(() ->
        assertThat(worker.runs().list(RunQuery.ALL))
            .singleElement()
            .satisfies(run -> {
              assertThat(run.outcome()).isEqualTo(Outcome.SUCCEEDED);
              assertThat(run.result()).isEqualTo("5");
              assertThat(worker.runs().log(run.id(), 0))
                  .extracting(LogLine::text)
                  .containsExactly("hello");
            }));
    assertThat(worker.cluster().nodes()).singleElement().matches(node -> node.info().remote());
    assertThat(service.admin().audit(null, 10))
        .extracting(AuditEntry::subject)
        .containsExactlyInAnyOrder("Job timers/greet", "Trigger timers/first");
  }

  @Test
  void namesWithAnyCharactersSurviveThePath() {
    HttpStore store = service.admin();
    List<String> names =
        List.of(
            "a/b",
            ".",
            "..",
            "../..",
            "100%",
            "%2B",
            "%2F",
            "a+b c",
            "利息 ✓😀",
            "a\\b",
            "x;y=z",
            "?#&",
            "{}",
            "\n",
            "*",
            "息".repeat(250));
    for (String name :
        names.stream().map(name -> name.isBlank() ? "a" + name + "b" : name).toList()) {
      Key key = new Key(name, name);
      JobDefinition job =
          new JobDefinition(key, JobSpec.of("h", false, JobOptions.NONE), true, null, "{}");
      TriggerDefinition trigger =
          new TriggerDefinition(key, key, new Timing(Plan.TIMER, LATER, null), 5, null, "{}");
      store.definitions().apply(Change.of(Change.Mode.ADD, List.of(job), List.of(trigger)));

      assertThat(store.catalog().job(key).map(StoredJob::definition)).contains(job);
      assertThat(store.catalog().triggers(KeyQuery.ALL.ofJob(key).inGroup(name).containing(name)))
          .extracting(StoredTrigger::definition)
          .containsExactly(trigger);
      assertThat(store.catalog().jobs(KeyQuery.ALL.inGroup(name).page(key, 5))).isEmpty();
    }
  }

  @Test
  void aWrongTokenOrAddressFailsOnConnect() {
    ApiServer gone = service.serve(new ApiServer.Options(0, TestService.ADMIN_TOKEN));
    String closed = "http://127.0.0.1:" + gone.port();
    gone.close();

    assertThatThrownBy(() -> BelfryClient.connect(service.url(), "wrong"))
        .hasFieldOrPropertyWithValue("reason", BelfryException.Reason.DENIED);
    assertThatThrownBy(() -> BelfryClient.connect(closed, "any"))
        .hasFieldOrPropertyWithValue("reason", BelfryException.Reason.UNAVAILABLE)
        .hasMessageContaining(closed + " (cannot connect)");
    assertThatThrownBy(() -> BelfryClient.connect(service.url() + "/other", "any"))
        .hasMessageContaining("HTTP 404");
  }

  @Test
  void aJobWhoseClassIsAbsentCanBeRegisteredAndEdited() throws Exception {
    Belfry client = service.scheduler();
    JobDetail job =
        BelfryJob.of("com.example.Absent", JobOptions.NONE)
            .withIdentity("accrue")
            .storeDurably()
            .build();
    client.addJob(job, false);

    client.addJob(
        client.getJobDetail(job.getKey()).getJobBuilder().usingJobData("rate", 3).build(), true);

    JobDefinition stored =
        service.store().catalog().job(Key.of("accrue")).orElseThrow().definition();
    assertThat(stored.spec().handler()).isEqualTo("com.example.Absent");
    assertThat(stored.data()).isEqualTo("{\"rate\":3}");
  }

  @Test
  void aCorruptJobCanBeListedAndRepaired() throws Exception {
    String name = "damaged-" + UUID.randomUUID();
    service.call("PUT", "/jobs/DEFAULT/" + name, "{'handler':'h'}");
    service.call("PUT", "/jobs/DEFAULT/sound", "{'handler':'h'}");
    TestCluster.sql("UPDATE belfry.job SET data = '{\"a\":' WHERE key LIKE ?", "%" + name);

    assertThat(service.admin().catalog().jobs(KeyQuery.ALL))
        .isEqualTo(service.store().catalog().jobs(KeyQuery.ALL))
        .hasSize(2);
    assertThat(service.call("PUT", "/jobs/DEFAULT/" + name, "{'handler':'h'}").status())
        .isEqualTo(200);
  }

  @Test
  void aHundredThousandTimersFitInOneCall() {
    Belfry client = service.scheduler();

    client.addTimers(
        IntStream.range(0, 100_000)
            .mapToObj(i -> Timer.of("t" + i, "h", LATER.plusMillis(i)))
            .toList());

    assertThat(client.cancelTimers(List.of("t0", "t99999", "t100000")))
        .containsExactly(Cancellation.CANCELLED, Cancellation.CANCELLED, Cancellation.ABSENT);
    assertThat(service.admin().audit(null, 1000))
        .extracting(AuditEntry::subject)
        .contains("99900 more in the same call");
  }

  @Test
  void theManualsWorkerRuns() throws Exception {
    String servers = service.url();
    String token = service.admin().createToken("mailer", Role.WORKER).secret();
    CompletableFuture<String> mailed = new CompletableFuture<>();
    Consumer<String> mailer = mailed::complete;

    Belfry worker = BelfryClient.connect(servers, token, new NodeSettings().workers(50));
    worker.handle(
        "remind", context -> mailer.accept(context.getMergedJobDataMap().getString("to")));
    worker.start();

    try (worker) {
      token = TestService.ADMIN_TOKEN;
      Instant due = Instant.EPOCH;
      try (Belfry belfry = BelfryClient.connect(servers, token)) {
        belfry.addTimer(Timer.of("invoice-17", "remind", due).with("to", "accounts"));
      }
      assertThat(mailed.get(60, TimeUnit.SECONDS)).isEqualTo("accounts");
    }
  }
}
