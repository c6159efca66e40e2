package dev.belfry.server.dashboard;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Outcome;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.RateLimit;
import dev.belfry.model.Run;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** Pages say what is wrong, in terms that can be typed back and shared. */
class StatusBrowserTest {
  @RegisterExtension final SharedDashboard dashboard = new SharedDashboard();
  private TestDashboard cluster;

  @BeforeEach
  void getCluster() {
    cluster = dashboard.getCluster();
  }

  @Test
  void attentionIsGroupedByJobAndCauseAndAGroupIsSettledAfterAPreview() throws SQLException {
    cluster.declare(
        """
        jobs:
          - {name: noisy, handler: fail}
          - {name: payout, handler: fail}
          - {name: recurring, handler: fail, triggers: [{every: 20ms, times: 2, misfire: fire-all}, {cron: '0 0 9 1 1 ?'}]}
          - {name: broken, handler: succeed, triggers: [{name: broken, cron: '0 0 9 1 1 ?'}]}
        """);
    TestCluster.sql(
        "UPDATE belfry.trigger SET state = 'ERROR', problem = 'damaged plan' WHERE key = ?",
        cluster.store().tables().keys().encode(Key.of("broken")));
    for (Run run : dashboard.createFailures(Key.of("payout"), 3)) {
      dashboard.markUnknown(run);
    }
    dashboard.createFailures(Key.of("noisy"), 12);
    cluster.awaitOutcomes("recurring", Outcome.FAILED, Outcome.FAILED);

    Browser browser = dashboard.open("/");
    browser.runScript("document.querySelector('#attention .scrolls').scrollTop = 20");
    browser.refreshNow();
    assertThat(browser.runScript("return document.querySelector('#attention .scrolls').scrollTop"))
        .isEqualTo(20L);
    dashboard
        .open("/ui/attention")
        .waitForText(
            "#attention",
            "payout · Outcome unknown: 3 runs",
            "noisy · Out of attempts: 12 runs",
            "recurring · ",
            "no funds",
            "broken · 1 trigger in error");

    browser.click("[data-key='payout UNKNOWN'] [href$=SETTLE]");
    browser.waitForText("h1", "Settle 3 runs of payout?");
    assertThat(browser.find("[name=reason]").getDomProperty("required")).isEqualTo("true");
    browser.type("reason", "the bank has none of them");
    browser.clickText("Settle 3 runs");
    browser.waitForText("#notice", "Settled 3 runs");
    assertThat(dashboard.listAwaiting(Key.of("payout"))).isEmpty();

    cluster.declare("jobs: [{name: noisy, handler: succeed}]");
    browser.click("[data-key='noisy FAILED'] [href$=RETRY]");
    browser.clickText("Retry 12 runs");
    browser.waitForText("#notice", "Retried 12 runs");
    waitUntilAsserted(() ->
        assertThat(cluster.runs("noisy"))
            .filteredOn(run -> run.outcome() == Outcome.SUCCEEDED)
            .hasSize(12));
  }

  @Test
  void aPausedQueueShowsEveryRunThatItIsOwed() {
    cluster.store().cluster().setQueuePaused("night", true);
    Instant start = cluster.store().cluster().now().minus(Duration.ofHours(44).plusMinutes(30));
    cluster.declare(
        "jobs: [{name: owed, handler: succeed, queue: night, triggers: [{every: 1h, start: '%s', misfire: fire-all}]}]"
            .formatted(start.truncatedTo(ChronoUnit.SECONDS)));

    dashboard
        .open("/ui/attention")
        .waitForText("#attention", "The queue night is paused", "45 runs due");
    Browser browser = dashboard.open("/ui/nodes");
    browser.waitForText("[data-key=night] [data-label=Due]", "45");
    browser.find("[data-key=night] [name=rate]").sendKeys("fast", Keys.ENTER);
    browser.waitForFieldError("rate", "expected a rate");
    browser.find("[data-key=night] [name=rate]").clear();
    browser.find("[data-key=night] [name=rate]").sendKeys("5/s", Keys.ENTER);
    browser.waitForText("#notice", "5/s");
    assertThat(cluster.store().cluster().queues())
        .filteredOn(queue -> queue.name().equals("night"))
        .extracting(QueueStatus::rateLimit)
        .containsExactly(RateLimit.perSecond(5));
  }

  @Test
  void aJobThatNoNodeCanRunSaysSoBeforeItIsDue() {
    cluster.declare(
        "jobs: [{name: orphan, handler: com.example.Gone, triggers: [{cron: '0 0 9 1 1 ?'}]}]");
    waitUntilAsserted(() ->
        assertThat(cluster.store().cluster().nodes().getFirst().lacks())
            .contains("com.example.Gone"));
    dashboard.open("/ui/attention").waitForText("#attention", "No node can run com.example.Gone");
    Browser browser = dashboard.open("/ui/job?name=orphan");
    browser.waitForText("#now", "No node can run com.example.Gone");
    assertThat(browser.driver.findElements(By.cssSelector("#now .good"))).isEmpty();
    browser.clickText("Run now");
    browser.waitForText(
        "#notice", "Queued orphan. It cannot start yet. No node can run com.example.Gone");
  }

  @Test
  void aBackfillIsPreviewedAndLeavesOutDaysThatSucceededAtAnotherTime() {
    String job =
        "jobs: [{name: moved, handler: succeed, triggers: [{name: moved, cron: '0 0 %d * * ?'}]}]";
    LocalDate day =
        LocalDate.ofInstant(cluster.store().cluster().now(), ZoneOffset.UTC).minusDays(5);
    Instant midnight = day.atStartOfDay(ZoneOffset.UTC).toInstant();
    cluster.declare(job.formatted(9));
    cluster
        .store()
        .runs()
        .backfill(
            Key.of("moved"),
            midnight.plus(Duration.ofDays(1)),
            midnight.plus(Duration.ofDays(2)),
            false);
    cluster.awaitOutcomes("moved", Outcome.SUCCEEDED);
    cluster.declare(job.formatted(10));

    Browser browser = dashboard.open("/ui/job?name=moved");
    browser.type("from", day.toString());
    browser.type("to", day.plusDays(2).toString());
    browser.clickText("Preview");
    browser.waitForText("main", "2 occurrences will run", "1 occurrence left out");
    browser.clickText("Backfill");
    browser.waitForText("#notice", "Queued 2 occurrences");
    assertThat(
            cluster.awaitOutcomes("moved", Outcome.SUCCEEDED, Outcome.SUCCEEDED, Outcome.SUCCEEDED))
        .extracting(run -> LocalDate.ofInstant(run.scheduled(), ZoneOffset.UTC))
        .containsExactlyInAnyOrder(day, day.plusDays(1), day.plusDays(2));

    cluster.declare(
        "jobs: [{name: rated, handler: succeed, triggers: [{name: rated, every: 1h, start: 2088-01-01}]}]");
    dashboard
        .open("/ui/job/backfill?keys=DEFAULT*rated&from=" + day + "&to=" + day)
        .waitForText("main", "Nothing to backfill", "It starts at 1 Jan 2088");
  }

  @Test
  void deletingAJobNamesItsDependentsKeepsTheFilterAndMakesARetryAskFirst() {
    cluster.declare(
        "jobs: [{name: doomed-1, handler: fail}, {name: doomed-2, handler: succeed}, {name: follower, handler: succeed, after: [doomed-2]}]");
    Run run = dashboard.createFailures(Key.of("doomed-1"), 1).getFirst();
    Browser browser = dashboard.open("/ui/jobs?search=doomed");
    browser.click("[aria-label='Delete doomed-2']");
    browser.waitForText("main", "These jobs run after it", "follower");
    browser.clickText("Cancel");
    browser.click("[aria-label='Delete doomed-1']");
    browser.clickText("Delete 1 job");
    browser.waitForText("#notice", "Deleted doomed-1");
    browser.waitForValue("search", "doomed");

    dashboard.open("/ui/runs/" + run.id()).clickText("Retry");
    browser.waitForFieldError("deleted", "The job has been deleted");
    assertThat(cluster.store().runs().waiting(Key.of("doomed-1"))).isEmpty();
  }

  @Test
  void printedNamesTimesAndZonesAreAcceptedAndAUrlHasItsOffset() {
    Key job = new Key("billing", "export");
    cluster.declare(
        "jobs: [{name: export, group: billing, handler: fail, triggers: [{name: export, cron: '0 0 9 1 1 ?'}]}]");
    cluster.store().definitions().setPaused(Kind.TRIGGER, List.of(job), true);
    Run run = dashboard.createFailures(job, 1).getFirst();
    dashboard.open("/ui/jobs?state=PAUSED").waitForText("#jobs", "billing/export");

    Browser browser = dashboard.open("/ui/runs?group=billing&name=export");
    String printedTime = browser.find("#runs time").getText();
    dashboard.open("/ui/runs").type("job", "billing/export");
    browser.type("from", printedTime);
    browser.type("to", "2088-01-01 09:30");
    browser.clickText("Filter");
    browser.waitForValue("to", "1 Jan 2088 09:30:00 UTC+8");
    assertThat(browser.driver.getCurrentUrl()).contains("to=2088-01-01T09%3A30%3A00%2B08%3A00");
    browser.waitForText("#runs", "billing/export", printedTime);

    dashboard.open("/");
    try {
      setZone(browser, "UTC+5:30");
      browser.waitForText("figure[data-chart=runs]", "Failed or timed out");
    } finally {
      setZone(browser, "Asia/Shanghai");
    }

    dashboard.open("/ui/runs/" + run.id()).clickText("Settle");
    browser.waitForText("#notice", "Settled");
    dashboard.open("/ui/audit").type("job", "billing/export");
    browser.clickText("Filter");
    browser.waitForText("main", "Clear", "billing/export");
    browser.clickText("Run " + run.id());
    browser.waitForText("h1", "Settled as failed");
  }

  private static void setZone(Browser browser, String zone) {
    browser.click(".account summary");
    browser.type("zone", zone + Keys.ENTER);
    browser.waitForText(".account summary", zone);
  }
}
