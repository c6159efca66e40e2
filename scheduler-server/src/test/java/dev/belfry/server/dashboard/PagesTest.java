package dev.belfry.server.dashboard;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;

import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.StoredJob;
import dev.belfry.server.api.TestService;
import dev.belfry.server.dashboard.TestDashboard.User;
import dev.belfry.server.dashboard.web.Links;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Exclusion;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.JobExecutionException;

class PagesTest {
  @RegisterExtension final TestDashboard cluster = new TestDashboard();
  private User admin;

  @BeforeEach
  void signIn() {
    admin = cluster.signIn(TestService.ADMIN_TOKEN);
  }

  @Test
  void anActionOnAllThatMatchTouchesOnlyWhatWasCounted() {
    cluster.declare(
        "jobs: [{name: Pay-1, handler: h}, {name: pay *2, handler: h}, {name: pay-3, handler: h}, {name: other, handler: h}]");
    String question = admin.getPage("/ui/jobs/confirm?search=PAY&action=PAUSE");
    assertThat(question).contains("Pause 3 jobs?");
    cluster.declare("jobs: [{name: pay-4, handler: h}]");
    cluster.store().definitions().remove(Kind.JOB, List.of(Key.of("pay-3")));

    admin.submit(
        "/ui/jobs/act", "action", "PAUSE", "keys", TestDashboard.getInputValue(question, "keys"));

    assertThat(cluster.store().catalog().jobs(KeyQuery.ALL))
        .filteredOn(StoredJob::paused)
        .extracting(job -> job.definition().key().name())
        .containsExactly("Pay-1", "pay *2");
  }

  @Test
  void aRunNowFormThatIsSentTwiceStartsItsJobOnce() {
    cluster.declare("jobs: [{name: a, handler: h}]");
    for (int loads = 1; loads <= 2; loads++) {
      String once = TestDashboard.getInputValue(admin.getPage("/ui/job?name=a"), "once");
      Runnable send =
          () -> admin.submit("/ui/jobs/act", "once", once, "action", "RUN", "keys", "DEFAULT*a");

      CompletableFuture<Void> first = CompletableFuture.runAsync(send);
      CompletableFuture<Void> second = CompletableFuture.runAsync(send);
      CompletableFuture.allOf(first, second).join();

      assertThat(cluster.store().runs().waiting(Key.of("a"))).hasSize(loads);
    }
  }

  @Test
  void aDeclaredCalendarNamesItsOrigin() {
    cluster.declare("{origin: bank.yaml, calendars: [{name: declared, weekend: [sun]}]}");
    admin.submit("/ui/calendar/create", "name", "own", "zone", "UTC", "weekend", "SUNDAY");

    assertThat(admin.getPage("/ui/calendar?name=declared")).contains("declared by file:bank.yaml");
    assertThat(admin.getPage("/ui/calendar?name=own"))
        .contains("Excludes: Sunday")
        .doesNotContain("declared by");
  }

  @Test
  void jobsAreFilteredAndPaged() {
    cluster.declare(
        "jobs: [{name: z, group: 报表, handler: h, queue: night}, {name: y, handler: h, timeout: 1m}"
            + IntStream.range(100, 150)
                .mapToObj(i -> ", {name: j" + i + ", handler: h}")
                .collect(Collectors.joining())
            + "]");
    cluster.store().definitions().setPaused(Kind.JOB, List.of(Key.of("j107")), true);

    assertThat(listJobKeys("/ui/jobs")).hasSize(50);
    assertThat(admin.getPage("/ui/jobs")).contains("href=\"/ui/jobs?from=DEFAULT*y\"");
    assertThat(listJobKeys("/ui/jobs?from=DEFAULT*y")).containsExactly("y", "报表/z");
    assertThat(listJobKeys("/ui/jobs?from=DEFAULT*j149&queue=default"))
        .containsExactly("j149", "y");
    assertThat(listJobKeys("/ui/jobs?queue=night")).containsExactly("报表/z");
    assertThat(listJobKeys(Links.withQuery("/ui/jobs", "search", "表/Z"))).containsExactly("报表/z");
    assertThat(listJobKeys("/ui/jobs?state=PAUSED")).containsExactly("j107");
    assertThat(listJobKeys("/ui/jobs?state=RUNNING")).isEmpty();
  }

  private List<String> listJobKeys(String path) {
    return Pattern.compile("class=\"name clip\" href=\"[^\"]*\" title=\"([^\"]*)\"")
        .matcher(admin.getPage(path))
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  @Test
  void aJobsPageSaysWhyItWaitsAndItsRunCanBeCancelled() throws Exception {
    cluster.declare(
        "jobs: [{name: a, handler: h, overlap: wait}, {name: b, handler: h, after: [a]}]");
    admin.submit("/ui/jobs/act", "action", "RUN", "once", UUID.randomUUID(), "keys", "DEFAULT*a");
    assertThat(admin.getPage("/ui/job?name=a")).contains("No active node serves the queue default");
    cluster.ownNode().start();
    waitUntilAsserted(
        () -> assertThat(admin.getPage("/ui/job?name=a")).contains("No node can run h"));
    assertThat(admin.getPage("/")).contains("No node can run h");

    admin.submit("/ui/queue/pause", "name", "default", "paused", true);
    cluster
        .ownNode()
        .handle(
            "h",
            context -> {
              try {
                new CountDownLatch(1).await();
              } catch (InterruptedException e) {
                throw new JobExecutionException(e);
              }
            });
    assertThat(admin.getPage("/ui/job?name=a")).contains("The queue default is paused");
    admin.submit("/ui/queue/pause", "name", "default", "paused", false);
    Run run = cluster.awaitOutcomes("a", Outcome.RUNNING).get(0);
    admin.submit("/ui/jobs/act", "action", "RUN", "once", UUID.randomUUID(), "keys", "DEFAULT*a");
    waitUntilAsserted(() ->
        assertThat(admin.getPage("/ui/job?name=a"))
            .contains("Running now", "It may not overlap itself", "b runs after a"));
    assertThat(admin.getPage("/ui/job?name=b")).contains("Waiting for the jobs that it runs after");

    admin.submit(
        "/ui/job/drop",
        "occurrence",
        cluster.store().runs().waiting(Key.of("a")).get(0).occurrence());
    admin.submit("/ui/runs/" + run.id() + "/cancel");
    cluster.awaitOutcomes("a", Outcome.CANCELLED, Outcome.CANCELLED);
  }

  @Test
  void aBackfilledRunThatFailsIsSettled() throws Exception {
    cluster.declare(
        "jobs: [{name: a, handler: h, retry: {attempts: 1}, triggers: [{name: t, cron: '0 0 0 1 1 ?', start: 2020-01-01, misfire: skip}]}]");
    cluster
        .ownNode()
        .handle(
            "h",
            context -> {
              throw new JobExecutionException("no funds");
            });
    cluster.ownNode().start();
    cluster.awaitOutcomes("a", Outcome.SKIPPED);
    assertThat(admin.getPage("/ui/runs?outcome=SKIPPED")).contains("occurrences: ");

    String preview =
        admin.getPage(
            "/ui/job/backfill?keys=DEFAULT*t&from=2021-01-01T00:00&to=2021-06-01T00:00:00&force=on");
    admin.submit(
        "/ui/job/backfill",
        "keys",
        "DEFAULT*t",
        "from",
        "2021-01-01T00:00",
        "to",
        "2021-06-01T00:00:00",
        "force",
        "on",
        "plan",
        TestDashboard.getInputValue(preview, "plan"));
    Run failed = cluster.awaitOutcomes("a", Outcome.SKIPPED, Outcome.FAILED).get(1);
    assertThat(admin.getPage("/ui/runs?outcome=AWAITING&node=server"))
        .contains("1 Jan 2021 00:00:00 UTC", "no funds");
    assertThat(listJobKeys("/ui/jobs?state=ATTENTION")).containsExactly("a");

    admin.submit(
        "/ui/runs/" + failed.id() + "/settle", "outcome", "SUCCEEDED", "reason", "paid by hand");
    assertThat(admin.getPage("/ui/runs?outcome=AWAITING")).contains("No run matches");
    assertThat(admin.getPage("/ui/runs/" + failed.id()))
        .contains("paid by hand")
        .doesNotContain("/retry");
  }

  @Test
  void creatingAJobNeverReplacesOne() {
    cluster.declare("jobs: [{name: a, handler: old}]");
    TestService.Answer answer =
        admin.post(
            "/ui/job/save", "versions", "[]", "name", "a", "handler", "typed", "durable", "on");
    assertThat(answer.text()).contains("Job a exists already");
    assertThat(cluster.getJob("a").definition().spec().handler()).isEqualTo("old");
  }

  @Test
  void editingAJobLeavesItsTimersAndTheDataThatARunSavedMeanwhile() throws Exception {
    cluster.declare("jobs: [{name: counter, handler: h, data: {n: 1}}]");
    cluster
        .ownNode()
        .addTimer(
            dev.belfry.Timer.forJob(
                "order-1", jobKey("counter"), Instant.parse("2088-01-01T00:00:00Z")));
    String form = admin.getPage("/ui/job/edit?name=counter");
    TestCluster.sql(
        "UPDATE belfry.job SET version = version + 1, saved_data = '{\"n\":2}' WHERE key = (SELECT id || E'\\1DEFAULT\\1counter' FROM belfry.cluster WHERE name = ?)",
        cluster.name());

    admin.submit(
        "/ui/job/save",
        "versions",
        TestDashboard.getInputValue(form, "versions"),
        "was",
        TestDashboard.getInputValue(form, "was"),
        "name",
        "counter",
        "handler",
        "h",
        "data",
        "\"n\": 1",
        "durable",
        "on",
        "timeout",
        "5m");

    assertThat(cluster.getJob("counter").definition().spec().options().timeout()).hasMinutes(5);
    assertThat(cluster.getJob("counter").definition().data()).isEqualTo("{\"n\":2}");
    assertThat(cluster.getTriggers("counter")).hasSize(1);
  }

  @Test
  void changingARateKeepsItsStartAndDoesNotMakeItsPastCountAsMissed() throws Exception {
    cluster.declare(
        "jobs: [{name: a, handler: h, triggers: [{name: t, every: 1h, start: '2020-01-01T00:20:00Z', misfire: fire-all}]}]");
    String form = admin.getPage("/ui/job/edit?name=a");
    Instant before = cluster.store().cluster().now();
    long next = before.plusSeconds(3_600).toEpochMilli();
    TestCluster.sql(
        "UPDATE belfry.trigger SET previous_at = ?, nominal_at = ?, due_at = ? WHERE key = (SELECT id || E'\\1DEFAULT\\1t' FROM belfry.cluster WHERE name = ?)",
        before.toEpochMilli(),
        next,
        next,
        cluster.name());

    admin.submit(
        "/ui/job/save",
        "versions",
        TestDashboard.getInputValue(form, "versions"),
        "name",
        "a",
        "handler",
        "h",
        "durable",
        "on",
        "0.stored",
        "DEFAULT*t",
        "0.name",
        "t",
        "0.type",
        "every",
        "0.schedule",
        "2h",
        "0.misfire",
        "fire-all",
        "0.more",
        "start: 2020-01-01T00:20:00Z");

    Instant due = cluster.getTriggers("a").get(0).cursor().due();
    assertThat(due).isAfter(before);
    assertThat(due.getEpochSecond() % 7_200).isEqualTo(1_200);
    assertThat(cluster.getTriggers("a").get(0).definition().timing().start())
        .isEqualTo("2020-01-01T00:20:00Z");
  }

  @Test
  void aCalendarsPreviewShowsMovesAndAStaleSaveIsRefused() {
    cluster.declare(
        """
        calendars: [{name: week, exclude-days-of-week: [sat, sun]}]
        jobs:
          - {name: later, handler: h, triggers: [{cron: "0 0 9 1 * ?", calendars: [week], on-excluded: next}]}
          - {name: sooner, handler: h, triggers: [{cron: "0 0 8 1 * ?", calendars: [week], on-excluded: previous}]}
        """);
    assertThat(admin.getPage("/ui/calendar?name=week&day=off.2088-10-01&day=on.2088-10-02"))
        .contains(
            "1 day to change",
            "No longer Fri 1 Oct 2088 09:00",
            "Newly Mon 4 Oct 2088 09:00",
            "Newly Thu 30 Sep 2088 08:00");

    long version = cluster.store().catalog().calendar("week").orElseThrow().version();
    admin.submit("/ui/calendar/save", "name", "week", "version", version, "day", "off.2088-10-01");
    TestService.Answer stale =
        admin.post(
            "/ui/calendar/save", "name", "week", "version", version, "day", "off.2088-10-04");

    assertThat(stale.status()).isEqualTo(409);
    assertThat(stale.text()).contains("Someone else has changed this calendar", "Mon 4 Oct 2088");
    assertThat(cluster.store().catalog().calendar("week").orElseThrow().definition().layers())
        .extracting(CalendarDefinition.Layer::excludes)
        .containsExactly(
            new Exclusion.Weekly(Set.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY)),
            new Exclusion.Holidays(Set.of(LocalDate.of(2088, 10, 1))));
  }

  @Test
  void renamingATriggerThatKeepsItsPastStartIsRefused() {
    cluster.declare(
        "jobs: [{name: a, handler: h, triggers: [{name: t, every: 1h, start: '2020-01-01T00:20:00Z'}]}]");
    String versions = TestDashboard.getInputValue(admin.getPage("/ui/job/edit?name=a"), "versions");

    assertThat(
            admin
                .post(
                    "/ui/job/save",
                    "versions",
                    versions,
                    "name",
                    "a",
                    "handler",
                    "h",
                    "durable",
                    "on",
                    "0.stored",
                    "DEFAULT*t",
                    "0.name",
                    "renamed",
                    "0.type",
                    "every",
                    "0.schedule",
                    "1h",
                    "0.more",
                    "start: 2020-01-01T00:20:00Z")
                .text())
        .contains("would run its past again");
    assertThat(cluster.getTriggers("a").get(0).definition().key().name()).isEqualTo("t");
  }

  @Test
  void anHttpJobShowsItsUrl() {
    cluster.declare("jobs: [{name: a, http: {url: 'http://127.0.0.1/accrue', method: POST}}]");
    assertThat(admin.getPage("/ui/job?name=a")).contains("POST http://127.0.0.1/accrue");
  }
}
