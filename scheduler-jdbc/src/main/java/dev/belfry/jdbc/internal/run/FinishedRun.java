package dev.belfry.jdbc.internal.run;

import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.ShardColumns;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.Cause;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.time.BusinessDates;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A row of the history or attention table, as an operator's action reads it.
 *
 * @param attemptJson null unless it is an attempt that may be retried
 */
record FinishedRun(
    long id,
    UUID occurrence,
    Key job,
    @Nullable Key trigger,
    int attemptNumber,
    Cause cause,
    Outcome outcome,
    Instant scheduled,
    @Nullable BusinessDates dates,
    @Nullable String attemptJson,
    ShardColumns shardColumns) {
  private static final String LOCK =
      """
      SELECT r.* FROM unnest(:ids::bigint[]) n(id),
      LATERAL (SELECT id, occurrence, job_key, trigger_key, attempt, cause, outcome, scheduled_at, business_date, previous_business_date, attempt_json,
                      parent, shard_index, shard_count, shard_node, node_name
               FROM belfry.%s WHERE cluster = :cluster AND id = n.id FOR UPDATE) r
      """;

  private static final Sql LOCK_ATTENTION = new Sql(LOCK.formatted("attention"));
  private static final Sql LOCK_HISTORY = new Sql(LOCK.formatted("history"));

  /** Locks those of the runs that await an operator. {@code ids} ascend, to avoid deadlocks. */
  static Map<Long, FinishedRun> lockAwaiting(Tx tx, List<Long> ids) {
    return lock(tx, LOCK_ATTENTION, ids);
  }

  /** Locks the runs that exist. One that awaits an operator can outlive its history row. */
  static Map<Long, FinishedRun> lockAll(Tx tx, List<Long> ids) {
    Map<Long, FinishedRun> runs = lock(tx, LOCK_HISTORY, ids);
    runs.putAll(lockAwaiting(tx, ids));
    return runs;
  }

  private static Map<Long, FinishedRun> lock(Tx tx, Sql sql, List<Long> ids) {
    Map<Long, FinishedRun> runs = new HashMap<>();
    tx.query(sql.call().withLongs("ids", ids), FinishedRun::read)
        .forEach(run -> runs.put(run.id(), run));
    runs.values().removeIf(run -> !ScopeContext.getScope().includesJob(run.job()));
    return runs;
  }

  private static FinishedRun read(Row row) throws SQLException {
    return new FinishedRun(
        row.getLong(),
        row.getUuid(),
        StoredKeys.decode(row.getString()),
        StoredKeys.decodeNullable(row.getNullableString()),
        row.getInt(),
        Cause.valueOf(row.getString()),
        Outcome.valueOf(row.getString()),
        row.getInstant(),
        row.getNullableDates(),
        row.getNullableString(),
        ShardColumns.read(row));
  }

  /** A dependent job has no trigger to backfill, so a retry is its way to make up an occurrence. */
  boolean isUnstartedDependent() {
    return attemptJson == null
        && getParent() == null
        && cause == Cause.DEPENDENCY
        && (outcome == Outcome.SKIPPED || outcome == Outcome.CANCELLED);
  }

  /** The whole occurrence, if this is a shard. */
  @Nullable UUID getParent() {
    return shardColumns.shard() == null ? null : shardColumns.shard().parent();
  }
}
