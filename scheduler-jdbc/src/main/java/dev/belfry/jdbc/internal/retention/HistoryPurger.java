package dev.belfry.jdbc.internal.retention;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.RunTable;
import dev.belfry.jdbc.internal.table.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Deletes expired history, one chunk in each transaction.
 *
 * <p>The cluster's pass walks the primary key and stores how far it has come, so it visits a row
 * that its job keeps longer only once. Jobs with a retention of their own are purged through the
 * index by job, and only when their oldest row has expired.
 *
 * <p>The rows that an unfinished occurrence needs stay. The cluster's pass lists their jobs in
 * {@code job_retention}, so that they are visited again.
 */
public record HistoryPurger(
    Database database, Tables tables, Instant now, Duration clusterRetention) {
  /** A run keeps its id in history, so the stored position must stay below every running one. */
  private static final Sql FIND_START =
      new Sql(
          """
          SELECT id - 1, (SELECT min(id) - 1 FROM belfry.run WHERE cluster = :cluster) FROM belfry.history
          WHERE cluster = :cluster AND id > (SELECT purged_through FROM belfry.cluster WHERE id = :cluster) AND id < :before
          ORDER BY id LIMIT 1
          """);

  private static final Sql MOVE_HORIZON =
      new Sql(
          "UPDATE belfry.cluster SET history_since = :cutoff WHERE id = :cluster AND history_since < :cutoff");

  private static final Sql MOVE_POSITION =
      new Sql(
          "UPDATE belfry.cluster SET purged_through = :id WHERE id = :cluster AND purged_through < :id");

  private static final String SCANNED_COLUMNS =
      "ctid AS address, id, job_key, occurrence, parent, trigger_key, outcome";

  /**
   * Whether the occurrence of a row {@code s} is in progress or awaits an operator, and needs the
   * row: a parent for its outcome, and a timer to be found by its key and to keep that key in use.
   */
  private static final String IS_NEEDED =
"""
(s.parent IS NOT NULL OR (s.outcome <> 'SUCCEEDED' AND belfry.is_timer_key(s.trigger_key) IS TRUE))
AND (EXISTS (SELECT FROM belfry.trigger t WHERE t.key = :attempt_prefix || coalesce(s.parent, s.occurrence)::text OFFSET 0)
    OR coalesce(s.parent, s.occurrence) IN (SELECT r.occurrence FROM belfry.run r WHERE r.cluster = :cluster)
    OR EXISTS (SELECT FROM belfry.attention a WHERE a.occurrence = coalesce(s.parent, s.occurrence) AND a.cluster + 0 = :cluster OFFSET 0))
""";

  private static final Sql PURGE_BY_ID =
      new Sql(
          """
          WITH scanned AS MATERIALIZED (
              SELECT %s FROM belfry.history
              WHERE cluster = :cluster AND id > :after AND id < :before ORDER BY id LIMIT :limit),
          expired AS MATERIALIZED (
              SELECT address, job_key, %s AS needed FROM scanned s
              WHERE NOT EXISTS (SELECT FROM belfry.job_retention WHERE job_key = s.job_key OFFSET 0)),
          listed AS (
              INSERT INTO belfry.job_retention (cluster, job_key, history_since, purge_at)
              SELECT :cluster, job_key, (SELECT history_since FROM belfry.cluster WHERE id = :cluster), 0
              FROM expired WHERE needed GROUP BY job_key ORDER BY job_key ON CONFLICT DO NOTHING),
          deleted AS (
              DELETE FROM belfry.history WHERE ctid = ANY (ARRAY(SELECT address FROM expired WHERE NOT needed))
              RETURNING occurrence)
          SELECT max(id), count(*) = :limit, %s FROM scanned
          """
              .formatted(SCANNED_COLUMNS, IS_NEEDED, StepPurger.OCCURRENCES_WITH_STEPS));

  private static final Sql PURGE_BY_JOB =
      new Sql(
          """
          WITH scanned AS MATERIALIZED (
              SELECT h.* FROM unnest(:job_key::text[], :after::bigint[], :before::bigint[]) n(job_key, after, before),
                  LATERAL (SELECT %s FROM belfry.history
                           WHERE job_key = n.job_key AND id > n.after AND id < n.before ORDER BY id LIMIT :limit) h
              LIMIT :limit),
          deleted AS (
              DELETE FROM belfry.history WHERE ctid = ANY (ARRAY(SELECT address FROM scanned s WHERE NOT (%s)))
              RETURNING occurrence)
          SELECT job_key, max(id), %s FROM scanned GROUP BY job_key
          """
              .formatted(SCANNED_COLUMNS, IS_NEEDED, StepPurger.OCCURRENCES_WITH_STEPS));

  /** A walk of the primary key that goes on after the id {@code after}. */
  private record Walk(long after, long maxPosition) {}

  private record ClusterChunk(long lastId, boolean isFull, List<String> occurrencesWithSteps) {}

  private record JobChunk(String jobKey, long lastId, List<String> occurrencesWithSteps) {}

  public void purgeHistory() {
    Optional<Walk> walk =
        database.queryFirst(
            FIND_START.with("before", RunTable.firstIdAt(now.minus(clusterRetention))),
            row ->
                new Walk(row.getLong(), requireNonNullElse(row.getNullableLong(), Long.MAX_VALUE)));
    while (walk.isPresent() && !Thread.currentThread().isInterrupted()) {
      Walk from = walk.get();
      walk = database.write(Database.TimeoutProfile.FAIL_FAST, tx -> purgeClusterChunk(tx, from));
    }
    Map<String, Long> lastIdByJob = new HashMap<>();
    while (!Thread.currentThread().isInterrupted()
        && database.write(
            Database.TimeoutProfile.FAIL_FAST, tx -> purgeJobChunk(tx, lastIdByJob))) {
      // Each chunk is a transaction of its own.
    }
  }

  private Optional<Walk> purgeClusterChunk(Tx tx, Walk walk) {
    Instant cutoff = now.minus(clusterRetention);
    tx.run(MOVE_HORIZON.with("cutoff", cutoff));
    ClusterChunk chunk =
        tx.query(
                PURGE_BY_ID
                    .with("attempt_prefix", tables.keys().rangeOfAttempts().low())
                    .with("after", walk.after())
                    .with("before", RunTable.firstIdAt(cutoff))
                    .with("limit", Tx.CHUNK_SIZE),
                row -> new ClusterChunk(row.getLong(), row.getBoolean(), row.getStrings()))
            .getFirst();
    StepPurger.purgeOccurrences(tx, tables.keys(), chunk.occurrencesWithSteps());
    tx.run(MOVE_POSITION.with("id", Math.min(chunk.lastId(), walk.maxPosition())));
    return chunk.isFull()
        ? Optional.of(new Walk(chunk.lastId(), walk.maxPosition()))
        : Optional.empty();
  }

  /** Returns whether any job was due. {@code lastIdByJob} says how far this pass has scanned. */
  private boolean purgeJobChunk(Tx tx, Map<String, Long> lastIdByJob) {
    List<JobRetentionTable.Entry> due = JobRetentionTable.lockDue(tx, tables, now);
    if (due.isEmpty()) {
      return false;
    }
    List<JobChunk> chunks =
        tx.query(
            PURGE_BY_JOB
                .over(due)
                .stringColumn("job_key", JobRetentionTable.Entry::jobKey)
                .longColumn("after", entry -> lastIdByJob.getOrDefault(entry.jobKey(), 0L))
                .longColumn(
                    "before",
                    entry ->
                        RunTable.firstIdAt(
                            now.minusMillis(
                                requireNonNullElse(
                                    entry.retentionMillis(), clusterRetention.toMillis()))))
                .with("attempt_prefix", tables.keys().rangeOfAttempts().low())
                .with("limit", Tx.CHUNK_SIZE),
            row -> new JobChunk(row.getString(), row.getLong(), row.getStrings()));
    if (!chunks.isEmpty()) {
      // Each row has the occurrences of the whole statement.
      StepPurger.purgeOccurrences(tx, tables.keys(), chunks.getFirst().occurrencesWithSteps());
    }
    chunks.forEach(chunk -> lastIdByJob.put(chunk.jobKey(), chunk.lastId()));
    JobRetentionTable.scheduleNextPurge(tx, due, lastIdByJob, now, clusterRetention);
    return true;
  }
}
