package dev.belfry.jdbc.internal.report;

import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The table {@code backlog_sample}, from which the backlog chart is drawn. */
public final class BacklogSamples {
  private static final Duration RESOLUTION = Duration.ofMinutes(1);
  private static final Duration RETENTION = Duration.ofDays(8);

  /** The jobs with the most due work have a row each, and all others share one. */
  private static final int MAX_JOB_ROWS = 10;

  private static final Sql RECORD =
      new Sql(
          """
          WITH purged AS (DELETE FROM belfry.backlog_sample WHERE cluster = :cluster AND sampled_at < :cutoff)
          INSERT INTO belfry.backlog_sample AS s (cluster, sampled_at, job_key, due)
          SELECT :cluster, :minute, n.job_key, n.due FROM unnest(:job_key::text[], :due::bigint[]) n(job_key, due) ORDER BY n.job_key
          ON CONFLICT (cluster, sampled_at, job_key) DO UPDATE SET due = excluded.due WHERE s.due < excluded.due
          """);

  private static final Sql PEAKS =
      new Sql(
          """
          SELECT sampled_at / :width * :width, max(due)::bigint FROM (
              SELECT sampled_at, sum(due) AS due FROM belfry.backlog_sample
              WHERE cluster = :cluster AND sampled_at >= :from GROUP BY sampled_at) s
          GROUP BY 1
          """);

  private final Database database;
  private final StoredKeys keys;

  public BacklogSamples(PostgresStore store) {
    database = store.database();
    keys = store.tables().keys();
  }

  /**
   * Records the due work of each job at {@code now}, and deletes the samples that no chart shows.
   */
  public void record(Instant now, Map<Key, Long> dueByJob) {
    Map<String, Long> rows = new HashMap<>(Map.of("", 0L));
    dueByJob.entrySet().stream()
        .sorted(Map.Entry.<Key, Long>comparingByValue().reversed())
        .forEachOrdered(job ->
            rows.merge(
                rows.size() > MAX_JOB_ROWS ? "" : keys.encode(job.getKey()),
                job.getValue(),
                Long::sum));
    Call call =
        RECORD
            .over(List.copyOf(rows.entrySet()))
            .stringColumn("job_key", Map.Entry::getKey)
            .longColumn("due", Map.Entry::getValue)
            .with("minute", now.toEpochMilli() / RESOLUTION.toMillis() * RESOLUTION.toMillis())
            .with("cutoff", now.minus(RETENTION));
    database.execute(tx -> tx.run(call));
  }

  /**
   * The highest sample of each bucket that has one, by the bucket's start in epoch milliseconds.
   */
  public Map<Long, Long> listPeaks(Instant from, Duration width) {
    return database
        .query(
            PEAKS.with("from", from).with("width", width.toMillis()),
            row -> Map.entry(row.getLong(), row.getLong()))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
