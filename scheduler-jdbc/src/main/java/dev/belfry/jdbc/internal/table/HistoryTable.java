package dev.belfry.jdbc.internal.table;

import dev.belfry.internal.json.Json;
import dev.belfry.internal.lifecycle.Effect;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.TimerKey;
import dev.belfry.time.Skipped;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The history rows of occurrences that no node ran. */
public final class HistoryTable {
  private static final Sql INSERT =
      new Sql(
          """
          WITH inserted AS (
          INSERT INTO belfry.history (id, cluster, ended_at, occurrence, job_key, trigger_key, attempt, cause, outcome,
              scheduled_at, business_date, previous_business_date, error, skipped_through, skipped_count, parent, shard_index, shard_count, shard_node, node_name, timer_data, attempt_json)
          SELECT belfry.run_id(:at), :cluster, :at, n.*
          FROM unnest(:occurrence::uuid[], :job_key::text[], :trigger_key::text[], :attempt::bigint[], :cause::text[],
              :outcome::text[], :scheduled_at::bigint[], :business_date::bigint[], :previous_business_date::bigint[],
              :error::text[], :skipped_through::bigint[], :skipped_count::bigint[],
              :parent::uuid[], :shard_index::bigint[], :shard_count::bigint[], :shard_node::bigint[], :shard_node_name::text[],
              :timer_data::text[], :attempt_json::text[]) n
          RETURNING *)
          INSERT INTO belfry.attention SELECT * FROM inserted WHERE attempt_json IS NOT NULL
          """);

  private static final Sql COPY_TO_ATTENTION =
      new Sql(
          "INSERT INTO belfry.attention SELECT * FROM belfry.history WHERE cluster = :cluster AND id = ANY (:ids::bigint[])");

  private static final Sql DELETE_ATTENTION =
      new Sql(
          "DELETE FROM belfry.attention WHERE cluster = :cluster AND id = ANY (:ids::bigint[])");
  private final StoredKeys keys;

  HistoryTable(StoredKeys keys) {
    this.keys = keys;
  }

  public void insert(Tx tx, List<Effect.RecordOccurrence> entries) {
    if (entries.isEmpty()) {
      return;
    }
    // Each chunk takes the next millisecond, which keeps ids apart after the counter has wrapped.
    AtomicLong at = new AtomicLong(tx.now().toEpochMilli());
    tx.runChunked(
        entries,
        chunk ->
            ShardColumns.bind(
                    INSERT.over(chunk),
                    Effect.RecordOccurrence::shard,
                    Effect.RecordOccurrence::shardCount)
                .stringColumn("occurrence", Effect.RecordOccurrence::occurrence)
                .stringColumn("job_key", entry -> keys.encode(entry.job()))
                .stringColumn("trigger_key", entry -> keys.encodeNullable(entry.trigger()))
                .longColumn("attempt", Effect.RecordOccurrence::attemptNumber)
                .stringColumn("cause", Effect.RecordOccurrence::cause)
                .stringColumn("outcome", Effect.RecordOccurrence::outcome)
                .instantColumn("scheduled_at", Effect.RecordOccurrence::scheduled)
                .dateColumns(Effect.RecordOccurrence::dates)
                .stringColumn(
                    "error", entry -> Limits.truncate(entry.reason(), Limits.MAX_REPORT_LENGTH))
                .instantColumn(
                    "skipped_through",
                    entry -> entry.skipped() == null ? null : entry.skipped().to())
                .nullableLongColumn("skipped_count", HistoryTable::getSkippedCount)
                .stringColumn("timer_data", HistoryTable::getTimerPayload)
                .stringColumn(
                    "attempt_json",
                    entry -> entry.awaiting() == null ? null : Json.write(entry.awaiting()))
                .with("at", at.getAndIncrement()));
  }

  /** Copies rows to the table where they await an operator, which retention leaves alone. */
  public void copyToAttention(Tx tx, List<Long> ids) {
    tx.runChunked(ids, chunk -> COPY_TO_ATTENTION.call().withLongs("ids", chunk));
  }

  /** Records that these runs await no operator any more. */
  public static void clearAwaiting(Tx tx, List<Long> ids) {
    tx.runChunked(ids, chunk -> DELETE_ATTENTION.call().withLongs("ids", chunk));
  }

  private static @Nullable Long getSkippedCount(Effect.RecordOccurrence entry) {
    Skipped range = entry.skipped();
    return range == null || range.count() < 0 ? null : (Long) range.count();
  }

  private static @Nullable String getTimerPayload(Effect.RecordOccurrence entry) {
    Key trigger = entry.trigger();
    return trigger != null && entry.shard() == null && TimerKey.isTimerGroup(trigger.group())
        ? entry.data()
        : null;
  }
}
