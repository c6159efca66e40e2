package dev.belfry.jdbc.internal.shard;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.shard.ShardOutcomes;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.timer.CancellationWriter;
import dev.belfry.model.Attempt;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Stop;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Gatherers;

/** What an operator's cancellation or settlement of a run implies for its shards or its parent. */
public record ShardActions(Tx tx, Tables tables) {

  /** The settlement of a parent, which follows from those of its shards. */
  public record Settlement(long run, Outcome outcome, String reason) {}

  /** The condition that the parent run {@code p} has a shard that has not been told to stop. */
  static final String HAS_UNSTOPPED_SHARD =
      """
      (EXISTS (SELECT FROM belfry.run s WHERE s.parent = p.occurrence AND coalesce(s.stop, 'INTERRUPT') = 'INTERRUPT' OFFSET 0)
       OR EXISTS (SELECT FROM belfry.trigger s WHERE s.parent = p.occurrence OFFSET 0))\
      """;

  private static final Sql IS_UNSTOPPED =
      new Sql(
          "SELECT %s FROM (SELECT :parent::uuid AS occurrence) p".formatted(HAS_UNSTOPPED_SHARD));

  private static final Sql FIND_RUNNING_PARENT =
      new Sql(
          "SELECT occurrence FROM belfry.run WHERE id = :id AND cluster = :cluster AND node + 0 = 0");

  private static final Sql STOP_SHARDS =
      new Sql(
          """
          UPDATE belfry.run SET stop = :stop WHERE id = ANY (ARRAY(
              SELECT s.id FROM (SELECT id FROM belfry.run WHERE parent = :parent::uuid ORDER BY id + 0) candidate,
                  LATERAL (SELECT id FROM belfry.run WHERE id = candidate.id AND coalesce(stop, 'INTERRUPT') = 'INTERRUPT' FOR NO KEY UPDATE) s))
          """);

  private static final Sql FIND_PENDING_SHARDS =
      new Sql("SELECT id FROM belfry.trigger WHERE parent = :parent::uuid");

  private static final Sql FIND_PARENTS =
      new Sql(
          """
          SELECT n.id, coalesce(r.parent, r.occurrence),
                 r.parent IS NULL AND EXISTS (SELECT FROM belfry.attention s WHERE s.parent = r.occurrence OFFSET 0)
          FROM unnest(:ids::bigint[]) n(id),
              LATERAL (SELECT parent, occurrence, shard_count FROM belfry.attention WHERE cluster = :cluster AND id = n.id
                       UNION ALL SELECT parent, occurrence, shard_count FROM belfry.history WHERE cluster = :cluster AND id = n.id
                       LIMIT 1) r
          WHERE r.shard_count IS NOT NULL
          """);

  private record RelatedRun(long id, UUID parent, boolean isParentOfAwaitingShard) {}

  /**
   * Locks the parents of these finished runs, and returns the ids to act on.
   *
   * @param isFilter leave out a parent whose shards await an operator. Those match by their own
   *     outcomes, and the parent follows them.
   */
  public List<Long> lockParents(List<Long> ids, boolean isFilter) {
    List<RelatedRun> related =
        tx.query(
            FIND_PARENTS.call().withLongs("ids", ids),
            row -> new RelatedRun(row.getLong(), row.getUuid(), row.getBoolean()));
    ShardTable.lockParents(tx, related.stream().map(RelatedRun::parent).distinct().toList());
    List<Long> excluded =
        related.stream()
            .filter(run -> isFilter && run.isParentOfAwaitingShard())
            .map(RelatedRun::id)
            .toList();
    return ids.stream().filter(id -> !excluded.contains(id)).toList();
  }

  /** Requests that a run stop, with its shards if it is a parent. False if it is not running. */
  public boolean stop(long run, Stop reason) {
    Optional<UUID> parent = tx.queryFirst(FIND_RUNNING_PARENT.with("id", run), Row::getUuid);
    if (parent.isEmpty()) {
      return tables.runs().stop(tx, run, reason);
    }
    if (reason == Stop.INTERRUPT) {
      // A job may ignore an interrupt, so the parent and its pending shards are left alone.
      requestStop(parent.get(), reason);
      return true;
    }
    ShardTable.lockParents(tx, List.of(parent.get()));
    if (tx.queryFirst(FIND_RUNNING_PARENT.with("id", run), Row::getUuid).isEmpty()) {
      return false;
    }
    stopShards(parent.get(), reason);
    return tables.runs().stop(tx, run, reason);
  }

  /** Cancels an occurrence's pending attempt, with its held shards. False if it has none. */
  public boolean cancelPending(UUID occurrence) {
    ShardTable.lockParents(tx, List.of(occurrence));
    if (new CancellationWriter(tx, tables).cancelAttempts(List.of(occurrence)).isEmpty()) {
      return false;
    }
    cancelPendingShards(occurrence);
    return true;
  }

  /** Repeats, because claims and completions move shards between the two tables meanwhile. */
  void stopShards(UUID parent, Stop reason) {
    do {
      cancelPendingShards(parent);
      requestStop(parent, reason);
    } while (tx.query(IS_UNSTOPPED.with("parent", parent.toString()), Row::getBoolean).getFirst());
  }

  private void requestStop(UUID parent, Stop reason) {
    tx.run(STOP_SHARDS.with("parent", parent.toString()).with("stop", reason));
  }

  private void cancelPendingShards(UUID parent) {
    List<UUID> pending =
        tx.query(FIND_PENDING_SHARDS.with("parent", parent.toString()), Row::getUuid);
    // Chunks keep the pauses between statements below the idle-in-transaction timeout.
    pending.stream()
        .gather(Gatherers.windowFixed(1_000))
        .forEach(chunk -> new CancellationWriter(tx, tables).cancelAttempts(chunk));
  }

  /** The ids of the runs of a parent's shards that await an operator, in ascending order. */
  public List<Long> findAwaitingShards(Key job, UUID parent) {
    return ShardTable.getAwaitingRuns(
        ShardTable.readStatuses(tx, tables.keys().encode(job), parent));
  }

  /**
   * The settlement of a parent that has ended, if none of its shards needs an operator any more.
   */
  public Optional<Settlement> findSettlement(UUID parent) {
    if (!(ParentState.read(tx, tables, parent)
        instanceof ParentState.Ended(long run, Attempt attempt))) {
      return Optional.empty();
    }
    ShardOutcomes outcomes =
        new ShardOutcomes(
            requireNonNull(attempt.shardCount()),
            ShardTable.readStatuses(tx, tables.keys().encode(attempt.job().key()), parent));
    return outcomes
        .findSettlement()
        .map(outcome -> new Settlement(run, outcome, "Settled with its " + outcomes.describe()));
  }
}
