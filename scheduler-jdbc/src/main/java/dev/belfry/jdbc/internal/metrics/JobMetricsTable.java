package dev.belfry.jdbc.internal.metrics;

import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.model.JobMetrics;
import java.util.Collection;
import java.util.List;

/**
 * Derives each job's metrics from other tables, so that a completion writes nothing for them.
 *
 * <p>A last success is read from history. {@link #checkpoint} copies it to {@code job_success}
 * before retention can delete it, and notes how far it has read, which bounds the rows that a later
 * query reads for a job that keeps failing.
 */
public final class JobMetricsTable {
  /** The expression and the predicate are those of the index {@code job_with_metrics}. */
  private static final String JOBS =
      """
      (SELECT j.key FROM (VALUES (1), (2)) ranks(rank),
          LATERAL (SELECT j.key FROM belfry.job j
              WHERE (j.durable OR j.has_timers OR j.recurring) AND j.key >= :low AND j.key < :high
                  AND ranks.rank = CASE WHEN j.recurring OR j.has_timers OR j.origin IS NOT NULL
                      OR split_part(j.key, chr(1), 2) = 'timers' THEN 1 ELSE 2 END
              ORDER BY j.key LIMIT :limit) j
       ORDER BY ranks.rank, j.key LIMIT :limit) j
      LEFT JOIN LATERAL (SELECT s.succeeded_at, s.checked_id FROM belfry.job_success s WHERE s.job_key = j.key LIMIT 1) s ON true
      """;

  private static final String LAST_SUCCESS =
      """
      greatest(s.succeeded_at, (SELECT h.ended_at FROM belfry.history h
          WHERE h.job_key = j.key AND h.id > coalesce(s.checked_id, 0) AND h.outcome = 'SUCCEEDED' AND h.parent IS NULL
          ORDER BY h.id DESC LIMIT 1))
      """;

  /**
   * The limit and the test for null are opaque to the planner, which would otherwise expect few
   * rows and sort all of a job's timers.
   */
  private static final Sql LIST =
      new Sql(
          """
          SELECT j.key, %s,
              (SELECT t.due_at FROM (SELECT t.due_at, t.kind, t.paused, t.state FROM belfry.trigger t
                   WHERE t.job_key = j.key AND t.nominal_at IS NOT NULL AND num_nulls(t.parent) > 0
                  ORDER BY t.nominal_at LIMIT (SELECT 1000)) t
               WHERE t.kind = 'TRIGGER' AND NOT t.paused AND t.state <> 'STOPPED' AND t.due_at IS NOT NULL LIMIT 1),
              (SELECT count(*) FROM (SELECT FROM belfry.attention a WHERE a.job_key = j.key LIMIT :max_awaiting) a)
          FROM %s
          """
              .formatted(LAST_SUCCESS, JOBS));

  /**
   * A run's id is that of its claim, so the checkpoint stays below every run that can still end.
   */
  private static final Sql CHECKPOINT =
      new Sql(
          """
          INSERT INTO belfry.job_success AS stored (job_key, succeeded_at, checked_id)
          SELECT j.key, %s, (SELECT least(min(id), (belfry.now_us(:cluster) / 1000 - 60000) << 20) - 1
                             FROM belfry.run WHERE cluster = :cluster)
          FROM %s ORDER BY j.key
          ON CONFLICT (job_key) DO UPDATE
          SET succeeded_at = greatest(stored.succeeded_at, excluded.succeeded_at), checked_id = excluded.checked_id
          """
              .formatted(LAST_SUCCESS, JOBS));

  private static final Sql PURGE =
      new Sql(
          """
          DELETE FROM belfry.job_success s WHERE s.job_key >= :low AND s.job_key < :high
              AND NOT EXISTS (SELECT FROM belfry.job j WHERE j.key = s.job_key OFFSET 0)
          """);

  /** The flag only selects jobs for metrics, which is not worth waiting for a lock. */
  private static final Sql MARK_RECURRING =
      new Sql(
          """
          UPDATE belfry.job SET recurring = true WHERE key = ANY (ARRAY(
              SELECT key FROM belfry.job WHERE key = ANY (:keys::text[]) AND recurring IS NULL FOR NO KEY UPDATE SKIP LOCKED))
          """);

  private JobMetricsTable() {}

  public static List<JobMetrics> list(Database database, StoredKeys keys) {
    return database.query(
        bindJobs(LIST, keys).with("max_awaiting", JobMetrics.MAX_AWAITING_COUNT),
        row ->
            new JobMetrics(
                StoredKeys.decode(row.getString()),
                row.getNullableInstant(),
                row.getNullableInstant(),
                row.getInt()));
  }

  /** Stores each last success, and deletes those of jobs that no longer exist. */
  public static void checkpoint(Database database, StoredKeys keys) {
    database.execute(tx -> tx.run(bindJobs(CHECKPOINT, keys)));
    database.execute(tx -> tx.run(StoredKeys.bindRange(PURGE.call(), keys.rangeOfCluster())));
  }

  /** Must accompany storing triggers. It runs no statement unless one of them recurs. */
  public static void markRecurringJobs(Tx tx, Collection<TriggerRow> triggers) {
    tx.runChunked(
        triggers.stream()
            .filter(row -> !row.state().definition().timing().firesOnce())
            .map(TriggerRow::jobKey)
            .distinct()
            .toList(),
        chunk -> MARK_RECURRING.call().withStrings("keys", chunk));
  }

  private static Call bindJobs(Sql sql, StoredKeys keys) {
    return StoredKeys.bindRange(sql.with("limit", JobMetrics.MAX_JOB_COUNT), keys.rangeOfCluster());
  }
}
