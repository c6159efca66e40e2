package dev.belfry.jdbc.internal.table;

import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.model.Key;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A row of the trigger table, which holds all that can fall due. */
public sealed interface DueRow permits TriggerRow, AttemptRow {
  /** The columns of both kinds. Those that only an attempt has are last. */
  String COLUMNS =
      """
      t.kind, t.ctid, t.key, t.lane, t.job_key, t.state, t.paused, t.problem, t.due_at, \
      t.nominal_at, t.previous_at, t.fired, t.id, t.priority, t.data, t.metadata, \
      t.plan, t.start_at, t.end_at, t.description, t.version, t.watermark, t.origin, t.declared, \
      t.first_due_at, t.next_at, t.lost_start, t.business_date, t.previous_business_date, t.trigger_key, t.trigger_id, t.cause, t.completion_action, \
      t.attempt, t.failures, t.crashes, t.spec, t.durable, t.job_data, t.suspension, \
      t.parent, t.shard_index, t.shard_count, t.shard_node, t.node_name\
      """;

  /** For lists that show no job data, of which each row may have megabytes. */
  String COLUMNS_WITHOUT_DATA = COLUMNS.replaceAll("t\\.(job_)?data", "'{}'::text");

  /** The row's address, which is valid while this transaction has it locked and unchanged. */
  String ctid();

  String key();

  long lane();

  String jobKey();

  Key job();

  int priority();

  /** The trigger's job data, as JSON. */
  String data();

  /** Whether it is a manual run or an operator's retry. */
  boolean isManual();

  /** Null unless it is scheduled. */
  @Nullable Instant dueAt();

  /** Why its JSON cannot be parsed, in which case its state holds a placeholder. */
  @Nullable IllegalArgumentException error();

  static DueRow read(Row row) throws SQLException {
    return row.getString().equals("TRIGGER")
        ? TriggerRow.readColumns(row)
        : AttemptRow.readColumns(row);
  }
}
