package dev.belfry.server.dashboard;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.RunContext;
import dev.belfry.TimerType;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.report.AttentionQueries;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TimerState;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.JobExecutionException;

/** The grid, timers, the timeline and the dependency graph. */
class OccurrenceBrowserTest {
  @RegisterExtension final SharedDashboard dashboard = new SharedDashboard();
  private TestDashboard cluster;

  @BeforeEach
  void getCluster() {
    cluster = dashboard.getCluster();
  }

  @Test
  void theGridShowsMissingAndFailedDaysAndRunsTheSelectedOnes() {
    AtomicBoolean isRepaired = new AtomicBoolean();
    cluster
        .ownNode()
        .handle(
            "accrue",
            context -> {
              if (RunContext.of(context).shardIndex() == 1 && !isRepaired.get()) {
                throw new JobExecutionException("ledger is locked");
              }
            });
    LocalDate first =
        LocalDate.ofInstant(cluster.store().cluster().now(), ZoneOffset.UTC).minusDays(4);
    cluster.declare(
        """
        jobs:
          - {name: accrue, group: grid, handler: accrue, shards: 3, retry: {attempts: 1},
             triggers: [{cron: '0 0 0 * * ?', start: %s, end: %s, misfire: skip}, {cron: '0 0 0 1 1 ?', start: 2088-01-01}]}
          - {name: reconcile, group: grid, handler: succeed, after: [grid/accrue]}
        """
            .formatted(first, first.plusDays(40)));
    Key job = new Key("grid", "accrue");
    waitUntilAsserted(
        () -> assertThat(cluster.store().runs().list(RunQuery.ALL.withJob(job))).isNotEmpty());
    cluster.store().runs().runForDate(job, first, false);
    waitUntilAsserted(
        () -> assertThat(dashboard.listAwaiting(job)).anyMatch(run -> run.shardCount() != null));

    Browser browser = dashboard.open("/ui/job?group=grid&name=accrue");
    browser.waitForText("#dependencies", "accrue", "Failed", "reconcile");
    AttentionQueries attention = new AttentionQueries(cluster.store());
    assertThat(attention.listAwaiting(job, Outcome.FAILED))
        .extracting(AttentionQueries.RunGroup::count)
        .as("the failed shard counts, and its parent does not")
        .containsExactly(1L);
    assertThat(attention.listAwaitingIds(job, Outcome.FAILED, 10))
        .containsExactlyElementsOf(
            dashboard.listAwaiting(job).stream()
                .filter(run -> run.shard() != null)
                .map(Run::id)
                .toList());
    dashboard.open("/ui/grid?group=grid&days=7").waitForText("#cells", "2/3", "reconcile");
    browser.click("[value='" + first + ".grid*accrue']");
    browser.click("[value='" + first.plusDays(1) + ".grid*accrue']");
    browser.waitForText("#plan", "2 occurrences will run", "Retry", "Backfill");
    String failedRun = browser.find("#plan li a").getDomAttribute("href");
    isRepaired.set(true);
    browser.clickText("Run 2 occurrences");
    browser.waitForText("#notice", "Backfilled 1 occurrence", "Retried 1 run");

    waitUntilAsserted(() ->
        assertThat(
                cluster
                    .store()
                    .runs()
                    .list(
                        RunQuery.ALL
                            .withJob(new Key("grid", "reconcile"))
                            .withOutcome(Outcome.SUCCEEDED)))
            .extracting(Run::businessDate)
            .contains(first, first.plusDays(1)));
    browser.refreshNow();
    assertThat(
            browser
                .find("[data-key='grid*reconcile'] [data-key='" + first + "'] a")
                .getDomAttribute("title"))
        .endsWith("Succeeded");
    dashboard.open(failedRun).waitForText("#timeline", "3 succeeded", "Shard 1 of 3, attempt 2");
  }

  @Test
  void theGridEndsAPageAtItsOccurrenceLimitAndKeepsDependentsWithTheirUpstream() {
    String trigger = "triggers: [{every: 5m, start: '2088-01-01T00:00:00Z'}]";
    cluster.declare(
        """
        jobs:
          - {name: a, group: frequent, handler: succeed, %1$s}
          - {name: b, group: frequent, handler: succeed, %1$s}
          - {name: c, group: frequent, handler: succeed, %1$s}
          - {name: d, group: frequent, handler: succeed, %1$s}
          - {name: z, group: frequent, handler: succeed, after: [frequent/c]}
        """
            .formatted(trigger));

    // Each job has 1,728 occurrences in the range.
    Browser browser = dashboard.open("/ui/grid?group=frequent&days=7&to=2088-01-06");
    assertThat(listRowNames(browser)).isEqualTo(List.of("a", "b", "c", "z"));
    browser.clickText("More jobs");
    // A dependent is also listed at its own key, where it is not indented under another job.
    Browser.retryUntilSuccess(() -> assertThat(listRowNames(browser)).isEqualTo(List.of("d", "z")));
    assertThat(browser.find("[data-key='frequent*z']").getDomAttribute("class")).isNull();
  }

  private static Object listRowNames(Browser browser) {
    return browser.runScript(
        "return [...document.querySelectorAll('[role=rowheader] .name')].map((name) => name.textContent)");
  }

  @Test
  void shardsArePagedWithTheFailedOneFirstAndAreSettledAsOneGroup() {
    cluster
        .ownNode()
        .handle(
            "export",
            context -> {
              if (RunContext.of(context).shardIndex() == 26) {
                throw new JobExecutionException("disk is full");
              }
            });
    cluster.declare(
        "jobs: [{name: export, group: paged, handler: export, shards: 27, retry: {attempts: 1}}]");
    Key job = new Key("paged", "export");
    cluster.store().runs().runNow(job, JobDefinition.NO_DATA);
    waitUntilAsserted(() -> assertThat(dashboard.listAwaiting(job)).hasSize(2));

    Browser browser =
        dashboard.open(
            "/ui/runs/"
                + dashboard.listAwaiting(job).stream()
                    .filter(run -> run.shard() == null)
                    .findFirst()
                    .orElseThrow()
                    .id());
    browser.waitForText("#timeline", "1 failed", "26 succeeded", "Shard 23 of 27");
    browser.waitForText("#timeline .nested", "Shard 26 of 27", "disk is full");
    browser.clickText("More shards");
    browser.waitForText("#timeline .nested", "Shard 24 of 27");
    browser.waitForAbsence("#timeline", "More shards");

    dashboard
        .open("/ui/attention/confirm?group=paged&name=export&cause=FAILED&action=SETTLE")
        .click("main form button.primary");
    browser.waitForText("#notice", "Settled 1 run");
    assertThat(dashboard.listAwaiting(job)).isEmpty();
  }

  record Order(int id) {}

  @Test
  void aTimerIsFoundRescheduledSignalledAndCancelled() throws Exception {
    TimerType<Order> type = TimerType.atLeastOnce("order", Order.class);
    cluster
        .ownNode()
        .handle(
            type,
            (order, run) -> {
              run.executeStep("reserve", Integer.class, order::id);
              run.awaitSignal("approved", String.class, Duration.ofDays(1));
            });
    for (int id : List.of(17, 18)) {
      cluster
          .ownNode()
          .addTimer(
              type.newTimer("order-" + id, new Order(id), Instant.parse("2088-01-01T00:00:00Z")));
    }
    Browser browser = dashboard.open("/ui/timers?search=order-1");
    browser.clickText("order-18");
    browser.click("#change summary");
    browser.clickText("Cancel it for good");
    browser.waitForText("h1", "Cancelled");

    dashboard.open("/ui/timers?search=order-1").clickText("order-17");
    browser.type("due", "2020-01-01 08:00");
    browser.clickText("Reschedule");
    browser.waitForText("#notice", "1 Jan 2020 08:00:00 UTC+8");
    waitForTimer(TimerState.SUSPENDED);
    browser.refreshNow();
    browser.waitForText("#timeline", "reserve", "approved", "Waits for this signal");
    browser.waitForValue("signal", "approved");
    browser.type("payload", "yes please");
    browser.clickText("Send");
    browser.waitForFieldError("payload", "This field");
    browser.type("payload", "\"yes\"");
    browser.clickText("Send");
    browser.waitForText("#notice", "Sent the signal approved");
    waitForTimer(TimerState.FINISHED);
    browser.clickText("Open its run");
    browser.waitForText("#payload", "id: 17");
    dashboard.open("/ui/timers?search=order-17").waitForText("#timers", "Succeeded");
  }

  private void waitForTimer(TimerState state) {
    waitUntilAsserted(() ->
        assertThat(
                cluster
                    .store()
                    .timers()
                    .find(new TimerKey("order", "order-17"))
                    .orElseThrow()
                    .state())
            .isEqualTo(state));
  }

  @Test
  void anAtMostOnceStepIsSettledWithAResultAndTheRunLinksToItsTrace() throws SQLException {
    List<String> receipts = new CopyOnWriteArrayList<>();
    cluster
        .ownNode()
        .handle(
            "charge",
            context ->
                receipts.add(
                    RunContext.of(context)
                        .executeStepAtMostOnce(
                            "charge",
                            String.class,
                            () -> {
                              throw new JobExecutionException("connection reset");
                            })));
    cluster.declare("jobs: [{name: charge, handler: charge}]");
    Run run = dashboard.createFailures(Key.of("charge"), 1).getFirst();
    for (String table : List.of("history", "attention")) {
      TestCluster.sql(
          "UPDATE belfry." + table + " SET trace_id = 'abc123' WHERE occurrence = ?",
          run.occurrence());
    }

    Browser browser = dashboard.open("/ui/runs/" + run.id());
    browser.waitForText("#report", "It stopped inside the step charge");
    assertThat(browser.find("#head [rel=noreferrer]").getDomAttribute("href"))
        .isEqualTo(SharedDashboard.TRACE_URL + "abc123");
    browser.type("result", "\"receipt-9\"");
    browser.type("reason", "the bank shows it");
    browser.clickText("Settle the step");
    browser.waitForText("#timeline", "Settled: the bank shows it");
    waitUntilAsserted(() -> assertThat(receipts).containsExactly("receipt-9"));
  }
}
