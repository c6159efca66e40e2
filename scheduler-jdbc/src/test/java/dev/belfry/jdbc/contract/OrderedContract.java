package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.Outcome.CANCELLED;
import static dev.belfry.model.Outcome.FAILED;
import static dev.belfry.model.Outcome.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.Timer;
import dev.belfry.jdbc.internal.store.StoreClock;
import dev.belfry.model.Alert;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.model.WaitReason;
import dev.belfry.model.WaitReason.EarlierOccurrence;
import dev.belfry.model.Waiting;
import dev.belfry.time.Misfire;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.quartz.Job;
import org.quartz.Trigger;

/** Jobs whose occurrences run strictly in the order of their scheduled times. */
public abstract class OrderedContract extends Contract {
  private static final JobOptions ORDERED = JobOptions.NONE.withOverlap(Overlap.ORDERED);

  private static Instant may(int day) {
    return at("2026-05-01T00:00Z").plus(Duration.ofDays(day - 1L));
  }

  private Trigger buildDaily(String name, String job, int firstDay, Misfire misfire) {
    return trigger(name, job)
        .startAt(Date.from(may(firstDay)))
        .withSchedule(cron("@daily", misfire))
        .build();
  }

  private void failFirstAttempt(String job, Instant scheduled) {
    scripts.put(
        job,
        context -> {
          RunContext run = RunContext.of(context);
          if (run.attempt() == 1 && run.scheduledTime().equals(scheduled)) {
            Scripted.FAILING.execute(context);
          }
        });
  }

  /** Waits until so many occurrences are held, and returns what holds the last of them. */
  private EarlierOccurrence awaitHeld(Belfry node, String job, int count) {
    List<WaitReason> reasons = new ArrayList<>();
    waitUntilAsserted(() -> {
      reasons.clear();
      node.runs().waiting(Key.of(job)).stream()
          .map(Waiting::reason)
          .filter(EarlierOccurrence.class::isInstance)
          .forEach(reasons::add);
      assertThat(reasons).hasSize(count);
    });
    return (EarlierOccurrence) reasons.getLast();
  }

  @Test
  void aCatchUpOfTwoTriggersStaysInOrderThroughARetry() throws Exception {
    setClock("2026-05-02T13:00Z");
    failFirstAttempt("j", may(1));
    Belfry node = node();
    Trigger noon =
        trigger("noon", "j")
            .startAt(Date.from(may(1)))
            .withSchedule(cron("0 12 * * *", Misfire.FIRE_ALL))
            .build();
    node.scheduleJob(
        job("j", ORDERED.withRetry(Retry.of(2, Duration.ofMinutes(10)))),
        Set.of(buildDaily("t", "j", 1, Misfire.FIRE_ALL), noon),
        false);
    cluster.awaitOutcomes("j", FAILED);
    assertThat(awaitHeld(node, "j", 3).scheduled()).isEqualTo(may(1));

    setClock("2026-05-02T14:00Z");

    assertThat(cluster.awaitOutcomes("j", FAILED, SUCCEEDED, SUCCEEDED, SUCCEEDED, SUCCEEDED))
        .extracting(Run::scheduled)
        .containsExactly(may(1), may(1), at("2026-05-01T12:00Z"), may(2), at("2026-05-02T12:00Z"));
  }

  @Test
  void heldOccurrencesOutlastTheMisfirePolicyAPauseAndAReplacedTrigger() throws Exception {
    setClock("2026-04-30T23:00Z");
    failFirstAttempt("j", may(1));
    Belfry node = node();
    node.scheduleJob(
        job("j", ORDERED),
        trigger("t", "j")
            .withSchedule(cron("@daily", Misfire.SKIP).misfireThreshold(Duration.ofHours(1)))
            .build());
    setClock("2026-05-01T00:00Z");
    Run failed = cluster.awaitOutcomes("j", FAILED).getFirst();
    assertThat(failed.awaitsOperator()).isTrue();

    setClock("2026-05-03T12:00Z");
    assertThat(awaitHeld(node, "j", 2).describe())
        .isEqualTo("the occurrence of j at " + may(1) + ": retry or settle run " + failed.id());
    node.rescheduleJob(
        triggerKey("t"), trigger("t", "j").withSchedule(cron("0 1 * * *", Misfire.SKIP)).build());
    node.pauseJob(jobKey("j"));
    node.runs().settle(failed.id(), FAILED, null);
    waitUntilAsserted(
        () -> assertThat(node.runs().waiting(Key.of("j")).getFirst().paused()).isTrue());
    node.resumeJob(jobKey("j"));

    assertThat(cluster.awaitOutcomes("j", FAILED, FAILED, SUCCEEDED, SUCCEEDED))
        .extracting(Run::scheduled)
        .containsExactly(may(1), may(1), may(2), may(3));
  }

  @Test
  void aBackfillGoesBeforeHeldOccurrencesAndACancelledRunHoldsThem() throws Exception {
    setClock("2026-05-05T12:00Z");
    Gate gate = gate("j");
    Belfry node = node();
    node.scheduleJob(job("j", ORDERED), buildDaily("t", "j", 3, Misfire.FIRE_ALL));
    gate.awaitRunning(1);
    awaitHeld(node, "j", 2);
    node.runs().backfill(Key.of("t"), may(1), may(2), false);
    scripts.remove("j");

    long cancelled = cluster.runs("j").getFirst().id();
    node.runs().cancel(cancelled);
    cluster.awaitOutcomes("j", CANCELLED, SUCCEEDED, SUCCEEDED);
    assertThat(awaitHeld(node, "j", 2).run()).isEqualTo(cancelled);
    node.runs().cancelWaiting(node.runs().waiting(Key.of("j")).getFirst().occurrence());
    node.runs().retry(cancelled);

    assertThat(
            cluster.awaitOutcomes(
                "j", CANCELLED, SUCCEEDED, SUCCEEDED, CANCELLED, SUCCEEDED, SUCCEEDED))
        .extracting(Run::scheduled)
        .containsExactly(may(3), may(1), may(2), may(4), may(3), may(5));
  }

  @Test
  void anEditToAnotherPolicyReleasesHeldOccurrences() throws Exception {
    setClock("2026-05-02T12:00Z");
    failFirstAttempt("j", may(1));
    Belfry node = node();
    node.scheduleJob(job("j", ORDERED), buildDaily("t", "j", 1, Misfire.FIRE_ALL));
    cluster.awaitOutcomes("j", FAILED);
    awaitHeld(node, "j", 1);

    node.addJob(job("j", JobOptions.NONE), true);

    assertThat(cluster.awaitOutcomes("j", FAILED, SUCCEEDED).getLast().scheduled())
        .isEqualTo(may(2));
  }

  @Test
  void aDependentWaitsForAnEarlierDayThatItsUpstreamIsRetrying() throws Exception {
    setClock("2026-05-02T12:00Z");
    failFirstAttempt("up", may(1));
    Belfry node = node();
    node.addJob(
        job(
            "up",
            JobOptions.NONE
                .withOverlap(Overlap.WAIT)
                .withRetry(Retry.of(2, Duration.ofMinutes(10)))),
        false);
    node.addJob(job("down", ORDERED.withAfter(Key.of("up"))), false);
    node.scheduleJob(buildDaily("t", "up", 1, Misfire.FIRE_ALL));
    assertThat(awaitHeld(node, "down", 1))
        .isEqualTo(
            new EarlierOccurrence(Key.of("up"), may(1), EarlierOccurrence.Status.PENDING, null));

    setClock("2026-05-02T13:00Z");

    assertThat(awaitSuccesses("down", 2))
        .extracting(Run::scheduled)
        .containsExactly(may(1), may(2));
  }

  @Test
  void aDependentThatAFailedUpstreamHoldsRaisesAnAlert() throws Exception {
    setClock("2026-05-02T12:00Z");
    failFirstAttempt("up", may(1));
    Belfry node = node();
    node.addJob(job("up", JobOptions.NONE), false);
    node.addJob(job("down", ORDERED.withAfter(Key.of("up"))), false);
    node.scheduleJob(buildDaily("t", "up", 1, Misfire.FIRE_ALL));
    waitUntilAsserted(() ->
        assertThat(awaitHeld(node, "down", 1).status())
            .isEqualTo(EarlierOccurrence.Status.UPSTREAM_FAILED));
    new StoreClock(cluster.store()).runPeriodicChecks();
    assertThat(node.cluster().alerts(null, 10))
        .extracting(Alert::type)
        .contains(Alert.Type.OCCURRENCE_HELD);
    assertThat(getStarts("down")).isEmpty();

    node.runs().runForDate(Key.of("up"), LocalDate.of(2026, 5, 1), false);

    assertThat(awaitSuccesses("down", 2))
        .extracting(Run::scheduled)
        .containsExactly(may(1), may(2));
  }

  @Test
  void aSuspendedOccurrenceHoldsLaterOnes() throws Exception {
    setClock("2026-05-02T12:00Z");
    scripts.put(
        "j",
        context -> {
          RunContext run = RunContext.of(context);
          if (run.scheduledTime().equals(may(1))) {
            run.snoozeOnce("wait", Duration.ofMinutes(10));
          }
        });
    Belfry node = node();
    node.scheduleJob(job("j", ORDERED), buildDaily("t", "j", 1, Misfire.FIRE_ALL));
    cluster.awaitOutcomes("j", Outcome.SUSPENDED);
    assertThat(awaitHeld(node, "j", 1).scheduled()).isEqualTo(may(1));

    setClock("2026-05-02T13:00Z");

    assertThat(cluster.awaitOutcomes("j", Outcome.SUSPENDED, SUCCEEDED, SUCCEEDED))
        .extracting(Run::scheduled)
        .containsExactly(may(1), may(1), may(2));
  }

  @Test
  void aFailedShardHoldsLaterOccurrencesUntilItsDateIsRunAgain() throws Exception {
    setClock("2026-05-02T12:00Z");
    scripts.put(
        "j",
        context -> {
          if (RunContext.of(context).shardIndex() == 1) {
            Scripted.FAILING.execute(context);
          }
        });
    Belfry node = node();
    node.scheduleJob(job("j", ORDERED.withShards(2)), buildDaily("t", "j", 1, Misfire.FIRE_ALL));
    waitUntilAsserted(() ->
        assertThat(awaitHeld(node, "j", 1).status())
            .isEqualTo(EarlierOccurrence.Status.AWAITS_OPERATOR));
    scripts.remove("j");

    node.runs().runForDate(Key.of("j"), LocalDate.of(2026, 5, 1), false);

    assertThat(awaitStarts("j", 5))
        .extracting(context -> RunContext.of(context).scheduledTime())
        .containsExactly(may(1), may(1), may(1), may(2), may(2));
  }

  @Test
  void twoNodesKeepAJobAndItsDependentInOrderThroughRandomFailures() throws Exception {
    setClock("2026-05-20T12:00Z");
    Random random = new Random(17);
    Job flaky =
        context -> {
          if (random.nextInt(3) == 0) {
            Scripted.FAILING.execute(context);
          }
        };
    scripts.put("up", flaky);
    scripts.put("down", flaky);
    JobOptions options = ORDERED.withRetry(Retry.of(30, Duration.ofMillis(1)));
    Belfry node = node();
    node();
    node.addJob(job("up", options), false);
    node.addJob(job("down", options.withAfter(Key.of("up"))), false);
    node.scheduleJob(buildDaily("t", "up", 1, Misfire.FIRE_ALL));

    waitUntilAsserted(() ->
        assertThat(cluster.runs("down")).filteredOn(run -> run.outcome() == SUCCEEDED).hasSize(20));
    for (String job : List.of("up", "down")) {
      assertThat(
              getStarts(job).stream()
                  .map(context -> RunContext.of(context).scheduledTime())
                  .toList())
          .hasSizeGreaterThanOrEqualTo(20)
          .isSorted();
    }
  }

  @Test
  void aRecoveryGoesBeforeLaterOccurrences() throws Exception {
    setClock("2026-05-02T12:00Z");
    Gate gate = gate("j");
    Belfry first = node();
    first.scheduleJob(job("j", ORDERED), buildDaily("t", "j", 1, Misfire.FIRE_ALL));
    gate.awaitRunning(1);
    scripts.remove("j");
    node();

    first.drain(Duration.ZERO);

    assertThat(cluster.awaitOutcomes("j", Outcome.LOST, SUCCEEDED, SUCCEEDED))
        .extracting(Run::scheduled)
        .containsExactly(may(1), may(1), may(2));
  }

  @Test
  void occurrencesThatFellDueWhileTheOnlyWorkerRanAnEarlierOneDoNotMisfire() throws Exception {
    setClock("2026-05-04T12:00Z");
    Gate gate = gate("j");
    Belfry node = node(settings().workers(1));
    node.addJob(job("j", ORDERED), false);
    node.addTimer(Timer.forJob("first", jobKey("j"), may(1)));
    gate.awaitRunning(1);
    node.scheduleJob(buildDaily("t", "j", 2, Misfire.FIRE_ONCE));

    gate.open();

    assertThat(awaitSuccesses("j", 4))
        .extracting(Run::scheduled)
        .containsExactly(may(1), may(2), may(3), may(4));
  }
}
