package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;

import dev.belfry.Belfry;
import dev.belfry.TimerType;
import dev.belfry.jdbc.internal.limit.LimiterTable;
import dev.belfry.jdbc.internal.report.BacklogQueries;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Outcome;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.RateLimit;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.Lane;
import dev.belfry.time.Misfire;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.JobDataMap;
import org.quartz.JobExecutionException;
import org.quartz.SchedulerException;

/** Rate and concurrency limits of jobs, keys and queues. */
public abstract class LimitContract extends Contract {
  private static final Key JOB = Key.of("j");
  private static final JobOptions ONE_PER_HOUR =
      JobOptions.NONE.withRateLimit(RateLimit.perHour(1));

  public record Payout(String merchant, int number) {}

  private void schedule(Belfry scheduler, JobOptions options, int count) throws SchedulerException {
    scheduler.addJob(job("j", options), true);
    for (int i = 0; i < count; i++) {
      scheduler.scheduleJob(
          trigger("t" + i, "j")
              .withSchedule(simpleSchedule().withMisfireHandlingInstructionNextWithRemainingCount())
              .build());
    }
  }

  private static void awaitWaiting(Belfry scheduler, Key job, int count, String limit) {
    waitUntilAsserted(() ->
        assertThat(scheduler.runs().waiting(job))
            .extracting(waiting -> waiting.reason() == null ? null : waiting.reason().describe())
            .isEqualTo(Collections.nCopies(count, limit)));
  }

  private void advanceClock(long minutes) {
    cluster.store().advanceClock(Duration.ofMinutes(minutes));
  }

  private long countLimiters() {
    return cluster
        .store()
        .database()
        .query(
            new Sql("SELECT count(*) FROM belfry.limiter WHERE cluster = :cluster").call(),
            Row::getLong)
        .getFirst();
  }

  @Test
  void aConcurrencyLimitHoldsAcrossNodesCountsEarlierRunsAndChangesWhileWorkWaits()
      throws Exception {
    Belfry node = node();
    node();
    Gate gate = gate("j");
    schedule(node, JobOptions.NONE, 1);
    gate.awaitRunning(1);

    node.updateJob(job("j", JobOptions.NONE.withConcurrencyLimit(2)), getJobVersion("j"));
    for (int i = 0; i < 7; i++) {
      node.triggerJob(jobKey("j"));
    }
    awaitWaiting(node, JOB, 6, "the concurrency limit 2 of its job");
    assertThat(node.cluster().queues().getFirst().due()).isEqualTo(6);
    gate.releaseOne();
    awaitWaiting(node, JOB, 5, "the concurrency limit 2 of its job");
    awaitStarts("j", 3);
    assertThat(gate.getMaxConcurrency()).isEqualTo(2);

    node.updateJob(job("j", JobOptions.NONE.withConcurrencyLimit(4)), getJobVersion("j"));
    gate.awaitRunning(4);
    node.updateJob(job("j", JobOptions.NONE.withConcurrencyLimit(1)), getJobVersion("j"));
    gate.releaseOne();
    waitUntilAsserted(() ->
        assertThat(cluster.runs("j"))
            .filteredOn(run -> run.outcome() == Outcome.RUNNING)
            .hasSize(3));
    awaitWaiting(node, JOB, 3, "the concurrency limit 1 of its job");

    node.updateJob(job("j", JobOptions.NONE), getJobVersion("j"));
    gate.awaitRunning(6);
    gate.open();
    assertThat(awaitSuccesses("j", 8))
        .extracting(Run::delayedBy)
        .contains(null, "the concurrency limit 2 of its job");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noWindowHasMoreStartsThanTheRateLimitWhileRunsOutlastIt(boolean ofQueue) throws Exception {
    List<Long> startNanos = new CopyOnWriteArrayList<>();
    Gate gate = new Gate();
    scripts.put(
        "j",
        context -> {
          startNanos.add(System.nanoTime());
          gate.execute(context);
        });
    Belfry node = node();
    node();
    node.cluster().setQueueRateLimit("default", ofQueue ? RateLimit.perSecond(3) : null);
    schedule(node, JobOptions.NONE.withRateLimit(ofQueue ? null : RateLimit.perSecond(3)), 7);

    gate.awaitRunning(7);
    gate.open();
    List<Long> sorted = startNanos.stream().sorted().toList();
    for (int i = 3; i < sorted.size(); i++) {
      assertThat(Duration.ofNanos(sorted.get(i) - sorted.get(i - 3)))
          .isGreaterThan(Duration.ofSeconds(1));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void latenessFromALimitIsNoMisfireEvenAfterTheLimitIsRemoved(boolean ofQueue) throws Exception {
    Belfry node = scheduler();
    node.cluster().setQueueRateLimit("default", ofQueue ? RateLimit.perHour(1) : null);
    schedule(node, ofQueue ? JobOptions.NONE : ONE_PER_HOUR, 4);
    node.start();
    String limit = "the rate limit 1/h of " + (ofQueue ? "queue default" : "its job");
    awaitSuccesses("j", 1);
    awaitWaiting(node, JOB, 3, limit);
    assertThat(node.cluster().queues())
        .extracting(QueueStatus::rateLimit)
        .containsExactly(ofQueue ? RateLimit.perHour(1) : null);

    advanceClock(61);
    assertThat(awaitSuccesses("j", 2).getLast().delayedBy()).isEqualTo(limit);
    awaitWaiting(node, JOB, 2, limit);

    advanceClock(30);
    node.cluster().setQueueRateLimit("default", null);
    node.updateJob(job("j", JobOptions.NONE), getJobVersion("j"));
    awaitSuccesses("j", 4);
  }

  @Test
  void aRecurringTriggerKeepsWhatALimitDelayedButMisfiresAfterAPause() throws Exception {
    setClock("2026-05-04T12:00Z");
    Belfry node = node();
    node.scheduleJob(
        job("j", ONE_PER_HOUR),
        trigger("t", "j")
            .startAt(Date.from(at("2026-05-04T12:00Z")))
            .withSchedule(cron("*/10 * * * *", Misfire.SKIP))
            .build());
    awaitSuccesses("j", 1);
    advanceClock(10);
    awaitWaiting(node, JOB, 1, "the rate limit 1/h of its job");

    for (int count = 2; count <= 3; count++) {
      advanceClock(61);
      awaitSuccesses("j", count);
      awaitWaiting(node, JOB, 1, "the rate limit 1/h of its job");
    }
    assertThat(cluster.runs("j").getLast().scheduled()).isEqualTo(at("2026-05-04T12:20Z"));

    node.pauseJob(jobKey("j"));
    advanceClock(120);
    node.resumeJob(jobKey("j"));
    cluster.awaitOutcomes(
        "j", Outcome.SUCCEEDED, Outcome.SUCCEEDED, Outcome.SUCCEEDED, Outcome.SKIPPED);
  }

  @Test
  void aRetryIsAStartAndAManualRunGoesFirst() throws Exception {
    scripts.put(
        "j",
        _ -> {
          throw new JobExecutionException("refused");
        });
    Belfry node = node();
    schedule(node, ONE_PER_HOUR.withRetry(Retry.of(2, Duration.ofMillis(1))), 1);
    awaitWaiting(node, JOB, 1, "the rate limit 1/h of its job");
    UUID manual = node.runs().runNow(JOB, "{}");
    awaitWaiting(node, JOB, 2, "the rate limit 1/h of its job");

    advanceClock(61);
    assertThat(cluster.awaitOutcomes("j", Outcome.FAILED, Outcome.FAILED).getLast().occurrence())
        .isEqualTo(manual);
  }

  @Test
  void aSaturatedKeyOfATypedTimerDelaysNoOtherAndStaysInOrder() throws Exception {
    TimerType<Payout> type =
        TimerType.atMostOnce("payout", Payout.class)
            .withOptions(ONE_PER_HOUR.withLimitKey("merchant"));
    List<Payout> paid = new CopyOnWriteArrayList<>();
    Belfry node = scheduler(settings().workers(1));
    node.handle(type, (payout, _) -> paid.add(payout));
    Instant start = now().minusSeconds(10);
    node.addTimers(
        IntStream.range(0, 200)
            .mapToObj(i -> type.newTimer("a" + i, new Payout("a", i), start.plusMillis(i)))
            .toList());
    node.addTimer(type.newTimer("b", new Payout("b", 0), now()));
    node.start();

    Key job = new Key("timers", "payout");
    awaitWaiting(node, job, 199, "the rate limit 1/h for merchant 'a'");
    waitUntilAsserted(
        () -> assertThat(paid).containsExactlyInAnyOrder(new Payout("a", 0), new Payout("b", 0)));
    waitUntilAsserted(() -> assertThat(node.cluster().queues().getFirst().running()).isZero());

    assertThat(node.cancelTimer(type, "a1").changed()).isTrue();
    advanceClock(61);
    waitUntilAsserted(() -> assertThat(paid).hasSize(3).endsWith(new Payout("a", 2)));
  }

  @Test
  void missingValuesShareOneLimitAndAHugeValueHasItsOwn() throws Exception {
    Belfry node = node();
    node.addJob(job("j", ONE_PER_HOUR.withLimitKey("merchant")), false);
    String huge = "\0" + "x".repeat(9_000);
    for (Object value : List.of(17, 17L, "17", huge, huge, huge + "y")) {
      node.triggerJob(jobKey("j"), new JobDataMap(Map.of("merchant", value)));
    }
    node.triggerJob(jobKey("j"));
    node.triggerJob(jobKey("j"));

    waitUntilAsserted(() ->
        assertThat(node.runs().waiting(JOB))
            .extracting(
                waiting -> waiting.reason().describe().replace("the rate limit 1/h for ", ""))
            .containsExactlyInAnyOrder(
                "merchant '17'",
                "merchant '17'",
                "merchant '\uFFFD" + "x".repeat(98) + "…'",
                "runs without merchant"));
    awaitSuccesses("j", 4);

    LimiterTable.purge(cluster.store().database());
    assertThat(countLimiters()).isEqualTo(4);
    advanceClock(61);
    awaitSuccesses("j", 7);
    LimiterTable.purge(cluster.store().database());
    assertThat(countLimiters()).isEqualTo(3);
    node.deleteJob(jobKey("j"));
    advanceClock(61);
    LimiterTable.purge(cluster.store().database());
    assertThat(countLimiters()).isZero();
  }

  @Test
  void aReleasedClaimReturnsItsPermitAndALostOneCountsFromItsLoss() throws Exception {
    Belfry client = scheduler();
    schedule(client, ONE_PER_HOUR, 1);
    Dispatch dispatch = cluster.store().dispatch();
    long node =
        dispatch.join(new NodeInfo("manual", Map.of("default", 1), Duration.ofMinutes(5), true));

    dispatch.complete(List.of(Completion.unstarted(node, claimOne(dispatch, node).id())));
    claimOne(dispatch, node);
    // The run may start at any time while its node owns it.
    advanceClock(120);
    dispatch.leave(node);

    client.start();
    awaitWaiting(client, JOB, 1, "the rate limit 1/h of its job");
    advanceClock(61);
    cluster.awaitOutcomes("j", Outcome.LOST, Outcome.SUCCEEDED);
  }

  private static Claims.Claim claimOne(Dispatch dispatch, long node) {
    List<Claims.Claim> claims = new ArrayList<>();
    waitUntilAsserted(() -> {
      List<Long> lanes =
          dispatch.awaitDue("default", Set.of(), Duration.ofSeconds(1)).stream()
              .map(Lane::id)
              .toList();
      claims.addAll(
          dispatch
              .claim(
                  new ClaimRequest(node, "default", lanes, Set.of(), 1, 0, Duration.ofMinutes(1)))
              .runs());
      assertThat(claims).hasSize(1);
    });
    return claims.getFirst();
  }

  @Test
  void eachShardTakesAPermitAndItsParentNone() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    schedule(node, JobOptions.NONE.withShards(4).withConcurrencyLimit(1), 1);

    awaitWaiting(node, JOB, 3, "the concurrency limit 1 of its job");
    gate.open();
    awaitSuccesses("j", 5);
    assertThat(gate.getMaxConcurrency()).isOne();
  }

  @Test
  void workThatWaitsForARateLimitIsInTheBacklogAndUnservedWithoutANode() throws Exception {
    try (Belfry node = node()) {
      schedule(node, ONE_PER_HOUR, 3);
      awaitWaiting(node, JOB, 2, "the rate limit 1/h of its job");
      awaitSuccesses("j", 1);
    }

    QueueStatus queue = cluster.store().cluster().queues().getFirst();
    assertThat(queue.due()).isEqualTo(2);
    assertThat(queue.oldestDue()).isBeforeOrEqualTo(now());
    assertThat(queue.unserved()).hasSize(1);
    assertThat(new BacklogQueries(cluster.store()).countDueByJob(now())).containsEntry(JOB, 2L);
  }
}
