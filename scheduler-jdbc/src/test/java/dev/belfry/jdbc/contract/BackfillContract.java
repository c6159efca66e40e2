package dev.belfry.jdbc.contract;

import static dev.belfry.model.BelfryException.Reason.CONFLICT;
import static dev.belfry.model.BelfryException.Reason.INVALID;
import static dev.belfry.model.BelfryException.Reason.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.Cause;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.store.Runs;
import dev.belfry.time.Misfire;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Date;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.quartz.SchedulerException;
import org.quartz.Trigger;

/** Running a trigger's past occurrences. */
public abstract class BackfillContract extends Contract {
  private static final Key TRIGGER = Key.of("t");

  private static Instant may(int day) {
    return at("2026-05-01T00:00Z").plus(Duration.ofDays(day - 1L));
  }

  /** A daily job that has had its run for 4 May, and nothing since. */
  private Belfry daily() throws SchedulerException {
    setClock("2026-05-04T00:00Z");
    Belfry node = node();
    node.scheduleJob(
        job("j", Scripted.NonConcurrent.class),
        trigger("t", "j")
            .startAt(Date.from(may(4)))
            .withSchedule(cron("@daily", Misfire.FIRE_ALL))
            .build());
    return node;
  }

  @Test
  void aBackfillRunsOldestFirstAfterARestartAndLeavesOutWhatSucceeded() throws Exception {
    Belfry first = daily();
    awaitSuccesses("j", 1);
    first.standby();
    first.cluster().setQueuePaused("default", true);

    assertThat(first.runs().backfill(TRIGGER, may(1), may(20), false)).isEqualTo(3);
    assertThat(first.runs().backfill(TRIGGER, may(1), may(20), false)).isZero();
    first.close();
    node();
    Belfry last = node();
    last.cluster().setQueuePaused("default", false);

    assertThat(awaitSuccesses("j", 4))
        .extracting(Run::scheduled)
        .containsExactly(may(4), may(1), may(2), may(3));
    assertThat(last.runs().backfill(TRIGGER, may(1), may(20), false)).isZero();
    assertThat(getNextFireTime(last, "t")).isEqualTo(may(5));
  }

  @Test
  void aFailedDayIsRunAgainUnderItsOwnId() throws Exception {
    scripts.put("j", Scripted.FAILING);
    Belfry node = daily();
    Run failed = cluster.awaitOutcomes("j", Outcome.FAILED).get(0);
    scripts.remove("j");

    assertThat(node.runs().backfill(TRIGGER, may(4), may(4), false)).isOne();

    assertThat(cluster.awaitOutcomes("j", Outcome.FAILED, Outcome.SUCCEEDED).get(1))
        .extracting(Run::occurrence, Run::attempt, Run::cause)
        .containsExactly(failed.occurrence(), 2, Cause.BACKFILL);
  }

  @Test
  void aDayThatWasBackfilledAfterAReschedulingCannotBeRetriedAsWell() throws Exception {
    scripts.put("j", Scripted.FAILING);
    Belfry node = daily();
    long failed = cluster.awaitOutcomes("j", Outcome.FAILED).get(0).id();
    Gate gate = gate("j");
    node.rescheduleJob(
        triggerKey("t"),
        tomorrow("t", "j").withSchedule(cron("0 0 * 1-11 *", Misfire.SKIP)).build());
    node.cluster().setQueuePaused("default", true);

    node.runs().backfill(TRIGGER, may(4), may(4), false);

    assertRefused(CONFLICT, "backfilled", () -> node.runs().retry(failed));
    node.cluster().setQueuePaused("default", false);
    gate.awaitRunning(1);
    assertRefused(CONFLICT, "backfilled", () -> node.runs().retry(failed));
    gate.open();
    cluster.awaitOutcomes("j", Outcome.FAILED, Outcome.SUCCEEDED);
    assertRefused(CONFLICT, "backfilled", () -> node.runs().retry(failed));
  }

  @Test
  void aRangeOlderThanHistoryNeedsForce() throws Exception {
    Runs runs = daily().runs();
    Instant old = may(-40);

    assertRefused(CONFLICT, "could run twice", () -> runs.backfill(TRIGGER, old, old, false));
    assertRefused(INVALID, "before its start", () -> runs.backfill(TRIGGER, may(2), may(1), false));
    assertRefused(
        NOT_FOUND, "absent", () -> runs.backfill(Key.of("absent"), may(1), may(2), false));
    assertThat(runs.backfill(TRIGGER, old, old, true)).isOne();

    assertThat(awaitSuccesses("j", 2)).extracting(Run::scheduled).contains(old);
  }

  @Test
  void whatSucceededUnderAFormerNameIsLeftOutButNotWhatASiblingRan() throws Exception {
    Belfry node = daily();
    awaitSuccesses("j", 1);
    node.rescheduleJob(
        triggerKey("t"), tomorrow("new", "j").withSchedule(cron("@daily", Misfire.SKIP)).build());

    node.addTimer(Timer.forJob("timer", jobKey("j"), may(3)));
    awaitSuccesses("j", 2);

    assertThat(node.runs().backfill(Key.of("new"), may(3), may(4), false)).isOne();
    assertThat(awaitSuccesses("j", 3)).last().extracting(Run::scheduled).isEqualTo(may(3));

    node.scheduleJob(tomorrow("sibling", "j").withSchedule(cron("@daily", Misfire.SKIP)).build());
    assertThat(node.runs().backfill(Key.of("sibling"), may(3), may(3), false)).isOne();
  }

  @Test
  void timesThatAPausedTriggerMayYetSkipAreRefused() throws Exception {
    setClock("2026-05-04T12:00Z");
    Belfry client = scheduler();
    client.scheduleJob(
        job("j"),
        trigger("t", "j")
            .startAt(Date.from(may(3)))
            .withSchedule(cron("@daily", Misfire.SKIP))
            .build());
    client.pauseJob(jobKey("j"));

    assertRefused(
        CONFLICT, "still owed", () -> client.runs().backfill(TRIGGER, may(1), may(4), false));
    assertThat(client.runs().backfill(TRIGGER, may(1), may(2), false)).isEqualTo(2);
  }

  /** Declares the job with a daily trigger of each name, at midnight and then at later hours. */
  private void declareTriggers(Belfry node, String... names) {
    Set<Trigger> triggers = new HashSet<>();
    for (String name : names) {
      triggers.add(
          trigger(name, "j")
              .startAt(Date.from(may(4)))
              .withSchedule(cron("0 %d * * *".formatted(triggers.size()), Misfire.FIRE_ALL))
              .build());
    }
    node.declare("app", Map.of(job("j"), triggers));
  }

  private static void assertMay4HasSucceeded(Belfry node, String trigger) {
    assertThat(node.runs().backfill(Key.of(trigger), may(4), may(4), true)).isZero();
    assertRefused(
        CONFLICT,
        "has succeeded",
        () -> node.runs().runForDate(Key.of("j"), LocalDate.of(2026, 5, 4), false));
  }

  @Test
  void aSuccessStandsAfterARenameIsRolledBack() throws Exception {
    scripts.put("j", Scripted.FAILING);
    setClock("2026-05-04T00:00Z");
    Belfry node = node();
    declareTriggers(node, "t");
    cluster.awaitOutcomes("j", Outcome.FAILED);
    scripts.remove("j");
    declareTriggers(node, "renamed");
    node.runs().backfill(Key.of("renamed"), may(4), may(4), true);
    cluster.awaitOutcomes("j", Outcome.FAILED, Outcome.SUCCEEDED);

    declareTriggers(node, "t");

    assertMay4HasSucceeded(node, "t");
  }

  @Test
  void aSuccessStandsAfterAnotherTriggerTakesTheFormerName() throws Exception {
    setClock("2026-05-04T00:00Z");
    Belfry node = node();
    declareTriggers(node, "t");
    awaitSuccesses("j", 1);
    declareTriggers(node, "renamed");

    declareTriggers(node, "renamed", "t");

    assertMay4HasSucceeded(node, "renamed");
  }

  @Test
  void aSuccessStandsAfterTheSuccessorOfItsTriggerHasSkippedItsTime() throws Exception {
    Belfry node = daily();
    awaitSuccesses("j", 1);
    setClock("2026-05-04T12:00Z");

    node.rescheduleJob(
        triggerKey("t"),
        trigger("new", "j")
            .startAt(Date.from(may(4)))
            .withSchedule(cron("@daily", Misfire.SKIP))
            .build());
    cluster.awaitOutcomes("j", Outcome.SUCCEEDED, Outcome.SKIPPED);

    assertMay4HasSucceeded(node, "new");
  }

  @Test
  void aRetryWaitsForAnUncommittedBackfillAndIsThenRefused() throws Exception {
    scripts.put("j", Scripted.FAILING);
    Belfry node = daily();
    long failed = cluster.awaitOutcomes("j", Outcome.FAILED).getFirst().id();
    try (Connection connection = TestCluster.dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      cluster.store().within(connection).runs().backfill(TRIGGER, may(4), may(4), false);

      CompletableFuture<Void> retry =
          CompletableFuture.runAsync(
              () -> assertRefused(CONFLICT, "backfilled", () -> node.runs().retry(failed)),
              Thread::startVirtualThread);
      String blockedByThis =
          "SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))";
      TestCluster.waitUntilAsserted(
          () -> assertThat(statement.executeQuery(blockedByThis).next()).isTrue());
      connection.commit();
      retry.join();
    }
  }
}
