package dev.belfry.jdbc.internal.table;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.internal.limit.LimitValues;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/** The pending attempts in the trigger table. */
public final class AttemptTable {
  private static final String INSERT =
      """
      INSERT INTO belfry.trigger (kind, state, paused, key, lane, due_at, node_name, id, nominal_at, %s)
      SELECT 'ATTEMPT', 'READY', false, key, lane, due_at, node_name, %s
      FROM (SELECT unnest(:key::text[]) AS key, unnest(:lane::bigint[]) AS lane, unnest(:due_at::bigint[]) AS due_at,
          unnest(:shard_node_name::text[]) AS node_name, %s) n
      """
          .formatted(AttemptColumns.NAMES, AttemptColumns.VALUES, AttemptColumns.ARRAYS);

  private static final Sql INSERT_OR_FAIL = new Sql(INSERT);
  private static final Sql INSERT_OR_REPORT =
      new Sql(INSERT + "ON CONFLICT DO NOTHING RETURNING key");

  private static final Sql UPDATE_STATE =
      new Sql(
          """
          UPDATE belfry.trigger t SET state = n.state, paused = n.paused, problem = n.problem
          FROM unnest(:ctid::tid[], :state::text[], :paused::boolean[], :problem::text[]) n(address, state, paused, problem)
          WHERE t.ctid = n.address
          """);

  /** It rewrites rows that look unpaused too, because a claim may be pausing them. */
  private static final Sql RESUME_OF_TRIGGERS =
      new Sql(
          """
          UPDATE belfry.trigger t SET paused = false
          WHERE t.key >= :low AND t.key < :high AND EXISTS (SELECT FROM unnest(:lows::text[], :highs::text[]) r(low, high)
              WHERE t.trigger_key >= r.low AND t.trigger_key < r.high OFFSET 0)
          """);

  /** A claim can pause an attempt that was added after a resume began, and before it committed. */
  private static final Sql RESUME_UNHELD =
      new Sql(
          """
          UPDATE belfry.trigger SET paused = false WHERE ctid = ANY (ARRAY(
              SELECT a.ctid FROM belfry.trigger a WHERE a.key >= :low AND a.key < :high AND a.paused
                  AND NOT EXISTS (SELECT FROM belfry.job j WHERE j.key = a.job_key AND j.paused OFFSET 0)
                  AND NOT EXISTS (SELECT FROM belfry.trigger t WHERE t.key = a.trigger_key AND t.paused OFFSET 0)
                  AND NOT EXISTS (SELECT FROM belfry.paused_group g WHERE g.cluster = :cluster AND g.kind <> 'TRIGGER'
                      AND g.name IN ('', split_part(a.job_key, E'\\1', 2)) OFFSET 0)
              FOR NO KEY UPDATE SKIP LOCKED))
          """);

  private static final Sql RENAME_TRIGGER =
      new Sql(
          "UPDATE belfry.trigger SET trigger_key = :trigger_key WHERE key >= :low AND key < :high AND trigger_id = :trigger_id");

  private static final Sql HOLD_SHARDS =
      new Sql(
          """
          UPDATE belfry.trigger SET state = 'AWAITS_PARENT' WHERE parent = ANY (:parents::uuid[]) AND state || '' = 'READY'
          """);

  private static final Sql RELEASE_SHARDS =
      new Sql(
          """
          WITH released AS (
              UPDATE belfry.trigger SET state = 'READY' WHERE parent = ANY (:parents::uuid[]) AND state = 'AWAITS_PARENT'
              RETURNING lane, due_at)
          SELECT lane, min(due_at) FROM released GROUP BY lane
          """);

  private static final Sql WAKE =
      new Sql(
          """
          UPDATE belfry.trigger SET due_at = :now
          WHERE key = :key AND due_at + 0 > :now AND suspension::json ->> 'signal' = :signal
          RETURNING lane
          """);

  private final StoredKeys keys;
  private final LaneTable lanes;

  AttemptTable(StoredKeys keys, LaneTable lanes) {
    this.keys = keys;
    this.lanes = lanes;
  }

  /** Adds attempts, and returns how many of their occurrences had one pending already. */
  public int insert(Tx tx, List<PendingAttempt> attempts, OnConflict onConflict) {
    Map<Long, Long> soonest = new HashMap<>();
    Map<UUID, Long> subLanes = new HashMap<>();
    for (PendingAttempt pending : attempts) {
      long subLane = selectSubLane(tx, pending);
      subLanes.put(pending.attempt().occurrence(), subLane);
      soonest.merge(subLane, pending.dueAt().toEpochMilli(), Math::min);
    }
    Sql sql = onConflict == OnConflict.REPORT ? INSERT_OR_REPORT : INSERT_OR_FAIL;
    Function<PendingAttempt, String> key =
        pending -> keys.encodeAttempt(pending.attempt().occurrence());
    Set<String> taken =
        onConflict.insert(
            tx,
            attempts,
            key,
            chunk ->
                AttemptColumns.bind(sql.over(chunk), keys, PendingAttempt::attempt)
                    .stringColumn("key", key)
                    .longColumn(
                        "lane",
                        pending -> requireNonNull(subLanes.get(pending.attempt().occurrence())))
                    .instantColumn("due_at", PendingAttempt::dueAt));
    lanes.notifyDue(tx, soonest);
    return taken.size();
  }

  private long selectSubLane(Tx tx, PendingAttempt pending) {
    Attempt attempt = pending.attempt();
    return lanes.selectSubLane(
        lanes.register(tx, attempt.job().spec(), attempt),
        keys.encode(attempt.job().key()),
        attempt.cause() == Cause.MANUAL,
        LimitValues.find(attempt.job(), attempt.data()));
  }

  /** Locks the pending attempts of these occurrences. */
  public List<AttemptRow> lock(Tx tx, Collection<UUID> occurrences) {
    return occurrences.isEmpty()
        ? List.of()
        : tx.query(
            TriggerTable.select(occurrences.stream().map(keys::encodeAttempt).toList(), true),
            AttemptRow::read);
  }

  /** Makes an occurrence's pending attempt due, if it is suspended for this signal. */
  public void wake(Tx tx, UUID occurrence, String signal) {
    Call wake =
        WAKE.with("key", keys.encodeAttempt(occurrence))
            .with("signal", signal)
            .with("now", tx.now());
    tx.queryFirst(wake, Row::getLong)
        .ifPresent(lane -> lanes.notifyDue(tx, Map.of(lane, tx.now().toEpochMilli())));
  }

  /** Writes the new states of locked rows. */
  public void update(Tx tx, List<AttemptRow> rows) {
    tx.runChunked(
        rows,
        chunk ->
            UPDATE_STATE
                .over(chunk)
                .stringColumn("ctid", AttemptRow::ctid)
                .stringColumn("state", row -> row.state().phase())
                .booleanColumn("paused", row -> row.state().paused())
                .stringColumn("problem", row -> row.state().problem()));
  }

  /** Lets claims decide again on the attempts of triggers that are not paused any more. */
  public void resumeOfTriggers(Tx tx, List<StoredKeys.Range> triggers) {
    if (!triggers.isEmpty()) {
      tx.run(
          StoredKeys.bindRange(
              StoredKeys.bindRange(RESUME_OF_TRIGGERS, triggers), keys.rangeOfAttempts()));
      lanes.notifyRefresh(tx);
    }
  }

  /** Resumes the paused attempts that no pause concerns. */
  public void resumeUnheld(Tx tx) {
    tx.run(StoredKeys.bindRange(RESUME_UNHELD.call(), keys.rangeOfAttempts()));
  }

  public void renameTrigger(Tx tx, UUID triggerId, String newKey) {
    tx.run(
        StoredKeys.bindRange(
            RENAME_TRIGGER.with("trigger_key", newKey).with("trigger_id", triggerId),
            keys.rangeOfAttempts()));
  }

  /** Keeps claims from the pending shards of parents that are pending themselves. */
  public void holdShards(Tx tx, List<UUID> parents) {
    tx.runChunked(parents, chunk -> HOLD_SHARDS.over(chunk).stringColumn("parents", id -> id));
  }

  /** Lets claims take the held shards of parents that have started. */
  public void releaseShards(Tx tx, List<UUID> parents) {
    if (!parents.isEmpty()) {
      lanes.notifyDue(tx, RELEASE_SHARDS.over(parents).stringColumn("parents", id -> id));
    }
  }
}
