package dev.belfry.jdbc.internal.report;

import dev.belfry.jdbc.internal.dates.CoverageCheck;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.time.CalendarDefinition;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what needs an operator, grouped by job. No call reads more than a fixed number of rows. */
public final class AttentionQueries {
  /** The jobs that are listed for each cause. */
  public static final int MAX_JOBS = 100;

  /** The rows that one call counts, divided among the jobs that it finds. */
  private static final int MAX_COUNTED_ROWS = 100_000;

  /** The latest attempts of a failing job that are searched for its last success. */
  private static final int MAX_SCANNED_ATTEMPTS = 100;

  /**
   * The runs of one job that share a cause, and the latest of them.
   *
   * @param capped whether there may be more than {@code count}
   */
  public record RunGroup(
      Key job,
      long count,
      boolean capped,
      long latestRun,
      Instant latestEnded,
      @Nullable String latestError) {}

  /** The triggers and pending attempts of one job that are in the ERROR state. */
  public record ErrorGroup(Key job, long count, boolean capped, @Nullable String problem) {}

  /**
   * The condition that the attention row {@code a} is not the parent of a shard that awaits an
   * operator. Such a parent follows the retry or settlement of its shards, so only they count.
   */
  static final String IS_COUNTED =
      """
      (a.shard_count IS NULL OR a.parent IS NOT NULL
       OR NOT EXISTS (SELECT FROM belfry.attention shard WHERE shard.parent = a.occurrence OFFSET 0))\
      """;

  /** The recursion skips from job to job, so that no job's rows hide another's. */
  private static final Sql AWAITING =
      new Sql(
          """
          WITH RECURSIVE found(job_key) AS (
              (SELECT job_key FROM belfry.attention a WHERE outcome = :outcome AND job_key >= :low AND job_key < :high AND %1$s
               ORDER BY job_key LIMIT 1)
              UNION ALL
              SELECT (SELECT a.job_key FROM belfry.attention a
                      WHERE a.outcome = :outcome AND a.job_key > found.job_key AND a.job_key < :high AND %1$s ORDER BY a.job_key LIMIT 1)
              FROM found WHERE found.job_key IS NOT NULL),
          listed AS (SELECT job_key FROM found WHERE job_key IS NOT NULL LIMIT :jobs),
          budget AS (SELECT :rows / greatest(count(*), 1) AS cap FROM listed)
          SELECT l.job_key, c.count, c.count = b.cap, c.latest, a.ended_at, left(a.error, 1000) FROM listed l, budget b,
          LATERAL (SELECT count(*), max(id) AS latest FROM (SELECT id FROM belfry.attention a
                       WHERE outcome = :outcome AND job_key = l.job_key AND %1$s ORDER BY id DESC LIMIT b.cap) a) c,
          LATERAL (SELECT ended_at, error FROM belfry.attention WHERE cluster = :cluster AND id = c.latest LIMIT 1) a
          """
              .formatted(IS_COUNTED));

  private static final Sql AWAITING_IDS =
      new Sql(
          "SELECT id FROM belfry.attention a WHERE outcome = :outcome AND job_key = :job_key AND %s ORDER BY id LIMIT :limit"
              .formatted(IS_COUNTED));

  /**
   * The last attempt of each occurrence that has failed since the latest success of the job j. A
   * range in place of an equality leaves the planner no index but the job's.
   */
  private static final String FAILURES =
      """
      SELECT DISTINCT ON (occurrence) id, position FROM (
          SELECT id, occurrence, outcome, row_number() OVER (ORDER BY id DESC) AS position
          FROM (SELECT * FROM (SELECT id, occurrence, outcome, parent FROM belfry.history
                    WHERE cluster = :cluster AND job_key <= j.key AND (job_key, id) > (j.key, coalesce((
                        SELECT id FROM (SELECT id, outcome, parent FROM belfry.history
                            WHERE cluster = :cluster AND job_key >= j.key AND job_key <= j.key
                            ORDER BY job_key DESC, id DESC LIMIT :rows + :shard_rows) s
                        WHERE outcome = 'SUCCEEDED' AND parent IS NULL LIMIT 1), 0))
                    ORDER BY job_key DESC, id DESC LIMIT :rows + :shard_rows) h
                WHERE parent IS NULL LIMIT :rows) h) h
      WHERE outcome IN ('FAILED', 'TIMED_OUT') ORDER BY occurrence, id DESC
      """;

  private static final Sql FAILING =
      new Sql(
          """
          SELECT j.key, c.count, c.position = :rows, c.latest, h.ended_at, left(h.error, 1000)
          FROM (SELECT key FROM belfry.job WHERE failing AND key >= :low AND key < :high ORDER BY key LIMIT :jobs) j,
          LATERAL (SELECT count(*), max(id) AS latest, max(position) AS position FROM (%s) f) c,
          LATERAL (SELECT ended_at, error FROM belfry.history WHERE cluster = :cluster AND id = c.latest LIMIT 1) h
          """
              .formatted(FAILURES));

  private static final Sql FAILURE_IDS =
      new Sql(
          "SELECT f.id FROM (SELECT :job_key::text COLLATE \"C\" AS key) j, LATERAL (%s) f ORDER BY f.id"
              .formatted(FAILURES));

  private static final Sql IN_ERROR =
      new Sql(
          """
          WITH RECURSIVE found(job_key) AS (
              (SELECT job_key FROM belfry.trigger WHERE state = 'ERROR' AND job_key >= :low AND job_key < :high ORDER BY job_key LIMIT 1)
              UNION ALL
              SELECT (SELECT t.job_key FROM belfry.trigger t
                      WHERE t.state = 'ERROR' AND t.job_key > found.job_key AND t.job_key < :high ORDER BY t.job_key LIMIT 1)
              FROM found WHERE found.job_key IS NOT NULL)
          SELECT l.job_key, c.count, c.count = :rows, c.problem
          FROM (SELECT job_key FROM found WHERE job_key IS NOT NULL LIMIT :jobs) l,
          LATERAL (SELECT count(*), min(left(problem, 1000)) AS problem FROM (SELECT problem FROM belfry.trigger
                   WHERE state = 'ERROR' AND job_key = l.job_key LIMIT :rows) t) c
          """);

  private static final Sql IS_CLUSTER_PAUSED =
      new Sql(
          "SELECT EXISTS (SELECT FROM belfry.paused_group WHERE cluster = :cluster AND kind = 'ALL')");

  private final Database database;
  private final StoredKeys keys;

  public AttentionQueries(PostgresStore store) {
    database = store.database();
    keys = store.tables().keys();
  }

  /** The runs with this outcome that await an operator. A null {@code job} stands for all jobs. */
  public List<RunGroup> listAwaiting(@Nullable Key job, Outcome outcome) {
    return database.query(
        bindJobs(AWAITING, job).with("outcome", outcome).with("rows", MAX_COUNTED_ROWS),
        AttentionQueries::readRunGroup);
  }

  /** The ids of the oldest {@code limit} runs of one group of {@link #listAwaiting}. */
  public List<Long> listAwaitingIds(Key job, Outcome outcome, int limit) {
    return database.query(
        AWAITING_IDS
            .with("job_key", keys.encode(job))
            .with("outcome", outcome)
            .with("limit", limit),
        Row::getLong);
  }

  /**
   * The recurring jobs whose latest occurrence failed, with their failures since their last
   * success.
   */
  public List<RunGroup> listFailing(@Nullable Key job) {
    return database.query(
        bindJobs(FAILING, job)
            .with("rows", MAX_SCANNED_ATTEMPTS)
            .with("shard_rows", HistoryQueries.MAX_SKIPPED_SHARD_ROWS),
        AttentionQueries::readRunGroup);
  }

  /**
   * The ids of one group of {@link #listFailing}, oldest first, among its latest {@code limit}
   * attempts.
   */
  public List<Long> listFailureIds(Key job, int limit) {
    return database.query(
        FAILURE_IDS
            .with("job_key", keys.encode(job))
            .with("rows", limit)
            .with("shard_rows", HistoryQueries.MAX_SKIPPED_SHARD_ROWS),
        Row::getLong);
  }

  public List<ErrorGroup> listInError(@Nullable Key job) {
    return database.query(
        bindJobs(IN_ERROR, job).with("rows", MAX_COUNTED_ROWS / MAX_JOBS),
        row ->
            new ErrorGroup(
                StoredKeys.decode(row.getString()),
                row.getLong(),
                row.getBoolean(),
                row.getNullableString()));
  }

  /** Whether all triggers were paused, and have not been resumed together since. */
  public boolean isClusterPaused() {
    return database.query(IS_CLUSTER_PAUSED.call(), Row::getBoolean).getFirst();
  }

  public List<CalendarDefinition> listExpiringCalendars() {
    return database.write(tx -> CoverageCheck.listExpiring(tx, keys));
  }

  private Call bindJobs(Sql sql, @Nullable Key job) {
    return StoredKeys.bindRange(
        sql.with("jobs", MAX_JOBS), job == null ? keys.rangeOfUserKeys() : keys.rangeOfKey(job));
  }

  private static RunGroup readRunGroup(Row row) throws SQLException {
    return new RunGroup(
        StoredKeys.decode(row.getString()),
        row.getLong(),
        row.getBoolean(),
        row.getLong(),
        row.getInstant(),
        row.getNullableString());
  }
}
