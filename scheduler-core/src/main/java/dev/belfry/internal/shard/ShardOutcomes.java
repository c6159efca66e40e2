package dev.belfry.internal.shard;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.belfry.model.Cause;
import dev.belfry.model.Outcome;
import dev.belfry.model.Shard;
import dev.belfry.model.ShardStatus;
import dev.belfry.spi.AttemptResult;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The outcome of a parent whose shards have all ended. */
public final class ShardOutcomes {

  private static final int MAX_LISTED_SHARDS = 10;

  /** What a shard's outcome means for its parent. */
  private enum Category {
    SUCCEEDED("succeeded"),
    UNKNOWN("with an unknown outcome"),
    FAILED("failed"),
    CANCELLED("cancelled or vetoed"),
    /** A broadcast shard whose node was lost or stopped serving. The parent ignores it. */
    UNAVAILABLE("on an unavailable node");

    final String description;

    Category(String description) {
      this.description = description;
    }
  }

  private final int count;
  private final List<ShardStatus> shards;
  private final Map<Category, List<Shard>> shardsByCategory = new EnumMap<>(Category.class);

  /** {@code shards} has fewer than {@code count} elements if retention has deleted some. */
  public ShardOutcomes(int count, List<ShardStatus> shards) {
    this.count = count;
    this.shards = shards;
    for (ShardStatus status : shards) {
      shardsByCategory
          .computeIfAbsent(classify(status), _ -> new ArrayList<>())
          .add(status.shard());
    }
  }

  private static Category classify(ShardStatus status) {
    boolean isBroadcast = status.shard().target() != null;
    return switch (requireNonNull(status.outcome())) {
      case SUCCEEDED -> Category.SUCCEEDED;
      case FAILED, TIMED_OUT -> Category.FAILED;
      case CANCELLED, VETOED -> Category.CANCELLED;
      default -> isBroadcast && !status.awaitsOperator() ? Category.UNAVAILABLE : Category.UNKNOWN;
    };
  }

  /**
   * The result with which the parent's run ends.
   *
   * @param cancelled the parent was cancelled or replaced
   * @param savedData the job data that its shards saved last
   */
  public AttemptResult toResult(boolean cancelled, @Nullable String savedData) {
    Outcome outcome = getOutcome();
    if (outcome == Outcome.SUCCEEDED) {
      return new AttemptResult(
          outcome, null, describe(), AttemptResult.Instruction.NONE, savedData);
    }
    return new AttemptResult(
        outcome == Outcome.UNKNOWN ? Outcome.LOST : cancelled ? Outcome.CANCELLED : outcome,
        describe(),
        null,
        shards.stream().anyMatch(ShardStatus::awaitsOperator)
            ? AttemptResult.Instruction.NO_RETRY
            : AttemptResult.Instruction.NONE,
        savedData);
  }

  /** The outcome to settle the parent with, once each shard has succeeded or has been settled. */
  public Optional<Outcome> findSettlement() {
    Outcome outcome = getOutcome();
    return outcome != Outcome.UNKNOWN && shards.stream().allMatch(ShardOutcomes::isResolved)
        ? Optional.of(outcome)
        : Optional.empty();
  }

  private static boolean isResolved(ShardStatus status) {
    return switch (classify(status)) {
      case SUCCEEDED, UNAVAILABLE -> true;
      case UNKNOWN, FAILED, CANCELLED -> status.cause() == Cause.MANUAL && status.started() == null;
    };
  }

  private Outcome getOutcome() {
    if (shards.size() < count || shardsByCategory.containsKey(Category.UNKNOWN)) {
      return Outcome.UNKNOWN;
    }
    if (shardsByCategory.containsKey(Category.FAILED)) {
      return Outcome.FAILED;
    }
    if (shardsByCategory.containsKey(Category.CANCELLED)) {
      return Outcome.CANCELLED;
    }
    return shardsByCategory.containsKey(Category.SUCCEEDED) ? Outcome.SUCCEEDED : Outcome.FAILED;
  }

  /** For example "8 shards: 6 succeeded, 2 failed (3, 5)". */
  public String describe() {
    List<String> parts = new ArrayList<>();
    shardsByCategory.forEach((category, members) ->
        parts.add(
            members.size()
                + " "
                + category.description
                + (category == Category.SUCCEEDED ? "" : formatShards(members))));
    if (shards.size() < count) {
      parts.add((count - shards.size()) + " deleted from history by retention");
    }
    return count + (count == 1 ? " shard: " : " shards: ") + String.join(", ", parts);
  }

  private static String formatShards(List<Shard> members) {
    return members.stream()
        .limit(MAX_LISTED_SHARDS)
        .map(shard ->
            shard.target() == null ? Integer.toString(shard.index()) : shard.target().name())
        .collect(joining(", ", " (", members.size() > MAX_LISTED_SHARDS ? ", …)" : ")"));
  }
}
