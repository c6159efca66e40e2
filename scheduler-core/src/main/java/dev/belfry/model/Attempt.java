package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.belfry.time.BusinessDates;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An attempt at an occurrence, with all that is needed to run it even if its job and trigger have
 * been deleted.
 *
 * @param trigger null for a run that no trigger caused
 * @param data the trigger's job data, as JSON
 * @param scheduled the nominal time, before jitter, moves and misfires
 * @param due when the occurrence became due
 * @param number from 1, counting retries and recoveries
 * @param failures the earlier attempts that count against the retry policy
 * @param crashes the earlier attempts that were running when their node was lost
 * @param lostStart for a recovery, when the lost attempt started
 * @param position null unless a schedule fired it, or fired the jobs that it runs after
 * @param dates null if they are the UTC date of {@code scheduled} and the day before it
 * @param metadata what interceptors attached when its trigger was added
 * @param shard null unless it is one part of a sharded or broadcast occurrence
 * @param shardCount null unless it is the whole of such an occurrence, and has started its shards
 * @param suspension the latest suspension of this attempt, from which it resumes
 */
public record Attempt(
    UUID occurrence,
    JobDefinition job,
    @Nullable Key trigger,
    @Nullable UUID triggerId,
    String data,
    int priority,
    Instant scheduled,
    Instant due,
    Cause cause,
    TriggerCompletionAction completionAction,
    int number,
    int failures,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int crashes,
    @Nullable Instant lostStart,
    @Nullable FiringPosition position,
    @Nullable BusinessDates dates,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> metadata,
    @Nullable Shard shard,
    @Nullable Integer shardCount,
    @Nullable Suspension suspension) {

  /**
   * An occurrence's position among its trigger's firings. It is the same for every attempt, however
   * far the trigger has advanced.
   *
   * @param previous the fire time before it
   * @param next the fire time after it, as planned when it fired
   * @param count the firings up to and including it
   */
  public record FiringPosition(@Nullable Instant previous, @Nullable Instant next, long count) {}

  public Attempt {
    metadata = metadata == null ? Map.of() : Map.copyOf(metadata);
    dates = BusinessDates.omitDefault(dates, scheduled);
  }

  /**
   * The id of the occurrence at a nominal time of the trigger (or dependent job) {@code source}.
   */
  public static UUID occurrence(UUID source, Instant nominal) {
    long time = nominal.toEpochMilli() & 0xFF_FFFF_FFFF_FFFFL; // Clear of the variant bits.
    return new UUID(source.getMostSignificantBits(), source.getLeastSignificantBits() ^ time);
  }

  /** The first attempt at a trigger's occurrence. */
  public static Attempt fromTrigger(
      JobDefinition job,
      TriggerDefinition trigger,
      UUID triggerId,
      Instant scheduled,
      Instant due,
      Cause cause,
      TriggerCompletionAction completionAction,
      @Nullable FiringPosition position,
      BusinessDates dates) {
    return new Attempt(
        occurrence(triggerId, scheduled),
        job,
        trigger.key(),
        triggerId,
        trigger.data(),
        trigger.priority(),
        scheduled,
        due,
        cause,
        completionAction,
        1,
        0,
        0,
        null,
        position,
        dates,
        trigger.metadata(),
        null,
        null,
        null);
  }

  /**
   * The first attempt at an occurrence that has no trigger.
   *
   * @param due when the jobs that it runs after became due; null if it originates from a manual run
   */
  public static Attempt withoutTrigger(
      UUID occurrence,
      JobDefinition job,
      String data,
      Instant scheduled,
      @Nullable Instant due,
      Cause cause,
      @Nullable BusinessDates dates) {
    return new Attempt(
        occurrence,
        job,
        null,
        null,
        data,
        TriggerDefinition.DEFAULT_PRIORITY,
        scheduled,
        due != null ? due : scheduled,
        cause,
        TriggerCompletionAction.NONE,
        1,
        0,
        0,
        null,
        due != null ? new FiringPosition(null, null, 1) : null,
        dates,
        Map.of(),
        null,
        null,
        null);
  }

  /** Whether it originates from a backfill or another request, to which no deadline applies. */
  @JsonIgnore
  public boolean isManual() {
    return position == null || cause == Cause.MANUAL;
  }

  /** The attempt after this one. An operator's retry resets the count of crashes. */
  public Attempt next(
      Cause nextCause, TriggerCompletionAction action, int failureCount, @Nullable Instant lostAt) {
    Builder next = toBuilder();
    next.cause = nextCause;
    next.completionAction = action;
    next.number++;
    next.failures = failureCount;
    next.crashes = nextCause == Cause.MANUAL ? 0 : crashes;
    next.lostStart = lostAt;
    next.suspension = null;
    return next.build();
  }

  /** The same attempt, to be resumed. It has run without a crash, which resets their count. */
  public Attempt suspend(Suspension suspension) {
    Builder copy = toBuilder();
    copy.suspension = suspension;
    copy.crashes = 0;
    return copy.build();
  }

  /** Whether this attempt has run before, and was suspended. */
  @JsonIgnore
  public boolean isResumed() {
    return suspension != null;
  }

  /** Whether it is a trigger's firing of which no run has started before. */
  @JsonIgnore
  public boolean isFirstFiring() {
    return cause == Cause.SCHEDULE && !isResumed();
  }

  public Attempt withOccurrence(UUID occurrence) {
    Builder copy = toBuilder();
    copy.occurrence = occurrence;
    return copy.build();
  }

  public Attempt withDates(@Nullable BusinessDates dates) {
    Builder copy = toBuilder();
    copy.dates = dates;
    return copy.build();
  }

  public Attempt withNumber(int number) {
    Builder copy = toBuilder();
    copy.number = number;
    return copy.build();
  }

  public Attempt withCrashes(int crashes) {
    Builder copy = toBuilder();
    copy.crashes = crashes;
    return copy.build();
  }

  public Attempt withJob(JobDefinition job) {
    Builder copy = toBuilder();
    copy.job = job;
    return copy.build();
  }

  public Attempt withShardCount(int shardCount) {
    Builder copy = toBuilder();
    copy.shardCount = shardCount;
    return copy.build();
  }

  /** An attempt at one of this occurrence's shards. The trigger waits only for the whole. */
  public Attempt toShard(Shard shard, int number) {
    Builder copy = toBuilder();
    copy.occurrence = shard.getOccurrence();
    copy.completionAction = TriggerCompletionAction.NONE;
    copy.number = number;
    copy.shard = shard;
    copy.shardCount = null;
    return copy.build();
  }

  public Attempt withMetadata(Map<String, String> metadata) {
    Builder copy = toBuilder();
    copy.metadata = Limits.checkMetadata(metadata);
    return copy.build();
  }

  private Builder toBuilder() {
    return new Builder();
  }

  /** A mutable copy of the enclosing attempt. */
  private final class Builder {
    UUID occurrence = occurrence();
    JobDefinition job = job();
    @Nullable Key trigger = trigger();
    @Nullable UUID triggerId = triggerId();
    String data = data();
    int priority = priority();
    Instant scheduled = scheduled();
    Instant due = due();
    Cause cause = cause();
    TriggerCompletionAction completionAction = completionAction();
    int number = number();
    int failures = failures();
    int crashes = crashes();
    @Nullable Instant lostStart = lostStart();
    @Nullable FiringPosition position = position();
    @Nullable BusinessDates dates = dates();
    Map<String, String> metadata = metadata();
    @Nullable Shard shard = shard();
    @Nullable Integer shardCount = shardCount();
    @Nullable Suspension suspension = suspension();

    Attempt build() {
      return new Attempt(
          occurrence,
          job,
          trigger,
          triggerId,
          data,
          priority,
          scheduled,
          due,
          cause,
          completionAction,
          number,
          failures,
          crashes,
          lostStart,
          position,
          dates,
          metadata,
          shard,
          shardCount,
          suspension);
    }
  }
}
