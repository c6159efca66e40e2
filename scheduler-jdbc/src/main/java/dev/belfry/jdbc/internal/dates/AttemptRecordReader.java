package dev.belfry.jdbc.internal.dates;

import dev.belfry.internal.dates.JobRecords;
import dev.belfry.internal.dates.JobRecords.AttemptRecord;
import dev.belfry.internal.dates.JobSchedule;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.RunTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.Cause;
import dev.belfry.model.Outcome;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads a job's attempts for a range of business dates. History has no index by scheduled time, so
 * the job's rows are read from the newest back to the first that can be in the range.
 */
public final class AttemptRecordReader {
  private static final String HISTORY =
      """
      SELECT * FROM belfry.history WHERE job_key >= :job_key AND job_key <= :job_key AND id >= :first_id %s
      ORDER BY job_key DESC, id DESC\
      """;

  private static final String RECENT = HISTORY.formatted("");

  /** Sharded occurrences have an index of their own, because their shards can fill the limit. */
  private static final String RECENT_PARENTS =
      HISTORY.formatted("AND shard_count IS NOT NULL AND parent IS NULL") + " LIMIT :limit";

  /**
   * One statement, so that an attempt that moves from one table to the next is seen. An occurrence
   * that waits for upstream jobs has the attempt number 0.
   */
  private static final Sql ATTEMPTS =
      new Sql(
          """
          SELECT * FROM (
              SELECT id, occurrence, trigger_key, scheduled_at, business_date, previous_business_date, skipped_through,
                   attempt, cause, outcome, false
               FROM (SELECT * FROM (%s LIMIT :limit) recent WHERE shard_count IS NULL UNION ALL (%s)) h
              UNION ALL (SELECT id, occurrence, trigger_key, scheduled_at, business_date, previous_business_date, NULL,
                   attempt, cause, outcome, true
               FROM belfry.attention WHERE job_key = :job_key AND scheduled_at BETWEEN :from AND :to AND parent IS NULL LIMIT :limit)
              UNION ALL SELECT id, occurrence, trigger_key, scheduled_at, business_date, previous_business_date, NULL,
                   attempt, cause, 'RUNNING', false
               FROM belfry.run WHERE cluster = :cluster AND job_key = :job_key AND parent IS NULL
              UNION ALL (SELECT NULL, id, trigger_key, nominal_at, business_date, previous_business_date, NULL,
                   attempt, cause, NULL, false
               FROM belfry.trigger WHERE job_key = :job_key AND nominal_at BETWEEN :from AND :to AND kind = 'ATTEMPT'
                   AND parent IS NULL LIMIT :limit)
              UNION ALL (SELECT NULL, occurrence, NULL, scheduled_at, business_date, previous_business_date, NULL,
                   0, 'DEPENDENCY', NULL, false
               FROM belfry.arrival WHERE job_key = :job_key AND scheduled_at BETWEEN :from AND :to AND NOT released LIMIT :limit)) a
          WHERE scheduled_at <= :to AND coalesce(skipped_through, scheduled_at) >= :from
          """
              .formatted(RECENT, RECENT_PARENTS));

  /** The start of the job's history, or of the part that {@link #ATTEMPTS} reads. */
  private static final Sql HISTORY_START =
      new Sql(
          """
          SELECT greatest(belfry.get_history_start(:cluster, :job_key), (
              SELECT (least(id, (SELECT min(id) FROM (%s) parents)) >> 20) + 1 FROM (%s OFFSET :limit LIMIT 1) unread))
          """
              .formatted(RECENT_PARENTS, RECENT));

  private AttemptRecordReader() {}

  /** {@code limit} is the most rows that are read from each table. */
  public static JobRecords readRecords(
      Tx tx, StoredKeys keys, JobSchedule schedule, LocalDate from, LocalDate to, int limit) {
    Function<Sql, Call> bind =
        sql ->
            sql.with("job_key", keys.encode(schedule.job().key()))
                .with("first_id", RunTable.firstIdAt(schedule.getEarliestClaimTime(from)))
                .with("from", from.atStartOfDay(ZoneOffset.MAX).toInstant())
                .with("to", to.plusDays(1).atStartOfDay(ZoneOffset.MIN).toInstant())
                .with("limit", limit);
    Tx.Deferred<AttemptRecord> attempts =
        tx.defer(bind.apply(ATTEMPTS), AttemptRecordReader::readAttempt);
    Tx.Deferred<Instant> historyStart = tx.defer(bind.apply(HISTORY_START), Row::getInstant);
    return new JobRecords(attempts.get(), historyStart.get().getFirst());
  }

  public static AttemptRecord readAttempt(Row row) throws SQLException {
    return new AttemptRecord(
        row.getNullableLong(),
        row.getUuid(),
        StoredKeys.decodeNullable(row.getNullableString()),
        row.getInstant(),
        row.getNullableDates(),
        row.getNullableInstant(),
        row.getInt(),
        Cause.valueOf(row.getString()),
        Optional.ofNullable(row.getNullableString()).map(Outcome::valueOf).orElse(null),
        row.getBoolean());
  }
}
