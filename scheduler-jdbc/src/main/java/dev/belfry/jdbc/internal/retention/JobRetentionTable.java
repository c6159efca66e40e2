package dev.belfry.jdbc.internal.retention;

import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.JobDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The jobs whose history does not follow the cluster's retention. A row outlives its job for as
 * long as the job has history.
 */
public final class JobRetentionTable {
  /** A row is visited at least this often, to notice a job that was deleted or created again. */
  private static final Duration MAX_VISIT_INTERVAL = Duration.ofDays(1);

  private static final int JOBS_PER_CHUNK = 200;

  /** A job's retention; null if it follows the cluster's again. */
  record Entry(String jobKey, @Nullable Long retentionMillis) {}

  private static final Sql UPSERT =
      new Sql(
          """
          INSERT INTO belfry.job_retention (cluster, job_key, retention, history_since, purge_at)
          SELECT :cluster, n.*, (SELECT history_since FROM belfry.cluster WHERE id = :cluster), 0
          FROM unnest(:job_key::text[], :retention::bigint[]) n ORDER BY 2
          ON CONFLICT (job_key) DO UPDATE SET retention = excluded.retention, purge_at = 0
          """);

  private static final Sql LOCK_DUE =
      new Sql(
          """
          SELECT job_key, retention FROM belfry.job_retention WHERE cluster = :cluster AND purge_at <= :now
          ORDER BY purge_at LIMIT :limit FOR UPDATE SKIP LOCKED
          """);

  /** A job that follows the cluster's retention is due in each pass, since that can change. */
  private static final Sql RESCHEDULE =
      new Sql(
          """
          UPDATE belfry.job_retention r SET retention = n.retention,
              history_since = CASE WHEN n.last_id > 0 THEN greatest(r.history_since, :now - coalesce(n.retention, :retention_of_cluster))
                  ELSE r.history_since END,
              purge_at = least(:now + CASE WHEN n.retention IS NULL THEN 1 ELSE least(n.retention, :max_interval) END,
                  (SELECT (id >> 20) + 1 + coalesce(n.retention, :retention_of_cluster) FROM belfry.history
                   WHERE job_key = n.job_key AND id > n.last_id ORDER BY id LIMIT 1))
          FROM unnest(:job_key::text[], :retention::bigint[], :last_id::bigint[]) n(job_key, retention, last_id)
          WHERE r.job_key = ANY (ARRAY[n.job_key])
          """);

  /** A row stays while it says more than the cluster does about the start of the job's history. */
  private static final Sql DELETE_UNUSED =
      new Sql(
          """
          DELETE FROM belfry.job_retention r WHERE job_key = ANY (:job_keys::text[]) AND history_since < :cutoff
              AND NOT EXISTS (SELECT FROM belfry.job WHERE key = r.job_key OFFSET 0)
              AND NOT EXISTS (SELECT FROM belfry.history WHERE job_key = r.job_key OFFSET 0)
              AND NOT EXISTS (SELECT FROM belfry.attention WHERE job_key = r.job_key OFFSET 0)
              AND NOT EXISTS (SELECT FROM belfry.trigger WHERE job_key = r.job_key OFFSET 0)
              AND job_key NOT IN (SELECT job_key FROM belfry.run WHERE cluster = :cluster)
          """);

  private JobRetentionTable() {}

  /** Stores the retention of jobs that have been given one, or whose retention has changed. */
  public static void updateRetention(Tx tx, StoredKeys keys, List<JobDefinition> jobs) {
    tx.runChunked(
        jobs,
        chunk ->
            UPSERT
                .over(chunk)
                .stringColumn("job_key", job -> keys.encode(job.key()))
                .nullableLongColumn("retention", JobRetentionTable::getMillis));
  }

  /**
   * Locks some of the jobs that may have expired history. The definition of a job that exists
   * decides.
   */
  static List<Entry> lockDue(Tx tx, Tables tables, Instant now) {
    List<Entry> due =
        tx.query(
            LOCK_DUE.with("now", now).with("limit", JOBS_PER_CHUNK),
            row -> new Entry(row.getString(), row.getNullableLong()));
    Map<String, JobRow> jobs =
        tables.jobs().read(tx, due.stream().map(Entry::jobKey).toList(), JobTable.LockMode.NONE);
    return due.stream()
        .map(entry -> {
          JobRow job = jobs.get(entry.jobKey());
          return job == null || job.error() != null
              ? entry
              : new Entry(entry.jobKey(), getMillis(job.state().definition()));
        })
        .toList();
  }

  /**
   * Sets when each locked row is next due, and deletes those that are of no further use.
   *
   * @param lastIdByJob for each job that had expired rows in this pass, the last that was scanned
   */
  static void scheduleNextPurge(
      Tx tx,
      List<Entry> entries,
      Map<String, Long> lastIdByJob,
      Instant now,
      Duration clusterRetention) {
    tx.run(
        RESCHEDULE
            .over(entries)
            .stringColumn("job_key", Entry::jobKey)
            .nullableLongColumn("retention", Entry::retentionMillis)
            .longColumn("last_id", entry -> lastIdByJob.getOrDefault(entry.jobKey(), 0L))
            .with("now", now)
            .with("retention_of_cluster", clusterRetention.toMillis())
            .with("max_interval", MAX_VISIT_INTERVAL.toMillis()));
    tx.run(
        DELETE_UNUSED
            .with("cutoff", now.minus(clusterRetention))
            .withStrings("job_keys", entries.stream().map(Entry::jobKey).toList()));
  }

  private static @Nullable Long getMillis(JobDefinition job) {
    Duration retention = job.spec().options().retention();
    return retention == null ? null : (Long) Math.max(1, retention.toMillis());
  }
}
