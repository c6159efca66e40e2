package dev.belfry.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The job options that Quartz does not have. Start from {@link #NONE}.
 *
 * @param queue the queue whose workers run it; "default" unless set
 * @param retry null: a failure is recorded and not retried
 * @param timeout how long one attempt may take before it is interrupted
 * @param deadline how long after its scheduled time an unfinished occurrence raises an alert
 * @param overlap ALLOW unless set; on a class that disallows concurrent execution ALLOW means WAIT
 * @param after the job runs once all of these have succeeded for the same scheduled time
 * @param shards how many shards each occurrence runs as; null if it is not sharded
 * @param broadcast whether each occurrence runs once on every node that can run it
 * @param rateLimit the maximum rate of starts, across the cluster
 * @param concurrencyLimit the maximum number of runs in progress, across the cluster
 * @param limitKey a data entry; both limits then apply to each of its values
 * @param retention how long its history is kept; null for the cluster's retention
 * @param uniqueKeys whether the key of each of its timers is refused for as long as history has it
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record JobOptions(
    String queue,
    @Nullable Retry retry,
    @Nullable Duration timeout,
    @Nullable Duration deadline,
    Overlap overlap,
    List<Key> after,
    @Nullable Integer shards,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean broadcast,
    @Nullable RateLimit rateLimit,
    @Nullable Integer concurrencyLimit,
    @Nullable String limitKey,
    @Nullable Duration retention,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean uniqueKeys) {
  public static final String DEFAULT_QUEUE = "default";

  public static final JobOptions NONE =
      new JobOptions(
          DEFAULT_QUEUE,
          null,
          null,
          null,
          Overlap.ALLOW,
          List.of(),
          null,
          false,
          null,
          null,
          null,
          null,
          false);

  public JobOptions {
    queue = Limits.checkName("queue", requireNonNullElse(queue, DEFAULT_QUEUE));
    overlap = requireNonNullElse(overlap, Overlap.ALLOW);
    after = after == null ? List.of() : List.copyOf(new TreeSet<>(after));
    Limits.checkDuration("timeout", timeout);
    Limits.checkDuration("deadline", deadline);
    Limits.checkDuration("retention", retention);
    Limits.checkCount("shards", shards, Limits.MAX_SHARD_COUNT);
    Limits.checkCount("concurrency limit", concurrencyLimit, Limits.MAX_CONCURRENCY_LIMIT);
    if (shards != null && broadcast) {
      throw new IllegalArgumentException("A job can have shards or broadcast, but not both");
    }
    if (limitKey != null) {
      Limits.checkName("limit key", limitKey);
      if (rateLimit == null && concurrencyLimit == null) {
        throw new IllegalArgumentException(
            "The limit key '" + limitKey + "' needs a rate limit or a concurrency limit");
      }
    }
  }

  /** Whether an occurrence runs as shards, as a broadcast does too. */
  @JsonIgnore
  public boolean isSharded() {
    return shards != null || broadcast;
  }

  /** Whether it has a rate limit or a concurrency limit. */
  public boolean hasLimits() {
    return rateLimit != null || concurrencyLimit != null;
  }

  public JobOptions withQueue(String queue) {
    return copy(options -> options.queue = queue);
  }

  public JobOptions withRetry(@Nullable Retry retry) {
    return copy(options -> options.retry = retry);
  }

  public JobOptions withTimeout(@Nullable Duration timeout) {
    return copy(options -> options.timeout = timeout);
  }

  public JobOptions withDeadline(@Nullable Duration deadline) {
    return copy(options -> options.deadline = deadline);
  }

  public JobOptions withOverlap(Overlap overlap) {
    return copy(options -> options.overlap = overlap);
  }

  public JobOptions withAfter(Key... jobs) {
    return copy(options -> options.after = List.of(jobs));
  }

  public JobOptions withShards(@Nullable Integer shards) {
    return copy(options -> options.shards = shards);
  }

  public JobOptions withBroadcast(boolean broadcast) {
    return copy(options -> options.broadcast = broadcast);
  }

  public JobOptions withRateLimit(@Nullable RateLimit rateLimit) {
    return copy(options -> options.rateLimit = rateLimit);
  }

  public JobOptions withConcurrencyLimit(@Nullable Integer concurrencyLimit) {
    return copy(options -> options.concurrencyLimit = concurrencyLimit);
  }

  public JobOptions withLimitKey(@Nullable String limitKey) {
    return copy(options -> options.limitKey = limitKey);
  }

  public JobOptions withRetention(@Nullable Duration retention) {
    return copy(options -> options.retention = retention);
  }

  public JobOptions withUniqueKeys(boolean uniqueKeys) {
    return copy(options -> options.uniqueKeys = uniqueKeys);
  }

  private JobOptions copy(Consumer<Fields> edit) {
    Fields fields = new Fields();
    edit.accept(fields);
    return fields.toOptions();
  }

  /** A mutable copy of the enclosing options. */
  private final class Fields {
    String queue = queue();
    @Nullable Retry retry = retry();
    @Nullable Duration timeout = timeout();
    @Nullable Duration deadline = deadline();
    Overlap overlap = overlap();
    List<Key> after = after();
    @Nullable Integer shards = shards();
    boolean broadcast = broadcast();
    @Nullable RateLimit rateLimit = rateLimit();
    @Nullable Integer concurrencyLimit = concurrencyLimit();
    @Nullable String limitKey = limitKey();
    @Nullable Duration retention = retention();
    boolean uniqueKeys = uniqueKeys();

    JobOptions toOptions() {
      return new JobOptions(
          queue,
          retry,
          timeout,
          deadline,
          overlap,
          after,
          shards,
          broadcast,
          rateLimit,
          concurrencyLimit,
          limitKey,
          retention,
          uniqueKeys);
    }
  }
}
