package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.BelfryException.Reason.CONFLICT;
import static dev.belfry.model.BelfryException.Reason.INVALID;
import static dev.belfry.model.Outcome.CANCELLED;
import static dev.belfry.model.Outcome.FAILED;
import static dev.belfry.model.Outcome.RUNNING;
import static dev.belfry.model.Outcome.SUCCEEDED;
import static dev.belfry.model.Outcome.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.NonRetryableException;
import dev.belfry.RunContext;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cause;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.Stop;
import dev.belfry.model.Waiting;
import dev.belfry.trigger.BelfrySchedule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.quartz.JobDetail;
import org.quartz.SchedulerException;

/** Retries, timeouts, cancelling, and runs that await an operator. */
public abstract class RetryContract extends Contract {
  private static JobDetail retrying(int attempts, Duration delay) {
    return job("j", JobOptions.NONE.withRetry(Retry.of(attempts, delay).withJitter(0)));
  }

  private Run outOfAttempts(Belfry node) throws SchedulerException {
    scripts.put("j", Scripted.FAILING);
    node.scheduleJob(
        retrying(2, Duration.ofMillis(1)), trigger("t", "j").usingJobData("n", 1).build());
    Run last = cluster.awaitOutcomes("j", FAILED, FAILED).get(1);
    scripts.remove("j");
    return last;
  }

  @Test
  void retriesBackOffThroughARestartAndLeaveTheScheduleAlone() throws Exception {
    Belfry first = node(settings().workers(1));
    scripts.put("j", Scripted.FAILING);
    first.scheduleJob(
        retrying(3, Duration.ofMinutes(5)),
        trigger("t", "j").withSchedule(BelfrySchedule.every(Duration.ofDays(1))).build());
    Run failed = cluster.awaitOutcomes("j", FAILED).get(0);
    awaitDueWork();
    first.close();

    Belfry second = node();
    node();
    assertThat(second.runs().waiting(Key.of("j")))
        .extracting(Waiting::cause, Waiting::attempt, Waiting::due)
        .containsExactly(tuple(Cause.RETRY, 2, failed.ended().plusSeconds(300)));
    cluster.store().advanceClock(Duration.ofMinutes(5));
    Run again = cluster.awaitOutcomes("j", FAILED, FAILED).get(1);
    assertThat(second.runs().waiting(Key.of("j")).get(0).due())
        .isEqualTo(again.ended().plusSeconds(600));
    scripts.remove("j");
    cluster.store().advanceClock(Duration.ofMinutes(10));

    cluster.awaitOutcomes("j", FAILED, FAILED, SUCCEEDED);
    assertThat(second.runs().list(RunQuery.ALL.withOccurrence(failed.occurrence())))
        .extracting(Run::attempt)
        .containsExactly(3, 2, 1);
    assertThat(RunContext.of(getStarts("j").get(2)).attempt()).isEqualTo(3);
    assertThat(getNextFireTime(second, "t")).isEqualTo(failed.scheduled().plus(Duration.ofDays(1)));
  }

  @Test
  void aNonRetryableFailureAwaitsAnOperatorAtOnce() throws Exception {
    scripts.put(
        "j",
        context -> {
          throw new IllegalStateException(new NonRetryableException("The account is closed"));
        });

    node().scheduleJob(retrying(5, Duration.ofMillis(1)), trigger("t", "j").build());

    Run run = cluster.awaitOutcomes("j", FAILED).get(0);
    assertThat(run.awaitsOperator()).isTrue();
    assertThat(run.error()).contains("The account is closed");
  }

  @Test
  void ofTwoOperatorsWhoRetryARunOnlyOneSucceeds() throws Exception {
    Belfry first = node();
    Run last = outOfAttempts(first);
    first.close();
    List<Callable<Boolean>> retries = new ArrayList<>();
    for (Belfry node : List.of(node(), node())) {
      assertThat(node.runs().list(RunQuery.ALL.onlyAwaitingOperator())).containsExactly(last);
      retries.add(() -> {
        try {
          node.runs().retry(last.id());
          return true;
        } catch (BelfryException e) {
          assertThat(e.reason()).isEqualTo(CONFLICT);
          return false;
        }
      });
    }

    assertThat(callConcurrently(retries)).containsOnlyOnce(true);

    List<Run> runs = cluster.awaitOutcomes("j", FAILED, FAILED, SUCCEEDED);
    assertThat(runs)
        .noneMatch(Run::awaitsOperator)
        .extracting(Run::occurrence)
        .containsOnly(last.occurrence());
    assertThat(getStarts("j").get(2).getMergedJobDataMap()).containsEntry("n", 1);
  }

  @Test
  void aSettledRunIsClosed() throws Exception {
    Belfry node = node();
    long id = outOfAttempts(node).id();
    assertRefused(INVALID, "settled as", () -> node.runs().settle(id, RUNNING, null));

    scheduler().runs().settle(id, SUCCEEDED, "Paid by hand");

    assertThat(cluster.awaitOutcomes("j", FAILED, FAILED, SUCCEEDED).get(2).error())
        .contains("Paid by hand");
    assertRefused(CONFLICT, "settled", () -> node.runs().retry(id));
    assertRefused(CONFLICT, "does not await", () -> node.runs().settle(id, FAILED, null));
  }

  @Test
  void retentionDropsOldHistoryButNotARunThatAwaitsAnOperator() throws Exception {
    Belfry node = node();
    Run last = outOfAttempts(node);
    assertThat(node.cluster().retention()).isEqualTo(Duration.ofDays(30));
    node.cluster().setRetention(Duration.ofDays(3));
    cluster.store().advanceClock(Duration.ofDays(2));
    cluster.store().applyRetention();
    assertThat(cluster.runs("j")).hasSize(2);

    cluster.store().advanceClock(Duration.ofDays(3));
    waitUntilAsserted(() -> {
      cluster.store().applyRetention();
      assertThat(cluster.runs("j")).containsExactly(last);
    });

    node.runs().retry(last.id());
    cluster.awaitOutcomes("j", SUCCEEDED);
  }

  @Test
  void aWaitingRetryCanBeCancelledAndGoesWithItsJob() throws Exception {
    Belfry node = node();
    scripts.put("j", Scripted.FAILING);
    node.scheduleJob(retrying(2, Duration.ofHours(1)), trigger("t", "j").build());
    UUID occurrence = cluster.awaitOutcomes("j", FAILED).get(0).occurrence();

    assertThat(node.runs().cancelWaiting(occurrence)).isTrue();
    assertThat(node.runs().cancelWaiting(occurrence)).isFalse();
    assertThat(node.checkExists(triggerKey("t"))).isFalse();

    node.triggerJob(jobKey("j"));
    cluster.awaitOutcomes("j", FAILED, CANCELLED, FAILED);
    node.deleteJob(jobKey("j"));
    cluster.awaitOutcomes("j", FAILED, CANCELLED, FAILED, CANCELLED);
    assertThat(node.runs().waiting(Key.of("j"))).isEmpty();
  }

  @Test
  void aPausedJobsRetryWaitsForTheResume() throws Exception {
    Belfry node = node();
    scripts.put("j", Scripted.FAILING);
    node.scheduleJob(retrying(2, Duration.ofHours(1)), trigger("t", "j").build());
    cluster.awaitOutcomes("j", FAILED);

    node.pauseJob(jobKey("j"));
    cluster.store().advanceClock(Duration.ofHours(2));
    waitUntilAsserted(() ->
        assertThat(node.runs().waiting(Key.of("j"))).singleElement().matches(Waiting::paused));

    node.resumeJob(jobKey("j"));
    cluster.awaitOutcomes("j", FAILED, FAILED);
  }

  @Test
  void aTimedOutRunIsInterruptedAndRetriedUnderTheJobAsItNowStands() throws Exception {
    Belfry first = node();
    Gate gate = gate("j");
    JobOptions options = JobOptions.NONE.withRetry(Retry.of(2, Duration.ofHours(1)));
    first.scheduleJob(
        job("j", options.withTimeout(Duration.ofMillis(200))), trigger("t", "j").build());
    assertThat(cluster.awaitOutcomes("j", TIMED_OUT).get(0).error()).contains("timeout");
    first.close();

    node().addJob(job("j", options).getJobBuilder().usingJobData("edited", true).build(), true);
    gate.open();
    cluster.store().advanceClock(Duration.ofHours(2));

    cluster.awaitOutcomes("j", TIMED_OUT, SUCCEEDED);
    assertThat(getStarts("j")).last().matches(c -> c.getMergedJobDataMap().containsKey("edited"));
  }

  @Test
  void aRunThatIsCancelledFromAnotherNodeIsNotRetried() throws Exception {
    node().scheduleJob(retrying(5, Duration.ofMillis(1)), tomorrow("t", "j").build());
    Gate gate = gate("j");
    Belfry other = scheduler();
    other.runs().runNow(Key.of("j"), "{}");
    gate.awaitRunning(1);
    long id = cluster.runs("j").get(0).id();

    assertThat(other.runs().cancel(id)).isTrue();

    cluster.awaitOutcomes("j", CANCELLED);
    assertThat(other.runs().waiting(Key.of("j"))).isEmpty();
    assertThat(other.runs().cancel(id)).isFalse();
  }

  @ParameterizedTest
  @EnumSource(
      value = Stop.class,
      names = {"CANCEL", "TIMEOUT"})
  void aJobThatIgnoresItsInterruptIsShownAsStillRunning(Stop stop) throws Exception {
    Gate gate = gate("j").ignoringInterrupts();
    JobOptions options =
        JobOptions.NONE.withTimeout(stop == Stop.TIMEOUT ? Duration.ofSeconds(2) : null);
    node().scheduleJob(job("j", options), trigger("t", "j").build());
    RunContext run = RunContext.of(awaitStarts("j", 1).get(0));

    if (stop == Stop.CANCEL) {
      scheduler().runs().cancel(run.runId());
    }

    waitUntilAsserted(() -> assertThat(run.shouldStop()).isTrue());
    assertThat(cluster.runs("j")).extracting(Run::outcome).containsExactly(RUNNING);
    gate.open();
    cluster.awaitOutcomes("j", stop == Stop.CANCEL ? CANCELLED : TIMED_OUT);
  }

  @Test
  void aCancelledRunIsNotRecoveredWhenItsNodeGoes() throws Exception {
    Belfry first = node();
    Gate gate = gate("j");
    first.scheduleJob(job("j", JobOptions.NONE), trigger("t", "j").build());
    gate.awaitRunning(1);

    node().runs().cancel(cluster.runs("j").get(0).id());
    first.drain(Duration.ofMillis(1));

    awaitDueWork();
    cluster.awaitOutcomes("j", CANCELLED);
  }

  @ParameterizedTest
  @EnumSource(names = {"SKIP", "REPLACE"})
  void anOperatorsRetryWaitsForTheRunningAttempt(Overlap overlap) throws Exception {
    Belfry node = node();
    scripts.put("j", Scripted.FAILING);
    node.addJob(job("j", JobOptions.NONE.withOverlap(overlap)), false);
    node.triggerJob(jobKey("j"));
    Run failed = cluster.awaitOutcomes("j", Outcome.FAILED).get(0);
    Gate gate = gate("j");
    node.triggerJob(jobKey("j"));
    gate.awaitRunning(1);

    node.runs().retry(failed.id());
    awaitDueWork();
    gate.open();

    cluster.awaitOutcomes("j", Outcome.FAILED, Outcome.SUCCEEDED, Outcome.SUCCEEDED);
  }

  @Test
  void aRetryAndARecoveryFollowTheirJobToAnotherQueue() throws Exception {
    Belfry old = node();
    scripts.put("failed", Scripted.FAILING);
    Gate gate = gate("lost");
    for (String name : List.of("failed", "lost")) {
      old.scheduleJob(job(name, JobOptions.NONE), trigger(name, name).build());
    }
    long failed = cluster.awaitOutcomes("failed", FAILED).get(0).id();
    gate.awaitRunning(1);
    Belfry next = scheduler();
    for (String name : List.of("failed", "lost")) {
      next.addJob(job(name, JobOptions.NONE.withQueue("other")), true);
    }
    old.drain(Duration.ofMillis(1));
    scripts.clear();

    next.runs().retry(failed);
    node(new NodeSettings().workers(0).queue("other", 1));

    cluster.awaitOutcomes("failed", FAILED, SUCCEEDED);
    cluster.awaitOutcomes("lost", Outcome.LOST, SUCCEEDED);
  }

  @Test
  void aRecoveryOutlivesDeletingItsJobAndAddingItAgain() throws Exception {
    Belfry old = node();
    Gate gate = gate("j");
    old.scheduleJob(job("j", JobOptions.NONE), trigger("t", "j").build());
    gate.awaitRunning(1);

    old.clear();
    old.addJob(job("j", JobOptions.NONE), false);
    old.drain(Duration.ofMillis(1));
    gate.open();
    node();

    cluster.awaitOutcomes("j", Outcome.LOST, SUCCEEDED);
  }
}
