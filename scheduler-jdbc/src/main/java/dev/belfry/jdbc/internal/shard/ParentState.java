package dev.belfry.jdbc.internal.shard;

import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Attempt;
import java.util.List;
import java.util.UUID;

/** The state of a parent's latest attempt. It is stable while the parent's lock is held. */
sealed interface ParentState {

  record Pending() implements ParentState {}

  record Running(boolean cancelled) implements ParentState {}

  /** It did not succeed, and may be retried or settled. */
  record Ended(long run, Attempt attempt) implements ParentState {}

  /** It was settled, was cancelled while it was pending, or is not in history any more. */
  record Closed() implements ParentState {}

  /** A parent that awaits an operator can outlive its history row. */
  Sql LATEST_ATTEMPT =
      new Sql(
          """
          SELECT running, id, cancelled, attempt_json FROM (
              SELECT true AS running, p.id, p.attempt, p.stop IS NOT NULL AS cancelled, NULL AS attempt_json
              FROM belfry.run p WHERE p.node = 0 AND p.occurrence = :parent::uuid
              UNION ALL
              SELECT false, p.id, p.attempt, false, p.attempt_json FROM belfry.attention p
              WHERE p.occurrence = :parent::uuid AND p.shard_count IS NOT NULL AND p.parent IS NULL
              UNION ALL
              SELECT false, p.id, p.attempt, false, p.attempt_json FROM belfry.history p
              WHERE p.occurrence = :parent::uuid AND (p.attempt > 1 OR p.outcome <> 'SUCCEEDED')) attempts
          ORDER BY running DESC, attempt DESC, id DESC LIMIT 1
          """);

  static ParentState read(Tx tx, Tables tables, UUID parent) {
    // The row lock waits for a claim of the parent, whose run the next statement then sees.
    if (!tables.attempts().lock(tx, List.of(parent)).isEmpty()) {
      return new Pending();
    }
    return tx.<ParentState>queryFirst(
            LATEST_ATTEMPT.with("parent", parent.toString()),
            row -> {
              boolean running = row.getBoolean();
              long id = row.getLong();
              boolean cancelled = row.getBoolean();
              String json = row.getNullableString();
              if (running) {
                return new Running(cancelled);
              }
              Attempt last = json == null ? null : Json.read(json, Attempt.class);
              return last == null || last.shardCount() == null ? new Closed() : new Ended(id, last);
            })
        .orElseGet(Closed::new);
  }
}
