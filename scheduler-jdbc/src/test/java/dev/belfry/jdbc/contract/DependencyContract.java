package dev.belfry.jdbc.contract;

import static dev.belfry.model.BelfryException.Reason.CONFLICT;
import static dev.belfry.model.BelfryException.Reason.INVALID;
import static dev.belfry.model.BelfryException.Reason.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.model.Cause;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.model.Waiting;
import dev.belfry.time.Misfire;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.quartz.JobDetail;
import org.quartz.SchedulerException;

/** Jobs that run after other jobs. */
public abstract class DependencyContract extends Contract {
  private static JobDetail after(String name, String... others) {
    return job(name, JobOptions.NONE.withAfter(Stream.of(others).map(Key::of).toArray(Key[]::new)));
  }

  private Belfry withJobAfterAAndB() throws SchedulerException {
    Belfry node = node();
    node.addJob(job("a"), false);
    node.addJob(job("b", JobOptions.NONE.withRetry(Retry.of(1, Duration.ofSeconds(1)))), false);
    node.addJob(after("j", "a", "b"), false);
    return node;
  }

  private static void runFor(Belfry node, String job, Instant time) {
    node.addTimer(Timer.forJob(UUID.randomUUID().toString(), jobKey(job), time));
  }

  @Test
  void aJobShowsWhatItWaitsForAndRunsOnceAfterARestart() throws Exception {
    Belfry first = withJobAfterAAndB();
    Instant time = now();
    runFor(first, "a", time);
    awaitSuccesses("a", 1);
    first.close();

    Belfry second = node();
    node();
    assertThat(second.runs().waiting(Key.of("j")))
        .extracting(Waiting::scheduled, Waiting::waitsFor)
        .containsExactly(tuple(time, List.of(Key.of("b"))));
    runFor(second, "b", time);
    assertThat(awaitSuccesses("j", 1))
        .extracting(Run::scheduled, Run::cause)
        .containsExactly(tuple(time, Cause.DEPENDENCY));

    runFor(second, "a", time);
    runFor(second, "b", time.plusMillis(1));
    awaitSuccesses("a", 2);
    awaitSuccesses("b", 2);
    awaitDueWork();
    assertThat(getStarts("j")).hasSize(1);
  }

  @Test
  void jobsThatEndTogetherOnTwoNodesReleaseEachTimeOnce() throws Exception {
    Belfry node = withJobAfterAAndB();
    node();
    node.addJob(after("last", "j", "a"), false);
    Date start = Date.from(now());

    for (String job : List.of("a", "b")) {
      node.scheduleJob(
          trigger(job, job)
              .startAt(start)
              .withSchedule(simpleSchedule().withIntervalInMilliseconds(10).withRepeatCount(29))
              .build());
    }

    assertThat(awaitSuccesses("last", 30)).extracting(Run::scheduled).doesNotHaveDuplicates();
    assertThat(getStarts("j")).hasSize(30);
  }

  @Test
  void aFailureHoldsTheJobUntilAnOperatorSettlesItAsSucceeded() throws Exception {
    Belfry node = withJobAfterAAndB();
    scripts.put("b", Scripted.FAILING);
    Instant time = now();
    runFor(node, "a", time);
    runFor(node, "b", time);
    awaitSuccesses("a", 1);
    Run failed = cluster.awaitOutcomes("b", Outcome.FAILED).get(0);
    assertThat(node.runs().waiting(Key.of("j")).get(0).waitsFor()).containsExactly(Key.of("b"));

    node.runs().settle(failed.id(), Outcome.SUCCEEDED, null);

    awaitSuccesses("j", 1);
  }

  @Test
  void aWaitEndsWhenItIsCancelledOrTheJobNoLongerNeedsTheOther() throws Exception {
    Belfry node = withJobAfterAAndB();
    Instant time = now();
    runFor(node, "a", time);
    runFor(node, "a", time.plusMillis(1));
    awaitSuccesses("a", 2);

    assertThat(node.runs().cancelWaiting(node.runs().waiting(Key.of("j")).get(0).occurrence()))
        .isTrue();
    node.addJob(after("j", "a"), true);

    cluster.awaitOutcomes("j", Outcome.CANCELLED, Outcome.SUCCEEDED);
  }

  @Test
  void cyclesUnknownJobsAndDeletingANeededJobAreRefused() throws Exception {
    Belfry node = withJobAfterAAndB();

    assertRefused(
        INVALID, "a after j after a", () -> node.updateJob(after("a", "j"), getJobVersion("a")));
    assertRefused(INVALID, "a after a", () -> node.updateJob(after("a", "a"), getJobVersion("a")));
    assertRefused(
        NOT_FOUND, "absent", () -> node.updateJob(after("a", "absent"), getJobVersion("a")));
    assertThatThrownBy(() -> node.deleteJob(jobKey("a")))
        .hasMessageContaining("job j runs after it");

    assertThat(node.catalog().dependents(Key.of("a"))).containsExactly(Key.of("j"));
    assertThat(node.deleteJobs(List.of(jobKey("a"), jobKey("j")))).isTrue();
  }

  private Belfry withSlowJobThatSkipsAfterA() throws SchedulerException {
    Belfry node = node();
    node.scheduleJob(
        job("a"), tomorrow("t", "a").withSchedule(cron("@daily", Misfire.SKIP)).build());
    node.addJob(job("j", JobOptions.NONE.withAfter(Key.of("a")).withOverlap(Overlap.SKIP)), false);
    return node;
  }

  @Test
  void whatABackfillReleasesWaitsInsteadOfBeingSkipped() throws Exception {
    setClock("2026-05-04T12:00Z");
    Gate gate = gate("j");
    Belfry node = withSlowJobThatSkipsAfterA();

    node.runs().backfill(Key.of("t"), at("2026-05-02T00:00Z"), now(), false);
    awaitSuccesses("a", 3);
    awaitDueWork();
    gate.open();

    awaitSuccesses("j", 3);
  }

  @Test
  void aSkippedOccurrenceCanBeRetriedOnce() throws Exception {
    Gate gate = gate("j");
    Belfry node = withSlowJobThatSkipsAfterA();
    Instant time = now();
    runFor(node, "a", time.minusSeconds(1));
    gate.awaitRunning(1);
    runFor(node, "a", time);
    Run skipped = cluster.awaitOutcomes("j", Outcome.RUNNING, Outcome.SKIPPED).get(1);
    gate.open();

    node.runs().retry(skipped.id());

    assertThat(cluster.awaitOutcomes("j", Outcome.SUCCEEDED, Outcome.SKIPPED, Outcome.SUCCEEDED))
        .last()
        .extracting(Run::occurrence, Run::scheduled)
        .containsExactly(skipped.occurrence(), time);
    assertRefused(CONFLICT, "retried", () -> node.runs().retry(skipped.id()));
  }

  @Test
  void aCancelledRetryOrWaitShowsInWhatRunsAfterIt() throws Exception {
    Belfry node = node();
    scripts.put("a", Scripted.FAILING);
    node.addJob(job("a", JobOptions.NONE.withRetry(Retry.of(2, Duration.ofHours(1)))), false);
    node.addJob(after("b", "a"), false);
    node.addJob(after("c", "b"), false);
    runFor(node, "a", now());

    node.runs().cancelWaiting(cluster.awaitOutcomes("a", Outcome.FAILED).get(0).occurrence());
    node.runs().cancelWaiting(node.runs().waiting(Key.of("b")).get(0).occurrence());

    assertThat(node.runs().waiting(Key.of("c")).get(0).waitsFor()).containsExactly(Key.of("b"));
  }
}
