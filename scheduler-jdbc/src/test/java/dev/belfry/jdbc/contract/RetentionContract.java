package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.BelfryException.Reason.CONFLICT;
import static dev.belfry.model.Outcome.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.TimerType;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.maintenance.RetentionTask;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.RunQuery;
import dev.belfry.model.TimerState;
import dev.belfry.store.Runs;
import dev.belfry.time.Misfire;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.JobDetail;
import org.quartz.SchedulerException;

/** Jobs that keep their history for longer or shorter than the cluster does. */
public abstract class RetentionContract extends Contract {
  private static JobDetail buildJob(String name, int retentionDays) {
    return job(name, JobOptions.NONE.withRetention(Duration.ofDays(retentionDays)));
  }

  private void purgeAfter(int days) {
    cluster.store().advanceClock(Duration.ofDays(days));
    new RetentionTask(cluster.store().database(), cluster.store().tables()).apply();
  }

  private List<String> listJobsInHistory() {
    return cluster.store().runs().list(RunQuery.ALL).stream()
        .map(run -> run.job().name())
        .sorted()
        .toList();
  }

  /** Runs each job once, on a node that then stops, so that only the test purges. */
  private void runOnce(JobDetail... jobs) throws SchedulerException {
    try (Belfry node = node()) {
      for (JobDetail job : jobs) {
        node.addJob(job, false);
        node.triggerJob(job.getKey());
        awaitSuccesses(job.getKey().getName(), 1);
      }
    }
  }

  @Test
  void historyGoesByTheRetentionOfItsJobEvenIfThatWasDeleted() throws Exception {
    runOnce(buildJob("short", 2), job("plain"), buildJob("long", 400), buildJob("deleted", 100));
    scheduler().deleteJob(jobKey("deleted"));

    purgeAfter(1);
    assertThat(listJobsInHistory()).containsExactly("deleted", "long", "plain", "short");
    purgeAfter(2);
    assertThat(listJobsInHistory()).containsExactly("deleted", "long", "plain");
    purgeAfter(28);
    assertThat(listJobsInHistory()).containsExactly("deleted", "long");
    purgeAfter(70);
    assertThat(listJobsInHistory()).containsExactly("long");
    purgeAfter(300);
    assertThat(listJobsInHistory()).isEmpty();
  }

  @Test
  void anEditedRetentionAppliesToTheHistoryThatRemains() throws Exception {
    runOnce(
        job("raised"),
        buildJob("lowered", 400),
        buildJob("removed", 400),
        buildJob("recreated", 2));
    Belfry client = scheduler();
    client.addJob(buildJob("raised", 400), true);
    client.deleteJob(jobKey("recreated"));
    client.addJob(job("recreated"), false);
    purgeAfter(3);
    assertThat(listJobsInHistory()).contains("recreated");
    purgeAfter(40);
    assertThat(listJobsInHistory()).containsExactly("lowered", "raised", "removed");

    client.addJob(buildJob("lowered", 35), true);
    client.addJob(job("removed"), true);
    purgeAfter(0);

    assertThat(listJobsInHistory()).containsExactly("raised");
  }

  @Test
  void aBackfillAndARunForADateReachAsFarAsTheJobsHistory() throws Exception {
    setClock("2026-05-04T12:00Z");
    Belfry client = scheduler();
    Runs runs = client.runs();
    for (JobDetail job : List.of(buildJob("short", 2), buildJob("long", 400))) {
      String name = job.getKey().getName();
      client.scheduleJob(
          job, trigger(name, name).withSchedule(cron("@daily", Misfire.SKIP)).build());
    }
    Instant recent = at("2026-05-01T00:00Z");
    Instant old = at("2026-01-01T00:00Z");

    assertRefused(
        CONFLICT, "could run twice", () -> runs.backfill(Key.of("short"), recent, recent, false));
    assertRefused(
        CONFLICT,
        "could run twice",
        () -> runs.runForDate(Key.of("short"), LocalDate.of(2026, 5, 1), false));
    assertThat(runs.backfill(Key.of("long"), old, old, false)).isOne();
    assertThat(runs.runForDate(Key.of("long"), LocalDate.of(2026, 1, 2), false)).hasSize(1);
  }

  @Test
  void aLongerRetentionDoesNotClaimHistoryThatIsGone() throws Exception {
    setClock("2026-05-04T12:00Z");
    runOnce(job("j"));
    purgeAfter(40);
    Belfry client = scheduler();
    client.addJob(buildJob("j", 400), true);
    client.scheduleJob(trigger("t", "j").withSchedule(cron("@daily", Misfire.SKIP)).build());

    assertRefused(
        CONFLICT,
        "could run twice",
        () -> client.runs().runForDate(Key.of("j"), LocalDate.of(2026, 5, 4), false));
  }

  @Test
  void theClustersPassVisitsARowThatItsJobKeepsOnlyOnce() throws Exception {
    runOnce(buildJob("long", 400));
    purgeAfter(40);

    // A pass that visited the row again would now delete it.
    StoredKeys keys = cluster.store().tables().keys();
    TestCluster.sql(
        "UPDATE belfry.history SET job_key = ? WHERE job_key = ?",
        keys.encode(Key.of("plain")),
        keys.encode(Key.of("long")));
    purgeAfter(1);

    assertThat(listJobsInHistory()).containsExactly("plain");
  }

  @Test
  void aTimersUniqueKeyAndStepsStayForTheRetentionOfItsType() throws Exception {
    TimerType<String> payout =
        TimerType.atMostOnce("payout", String.class)
            .withOptions(JobOptions.NONE.withRetention(Duration.ofDays(400)))
            .withUniqueKeys();
    Timer timer = payout.newTimer("17", "payload", now());
    try (Belfry node = node()) {
      node.handle(payout, (_, run) -> run.executeStep("pay", () -> {}));
      node.addTimer(timer);
      waitUntilAsserted(
          () -> assertThat(node.runs().list(RunQuery.ALL.withOutcome(SUCCEEDED))).hasSize(1));
    }
    Belfry client = scheduler();
    UUID occurrence = client.runs().list(RunQuery.ALL).getFirst().occurrence();

    purgeAfter(399);
    assertRefused(BelfryException.Reason.EXISTS, "17", () -> client.addTimer(timer));
    assertThat(client.steps().list(occurrence)).hasSize(1);

    purgeAfter(2);
    client.addTimer(timer);
    assertThat(client.steps().list(occurrence)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRetriedTimerKeepsItsKeyWhileItWaitsBeyondRetention(boolean hasOwnRetention)
      throws Exception {
    TimerType<String> payout =
        TimerType.atMostOnce("payout", String.class)
            .withOptions(
                hasOwnRetention
                    ? JobOptions.NONE.withRetention(Duration.ofDays(2))
                    : JobOptions.NONE)
            .withUniqueKeys();
    Timer timer = payout.newTimer("17", "payload", now());
    try (Belfry node = node()) {
      node.handle(
          payout,
          (_, _) -> {
            throw new IllegalStateException("declined");
          });
      node.addTimer(timer);
      waitUntilAsserted(
          () -> assertThat(node.findTimer(payout, "17").state()).isEqualTo(TimerState.FINISHED));
    }
    Belfry client = scheduler();
    purgeAfter(31);
    client.runs().retry(client.findTimer(payout, "17").details().orElseThrow().run());

    purgeAfter(31);
    assertThat(client.findTimer(payout, "17").state()).isEqualTo(TimerState.RETRYING);
    assertRefused(BelfryException.Reason.EXISTS, "17", () -> client.addTimer(timer));

    assertThat(client.cancelTimer(payout, "17").changed()).isTrue();
    purgeAfter(31);
    assertThat(listJobsInHistory()).isEmpty();
    client.addTimer(timer);
  }
}
