package dev.belfry.jdbc;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.Timer;
import dev.belfry.TimerType;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.internal.dates.OccurrenceQueries;
import dev.belfry.jdbc.internal.maintenance.RetentionTask;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.Cancellation;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.RunQuery;
import dev.belfry.model.SignalReceipt;
import dev.belfry.model.TimerQuery;
import dev.belfry.model.TimerState;
import dev.belfry.trigger.BelfrySchedule;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.quartz.JobDetail;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.impl.matchers.GroupMatcher;

/** Plans that were made for empty tables must not read whole tables once those are large. */
class QueryPlanTest {
  private static final int ROWS = 20_000;
  private static final Instant LATER = Instant.parse("2090-01-01T00:00:00Z");

  private static final TimerType<String> WORKFLOW = TimerType.atLeastOnce("workflow", String.class);

  private static final TimerType<Integer> PAYOUT =
      TimerType.atLeastOnce("payout", Integer.class).withUniqueKeys();

  private final Semaphore runs = new Semaphore(0);

  @Test
  void everydayWorkReadsFewRowsAfterTheTablesGrowWithoutAnalyze() throws Exception {
    try (TestDatabase database = TestDatabase.create();
        Connection admin = database.dataSource().getConnection();
        Statement sql = admin.createStatement()) {
      try (HikariDataSource pool = ConnectionPool.open(database.url(), null, null, 3);
          Belfry node = BelfrySchedulerFactory.builder(pool).build()) {
        sql.execute("ALTER TABLE belfry.job SET (autovacuum_enabled = false)");
        sql.execute("ALTER TABLE belfry.trigger SET (autovacuum_enabled = false)");
        sql.execute("ANALYZE");
        node.handle("h", context -> runs.release());
        node.handle(
            WORKFLOW,
            (_, run) -> {
              run.executeStepAtMostOnce("pay", String.class, () -> "paid");
              run.awaitSignal("approved", Void.class, Duration.ofDays(1));
            });
        node.start();
        // The driver prepares a statement on its fifth use.
        for (int round = 0; round < 12; round++) {
          work(node, pool, "small" + round);
        }

        runShards(node, "small-sharded", JobOptions.NONE.withShards(3), 3);
        // A day's partition is analysed once it has a few dozen rows. That may be the last time.
        sql.execute("ANALYZE belfry.history");
        grow(node);
        sql.execute(
            """
            INSERT INTO belfry.step (occurrence, cluster, is_signal, name, job_key, kind, state, started_at, run)
            SELECT gen_random_uuid(), cluster, is_signal, name, job_key, kind, state, started_at, run
            FROM (SELECT * FROM belfry.step LIMIT 1) first, generate_series(1, %d)
            """
                .formatted(ROWS));
        sql.execute(
            """
            INSERT INTO belfry.history (id, cluster, scheduled_at, ended_at, occurrence, attempt, job_key, cause, outcome, trigger_key)
            SELECT id - n, cluster, scheduled_at, ended_at, gen_random_uuid(), 1, job_key, cause, outcome,
                cluster || E'\\1timers:payout\\1ended' || n
            FROM (SELECT * FROM belfry.history ORDER BY id LIMIT 1) first, generate_series(1, %d) n
            """
                .formatted(ROWS));
        for (int round = 0; round < 3; round++) {
          work(node, pool, "large" + round);
        }
        runShards(node, "large-sharded", JobOptions.NONE.withShards(3), 3);
        runShards(node, "large-broadcast", JobOptions.NONE.withBroadcast(true), 1);
      }

      // A backend reports its counts as it exits.
      String others =
          "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'belfry'";
      waitUntilAsserted(() -> assertThat(number(sql, others)).isZero());
      for (String table : List.of("job", "trigger", "history", "step")) {
        String where = " WHERE relname LIKE '" + table + "%'";
        // This connection reports its own inserts at most once a second.
        waitUntilAsserted(() ->
            assertThat(number(sql, "SELECT sum(n_tup_ins) FROM pg_stat_user_tables" + where))
                .isGreaterThan(ROWS));
        long read =
            number(sql, "SELECT sum(seq_tup_read) FROM pg_stat_user_tables" + where)
                + number(sql, "SELECT sum(idx_tup_read) FROM pg_stat_user_indexes" + where);
        assertThat(read).as("rows read from " + table).isBetween(1L, ROWS / 2L);
      }
    }
  }

  private static JobDetail job(String name, JobOptions options) {
    return BelfryJob.of("h", options).withIdentity(name).build();
  }

  private static Trigger later(String name) {
    return newTrigger().withIdentity(name).startAt(Date.from(LATER)).build();
  }

  private static void grow(Belfry node) throws SchedulerException {
    // A poll walks past uncommitted rows to the first that it can see, so each lane gets one first.
    node.scheduleJob(
        job("first", JobOptions.NONE),
        later("first").getTriggerBuilder().startAt(Date.from(LATER.minusSeconds(1))).build());
    node.addTimer(Timer.of("first", "h", LATER.minusSeconds(1)));
    Map<JobDetail, Set<? extends Trigger>> jobs = new HashMap<>();
    for (int i = 0; i < ROWS; i++) {
      jobs.put(job("bulk" + i, JobOptions.NONE), Set.of(later("bulk" + i)));
    }
    node.scheduleJobs(jobs, false);
    node.addTimers(
        IntStream.range(0, ROWS).mapToObj(i -> Timer.of("bulk" + i, "h", LATER)).toList());
  }

  private void work(Belfry node, DataSource pool, String name) throws Exception {
    node.scheduleJob(job(name, JobOptions.NONE.withOverlap(Overlap.WAIT)), later(name));
    node.scheduleJob(
        job(name, JobOptions.NONE.withOverlap(Overlap.WAIT).withDeadline(Duration.ofDays(1))),
        Set.of(later(name)),
        true);
    node.pauseJob(jobKey(name));
    node.resumeTrigger(triggerKey(name));
    node.pauseTriggers(GroupMatcher.triggerGroupEquals(name));
    node.resumeJobs(GroupMatcher.jobGroupEquals(name));
    assertThat(node.getTriggersOfJob(jobKey(name))).hasSize(1);
    assertThat(node.getTriggerGroupNames()).isNotEmpty();
    assertThat(node.catalog().jobs(KeyQuery.ALL.page(Key.of("bulk5"), 10))).isNotEmpty();
    node.triggerJob(jobKey(name));
    node.rescheduleJob(triggerKey(name), newTrigger().withIdentity(name).build());
    node.addTimer(Timer.of(name, "h", LATER));
    node.replaceTimer(Timer.of(name, "h", Instant.EPOCH));
    try (Connection connection = pool.getConnection()) {
      connection.setAutoCommit(false);
      node.within(connection).addTimer(Timer.of(name + "-cancelled", "h", LATER));
      assertThat(node.within(connection).cancelTimer(name + "-cancelled"))
          .isEqualTo(Cancellation.CANCELLED);
      node.within(connection).addTimer(PAYOUT.newTimer(name, 1, LATER));
      connection.commit();
    }
    assertThat(node.rescheduleTimer(PAYOUT, name, LATER.plusSeconds(1)).changed()).isTrue();
    assertThat(node.cancelTimer(PAYOUT, name).changed()).isTrue();
    assertThat(node.cancelTimer(PAYOUT, name).payload()).contains(1);
    assertThat(node.timers().search(TimerQuery.ALL.withPrefix(name))).hasSizeGreaterThan(2);
    assertThat(node.timers().search(TimerQuery.ALL.withType("payout").page(null, 1))).hasSize(1);
    assertThat(runs.tryAcquire(3, 1, TimeUnit.MINUTES)).isTrue();
    runOrderedJob(node, pool, name + "-ordered");
    runWorkflow(node, name);
    node.deleteJob(jobKey(name));
    assertThat(node.runs().list(RunQuery.ALL)).isNotEmpty();
    assertThat(node.runs().list(RunQuery.ALL.withJob(Key.of(name)))).hasSize(2);
    assertThat(node.runs().list(RunQuery.ALL.withOutcome(Outcome.FAILED))).isEmpty();
    assertThat(node.runs().waiting(Key.of(name))).isEmpty();
    assertThat(node.cluster().queues()).hasSize(1);
    assertThat(node.cluster().listJobMetrics()).hasSize(3);
  }

  private void runOrderedJob(Belfry node, DataSource pool, String name) throws Exception {
    LocalDate date = LocalDate.now(ZoneOffset.UTC).minusDays(1);
    JobOptions options =
        JobOptions.NONE.withOverlap(Overlap.ORDERED).withRetention(Duration.ofDays(400));
    node.scheduleJob(
        job(name, options),
        newTrigger()
            .withIdentity(name)
            .startAt(Date.from(LATER))
            .withSchedule(BelfrySchedule.cron("@daily").inZone(ZoneOffset.UTC))
            .build());
    node.runs().runForDate(Key.of(name), date, false);
    assertThat(runs.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
    try (PostgresStore store = PostgresStore.open(pool, BelfryBuilder.DEFAULT_CLUSTER)) {
      new RetentionTask(store.database(), store.tables()).apply();
      assertThat(
              new OccurrenceQueries(store.database(), store.tables())
                  .list(List.of(Key.of(name)), date, date)
                  .occurrences()
                  .get(Key.of(name)))
          .hasSize(1);
    }
    node.deleteJob(jobKey(name));
  }

  private void runShards(Belfry node, String name, JobOptions options, int shardCount)
      throws Exception {
    node.addJob(job(name, options), false, true);
    UUID parent = node.runs().runNow(Key.of(name), "{}");
    assertThat(runs.tryAcquire(shardCount, 1, TimeUnit.MINUTES)).isTrue();
    RunQuery running = RunQuery.ALL.withJob(Key.of(name)).withOutcome(Outcome.RUNNING);
    waitUntilAsserted(() -> assertThat(node.runs().list(running)).isEmpty());
    assertThat(node.runs().shards(Key.of(name), parent)).hasSize(shardCount);
  }

  private static void runWorkflow(Belfry node, String key) {
    node.addTimer(WORKFLOW.newTimer(key, "", Instant.EPOCH));
    RunQuery suspended =
        RunQuery.ALL
            .withOutcome(Outcome.SUSPENDED)
            .withOccurrence(node.findTimer(WORKFLOW, key).details().orElseThrow().occurrence());
    waitUntilAsserted(() -> assertThat(node.runs().list(suspended)).isNotEmpty());
    assertThat(node.sendSignal(suspended.occurrence(), "approved", null))
        .isEqualTo(SignalReceipt.Status.ACCEPTED);
    waitUntilAsserted(
        () -> assertThat(node.findTimer(WORKFLOW, key).state()).isEqualTo(TimerState.FINISHED));
    assertThat(node.sendSignal(WORKFLOW, key, "approved", null))
        .isEqualTo(SignalReceipt.Status.DUPLICATE);
    assertThat(node.steps().list(suspended.occurrence())).hasSize(2);
  }

  private static long number(Statement sql, String query) throws SQLException {
    try (ResultSet rows = sql.executeQuery(query)) {
      rows.next();
      return rows.getLong(1);
    }
  }
}
