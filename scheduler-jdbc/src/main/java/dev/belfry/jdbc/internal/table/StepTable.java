package dev.belfry.jdbc.internal.table;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.lifecycle.SuspensionPolicy;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.model.RunStep;
import dev.belfry.model.Suspension;
import dev.belfry.spi.Completion;
import dev.belfry.spi.StepWrite;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The steps, named snoozes and signals of occurrences.
 *
 * <p>A signal and the wait for it are one row, whose lock orders a sender and a suspension: either
 * the suspension sees the signal, or the sender sees the pending attempt. A step's write locks its
 * run's row, so it commits before the run ends or not at all.
 */
public final class StepTable {
  /** A write with the node that makes it. */
  public record OwnedWrite(long node, StepWrite step) {}

  private static final String COLUMNS =
      "s.occurrence, s.job_key, s.kind, s.name, s.state, s.run, s.started_at, s.ended_at, s.due_at, s.result, s.settlement";

  private static final String WRITE =
      """
      WITH owned AS (
          SELECT id, node, occurrence, job_key FROM belfry.run WHERE id = ANY (:run::bigint[]) AND cluster = :cluster
          ORDER BY id FOR KEY SHARE),
      accepted AS (
          SELECT r.occurrence, r.job_key, n.* FROM owned r
          JOIN unnest(:run::bigint[], :node::bigint[], :kind::text[], :name::text[], :index::bigint[], :state::text[],
                  :started_at::bigint[], :ended_at::bigint[], :due_at::bigint[], :result::text[]) WITH ORDINALITY
              n(run, node, kind, name, step_index, state, started_at, ended_at, due_at, result, ordinal)
              ON n.run = r.id AND n.node = r.node),
      written AS (
          INSERT INTO belfry.step AS s (occurrence, cluster, is_signal, name, job_key, kind, state, run, step_index,
              started_at, ended_at, due_at, result)
          SELECT occurrence, :cluster, kind = 'SIGNAL', name, job_key, kind, state, run, step_index,
              started_at, ended_at, due_at, result
          FROM accepted
          ON CONFLICT (occurrence, cluster, is_signal, name) %s
          RETURNING s.*)
      SELECT a.ordinal, %s FROM accepted a
      LEFT JOIN written s ON s.occurrence = a.occurrence AND s.name = a.name AND s.is_signal = (a.kind = 'SIGNAL')
      """;

  private static final String IS_OPEN =
      "s.state = 'WAITING' OR (s.state = 'RUNNING' AND s.run = excluded.run)";

  private static final Sql UPSERT =
      new Sql(
          WRITE.formatted(
              """
              DO UPDATE SET run = coalesce(s.run, excluded.run), step_index = coalesce(s.step_index, excluded.step_index),
                  state = CASE WHEN %1$s THEN excluded.state ELSE s.state END,
                  ended_at = CASE WHEN %1$s THEN excluded.ended_at ELSE s.ended_at END,
                  result = CASE WHEN %1$s THEN excluded.result ELSE s.result END
              """
                  .formatted(IS_OPEN),
              COLUMNS));

  private static final Sql INSERT = new Sql(WRITE.formatted("DO NOTHING", COLUMNS));

  private static final Sql LIST =
      new Sql(
          """
          SELECT %s FROM belfry.step s WHERE s.occurrence = :occurrence::uuid AND s.cluster = :cluster
          ORDER BY s.step_index, s.started_at, s.name
          """
              .formatted(COLUMNS));

  private static final Sql LOCK_OWNED_RUN =
      new Sql(
          "SELECT occurrence FROM belfry.run WHERE id = :run AND node = :node AND cluster = :cluster FOR KEY SHARE");

  private static final Sql DISCARD =
      new Sql(
          """
          DELETE FROM belfry.step
          WHERE occurrence = :occurrence::uuid AND cluster = :cluster AND is_signal = :is_signal AND name = :name
              AND state = :state AND state IN ('RUNNING', 'TIMED_OUT')
          """);

  private static final Sql MARK_UNKNOWN =
      new Sql(
          """
          UPDATE belfry.step SET state = 'UNKNOWN'
          WHERE occurrence = ANY (:occurrence::uuid[]) AND cluster = :cluster AND state IN ('RUNNING', 'UNKNOWN')
          RETURNING occurrence, name
          """);

  /**
   * An update and not a lock, so that a sender with an older snapshot fails instead of missing the
   * attempt.
   */
  private static final Sql TOUCH_WAITS =
      new Sql(
          """
          UPDATE belfry.step s SET state = s.state FROM unnest(:occurrence::uuid[], :name::text[]) n(occurrence, name)
          WHERE s.occurrence = ANY (ARRAY[n.occurrence]) AND s.cluster = :cluster AND s.is_signal AND s.name = n.name
          RETURNING s.occurrence, s.state
          """);

  private static final Sql FIND_STARTED =
      new Sql(
          """
          SELECT DISTINCT s.occurrence FROM belfry.step s
          WHERE s.occurrence = ANY (:occurrence::uuid[]) AND s.cluster = :cluster AND s.kind NOT IN ('SNOOZE', 'SIGNAL')
          """);

  private static final String DELETE =
      "DELETE FROM belfry.step WHERE occurrence = ANY (:occurrence::uuid[]) AND cluster = :cluster";
  private static final Sql DELETE_ALL = new Sql(DELETE);
  private static final Sql DELETE_UNKNOWN = new Sql(DELETE + " AND state = 'UNKNOWN'");

  /** What became of a write. */
  public sealed interface WriteResult {
    record Stored(RunStep step) implements WriteResult {}

    /** Its node does not own its run. */
    record Fenced() implements WriteResult {}

    /** The step is stored already, and the write was not allowed to update it. */
    record Exists() implements WriteResult {}
  }

  private StepTable() {}

  /**
   * Queues the writes. The supplier gives one result for each, and can be called after the commit.
   */
  public static Supplier<List<WriteResult>> write(
      Tx tx, List<OwnedWrite> writes, boolean mayUpdate) {
    List<WriteResult> results =
        new ArrayList<>(Collections.nCopies(writes.size(), new WriteResult.Fenced()));
    Tx.Deferred<WriteResult> rows =
        tx.defer(
            (mayUpdate ? UPSERT : INSERT)
                .over(writes)
                .longColumn("node", OwnedWrite::node)
                .longColumn("run", write -> write.step().run())
                .stringColumn("kind", write -> write.step().kind())
                .stringColumn("name", write -> write.step().name())
                .longColumn("index", write -> write.step().index())
                .stringColumn("state", write -> write.step().state())
                .instantColumn("started_at", write -> write.step().started())
                .instantColumn("ended_at", write -> write.step().ended())
                .instantColumn("due_at", write -> write.step().due())
                .stringColumn("result", write -> write.step().result()),
            row -> {
              int index = row.getInt() - 1;
              UUID occurrence = row.getNullableUuid();
              return results.set(
                  index,
                  occurrence == null
                      ? new WriteResult.Exists()
                      : new WriteResult.Stored(read(occurrence, row)));
            });
    return () -> {
      rows.get();
      return results;
    };
  }

  public static Call list(UUID occurrence) {
    return LIST.with("occurrence", occurrence.toString());
  }

  /** Reads a row of {@link #list}. */
  public static RunStep read(Row row) throws SQLException {
    return read(row.getUuid(), row);
  }

  private static RunStep read(UUID occurrence, Row row) throws SQLException {
    return new RunStep(
        occurrence,
        StoredKeys.decode(row.getString()),
        RunStep.Kind.valueOf(row.getString()),
        row.getString(),
        RunStep.State.valueOf(row.getString()),
        row.getNullableLong(),
        row.getInstant(),
        row.getNullableInstant(),
        row.getNullableInstant(),
        row.getNullableString(),
        row.getNullableString());
  }

  /**
   * Keeps a run from ending during this transaction, and returns its occurrence if the node owns
   * it.
   */
  public static Optional<UUID> lockOwnedRun(Tx tx, long node, long run) {
    return tx.queryFirst(LOCK_OWNED_RUN.with("node", node).with("run", run), Row::getUuid);
  }

  public static void discard(Tx tx, UUID occurrence, StepWrite step) {
    tx.run(
        DISCARD
            .with("occurrence", occurrence.toString())
            .with("is_signal", step.kind() == RunStep.Kind.SIGNAL)
            .with("name", step.name())
            .with("state", step.state()));
  }

  /** Those of the occurrences that have stored a step, apart from snoozes and signals. */
  public static List<UUID> findWithSteps(Tx tx, List<UUID> occurrences) {
    return occurrences.isEmpty()
        ? List.of()
        : tx.query(
            FIND_STARTED.over(occurrences).stringColumn("occurrence", id -> id), Row::getUuid);
  }

  /** Lets the at-most-once steps of these occurrences start again, if their outcome is unknown. */
  public static void deleteUnknown(Tx tx, List<UUID> occurrences) {
    delete(tx, DELETE_UNKNOWN, occurrences);
  }

  /** Lets these occurrences run from their first step again. */
  public static void deleteAll(Tx tx, List<UUID> occurrences) {
    delete(tx, DELETE_ALL, occurrences);
  }

  private static void delete(Tx tx, Sql sql, List<UUID> occurrences) {
    tx.runChunked(occurrences, chunk -> sql.over(chunk).stringColumn("occurrence", id -> id));
  }

  /** Replaces the completions of locked runs by those that their stored steps call for. */
  public static void reconcile(
      Tx tx, List<RunTable.RunRow> runs, Map<Long, Completion> completions) {
    Map<UUID, Completion> affected = new HashMap<>();
    List<Map.Entry<UUID, String>> waits = new ArrayList<>();
    for (RunTable.RunRow run : runs) {
      Completion completion = requireNonNull(completions.get(run.state().id()));
      if (!run.state().reserved() && SuspensionPolicy.dependsOnSteps(completion.result())) {
        UUID occurrence = run.state().attempt().occurrence();
        affected.put(occurrence, completion);
        Suspension suspension = requireNonNull(completion.result()).suspension();
        if (suspension != null && suspension.signal() != null) {
          waits.add(Map.entry(occurrence, suspension.signal()));
        }
      }
    }
    if (affected.isEmpty()) {
      return;
    }
    Tx.Deferred<Map.Entry<UUID, String>> unknown =
        tx.defer(
            MARK_UNKNOWN.over(List.copyOf(affected.keySet())).stringColumn("occurrence", id -> id),
            row -> Map.entry(row.getUuid(), row.getString()));
    Set<UUID> signalled = new HashSet<>();
    if (!waits.isEmpty()) {
      tx.defer(
          TOUCH_WAITS
              .over(waits)
              .stringColumn("occurrence", Map.Entry::getKey)
              .stringColumn("name", Map.Entry::getValue),
          row -> {
            UUID occurrence = row.getUuid();
            return RunStep.State.valueOf(row.getString()) == RunStep.State.FINISHED
                && signalled.add(occurrence);
          });
    }
    Map<UUID, List<String>> unknownSteps =
        unknown.get().stream()
            .collect(
                Collectors.groupingBy(
                    Map.Entry::getKey,
                    Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    affected.forEach((occurrence, completion) ->
        completions.put(
            completion.run(),
            completion.withResult(
                SuspensionPolicy.reconcile(
                    requireNonNull(completion.result()),
                    unknownSteps.getOrDefault(occurrence, List.of()),
                    signalled.contains(occurrence)))));
  }
}
