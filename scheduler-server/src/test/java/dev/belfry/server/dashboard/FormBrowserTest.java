package dev.belfry.server.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.server.api.TestService;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chromium.ChromiumNetworkConditions;

/** Forms keep their input, and show their errors in place. */
class FormBrowserTest {
  @RegisterExtension final SharedDashboard dashboard = new SharedDashboard();
  private TestDashboard cluster;

  @BeforeEach
  void getCluster() {
    cluster = dashboard.getCluster();
  }

  @Test
  void aTriggerAddedWithAnEditedTriggersFormerScheduleLeavesBoth() {
    cluster.declare(
        "jobs: [{name: twice, handler: succeed, triggers: [{cron: '0 0 9 1 1 ?', zone: Asia/Shanghai}]}]");
    Browser browser = dashboard.open("/ui/job/edit?name=twice");
    browser.type("0.schedule", "0 0 18 1 1 ?");
    browser.clickText("Save");
    browser.clickText("Edit");
    browser.clickText("Add a trigger");
    browser.type("1.schedule", "0 0 18 1 1 ?");
    browser.clickText("Save");
    browser.waitForFieldError("1.schedule", "Trigger 1 has this schedule already");
    browser.type("1.schedule", "0 0 9 1 1 ?");
    browser.clickText("Save");

    browser.waitForText("#triggers", "09:00:00 UTC+8", "18:00:00 UTC+8");
    assertThat(cluster.getTriggers("twice")).hasSize(2);
  }

  @Test
  void aCalendarSavesTheDaysWhosePreviewHasNotArrived() {
    cluster.declare("calendars: [{name: slow, weekend: [sun]}]");
    Browser browser = dashboard.open("/ui/calendar?name=slow&year=2088");
    browser.click("input[value='off.2088-01-05']");
    browser.waitForText("#changes", "1 day to change");
    dashboard.blockRequests(
        http -> http.path().equals("/ui/calendar") && http.method().name().equals("POST"));
    browser.click("input[value='off.2088-01-06']");
    browser.clickText("Save");

    browser.waitForText("main", "Saved 2 changed days", "2 holidays");
  }

  @Test
  void theJobFormSurvivesBackAnUnreachableServerAndTheEndOfItsSession() throws SQLException {
    Browser browser = dashboard.open("/ui/job/new");
    browser.type("name", "survivor");
    browser.type("handler", "succeed");
    browser.clickText("Add a trigger");
    browser.type("1.schedule", "0 0 7 1 1 ?");
    browser.click("nav a[href='/ui/nodes']");
    browser.waitForText("h1", "Nodes");
    browser.driver.navigate().back();
    browser.waitForValue("1.schedule", "0 0 7 1 1 ?");

    ChromiumNetworkConditions offline = new ChromiumNetworkConditions();
    offline.setOffline(true);
    browser.driver.setNetworkConditions(offline);
    try {
      browser.clickText("Create the job");
      browser.waitForText("#job .error", "The server does not answer");
    } finally {
      browser.driver.deleteNetworkConditions();
    }

    TestCluster.sql(
        "DELETE FROM belfry.sign_in WHERE cluster = (SELECT id FROM belfry.cluster WHERE name = ?)",
        cluster.name());
    browser.clickText("Create the job");
    browser.waitForText("#job .error", "Your session has ended");
    browser.click("#job .error a");
    browser.type("token", TestService.ADMIN_TOKEN);
    browser.clickText("Sign in");
    browser.waitForText("#restored", "not saved yet");
    browser.waitForValue("name", "survivor");
    browser.clickText("Create the job");
    browser.waitForText("#triggers", "07:00:00 UTC+8");
  }

  @Test
  void aMistakeIsMarkedAtItsFieldAndTheRestOfTheFormStays() {
    cluster.declare(
        "{calendars: [{name: taken, weekend: [sun]}], jobs: [{name: marked, handler: succeed, triggers: [{cron: '0 0 9 1 1 ?'}]}]}");
    Browser browser = dashboard.open("/ui/job/new");
    browser.type("name", "marked");
    browser.clickText("Create the job");
    browser.waitForFieldError("handler", "Enter the job's class");
    browser.type("handler", "succeed");
    browser.type("delay", "soon");
    browser.type("attempts", "3");
    browser.clickText("Create the job");
    browser.waitForFieldError("delay", "expected a length of time");
    browser.type("delay", "5s");
    browser.clickText("Create the job");
    browser.waitForFieldError("name", "Job marked exists already");
    browser.waitForValue("attempts", "3");

    dashboard.open("/ui/calendars").type("name", "taken");
    browser.clickText("Create");
    browser.waitForFieldError("name", "taken");

    dashboard.open("/ui/runs").type("from", "last week");
    browser.type("node", "server");
    browser.clickText("Filter");
    browser.waitForFieldError("from", "is not a date");
    browser.waitForValue("node", "server");

    dashboard.open("/ui/job?name=marked").type("from", "2020-01-01 09:00");
    browser.type("to", "2020-02-01");
    browser.clickText("Preview");
    browser.waitForFieldError("from", "UTC+8, so an earlier occurrence could run twice");
    browser.waitForValue("to", "2020-02-01");
  }

  @Test
  void pickersTakeNamesAsTheyArePrintedAndTheFormHasEveryOption() {
    cluster.declare(
        """
        calendars: [{name: 'US, federal', weekend: [sun]}, {name: 'Bank: UK', weekend: [sat]}]
        jobs: [{name: a/b, handler: succeed}]
        """);
    Browser browser = dashboard.open("/ui/job/new");
    browser.type("name", "picked");
    browser.type("handler", "succeed");
    browser.type("0.schedule", "0 0 9 1 1 ?");
    browser.type("0.calendars", "US, federal");
    Browser.retryUntilSuccess(
        () -> browser.find("[name='0.calendars'] + input").sendKeys("Bank: UK"));
    browser.type("after", "a/b");
    Browser.retryUntilSuccess(() -> browser.find("#job-names [value='a/b']"));
    Map.of(
            "shards",
            "4",
            "rate-limit",
            "5/s",
            "concurrency-limit",
            "2",
            "limit-key",
            "merchant",
            "retention",
            "400d",
            "timeout",
            "1d30m")
        .forEach(browser::type);
    browser.click("[name=overlap] [value=ordered]");
    browser.clickText("Create the job");

    browser.waitForText("#definition", "Ordered", "5/s", "each merchant", "400 d", "1 d 30 min");
    JobOptions options = cluster.getJob("picked").definition().spec().options();
    assertThat(options.after()).containsExactly(Key.of("a/b"));
    assertThat(options.shards()).isEqualTo(4);
    assertThat(options.concurrencyLimit()).isEqualTo(2);
    assertThat(cluster.getTriggers("picked").getFirst().definition().timing().plan().calendars())
        .containsExactly("US, federal", "Bank: UK");
  }

  @Test
  void ofTwoEditsOnDifferentNodesTheSecondShowsTheConflict() {
    cluster.declare("jobs: [{name: contested, handler: succeed}]");
    Browser browser = dashboard.open("/ui/job/edit?name=contested");
    browser.type("timeout", "1m");
    String firstTab = browser.driver.getWindowHandle();
    browser
        .driver
        .switchTo()
        .newWindow(WindowType.TAB)
        .get(cluster.serve() + "/ui/job/edit?name=contested");
    browser.type("timeout", "2m");
    browser.clickText("Save");
    browser.waitForText("#definition", "2 min");
    browser.driver.close();
    browser.driver.switchTo().window(firstTab);

    browser.clickText("Save");
    browser.waitForText(
        "#conflict", "Someone else has changed this job", "timeout: 2m", "timeout: 1m");
    assertThat(cluster.getJob("contested").definition().spec().options().timeout()).hasMinutes(2);
    browser.type("timeout", "3m");
    browser.waitForText("#conflict", "timeout: 2m", "timeout: 3m");
    browser.clickText("Overwrite");
    browser.waitForText("#definition", "3 min");
  }

  @Test
  void aTabFromAnEarlierSessionSignsOut() {
    Browser browser = dashboard.open("/ui/calendars");
    String[] cookie = cluster.signIn(TestService.ADMIN_TOKEN).cookie().split("=", 2);
    browser.driver.manage().addCookie(new org.openqa.selenium.Cookie(cookie[0], cookie[1]));
    browser.click(".account summary");
    browser.click("[action='/ui/sign-out'] button");
    browser.waitForText("h1", "Sign in");
    browser.signIn(cluster.url() + "/ui/calendars", TestService.ADMIN_TOKEN);
  }
}
