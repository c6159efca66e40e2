package dev.belfry.server.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.RunContext;
import dev.belfry.embedded.JavaProcess;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Outcome;
import dev.belfry.model.StoredTrigger;
import dev.belfry.server.api.TestService;
import dev.belfry.spi.Change;
import dev.belfry.time.Exclusion;
import dev.belfry.time.Schedule;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;
import org.quartz.JobExecutionException;

class BrowserTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static Browser browser;

  @RegisterExtension final TestDashboard cluster = new TestDashboard();

  @BeforeAll
  static void openBrowser() {
    browser = Browser.getShared();
  }

  @AfterEach
  void noScriptFailedOrWasBlocked() {
    browser.driver.get("about:blank");
    assertThat(browser.getErrors()).isEmpty();
  }

  private void open(String path) {
    browser.signIn(cluster.url() + path, TestService.ADMIN_TOKEN);
  }

  @Test
  void aJobIsCreatedFailsShowsItsLogAndIsRetried() throws Exception {
    CountDownLatch logWasRead = new CountDownLatch(1);
    cluster
        .ownNode()
        .handle(
            "pay",
            context -> {
              RunContext run = RunContext.of(context);
              run.log("paying " + context.getMergedJobDataMap().get("to"));
              run.progress(0.5);
              if (run.attempt() == 1) {
                awaitLatch(logWasRead);
                run.log("the bank said no");
                throw new JobExecutionException("refused " + MARKUP);
              }
            });
    cluster.ownNode().start();

    open("/ui/jobs");
    browser.waitForText("main", "No jobs yet");
    browser.clickText("New job");
    browser.type("name", "付款/" + MARKUP);
    browser.type("handler", "pay");
    browser.type("data", "to: '" + MARKUP + "'");
    browser.type("attempts", "1");
    browser.type("0.schedule", "0 30 9 30 2 ?");
    browser.waitForText("#preview", "can never fire");
    browser.type("0.schedule", "0 30 9 29 2 ?");
    browser.waitForText("#preview", "29 Feb", "09:30:00 UTC+8");
    browser.clickText("Create the job");

    browser.waitForText("h1", "付款/" + MARKUP);
    browser.waitForText("#now", "Waiting for its next time");
    browser.clickText("Run now");
    browser.click("#runs td a");
    browser.waitForText("#log", "paying " + MARKUP);
    browser.waitForText("#facts", "50%", "server", "UTC+8");
    logWasRead.countDown();
    browser.waitForText("#log", "the bank said no");
    browser.waitForText("#report", "out of attempts", "refused " + MARKUP);

    browser.driver.get(cluster.url());
    browser.waitForText("figure[data-chart=runs]", "Failed or timed out 1");
    // uPlot interrupts a line at each null value unless its series has spanGaps.
    Browser.retryUntilSuccess(() ->
        assertThat(
                browser.runScript(
                    """
                    const { data, series } = document.querySelector("figure[data-chart=lateness]").plot;
                    return [1, 2].map((index) => data[index].includes(null) && !series[index].spanGaps);
                    """))
            .isEqualTo(List.of(true, true)));
    browser.clickText("付款/" + MARKUP + " · Out of attempts: 1 run");
    browser.clickText("Retry");
    browser.waitForText("#timeline", "Succeeded", "Attempt 2");
    cluster.awaitOutcomes("付款/" + MARKUP, Outcome.FAILED, Outcome.SUCCEEDED);
    browser.driver.get(cluster.url() + "/ui/audit");
    browser.waitForText("table", "Retry", "Job 付款/" + MARKUP);
  }

  @Test
  void aCalendarIsEditedByKeyboardAfterSeeingWhichFiringsChange() {
    cluster.declare(
        """
        calendars: [{name: bank, zone: Asia/Shanghai, weekend: [sat, sun]}]
        jobs: [{name: accrue, handler: h, triggers: [{cron: "0 0 9 * * ?", zone: Asia/Shanghai, calendars: [bank]}]}]
        """);
    long version = cluster.store().catalog().calendar("bank").orElseThrow().version();
    open("/ui/calendar?name=bank&year=2088");
    browser.click("input[value='off.2088-10-01']");
    browser.waitForText("#changes", "No longer Fri 1 Oct 2088 09:00:00 UTC+8");
    browser.driver.switchTo().activeElement().sendKeys(Keys.ARROW_DOWN);
    browser.driver.switchTo().activeElement().sendKeys(Keys.ARROW_RIGHT);
    browser.driver.switchTo().activeElement().sendKeys(Keys.SPACE);
    browser.waitForText("#changes", "2 days", "Newly Sat 9 Oct 2088 09:00:00 UTC+8");
    browser.clickText("→");
    browser.waitForText(".head", "2089");
    assertThat(cluster.store().catalog().calendar("bank").orElseThrow().version())
        .isEqualTo(version);

    browser.clickText("Save");
    browser.waitForText("main", "Saved 2 changed days");
    assertThat(
            cluster
                .store()
                .catalog()
                .calendar("bank")
                .orElseThrow()
                .definition()
                .layers()
                .get(0)
                .excludes())
        .isEqualTo(
            new Exclusion.Business(
                Set.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY),
                Set.of(LocalDate.of(2088, 10, 1)),
                Set.of(LocalDate.of(2088, 10, 9))));
  }

  @Test
  void aKilledNodesJobIsSeenToBeRecovered() throws Exception {
    cluster.declare("jobs: [{name: settle, handler: slow}]");
    try (JavaProcess victim =
        JavaProcess.start(BlockingNode.class, TestDatabase.shared().url(), cluster.name())) {
      open("/ui/job?name=settle");
      browser.clickText("Run now");
      victim.awaitLine("working");
      browser.waitForText("#runs", "Running", "on doomed");
      cluster.ownNode().handle("slow", context -> {});
      cluster.ownNode().start();
    }
    browser.waitForText("#runs", "Lost", "Succeeded", "Recovery, attempt 2");
    browser.driver.get(cluster.url());
    browser.waitForText("#attention", "Node lost: doomed");
  }

  @Test
  void anEditKeepsWhatTheFormHasNoFieldForAndAStaleOneShowsTheConflict() {
    cluster.declare(
        """
        jobs:
          - {name: first, handler: h}
          - name: report
            description: "two\\nlines"
            http: {url: "http://localhost/report", method: POST, headers: {Accept: text/csv}, json: {n: 1.50}}
            retry: {attempts: 4, delay: 30s, backoff: 3}
            after: [first]
            triggers:
              - {name: a, cron: "0 0 9 1 1 ?", jitter: 1m, priority: 9}
              - {name: b, daily: {every: 15m, from: "09:00", until: "17:00", days: [mon]}, start: 2088-01-01}
              - {name: c, at: 2088-01-01}
        """);
    JobDefinition before = cluster.getJob("report").definition();
    List<StoredTrigger> triggers = cluster.getTriggers("report");
    open("/ui/job/edit?name=report");
    browser.type("queue", "mine");
    browser.type("0.schedule", "0 0 10 1 1 ?");
    browser.click("[name=remove-trigger][value='2']");
    browser.waitForAbsence("#job", "Trigger 3");
    browser.waitForText("#preview", "10:00");
    JobOptions theirs = before.spec().options().withQueue("theirs");
    cluster
        .store()
        .definitions()
        .apply(Change.of(Change.Mode.DECLARE, List.of(withOptions(before, theirs)), List.of()));

    browser.clickText("Save");
    browser.waitForText(
        "main", "Someone else has changed this job", "queue: theirs", "queue: mine");
    assertThat(cluster.getJob("report").definition().spec().options()).isEqualTo(theirs);
    assertThat(cluster.getTriggers("report")).isEqualTo(triggers);

    browser.clickText("Overwrite");
    browser.waitForText("main", "Saved report");
    assertThat(cluster.getJob("report").definition())
        .isEqualTo(withOptions(before, theirs.withQueue("mine")));
    List<StoredTrigger> after = cluster.getTriggers("report");
    assertThat(after).hasSize(2).endsWith(triggers.get(1));
    assertThat(after.get(0).definition().priority()).isEqualTo(9);
    assertThat(after.get(0).definition().timing().plan())
        .isEqualTo(
            triggers
                .get(0)
                .definition()
                .timing()
                .plan()
                .withSchedule(Schedule.Cron.of("0 0 10 1 1 ?")));
  }

  private static JobDefinition withOptions(JobDefinition job, JobOptions options) {
    return new JobDefinition(
        job.key(),
        JobSpec.of(job.spec().handler(), true, options),
        true,
        job.description(),
        job.data());
  }

  private static void awaitLatch(CountDownLatch until) throws JobExecutionException {
    try {
      until.await();
    } catch (InterruptedException e) {
      throw new JobExecutionException(e);
    }
  }

  /** A node whose job never ends. */
  public static final class BlockingNode {
    private BlockingNode() {}

    public static void main(String[] arguments) throws Exception {
      Belfry node =
          BelfrySchedulerFactory.builder(ConnectionPool.open(arguments[0], null, null, 5))
              .cluster(arguments[1])
              .settings(new NodeSettings().name("doomed").workers(1))
              .build();
      node.handle(
          "slow",
          context -> {
            System.out.println("working");
            awaitLatch(new CountDownLatch(1));
          });
      node.start();
      new CountDownLatch(1).await();
    }
  }
}
