package dev.belfry.jdbc.internal.shard;

import dev.belfry.internal.lifecycle.Effect;
import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.internal.shard.BroadcastNode;
import dev.belfry.internal.shard.ShardPolicy;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.OnConflict;
import dev.belfry.jdbc.internal.table.RunTable;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Attempt;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Limits;
import dev.belfry.model.ShardStatus;
import dev.belfry.spi.Claims;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Starts the parents of one claim. A parent's run and its shards commit together, so a parent with
 * no shard in progress has always finished.
 */
public final class ShardStarter {

  private final Tx tx;
  private final Tables tables;
  private final long claimingNode;
  private final List<RunTable.NewRun> parents = new ArrayList<>();
  private final List<PendingAttempt> shards = new ArrayList<>();
  private final List<UUID> retriedParents = new ArrayList<>();
  private EarlierWork earlierWork = EarlierWork.NONE;

  public ShardStarter(Tx tx, Tables tables, long claimingNode) {
    this.claimingNode = claimingNode;
    this.tx = tx;
    this.tables = tables;
  }

  /** Reads what the occurrences of the reruns among these attempts have done so far. */
  public void loadEarlierWork(List<Attempt> attempts) {
    earlierWork = EarlierWork.read(tx, attempts);
  }

  /** Whether a due attempt starts shards. Call {@link #loadEarlierWork} first. */
  public boolean isParent(Attempt attempt) {
    return earlierWork.isParent(attempt);
  }

  /** Whether the claim must leave further rows to the next one, to keep its transaction short. */
  public boolean isFull() {
    return shards.size() >= Limits.MAX_SHARD_COUNT / 10;
  }

  /** Adds a run whose attempt is a {@link #isParent parent}. */
  public void add(long runId, Effect.StartRun start, boolean exclusive, boolean needsFollowUp) {
    Attempt parent = start.attempt();
    if (parent.number() > 1) {
      retriedParents.add(parent.occurrence());
    }
    if (parent.shardCount() == null) {
      parent = addShards(parent, start.notBefore());
    }
    Claims.Claim claim =
        new Claims.Claim(runId, start.notBefore(), parent, null, exclusive, false, false, false);
    parents.add(new RunTable.NewRun(claim, start.fence(), needsFollowUp));
  }

  /** Returns the parent with its shard count. */
  private Attempt addShards(Attempt parent, Instant dueAt) {
    // A rerun of an occurrence keeps its shard count and its successes.
    Integer earlierCount = earlierWork.shardCounts().get(parent.occurrence());
    List<Attempt> attempts = earlierCount == null ? createShards(parent) : createReruns(parent);
    // The parent's due time keeps its shards ahead of the job's later occurrences.
    attempts.forEach(attempt -> shards.add(PendingAttempt.of(attempt, dueAt)));
    return parent.withShardCount(earlierCount == null ? attempts.size() : earlierCount);
  }

  private List<Attempt> createReruns(Attempt parent) {
    List<ShardStatus> earlier =
        ShardTable.readStatuses(tx, tables.keys().encode(parent.job().key()), parent.occurrence());
    return ShardRetryWriter.createNextAttempts(
        tx, parent, earlier.stream().filter(ShardPolicy::needsRerun).toList());
  }

  private List<Attempt> createShards(Attempt parent) {
    JobSpec job = parent.job().spec();
    Integer count = job.options().shards();
    return count != null
        ? ShardPolicy.createShards(parent, count)
        : ShardPolicy.createShards(
            parent, BroadcastNode.selectTargets(BroadcastNodes.listNodes(tx), job, claimingNode));
  }

  public void write() {
    if (!parents.isEmpty()) {
      tables.runs().insert(tx, RunTable.NO_NODE, null, "", parents);
      tables.attempts().insert(tx, shards, OnConflict.FAIL);
      tables.attempts().releaseShards(tx, retriedParents);
    }
  }
}
