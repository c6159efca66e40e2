package dev.belfry.jdbc.internal.shard;

import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.internal.shard.ShardPolicy;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.HistoryTable;
import dev.belfry.jdbc.internal.table.OnConflict;
import dev.belfry.jdbc.internal.table.StepTable;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.Shard;
import dev.belfry.model.ShardStatus;
import dev.belfry.model.TriggerCompletionAction;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Stores an operator's retries, with what they imply for shards and parents. A parent's retry
 * includes its shards that did not succeed. A shard's retry gives a parent that has ended its next
 * attempt, and is held until that starts, so that the job's overlap policy applies.
 */
public final class ShardRetryWriter {

  private final Tx tx;
  private final Tables tables;
  private final Map<UUID, ParentState> parentStates = new HashMap<>();

  /** The transaction must have called {@link ShardActions#lockParents}. */
  public ShardRetryWriter(Tx tx, Tables tables) {
    this.tx = tx;
    this.tables = tables;
  }

  /** Why this attempt cannot be retried, as the end of a sentence about the run. */
  public Optional<String> findConflict(Attempt last) {
    Shard shard = last.shard();
    return Optional.ofNullable(
        switch (shard == null ? null : getParentState(shard)) {
          case ParentState.Running(boolean cancelled) when cancelled ->
              "is a shard of an occurrence that is being cancelled";
          case ParentState.Closed _ -> "is a shard of an occurrence that was settled or cancelled";
          case null, default -> null;
        });
  }

  private ParentState getParentState(Shard shard) {
    return parentStates.computeIfAbsent(shard.parent(), id -> ParentState.read(tx, tables, id));
  }

  /** Stores the next attempts of any runs, of which none has a conflict. */
  public void write(List<Attempt> retries) {
    Map<UUID, Attempt> attempts = new LinkedHashMap<>();
    retries.forEach(attempt -> attempts.put(attempt.occurrence(), attempt));
    for (Attempt attempt : retries) {
      Shard shard = attempt.shard();
      if (attempt.shardCount() != null) {
        String jobKey = tables.keys().encode(attempt.job().key());
        List<ShardStatus> shards = ShardTable.readStatuses(tx, jobKey, attempt.occurrence());
        List<Attempt> next =
            createNextAttempts(
                tx, attempt, shards.stream().filter(ShardPolicy::needsRetry).toList());
        // Settling a shard does not state that its unknown step had no effect.
        StepTable.deleteUnknown(
            tx,
            shards.stream()
                .filter(ShardStatus::awaitsOperator)
                .map(ShardStatus::occurrence)
                .toList());
        next.forEach(retry -> attempts.putIfAbsent(retry.occurrence(), retry));
      } else if (shard != null
          && !attempts.containsKey(shard.parent())
          && getParentState(shard) instanceof ParentState.Ended(long run, Attempt parent)) {
        HistoryTable.clearAwaiting(tx, List.of(run));
        attempts.put(
            shard.parent(),
            parent
                .withJob(attempt.job())
                .next(Cause.MANUAL, TriggerCompletionAction.NONE, 0, null));
      }
    }
    tables
        .attempts()
        .insert(
            tx,
            attempts.values().stream().map(next -> PendingAttempt.of(next, tx.now())).toList(),
            OnConflict.FAIL);
    Set<UUID> pendingParents = new HashSet<>();
    for (Attempt attempt : attempts.values()) {
      Shard shard = attempt.shard();
      if (attempt.shardCount() != null) {
        pendingParents.add(attempt.occurrence());
      } else if (shard != null && parentStates.get(shard.parent()) instanceof ParentState.Pending) {
        pendingParents.add(shard.parent());
      }
    }
    tables.attempts().holdShards(tx, List.copyOf(pendingParents));
  }

  /** The next attempts of these shards, which then await no operator. */
  static List<Attempt> createNextAttempts(Tx tx, Attempt parent, List<ShardStatus> shards) {
    HistoryTable.clearAwaiting(tx, ShardTable.getAwaitingRuns(shards));
    return shards.stream()
        .map(status -> parent.toShard(status.shard(), status.attempt() + 1))
        .toList();
  }
}
