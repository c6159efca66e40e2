package dev.belfry.benchmarks;

import dev.belfry.model.Limits;
import dev.belfry.server.document.Document;
import dev.belfry.server.jobsfile.Attachments;
import dev.belfry.server.jobsfile.JobsFile;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Fills a database for the dashboard. The millions of rows are written by SQL, to save minutes. */
final class DashboardFixture {
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final int DAYS = 7;
  private static final int RECURRING = 1_000;

  /** Daily jobs for the grid. Each but the first runs after the one before it. */
  private static final int DAILY = 20;

  private DashboardFixture() {}

  /**
   * The timers fall due over a day, a tenth as many jobs have no trigger, and five times as many
   * runs fill a week. Every failed timer awaits an operator.
   */
  static void populate(Database database, int timers) throws SQLException {
    long now = System.currentTimeMillis();
    try (InProcessServer service = new InProcessServer(database)) {
      String file =
          IntStream.range(0, RECURRING)
              .mapToObj(i ->
                  "  - {name: job-%d, handler: report, triggers: [{cron: \"0 %d/%d * * * ?\", calendars: [bank]}]}\n"
                      .formatted(i, i % 10, 10 + i % 50))
              .collect(
                  Collectors.joining(
                      "", "calendars: [{name: bank, weekend: [sun]}]\njobs:\n", formatDailyJobs()));
      service
          .store()
          .definitions()
          .apply(
              JobsFile.parse(Document.parse("jobs", file), null, Attachments.NONE)
                  .change(service.store(), false));
      service.node().addTimer(dev.belfry.Timer.of("order", "expire", Instant.ofEpochMilli(now)));
    }
    database.execute(
        """
        INSERT INTO belfry.trigger (id, lane, due_at, nominal_at, start_at, fired, version, priority, paused,
                                    key, job_key, state, plan, data)
        SELECT gen_random_uuid(), lane, at, at, at, fired, version, priority, paused,
               key || '-' || i, job_key, state, plan, data
        FROM belfry.trigger, generate_series(1::bigint, %1$d) i, LATERAL (SELECT %2$d + i * %3$d / %1$d AS at) t
        WHERE key LIKE '%%order';
        INSERT INTO belfry.job (version, durable, paused, key, spec, data)
        SELECT version, durable, paused, replace(key, 'timers', 'tenants') || '-' || i, spec, data
        FROM belfry.job, generate_series(1, %1$d / 10) i WHERE key LIKE '%%expire';
        INSERT INTO belfry.history (id, cluster, scheduled_at, started_at, ended_at, occurrence, attempt,
                                    job_key, trigger_key, cause, outcome, node_name, error)
        SELECT at << 20 | i %% 1048576, c.id, at - i %% 40, at, at + i %% 90, lpad(to_hex(i), 32, '0')::uuid, 1,
               c.id || CASE WHEN i %% 10 = 0 THEN E'\\1DEFAULT\\1job-' || i / 10 %% %5$d ELSE E'\\1timers\\1expire' END,
               c.id || E'\\1timers\\1done-' || i, 'SCHEDULE', CASE WHEN i %% 97 = 0 THEN 'FAILED' ELSE 'SUCCEEDED' END,
               'node-' || i %% 2, CASE WHEN i %% 97 = 0 THEN 'java.net.ConnectException: Connection refused' END
        FROM belfry.cluster c, generate_series(1::bigint, 5 * %1$d) i,
             LATERAL (SELECT %2$d - (5 * %1$d - i) * %4$d * %3$d / (5 * %1$d) AS at) t
        """
            .formatted(timers, now, DAY, DAYS, RECURRING));
    addFailuresAndShards(database);
    // Autovacuum would have done this during the week that the fixture simulates.
    database.execute("VACUUM ANALYZE");
  }

  private static String formatDailyJobs() {
    return IntStream.range(1, DAILY)
        .mapToObj(i ->
            "  - {name: day-%d, group: ledger, handler: report, after: [ledger/day-%d]}\n"
                .formatted(i, i - 1))
        .collect(
            Collectors.joining(
                "",
                "  - {name: day-0, group: ledger, handler: report, shards: %d, triggers: [{cron: \"0 0 0 * * ?\", start: 2020-01-01}]}\n"
                    .formatted(Limits.MAX_SHARD_COUNT),
                ""));
  }

  /**
   * Adds the failures that need attention, and a failed occurrence with the most shards that a job
   * can have.
   */
  private static void addFailuresAndShards(Database database) throws SQLException {
    database.execute(
        """
        INSERT INTO belfry.attention SELECT * FROM belfry.history WHERE outcome = 'FAILED' AND job_key LIKE '%%expire';
        UPDATE belfry.job SET failing = true WHERE key LIKE '%%job-%%';
        INSERT INTO belfry.history (id, cluster, scheduled_at, started_at, ended_at, occurrence, attempt, job_key, cause, outcome,
                                    parent, shard_index, shard_count)
        SELECT last.id + 1 + i, c.id, at, at, at + i, md5(i::text)::uuid, 1, c.id || E'\\1ledger\\1day-0', 'SCHEDULE',
               CASE WHEN i < 2 THEN 'FAILED' ELSE 'SUCCEEDED' END, CASE WHEN i > 0 THEN md5('0')::uuid END, nullif(i, 0) - 1, %1$d
        FROM belfry.cluster c, (SELECT max(id) AS id, max(ended_at) AS at FROM belfry.history) last, generate_series(0, %1$d) i
        """
            .formatted(Limits.MAX_SHARD_COUNT));
  }
}
