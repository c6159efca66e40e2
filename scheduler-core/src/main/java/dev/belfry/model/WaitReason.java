package dev.belfry.model;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What holds a pending attempt, apart from its due time and a pause. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = WaitReason.Limit.class, name = "limit"),
  @JsonSubTypes.Type(value = WaitReason.Upstream.class, name = "upstream"),
  @JsonSubTypes.Type(value = WaitReason.Snooze.class, name = "snooze"),
  @JsonSubTypes.Type(value = WaitReason.Signal.class, name = "signal"),
  @JsonSubTypes.Type(value = WaitReason.Parent.class, name = "parent"),
  @JsonSubTypes.Type(value = WaitReason.TargetNode.class, name = "target-node"),
  @JsonSubTypes.Type(value = WaitReason.EarlierOccurrence.class, name = "earlier-occurrence"),
})
public sealed interface WaitReason {
  /** The end of the sentence "It waits for ...". */
  String describe();

  /** The jobs that have not yet succeeded for its scheduled time. */
  record Upstream(List<Key> jobs) implements WaitReason {
    @Override
    public String describe() {
      return jobs.stream().map(Key::toString).collect(joining(", ")) + " to succeed";
    }
  }

  /** A retried shard starts only once its whole occurrence may run again. */
  record Parent(UUID occurrence) implements WaitReason {
    @Override
    public String describe() {
      return "the next attempt of occurrence " + occurrence + " to start";
    }
  }

  /** A broadcast's shard runs only on its own node. */
  record TargetNode(String node) implements WaitReason {
    @Override
    public String describe() {
      return "a worker of node " + node;
    }
  }

  /** Its job has snoozed. */
  record Snooze(Instant until) implements WaitReason {
    @Override
    public String describe() {
      return "its snooze to end at " + until;
    }
  }

  /** Its job waits for a signal. */
  record Signal(String name, Instant timesOut) implements WaitReason {
    @Override
    public String describe() {
      return "the signal \"" + name + "\", until " + timesOut;
    }
  }

  /**
   * An earlier occurrence of an ordered job, or of a job that it runs after.
   *
   * @param run the run that is in progress or awaits an operator
   */
  record EarlierOccurrence(
      Key job,
      Instant scheduled,
      Status status,
      @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable Long run)
      implements WaitReason {
    /** Why the earlier occurrence is unfinished. */
    public enum Status {
      PENDING,
      RUNNING,
      AWAITS_OPERATOR,
      /** It cannot start, because a job that it runs after did not succeed. */
      UPSTREAM_FAILED
    }

    @Override
    public String describe() {
      return "the occurrence of "
          + job
          + " at "
          + scheduled
          + switch (status) {
            case PENDING -> ", whose next attempt has yet to start";
            case RUNNING -> ", which is running";
            case AWAITS_OPERATOR -> ": retry or settle run " + run;
            case UPSTREAM_FAILED ->
                ", whose upstream job did not succeed: run that job for the same time, or cancel the occurrence";
          };
    }
  }

  /**
   * A rate limit or a concurrency limit, whichever is not null.
   *
   * @param queue null if it is a limit of the job
   * @param key the job's limit key, if it has one
   * @param value of that key, truncated to 100 characters; null if the data has no such entry
   */
  record Limit(
      @Nullable RateLimit rateLimit,
      @Nullable Integer concurrencyLimit,
      @Nullable String queue,
      @Nullable String key,
      @Nullable String value)
      implements WaitReason {
    private static final int MAX_VALUE_LENGTH = 100;

    /** If both limits are given, it keeps only the one that {@code concurrencyBound} selects. */
    public static Limit of(
        @Nullable RateLimit rate,
        @Nullable Integer concurrency,
        boolean concurrencyBound,
        @Nullable String queue,
        @Nullable String key,
        @Nullable String value) {
      boolean isConcurrency = rate == null || (concurrency != null && concurrencyBound);
      return new Limit(
          isConcurrency ? null : rate,
          isConcurrency ? concurrency : null,
          queue,
          key,
          Limits.truncate(value, MAX_VALUE_LENGTH));
    }

    @Override
    public String describe() {
      String limit =
          rateLimit != null
              ? "the rate limit " + rateLimit
              : "the concurrency limit " + concurrencyLimit;
      if (queue != null) {
        return limit + " of queue " + queue;
      }
      if (key == null) {
        return limit + " of its job";
      }
      return limit
          + (value == null ? " for runs without " + key : " for " + key + " '" + value + "'");
    }
  }
}
