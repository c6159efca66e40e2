package dev.belfry.server.dashboard;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.RunContext;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.quartz.JobExecutionException;

/** A refresh updates the whole page, and disturbs nothing that the user is doing. */
class RefreshBrowserTest {
  @RegisterExtension final SharedDashboard dashboard = new SharedDashboard();
  private TestDashboard cluster;

  @BeforeEach
  void getCluster() {
    cluster = dashboard.getCluster();
  }

  @Test
  void aLiveRunKeepsItsScrollPositionAndAPressAndSaysWhenItIsOutOfDate() {
    LinkedBlockingQueue<Integer> lineCounts = new LinkedBlockingQueue<>(List.of(60));
    cluster
        .ownNode()
        .handle(
            "chatty",
            context -> {
              try {
                for (int line = 1; ; ) {
                  for (int end = line + lineCounts.take(); line < end; line++) {
                    RunContext.of(context).log("\u001b[31mline " + line + "\u001b[0m");
                  }
                }
              } catch (InterruptedException e) {
                throw new JobExecutionException(e);
              }
            });
    cluster.declare("jobs: [{name: chatty, handler: chatty}]");
    cluster.store().runs().runNow(Key.of("chatty"), JobDefinition.NO_DATA);
    Browser browser =
        dashboard.open(
            "/ui/runs/" + cluster.awaitOutcomes("chatty", Outcome.RUNNING).getFirst().id());
    browser.waitForText("#log", "line 60");
    assertThat(browser.find("#log").getText()).doesNotContain("[31m");
    assertThat(browser.runScript("return document.querySelector('.log').scrollTop > 500"))
        .isEqualTo(true);

    browser.runScript("document.querySelector('.log').scrollTop = 100");
    lineCounts.add(10);
    browser.waitForText("#log", "line 70");
    assertThat(browser.runScript("return document.querySelector('.log').scrollTop"))
        .isEqualTo(100L);

    dashboard.blockRequests(_ -> true);
    browser.waitForText("#stale", "out of date", "The server does not answer");
    assertThat(browser.find("#log-state").getText()).doesNotContain("Live");
    dashboard.releaseRequests();
    browser.refreshNow();
    browser.waitForText("#log-state", "Live");

    WebElement cancel = browser.find("#head .danger");
    new Actions(browser.driver).clickAndHold(cancel).perform();
    browser.runScript("import('/assets/refresh.js').then((module) => module.reloadContent())");
    lineCounts.add(1);
    waitUntilAsserted(() ->
        assertThat(cluster.store().runs().log(cluster.runs("chatty").getFirst().id(), 70))
            .isNotEmpty());
    new Actions(browser.driver).release().perform();
    browser.waitForText("h1", "Cancelled");
  }

  @Test
  void typedInputStaysWhileHeadersAndButtonsFollowTheState() {
    cluster.store().cluster().setQueuePaused("typed", false);
    Browser browser = dashboard.open("/ui/nodes");
    browser.find("[data-key=typed] [name=limit]").sendKeys("7", Keys.TAB);
    cluster.store().cluster().setQueuePaused("typed", true);
    browser.refreshNow();
    assertThat(browser.find("[data-key=typed]").getText()).contains("Paused", "Resume");
    assertThat(browser.find("[data-key=typed] [name=limit]").getDomProperty("value"))
        .isEqualTo("7");
    assertThat(browser.runScript("return document.activeElement.closest('tr').dataset.key"))
        .isEqualTo("typed");
    cluster.store().cluster().setQueuePaused("typed", false);

    cluster.declare("jobs: [{name: header, handler: succeed}]");
    dashboard.open("/ui/job?name=header");
    String idempotencyKey = browser.find(".head [name=once]").getDomProperty("value");
    cluster.store().definitions().setPaused(Kind.JOB, List.of(Key.of("header")), true);
    browser.refreshNow();
    assertThat(browser.find(".head .row").getText()).contains("Resume").doesNotContain("Pause");
    assertThat(browser.find(".head [name=once]").getDomProperty("value")).isEqualTo(idempotencyKey);
  }

  @Test
  void aDoubleClickActsOnceAndASettledRunOffersNoRetry() throws SQLException {
    cluster.declare("jobs: [{name: clicked, handler: fail}]");
    List<Run> runs = dashboard.createFailures(Key.of("clicked"), 2);
    Browser browser = dashboard.open("/ui/runs/" + runs.getFirst().id());
    new Actions(browser.driver).doubleClick(browser.find("#head .primary")).perform();
    browser.waitForText("main", "Queued a new attempt", "Attempt 2");
    assertThat(browser.driver.findElements(By.cssSelector(".error"))).isEmpty();

    dashboard.markUnknown(runs.getLast());
    dashboard
        .open("/ui/runs/" + runs.getLast().id())
        .waitForText("#retry", "may have taken effect");
    cluster.store().runs().settle(runs.getLast().id(), Outcome.SUCCEEDED, "paid by hand");
    browser.refreshNow();
    assertThat(browser.find("h1").getText())
        .contains("Settled as succeeded")
        .doesNotContain("Unknown");
    assertThat(browser.find("main").getText()).contains("paid by hand").doesNotContain("Retry");
  }
}
