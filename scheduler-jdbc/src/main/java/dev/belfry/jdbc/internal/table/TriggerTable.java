package dev.belfry.jdbc.internal.table;

import static dev.belfry.jdbc.internal.sql.Call.nullIfDefault;
import static java.util.Objects.requireNonNull;

import dev.belfry.internal.lane.SubLanes;
import dev.belfry.internal.lifecycle.Phase;
import dev.belfry.internal.lifecycle.Snapshot;
import dev.belfry.internal.lifecycle.TriggerSnapshot;
import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Limits;
import dev.belfry.time.Cursor;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The triggers and timers in the trigger table, and the statements that serve both kinds of row.
 */
public final class TriggerTable {
  /** Two, so that one being paused or removed meanwhile does not break the chain of wake-ups. */
  private static final int UNBLOCKED_PER_COMPLETION = 2;

  /** Ends the period in which a limit held back the row {@code t}, if that is still open. */
  public static final String END_LIMIT_DELAY =
      "limited_until = coalesce(t.limited_until, CASE WHEN t.limited_since IS NOT NULL THEN belfry.now_us(:cluster) / 1000 END)";

  private static final String INSERT =
      """
      INSERT INTO belfry.trigger AS t (key, id, lane, job_key, state, paused, nominal_at, due_at, previous_at, fired, watermark,
          plan, start_at, end_at, priority, data, description, version, origin, declared, calendars, metadata, problem)
      SELECT key, id, lane, coalesce(job_key, :usual_job_key), coalesce(state, 'READY'),
          (:catch_pauses AND EXISTS (SELECT FROM belfry.paused_group WHERE cluster = :cluster)
              AND belfry.starts_paused(:cluster, key, coalesce(job_key, :usual_job_key))) OR paused,
          coalesce(nominal_at, due_at), due_at, previous_at, coalesce(fired, 0), watermark, coalesce(plan, :usual_plan),
          coalesce(start_at, due_at), end_at, coalesce(priority, 5), coalesce(data, '{}'), description,
          coalesce(version, (SELECT nextval('belfry.definition_version'))), origin, declared, calendars, metadata, problem
      FROM (SELECT unnest(:key::text[]) AS key, unnest(:id::uuid[]) AS id, unnest(:lane::bigint[]) AS lane,
          unnest(:job_key::text[]) AS job_key, unnest(:state::text[]) AS state, unnest(:paused::boolean[]) AS paused,
          unnest(:nominal_at::bigint[]) AS nominal_at, unnest(:due_at::bigint[]) AS due_at,
          unnest(:previous_at::bigint[]) AS previous_at, unnest(:fired::bigint[]) AS fired,
          unnest(:watermark::bigint[]) AS watermark, unnest(:plan::text[]) AS plan,
          unnest(:start_at::bigint[]) AS start_at, unnest(:end_at::bigint[]) AS end_at,
          unnest(:priority::bigint[]) AS priority, unnest(:data::text[]) AS data,
          unnest(:description::text[]) AS description, unnest(:version::bigint[]) AS version,
          unnest(:origin::text[]) AS origin, unnest(:declared::text[]) AS declared,
          unnest(:calendars::text[]) AS calendars, unnest(:metadata::text[]) AS metadata,
          unnest(:problem::text[]) AS problem) n
      """;

  private static final Map<OnConflict, Sql> INSERTS =
      Map.of(
          OnConflict.FAIL,
          new Sql(INSERT),
          OnConflict.REPORT,
          new Sql(INSERT + "ON CONFLICT DO NOTHING RETURNING key"),
          OnConflict.OVERWRITE,
          new Sql(
              INSERT
                  + """
                  ON CONFLICT (key) DO UPDATE SET id = excluded.id, lane = excluded.lane, job_key = excluded.job_key,
                      state = excluded.state, paused = excluded.paused, nominal_at = excluded.nominal_at,
                      due_at = excluded.due_at, previous_at = excluded.previous_at, fired = excluded.fired,
                      watermark = excluded.watermark, plan = excluded.plan, start_at = excluded.start_at,
                      end_at = excluded.end_at, priority = excluded.priority, data = excluded.data,
                      description = excluded.description, version = excluded.version, origin = excluded.origin,
                      declared = excluded.declared, calendars = excluded.calendars, metadata = excluded.metadata,
                      problem = excluded.problem, %s
                  """
                      .formatted(END_LIMIT_DELAY)));

  private static final String SELECT =
      "SELECT " + DueRow.COLUMNS + " FROM belfry.trigger t WHERE t.key = ANY (:keys::text[])";

  private static final Sql READ = new Sql(SELECT);
  private static final Sql LOCK = new Sql(SELECT + " ORDER BY t.key FOR UPDATE");

  /** Also returns a row that was claimed after the statement's snapshot, because it locks it. */
  private static final String SELECT_SCHEDULED =
      """
      SELECT %s FROM belfry.trigger t WHERE t.key = ANY (ARRAY(
          SELECT key FROM belfry.trigger WHERE key = ANY (:keys::text[]) AND due_at IS NOT NULL))
      """
          .formatted(DueRow.COLUMNS);

  private static final Sql LOCK_SCHEDULED = new Sql(SELECT_SCHEDULED + "ORDER BY t.key FOR UPDATE");
  private static final Sql LOCK_SCHEDULED_OR_SKIP =
      new Sql(SELECT_SCHEDULED + "FOR UPDATE SKIP LOCKED");
  private static final int MAX_LOCK_ATTEMPTS = 10;

  private static final Sql UPDATE_STATE =
      new Sql(
          """
          UPDATE belfry.trigger t SET state = coalesce(n.state, 'READY'), paused = n.paused,
              nominal_at = coalesce(n.nominal_at, n.due_at), due_at = n.due_at, previous_at = n.previous_at,
              fired = coalesce(n.fired, 0), watermark = n.watermark, problem = n.problem,
              plan = coalesce(n.plan, t.plan), start_at = coalesce(n.start_at, t.start_at),
              %s
          FROM (SELECT unnest(:ctid::tid[]) AS address, unnest(:state::text[]) AS state, unnest(:paused::boolean[]) AS paused,
              unnest(:nominal_at::bigint[]) AS nominal_at, unnest(:due_at::bigint[]) AS due_at,
              unnest(:previous_at::bigint[]) AS previous_at, unnest(:fired::bigint[]) AS fired,
              unnest(:watermark::bigint[]) AS watermark, unnest(:problem::text[]) AS problem,
              unnest(:plan::text[]) AS plan, unnest(:start_at::bigint[]) AS start_at) n
          WHERE t.ctid = n.address
          """
              .formatted(END_LIMIT_DELAY));

  /** The commonest update, a punctual last firing, without the join of {@link #UPDATE_STATE}. */
  private static final Sql FINISH =
      new Sql(
          """
          UPDATE belfry.trigger SET state = 'FINISHING', watermark = nominal_at, nominal_at = NULL, due_at = NULL,
              previous_at = due_at, fired = fired + 1
          WHERE ctid = ANY (:ctid::tid[])
          """);

  private static final Sql SET_LANE =
      new Sql(
          """
          UPDATE belfry.trigger t SET lane = n.lane, state = 'READY'
          FROM unnest(:ctid::tid[], :lane::bigint[]) n(address, lane)
          WHERE t.ctid = n.address
          """);

  private static final Sql DELETE =
      new Sql("DELETE FROM belfry.trigger WHERE ctid = ANY (:ctid::tid[])");

  /** A row keeps the slot of its sub-lane; see {@link SubLanes#SLOT_BITS}. */
  private static final Sql FOLLOW_JOBS =
      new Sql(
          """
          UPDATE belfry.trigger t SET problem = NULL,
              lane = n.lane # coalesce((SELECT t.lane # l.id FROM belfry.lane l WHERE l.cluster = :cluster
                  AND l.id BETWEEN t.lane >> 22 << 22 AND t.lane | 4194303 LIMIT 1), 0),
              state = CASE WHEN t.state NOT IN ('ERROR', 'BLOCKED', 'LIMITED', 'HELD') THEN t.state
                  WHEN t.due_at IS NULL THEN 'EXHAUSTED' ELSE 'READY' END
          FROM unnest(:job_key::text[], :lane::bigint[]) n(job_key, lane)
          WHERE t.job_key = ANY (ARRAY[n.job_key]) AND (t.lane >> 22 <> n.lane >> 22 OR t.state IN ('ERROR', 'BLOCKED', 'LIMITED', 'HELD'))
          """);

  private static final Sql STOP_ALL =
      new Sql(
          """
          UPDATE belfry.trigger SET state = 'STOPPED', nominal_at = NULL, due_at = NULL
          WHERE job_key = ANY (:job_keys::text[]) AND kind = 'TRIGGER'
          """);

  private static final Sql UNBLOCK =
      new Sql(
          """
          WITH woken AS (
              UPDATE belfry.trigger SET state = 'READY' WHERE ctid = ANY (ARRAY(
                  SELECT first.ctid FROM unnest(:job_keys::text[]) j(key),
                  LATERAL (SELECT t.ctid FROM belfry.trigger t WHERE t.job_key = j.key AND t.state = 'BLOCKED'
                      ORDER BY t.due_at, t.priority DESC LIMIT :count FOR NO KEY UPDATE SKIP LOCKED) first))
              RETURNING lane, due_at)
          SELECT lane, min(due_at) FROM woken GROUP BY lane
          """);

  /** A locked row with the state that it is to get. */
  public record Update(TriggerRow row, TriggerSnapshot state) {
    /** Whether a misfire policy has rewritten the timing. */
    boolean changesTiming() {
      return !state.definition().timing().equals(row.state().definition().timing());
    }

    boolean isPunctualLastFiring() {
      Cursor before = row.state().cursor();
      return state.phase() == Phase.FINISHING
          && before.due() != null
          && state.paused() == row.state().paused()
          && state.cursor().count() == before.count() + 1
          && before.due().equals(state.cursor().previous())
          && Objects.equals(before.nominal(), state.watermark())
          && !changesTiming();
    }
  }

  private final LaneTable lanes;

  TriggerTable(LaneTable lanes) {
    this.lanes = lanes;
  }

  public static Call select(Collection<String> keys, boolean lock) {
    return (lock ? LOCK : READ).call().withStrings("keys", keys);
  }

  /** Locks the triggers that exist, and returns them by key. */
  public Map<String, TriggerRow> lock(Tx tx, Collection<String> triggerKeys) {
    return query(tx, LOCK, triggerKeys);
  }

  /**
   * As {@link #lock}, for the triggers that have a next time. It does not keep the lock of a
   * trigger that was claimed meanwhile, which would block the release or the completion of that
   * run.
   */
  public Map<String, TriggerRow> lockScheduled(
      Tx tx, Collection<String> triggerKeys, boolean waitsForLocks) {
    Sql sql = waitsForLocks ? LOCK_SCHEDULED : LOCK_SCHEDULED_OR_SKIP;
    Map<String, TriggerRow> locked =
        tx.retryInSavepoint(
            MAX_LOCK_ATTEMPTS,
            () -> query(tx, sql, triggerKeys),
            rows -> rows.values().stream().allMatch(row -> row.dueAt() != null));
    locked.values().removeIf(row -> row.dueAt() == null);
    return locked;
  }

  /** Selects rows for {@link TriggerRow#read}, without locking them. */
  public static Call select(Collection<String> triggerKeys) {
    return READ.call().withStrings("keys", triggerKeys);
  }

  public Map<String, TriggerRow> read(Tx tx, Collection<String> triggerKeys) {
    return query(tx, READ, triggerKeys);
  }

  private static Map<String, TriggerRow> query(Tx tx, Sql sql, Collection<String> triggerKeys) {
    Map<String, TriggerRow> rows = new LinkedHashMap<>();
    for (List<String> chunk : Tx.splitIntoChunks(List.copyOf(new TreeSet<>(triggerKeys)))) {
      tx.query(sql.call().withStrings("keys", chunk), TriggerRow::read)
          .forEach(row -> rows.put(row.key(), row));
    }
    rows.values().forEach(row -> ScopeContext.requireChangeable(row.state().definition()));
    return rows;
  }

  /**
   * Stores rows, notifies the nodes, and returns the keys that were taken.
   *
   * @param catchPauses whether a row in a paused group is stored paused
   */
  public Set<String> insert(
      Tx tx, List<TriggerRow> rows, OnConflict onConflict, boolean catchPauses) {
    Sql sql = requireNonNull(INSERTS.get(onConflict));
    Set<String> taken =
        onConflict.insert(
            tx,
            rows,
            TriggerRow::key,
            chunk ->
                bindState(sql.over(chunk), TriggerRow::state)
                    .stringColumn("key", TriggerRow::key)
                    .longColumn("lane", TriggerRow::lane)
                    .stringColumn("id", row -> row.state().id())
                    .mostlyConstantColumn("job_key", TriggerRow::jobKey)
                    .mostlyConstantColumn(
                        "plan",
                        row -> JsonColumnCodec.PLAN.write(row.state().definition().timing().plan()))
                    .instantColumn(
                        "start_at",
                        row ->
                            nullIfDefault(row.state().definition().timing().start(), row.dueAt()))
                    .instantColumn("end_at", row -> row.state().definition().timing().end())
                    .nullableLongColumn("priority", row -> nullIfDefault((long) row.priority(), 5L))
                    .stringColumn(
                        "data",
                        row ->
                            nullIfDefault(row.state().definition().data(), JobDefinition.NO_DATA))
                    .stringColumn("description", row -> row.state().definition().description())
                    .nullableLongColumn(
                        "version",
                        row -> nullIfDefault(row.state().version(), Snapshot.NEXT_VERSION))
                    .stringColumn("origin", row -> row.state().origin())
                    .stringColumn(
                        "declared", row -> JsonColumnCodec.writeNullable(row.state().declared()))
                    .stringColumn("calendars", TriggerTable::encodeCalendarNames)
                    .stringColumn(
                        "metadata",
                        row -> JsonColumnCodec.writeMetadata(row.state().definition().metadata()))
                    .with("catch_pauses", catchPauses));
    notifyDue(tx, rows);
    return taken;
  }

  private static <R> Call.Rows<R> bindState(Call.Rows<R> rows, Function<R, TriggerSnapshot> of) {
    return rows.stringColumn("state", row -> nullIfDefault(of.apply(row).phase(), Phase.READY))
        .booleanColumn("paused", row -> of.apply(row).paused())
        .instantColumn(
            "nominal_at",
            row -> nullIfDefault(of.apply(row).cursor().nominal(), of.apply(row).cursor().due()))
        .instantColumn("due_at", row -> of.apply(row).cursor().due())
        .instantColumn("previous_at", row -> of.apply(row).cursor().previous())
        .nullableLongColumn("fired", row -> nullIfDefault(of.apply(row).cursor().count(), 0L))
        .instantColumn("watermark", row -> of.apply(row).watermark())
        .stringColumn(
            "problem",
            row -> Limits.truncate(of.apply(row).problem(), Limits.MAX_DESCRIPTION_LENGTH));
  }

  private static @Nullable String encodeCalendarNames(TriggerRow row) {
    List<String> names = row.state().definition().timing().plan().calendars();
    return names.isEmpty() ? null : CalendarTable.encodeNames(names);
  }

  /** Writes the new states of locked rows. It does not notify the nodes. */
  public void update(Tx tx, List<Update> updates) {
    Map<Boolean, List<Update>> byKind =
        updates.stream().collect(Collectors.partitioningBy(Update::isPunctualLastFiring));
    tx.runChunked(
        requireNonNull(byKind.get(true)),
        chunk -> FINISH.over(chunk).stringColumn("ctid", update -> update.row().ctid()));
    tx.runChunked(
        requireNonNull(byKind.get(false)),
        chunk ->
            bindState(UPDATE_STATE.over(chunk), Update::state)
                .stringColumn("ctid", update -> update.row().ctid())
                .stringColumn(
                    "plan",
                    update ->
                        update.changesTiming()
                            ? JsonColumnCodec.PLAN.write(
                                update.state().definition().timing().plan())
                            : null)
                .instantColumn(
                    "start_at",
                    update ->
                        update.changesTiming()
                            ? update.state().definition().timing().start()
                            : null));
  }

  /** Moves locked rows to other lanes. */
  public void setLanes(Tx tx, List<Map.Entry<DueRow, Long>> moves) {
    tx.runChunked(
        moves,
        chunk ->
            SET_LANE
                .over(chunk)
                .stringColumn("ctid", move -> move.getKey().ctid())
                .longColumn("lane", Map.Entry::getValue));
    Map<Long, Long> soonest = new HashMap<>();
    moves.forEach(move ->
        soonest.merge(
            move.getValue(), requireNonNull(move.getKey().dueAt()).toEpochMilli(), Math::min));
    lanes.notifyDue(tx, soonest);
  }

  /** Tells the nodes of the due times of these rows. */
  public void notifyDue(Tx tx, List<TriggerRow> rows) {
    Map<Long, Long> soonest = new HashMap<>();
    for (TriggerRow row : rows) {
      Instant due = row.dueAt();
      if (due != null && !row.state().paused()) {
        soonest.merge(row.lane(), due.toEpochMilli(), Math::min);
      }
    }
    lanes.notifyDue(tx, soonest);
  }

  /** Deletes locked rows. */
  public void delete(Tx tx, List<DueRow> rows) {
    tx.runChunked(rows, chunk -> DELETE.over(chunk).stringColumn("ctid", DueRow::ctid));
  }

  /** After jobs were edited: moves their rows to the given lanes, and lifts errors and blocks. */
  public void followJobs(Tx tx, Map<String, Long> laneByJob) {
    tx.runChunked(
        List.copyOf(laneByJob.entrySet()),
        chunk ->
            FOLLOW_JOBS
                .over(chunk)
                .stringColumn("job_key", Map.Entry::getKey)
                .longColumn("lane", Map.Entry::getValue));
    if (!laneByJob.isEmpty()) {
      lanes.notifyRefresh(tx);
    }
  }

  public void stopAll(Tx tx, Collection<String> jobKeys) {
    if (!jobKeys.isEmpty()) {
      tx.run(STOP_ALL.call().withStrings("job_keys", jobKeys));
    }
  }

  /**
   * Makes the first blocked rows of each job READY. The run that one of them starts unblocks the
   * next when it ends, so the cost of a run does not grow with the number that wait.
   */
  public void unblock(Tx tx, Collection<String> jobKeys) {
    unblock(tx, jobKeys, UNBLOCKED_PER_COMPLETION);
  }

  public void unblock(Tx tx, Collection<String> jobKeys, int count) {
    if (!jobKeys.isEmpty()) {
      lanes.notifyDue(tx, UNBLOCK.with("count", count).withStrings("job_keys", jobKeys));
    }
  }

  /** A skip scan for the jobs from {@code :low} to {@code :high} with a BLOCKED or HELD row. */
  public static String selectJobsInPhase(Phase phase) {
    return """
    WITH RECURSIVE found(job_key) AS (
        (SELECT job_key FROM belfry.trigger WHERE state = '%1$s' AND job_key >= :low AND job_key < :high
         ORDER BY job_key LIMIT 1)
        UNION ALL
        SELECT (SELECT job_key FROM belfry.trigger
                WHERE state = '%1$s' AND job_key > found.job_key AND job_key < :high
                ORDER BY job_key LIMIT 1)
        FROM found WHERE job_key IS NOT NULL)
    SELECT job_key FROM found WHERE job_key IS NOT NULL
    """
        .formatted(phase);
  }
}
