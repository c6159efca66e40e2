package dev.belfry.jdbc.internal.shard;

import dev.belfry.internal.shard.ShardOutcomes;
import dev.belfry.internal.shard.ShardPolicy;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.SqlErrors;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.RunTable;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Limits;
import dev.belfry.model.Shard;
import dev.belfry.model.ShardStatus;
import dev.belfry.model.Stop;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Completion;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the parents whose shards have ended, passes a parent's stop request on to its shards, and
 * skips the shards of a broadcast whose node is unavailable.
 *
 * <p>Shards share no counter. Each process looks for finished parents after it has committed the
 * completion of its last shard of a parent, so the one that commits last sees all of them. Deleting
 * the parent's run is the fence, so it ends once. While any parent runs, each heartbeat requests a
 * check too, which covers a crash between the commit and the check.
 */
public final class ShardCoordinator {

  private static final Logger LOG = LoggerFactory.getLogger(ShardCoordinator.class);

  /** The condition that the cluster has a running parent. */
  public static final String HAS_PARENTS =
      "EXISTS (SELECT FROM belfry.run p WHERE p.node = 0 AND p.cluster + 0 = :cluster)";

  /** The condition that the parent run {@code p} is waiting for this class. */
  public static final String NEEDS_CHECK =
      "(NOT %s OR (p.stop IS NOT NULL AND %s))"
          .formatted(ShardTable.HAS_SHARD_IN_PROGRESS, ShardActions.HAS_UNSTOPPED_SHARD);

  private static final String SELECT_PARENTS =
      "SELECT p.id, p.occurrence, p.job_key, p.shard_count, p.stop, %s FROM belfry.run p WHERE %s";

  private static final Sql FIND_PARENTS =
      new Sql(
          SELECT_PARENTS.formatted(
              "NULL", "p.node = 0 AND p.cluster + 0 = :cluster AND " + NEEDS_CHECK));

  /** It rechecks, so that the data is read in a snapshot that includes each shard's save. */
  private static final Sql READ_PARENTS =
      new Sql(
          SELECT_PARENTS.formatted(
              "p.saved_data", "p.id = ANY (:ids::bigint[]) AND " + NEEDS_CHECK));

  /**
   * The pause after a search, as a multiple of its duration, which bounds its share of the time.
   */
  private static final int PAUSE_FACTOR = 4;

  private static final Duration MAX_PAUSE = Duration.ofMillis(500);
  private static final int MAX_BATCH_SIZE = 100;

  private record Parent(
      long run,
      UUID occurrence,
      String jobKey,
      int shardCount,
      @Nullable Stop stop,
      @Nullable String savedData) {

    static Parent read(Row row) throws SQLException {
      return new Parent(
          row.getLong(),
          row.getUuid(),
          row.getString(),
          row.getInt(),
          Optional.ofNullable(row.getNullableString()).map(Stop::valueOf).orElse(null),
          row.getNullableString());
    }
  }

  private final Database database;
  private final Tables tables;
  private final BiConsumer<Tx, List<Completion>> completionWriter;
  private final Semaphore checkRequests = new Semaphore(0);

  /** Only heartbeats change which nodes are available to broadcasts. */
  private final AtomicBoolean hasNewHeartbeat = new AtomicBoolean();

  /** The parent of each running shard that was claimed through this process. */
  private final Map<Long, UUID> parentsByRun = new ConcurrentHashMap<>();

  private volatile boolean hasClaimedShards;

  public ShardCoordinator(
      Database database, Tables tables, BiConsumer<Tx, List<Completion>> completionWriter) {
    this.database = database;
    this.tables = tables;
    this.completionWriter = completionWriter;
  }

  public void recordClaims(Claims claims) {
    for (Claims.Claim claim : claims.runs()) {
      Shard shard = claim.attempt().shard();
      if (shard != null) {
        parentsByRun.put(claim.id(), shard.parent());
        hasClaimedShards = true;
      }
    }
  }

  /** Call it after the commit. It requests a check once a parent has no shard left here. */
  public void recordCompletions(List<Completion> completions) {
    if (parentsByRun.isEmpty()) {
      return;
    }
    Set<UUID> parents =
        completions.stream()
            .map(completion -> parentsByRun.remove(completion.run()))
            .filter(Objects::nonNull)
            .collect(Collectors.toCollection(HashSet::new));
    if (!parents.isEmpty() && !new HashSet<>(parentsByRun.values()).containsAll(parents)) {
      checkRequests.release();
    }
  }

  public void recordHeartbeat(boolean hasParents) {
    // A shard that is completed through another process stays in the map. Forgetting the shards in
    // progress only leaves their parents to the next heartbeat.
    if (parentsByRun.size() > Limits.MAX_SHARD_COUNT) {
      parentsByRun.clear();
    }
    if (hasParents) {
      hasNewHeartbeat.set(true);
      checkRequests.release();
    }
  }

  public void runOnce() throws InterruptedException {
    checkRequests.acquire();
    checkRequests.drainPermits();
    long searchNanos = checkAllParents();
    Thread.sleep(Duration.ofNanos(Math.min(PAUSE_FACTOR * searchNanos, MAX_PAUSE.toNanos())));
  }

  /** Checks on the calling thread, as a node that leaves may be the last of its cluster. */
  public void checkBeforeLeaving() {
    if (hasClaimedShards) {
      hasNewHeartbeat.set(true);
      checkAllParents();
    }
  }

  /** Returns the nanoseconds that the search took. */
  private long checkAllParents() {
    if (hasNewHeartbeat.getAndSet(false)) {
      tryWrite(tx -> BroadcastNodes.skipUnrunnableShards(tx, tables));
    }
    long start = System.nanoTime();
    List<Parent> parents = database.queryFailFast(FIND_PARENTS.call(), Parent::read);
    long searchNanos = System.nanoTime() - start;
    // Each job has its own transactions, so that a lock on one job delays no other.
    for (List<Parent> ofJob :
        parents.stream().collect(Collectors.groupingBy(Parent::jobKey)).values()) {
      int maxShardCount = ofJob.stream().mapToInt(Parent::shardCount).max().orElseThrow();
      ofJob.stream()
          .gather(
              Gatherers.windowFixed(
                  Math.clamp(Limits.MAX_SHARD_COUNT / maxShardCount, 1, MAX_BATCH_SIZE)))
          .forEach(batch -> tryWrite(tx -> checkParents(tx, batch)));
    }
    return searchNanos;
  }

  private void tryWrite(Consumer<Tx> work) {
    try {
      database.write(
          Database.TimeoutProfile.FAIL_FAST,
          tx -> {
            work.accept(tx);
            return true;
          });
    } catch (RuntimeException e) {
      if (!SqlErrors.isRefusal(e)) {
        throw e;
      }
      if (!SqlErrors.isLockTimeout(e)) {
        LOG.warn("A sharded occurrence cannot be updated now, and will be tried again", e);
      }
    }
  }

  private void checkParents(Tx tx, List<Parent> candidates) {
    ShardTable.lockParents(tx, candidates.stream().map(Parent::occurrence).toList());
    List<Parent> parents =
        tx.query(
            READ_PARENTS.call().withLongs("ids", candidates.stream().map(Parent::run).toList()),
            Parent::read);
    List<Tx.Deferred<ShardStatus>> statuses = new ArrayList<>();
    for (Parent parent : parents) {
      if (parent.stop() != null) {
        new ShardActions(tx, tables).stopShards(parent.occurrence(), parent.stop());
      }
      statuses.add(
          tx.defer(
              ShardTable.selectStatuses(parent.jobKey(), parent.occurrence()),
              ShardTable::readStatus));
    }
    List<Completion> completions = new ArrayList<>();
    for (int i = 0; i < parents.size(); i++) {
      Parent parent = parents.get(i);
      List<ShardStatus> shards = statuses.get(i).get();
      if (shards.stream().noneMatch(ShardPolicy::isInProgress)) {
        AttemptResult result =
            new ShardOutcomes(parent.shardCount(), shards)
                .toResult(parent.stop() != null, parent.savedData());
        completions.add(new Completion(RunTable.NO_NODE, parent.run(), result, null, null, null));
      }
    }
    completionWriter.accept(tx, completions);
  }
}
