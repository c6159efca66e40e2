package dev.belfry.internal.shard;

import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.Shard;
import dev.belfry.model.ShardStatus;
import java.util.List;
import java.util.stream.IntStream;

/** Which attempts are parents, and which shards a parent starts. */
public final class ShardPolicy {

  private ShardPolicy() {}

  /**
   * Whether a due attempt starts shards in place of running. An occurrence keeps its form through
   * its retries, recoveries and suspensions, even if its job is edited.
   */
  public static boolean isParent(Attempt attempt) {
    return attempt.shardCount() != null
        || (isUndecided(attempt) && attempt.job().spec().options().isSharded());
  }

  /**
   * As {@link #isParent(Attempt)}, given the work of earlier attempts, which another form would
   * repeat.
   *
   * @param hasShards its occurrence has run as shards
   * @param hasSteps its occurrence has stored steps of its own
   */
  public static boolean isParent(Attempt attempt, boolean hasShards, boolean hasSteps) {
    return hasShards || (!hasSteps && isParent(attempt));
  }

  /**
   * Whether an operator or a backfill added the attempt to an occurrence whose form it does not
   * state.
   */
  public static boolean isRerun(Attempt attempt) {
    return attempt.number() > 1 && isUndecided(attempt);
  }

  private static boolean isUndecided(Attempt attempt) {
    return attempt.shardCount() == null
        && attempt.shard() == null
        && !attempt.isResumed()
        && attempt.cause() != Cause.RETRY
        && attempt.cause() != Cause.RECOVERY;
  }

  /** One transaction stores a copy of the data for each shard, so the total size is limited. */
  public static void checkDataSize(JobDefinition job, String triggerData) {
    JobOptions options = job.spec().options();
    if (options.shards() == null) {
      return;
    }
    long length = (long) job.data().length() + triggerData.length();
    if (length * options.shards() > Limits.MAX_SHARDED_DATA_LENGTH) {
      throw new IllegalArgumentException(
          "With %d shards, the data of job %s and its trigger may have %d characters, but has %d"
              .formatted(
                  options.shards(),
                  job.key(),
                  Limits.MAX_SHARDED_DATA_LENGTH / options.shards(),
                  length));
    }
  }

  /** The first attempts of a sharded parent's shards. */
  public static List<Attempt> createShards(Attempt parent, int count) {
    return IntStream.range(0, count)
        .mapToObj(index -> parent.toShard(new Shard(parent.occurrence(), index, count, null), 1))
        .toList();
  }

  /** The first attempts of a broadcast: one shard for each node. */
  public static List<Attempt> createShards(Attempt parent, List<Shard.Target> nodes) {
    return IntStream.range(0, nodes.size())
        .mapToObj(index ->
            parent.toShard(
                new Shard(parent.occurrence(), index, nodes.size(), nodes.get(index)), 1))
        .toList();
  }

  /** Whether the shard has an attempt that is pending or running. */
  public static boolean isInProgress(ShardStatus status) {
    return status.outcome() == null || status.outcome() == Outcome.RUNNING;
  }

  /** Whether an operator's retry of the parent runs the shard again. */
  public static boolean needsRetry(ShardStatus status) {
    return !isInProgress(status) && status.outcome() != Outcome.SUCCEEDED;
  }

  /**
   * Whether a backfill or a run for a date does. Only a retry repeats a shard that may have taken
   * effect.
   */
  public static boolean needsRerun(ShardStatus status) {
    return needsRetry(status) && !(status.awaitsOperator() && status.outcome() == Outcome.UNKNOWN);
  }
}
