package dev.belfry.server.dashboard;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.RunContext;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Outcome;
import dev.belfry.model.RunQuery;
import dev.belfry.server.api.TestService;
import dev.belfry.server.dashboard.TestDashboard.User;
import dev.belfry.spi.Dispatch;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.JobExecutionException;

class AttentionTest {
  @RegisterExtension final TestDashboard cluster = new TestDashboard();
  private User admin;

  @BeforeEach
  void signIn() {
    admin = cluster.signIn(TestService.ADMIN_TOKEN);
  }

  @Test
  void aLostNodeIsListedUntilItsNameIsBack() throws Exception {
    Dispatch dispatch = cluster.store().dispatch();
    NodeInfo node = new NodeInfo("east", Map.of("default", 1), Duration.ofMinutes(1), true);
    TestCluster.sql("UPDATE belfry.node SET state = 'LOST' WHERE id = ?", dispatch.join(node));
    assertThat(admin.getPage("/")).contains("Node lost: east");
    dispatch.join(node);
    assertThat(admin.getPage("/")).contains("All is well");
  }

  @Test
  void aRestoredDatabaseIsListedUntilItIsResumed() throws Exception {
    TestCluster.sql(
        "UPDATE belfry.cluster SET database_identity = 'another' WHERE name = ?", cluster.name());
    assertThat(admin.getPage("/ui/attention")).contains("The database is a restored copy");
    admin.submit("/ui/cluster/resume");
    assertThat(admin.getPage("/ui/attention")).contains("All is well");
  }

  @Test
  void aPauseOfAllTriggersIsListedUntilTheyAreResumed() {
    cluster.store().definitions().setAllPaused(true);
    assertThat(admin.getPage("/")).contains("All triggers were paused");

    cluster.store().definitions().setAllPaused(false);
    assertThat(admin.getPage("/")).contains("All is well");
  }

  @Test
  void aCalendarThatIsRunningOutIsListed() {
    LocalDate lastDate =
        LocalDate.ofInstant(cluster.store().cluster().now(), ZoneOffset.UTC).plusDays(10);
    cluster.declare(
        "calendars: [{name: bank, weekend: [sun], last-covered-date: %s}, {name: long, weekend: [sun], last-covered-date: 2088-01-01}]"
            .formatted(lastDate));
    assertThat(admin.getPage("/ui/attention"))
        .contains("The calendar bank is running out")
        .doesNotContain("calendar long");
  }

  @Test
  void aGroupOfAFailedShardAndItsOccurrenceIsRetriedOnce() throws Exception {
    cluster.declare("jobs: [{name: a, handler: h, shards: 2}]");
    List<Integer> executedShards = new CopyOnWriteArrayList<>();
    cluster.node(
        Map.of(
            "h",
            context -> {
              RunContext run = RunContext.of(context);
              executedShards.add(run.shardIndex());
              if (run.shardIndex() == 1 && run.attempt() == 1) {
                throw new JobExecutionException("locked");
              }
            }));
    UUID occurrence = cluster.store().runs().runNow(Key.of("a"), JobDefinition.NO_DATA);
    RunQuery ofOccurrence = RunQuery.ALL.withOccurrence(occurrence);
    waitUntilAsserted(() ->
        assertThat(cluster.store().runs().list(ofOccurrence.onlyAwaitingOperator())).hasSize(1));

    String preview = admin.getPage("/ui/attention/confirm?name=a&cause=FAILED&action=RETRY");
    admin.submit(
        "/ui/attention/act", "action", "RETRY", "ids", TestDashboard.getInputValue(preview, "ids"));
    waitUntilAsserted(() ->
        assertThat(cluster.store().runs().list(ofOccurrence.withOutcome(Outcome.SUCCEEDED)))
            .hasSize(1));
    assertThat(executedShards).containsExactlyInAnyOrder(0, 1, 1);
    assertThat(admin.getPage("/")).contains("All is well");
  }

  @Test
  void aRetryThatIsSentTwiceGetsTheSameAnswer() throws Exception {
    cluster.declare("jobs: [{name: a, handler: h, timeout: 20ms}]");
    cluster.node(Map.of("h", _ -> LockSupport.parkNanos(Duration.ofMinutes(1).toNanos())));
    cluster.store().runs().runNow(Key.of("a"), JobDefinition.NO_DATA);
    String path = "/ui/runs/" + cluster.awaitOutcomes("a", Outcome.TIMED_OUT).getFirst().id();
    String page = admin.getPage(path);
    assertThat(page).contains("20 ms").doesNotContain("PT0.02S");

    admin.submit(path + "/retry", "once", TestDashboard.getInputValue(page, "once"));
    admin.submit(path + "/retry", "once", TestDashboard.getInputValue(page, "once"));
    assertThat(admin.post(path + "/retry", "once", "another").status()).isEqualTo(409);
  }

  @Test
  void aRecurringJobIsListedWithItsFailuresSinceItsLastSuccess() throws Exception {
    Instant start =
        cluster
            .store()
            .cluster()
            .now()
            .truncatedTo(ChronoUnit.SECONDS)
            .minus(Duration.ofMinutes(210));
    cluster.declare(
        "jobs: [{name: a, handler: h, overlap: wait, triggers: [{every: 1h, start: '%s', misfire: fire-all}]}]"
            .formatted(start));
    AtomicInteger runCount = new AtomicInteger();
    cluster.node(
        Map.of(
            "h",
            _ -> {
              int number = runCount.incrementAndGet();
              if (number != 2 && number <= 4) {
                throw new JobExecutionException("no funds");
              }
            }));
    cluster.awaitOutcomes("a", Outcome.FAILED, Outcome.SUCCEEDED, Outcome.FAILED, Outcome.FAILED);
    assertThat(admin.getPage("/"))
        .contains("Failing: 2 runs", "no funds")
        .doesNotContain("All is well");

    String preview = admin.getPage("/ui/attention/confirm?name=a&cause=FAILING&action=RETRY");
    admin.submit(
        "/ui/attention/act", "action", "RETRY", "ids", TestDashboard.getInputValue(preview, "ids"));
    waitUntilAsserted(() -> assertThat(runCount).hasValue(6));
    waitUntilAsserted(() -> assertThat(admin.getPage("/")).contains("All is well"));
  }
}
