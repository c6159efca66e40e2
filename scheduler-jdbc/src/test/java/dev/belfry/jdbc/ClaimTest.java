package dev.belfry.jdbc;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.jdbc.contract.Contract;
import dev.belfry.jdbc.contract.Gate;
import dev.belfry.jdbc.internal.store.StoreClock;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.time.Misfire;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;

/** What claims must keep to, although they race each other and run a moment ahead of the clock. */
class ClaimTest extends Contract {
  /** An open transaction that has locked a row of job j. */
  private Connection locking(String table, String condition) throws SQLException {
    Connection other = TestCluster.dataSource().getConnection();
    other.setAutoCommit(false);
    try (PreparedStatement lock =
        other.prepareStatement(
            """
            SELECT FROM belfry.%s WHERE job_key = (SELECT id FROM belfry.cluster WHERE name = ?) || ? AND %s
            FOR NO KEY UPDATE
            """
                .formatted(table, condition))) {
      lock.setString(1, cluster.name());
      lock.setString(2, "\1DEFAULT\1j");
      assertThat(lock.executeQuery().next()).isTrue();
    }
    return other;
  }

  @Test
  void aRunIsReplacedEvenIfItsRowWasLockedWhenItsSuccessorFellDue() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    node.addJob(job("j", JobOptions.NONE.withOverlap(Overlap.REPLACE)), false);
    node.triggerJob(jobKey("j"));
    gate.awaitRunning(1);

    try (Connection report = locking("run", "exclusive")) {
      node.triggerJob(jobKey("j"));
      awaitDueWork();
      report.rollback();
    }

    awaitStarts("j", 2);
    gate.open();
    cluster.awaitOutcomes("j", Outcome.CANCELLED, Outcome.SUCCEEDED);
  }

  @Test
  void aLaterAttemptSeesTheFireTimesAroundItsOwnOccurrence() throws Exception {
    setClock("2026-05-04T12:00Z");
    Instant second = at("2026-05-02T00:00Z");
    AtomicBoolean failed = new AtomicBoolean();
    scripts.put(
        "j",
        context -> {
          if (context.getScheduledFireTime().toInstant().equals(second)
              && !failed.getAndSet(true)) {
            throw new JobExecutionException("not yet");
          }
        });
    Belfry node = node();
    node.scheduleJob(
        job("j", JobOptions.NONE.withRetry(Retry.of(2, Duration.ofHours(1)))),
        trigger("t", "j")
            .startAt(Date.from(at("2026-05-01T00:00Z")))
            .withSchedule(cron("@daily", Misfire.FIRE_ALL))
            .build());
    awaitStarts("j", 4);
    waitUntilAsserted(() -> assertThat(node.runs().waiting(Key.of("j"))).hasSize(1));

    setClock("2026-05-04T23:00Z");

    JobExecutionContext retry = awaitStarts("j", 5).get(4);
    assertThat(retry.getScheduledFireTime()).hasSameTimeAs(Date.from(second));
    assertThat(retry.getPreviousFireTime()).hasSameTimeAs(Date.from(at("2026-05-01T00:00Z")));
    assertThat(retry.getNextFireTime()).hasSameTimeAs(Date.from(at("2026-05-03T00:00Z")));
  }

  @Test
  void aBackfillWaitsForAnOlderOccurrenceThatAnotherClaimHasLocked() throws Exception {
    setClock("2026-05-04T12:00Z");
    Instant first = at("2026-05-01T00:00Z");
    Belfry node = scheduler();
    node.scheduleJob(
        job("j", JobOptions.NONE.withOverlap(Overlap.WAIT)),
        trigger("t", "j").withSchedule(cron("@daily", Misfire.FIRE_ALL)).build());
    node.runs().backfill(Key.of("t"), first, at("2026-05-03T00:00Z"), false);

    try (Connection other = locking("trigger", "nominal_at = " + first.toEpochMilli())) {
      node.start();
      awaitDueWork();

      assertThat(getStarts("j")).isEmpty();
      other.rollback();
    }

    assertThat(awaitSuccesses("j", 3))
        .extracting(Run::scheduled)
        .containsExactly(first, at("2026-05-02T00:00Z"), at("2026-05-03T00:00Z"));
  }

  /** The store's clock is this machine's, since the test does not move it. */
  @Test
  void aRunThatIsClaimedAheadNeitherStartsNorIsRecordedBeforeItsTime() throws Exception {
    List<Duration> lateness = new CopyOnWriteArrayList<>();
    scripts.put(
        "j",
        context ->
            lateness.add(
                Duration.between(context.getScheduledFireTime().toInstant(), Instant.now())));
    Belfry node = node();
    node.scheduleJob(
        job("j", JobOptions.NONE),
        trigger("t", "j")
            .withSchedule(
                simpleSchedule()
                    .withIntervalInMilliseconds(20)
                    .withRepeatCount(99)
                    .withMisfireHandlingInstructionIgnoreMisfires())
            .build());

    List<Run> runs = awaitSuccesses("j", 100);

    assertThat(lateness).hasSize(100).noneMatch(Duration::isNegative);
    for (Run run : runs) {
      assertThat(run.started()).isAfterOrEqualTo(run.scheduled());
      assertThat(node.runs().list(RunQuery.ALL.between(run.scheduled(), null).page(null, 100)))
          .contains(run);
    }
  }

  /** Setting the clock back stands in for the moment between such a claim and its time. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEditDoesNotRepeatAFiringThatWasClaimedAhead(boolean declared) throws Exception {
    setClock("2026-05-04T12:00Z");
    Belfry node = node();
    JobDetail job = job("j", JobOptions.NONE);
    TriggerBuilder<Trigger> noon = trigger("t", "j").startAt(Date.from(at("2026-05-04T12:00Z")));
    node.scheduleJob(job, noon.withSchedule(cron("0 12 * * *", Misfire.FIRE_ALL)).build());
    awaitSuccesses("j", 1);
    setClock("2026-05-04T11:00Z");

    Trigger edited = noon.withSchedule(cron("0 12,18 * * *", Misfire.FIRE_ALL)).build();
    if (declared) {
      node.declare("test", Map.of(job, Set.of(edited)));
    } else {
      node.rescheduleJob(triggerKey("t"), edited);
    }

    assertThat(getNextFireTime(node, "t")).isEqualTo(at("2026-05-04T18:00Z"));
  }

  @Test
  void claimingAheadDoesNotOvertakeAHigherPriorityThatMustWaitForItsTime() throws Exception {
    Belfry node = scheduler(settings().workers(1));
    List<String> order = new CopyOnWriteArrayList<>();
    scripts.put("recovers", context -> order.add("recovers"));
    scripts.put("at-most-once", context -> order.add("at-most-once"));
    Date due = Date.from(now().plus(Duration.ofHours(1)));
    node.scheduleJob(
        job("recovers", JobOptions.NONE),
        trigger("low", "recovers").startAt(due).withPriority(1).build());
    node.scheduleJob(
        job("at-most-once"), trigger("high", "at-most-once").startAt(due).withPriority(9).build());
    node.start();
    awaitDueWork();

    new StoreClock(cluster.store()).advanceTo(due.toInstant().minusMillis(300));

    waitUntilAsserted(() -> assertThat(order).hasSize(2));
    assertThat(order).containsExactly("at-most-once", "recovers");
  }
}
