package dev.belfry.jdbc.internal.shard;

import dev.belfry.internal.shard.ShardPolicy;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.StepTable;
import dev.belfry.model.Attempt;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * What the occurrences of reruns have done so far, which decides whether they run as shards.
 *
 * @param shardCounts of the occurrences that have run as shards
 */
public record EarlierWork(Map<UUID, Integer> shardCounts, Set<UUID> occurrencesWithSteps) {
  static final EarlierWork NONE = new EarlierWork(Map.of(), Set.of());

  /** Sends no statement unless one of {@code attempts} is a rerun. */
  public static EarlierWork read(Tx tx, List<Attempt> attempts) {
    List<UUID> reruns =
        attempts.stream().filter(ShardPolicy::isRerun).map(Attempt::occurrence).toList();
    return reruns.isEmpty()
        ? NONE
        : new EarlierWork(
            ShardTable.readShardCounts(tx, reruns),
            Set.copyOf(StepTable.findWithSteps(tx, reruns)));
  }

  /** Whether one of the attempts that were read starts shards. */
  public boolean isParent(Attempt attempt) {
    return ShardPolicy.isParent(
        attempt,
        shardCounts.containsKey(attempt.occurrence()),
        occurrencesWithSteps.contains(attempt.occurrence()));
  }
}
