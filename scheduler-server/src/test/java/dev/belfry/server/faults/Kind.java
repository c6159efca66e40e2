package dev.belfry.server.faults;

import dev.belfry.BelfryJob;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Overlap;
import dev.belfry.model.RateLimit;
import dev.belfry.model.Retry;
import java.time.Duration;
import org.quartz.JobDetail;
import org.quartz.JobKey;

/** The kinds of job in the load. A job's group is its kind, which also tells the checker. */
enum Kind {
  ONE_SHOT(0),
  RECURRING(0),
  /** Recurring, with the misfire policy that skips. */
  SKIPPING(0),
  SLOW(2_500),
  AT_MOST_ONCE(150),
  EXCLUSIVE(60),
  EXCLUSIVE_AT_MOST_ONCE(60),
  /** Writes a row and its completion in one transaction. */
  PAYMENT(150),
  /** Fails its first two attempts. */
  RETRIED(0),
  UPSTREAM(20),
  /** Runs after the upstream jobs "a" and "b". */
  DOWNSTREAM(0),
  /** Saves its job data, which an operator edits meanwhile. */
  STATEFUL(60),
  /** An operator pauses and resumes it. */
  PAUSED(40),
  /** Timers that an operator cancels. */
  CANCELLED(40),
  /** Its trigger is renamed and edited by declarations. */
  REDECLARED(40),
  /** Its occurrences do not overlap, while the shards of each do. */
  SHARDED(40),
  SHARDED_AT_MOST_ONCE(100),
  BROADCAST(40),
  /** Each shard has steps, a retry and a snooze, under a limit. An operator edits and pauses it. */
  SHARDED_WORKFLOW(0),
  /** Has steps, a retry and a snooze. An operator backfills and pauses it. */
  ORDERED(0),
  ORDERED_SHARDED(0),
  /** A timer with plain and at-most-once steps, a snooze and a wait for a signal. */
  WORKFLOW(0),
  /** The same, with a step that writes a row in its transaction. */
  WORKFLOW_PAYMENT(0),
  /** Sends the signal of the workflow whose trigger has the same name. */
  SIGNAL_SENDER(0),
  /** Has a rate limit. It is retried and snoozed, since those are starts too. */
  RATE_LIMITED(30),
  /** Has a concurrency limit for each value of {@link #LIMIT_KEY}, and is retried and snoozed. */
  CONCURRENCY_LIMITED(50),
  /** Halts its JVM. */
  CRASHING(0),
  /** Its class is only in the blue release. */
  BLUE(0),
  GREEN(0);

  /** A queue that remote workers do not serve, since they cannot reach the database. */
  static final String PAYMENTS = "payments";

  static final int SHARD_COUNT = 4;
  static final RateLimit RATE_LIMIT = RateLimit.perSecond(12);
  static final int CONCURRENCY_LIMIT = 2;

  /** Its value is the first letter of the trigger's name. */
  static final String LIMIT_KEY = "merchant";

  private static final Retry RETRY =
      Retry.of(1_000, Duration.ofMillis(100)).withBackoff(2, Duration.ofSeconds(2));

  final int millis;

  Kind(int millis) {
    this.millis = millis;
  }

  JobKey key(String name) {
    return new JobKey(name, name());
  }

  JobDetail job(String name) {
    return job(name, options());
  }

  JobDetail job(String name, JobOptions options) {
    return BelfryJob.of(type(), options)
        .withIdentity(key(name))
        .requestRecovery(!name().endsWith("AT_MOST_ONCE"))
        .storeDurably()
        .build();
  }

  Class<? extends LedgerJob> type() {
    return switch (this) {
      case EXCLUSIVE, EXCLUSIVE_AT_MOST_ONCE -> LedgerJob.Exclusive.class;
      case STATEFUL -> LedgerJob.Stateful.class;
      case BLUE -> LedgerJob.Blue.class;
      case GREEN -> LedgerJob.Green.class;
      default -> LedgerJob.class;
    };
  }

  JobOptions options() {
    return switch (this) {
      case SHARDED -> JobOptions.NONE.withShards(SHARD_COUNT).withOverlap(Overlap.WAIT);
      case SHARDED_AT_MOST_ONCE -> JobOptions.NONE.withShards(SHARD_COUNT);
      case SHARDED_WORKFLOW ->
          JobOptions.NONE.withShards(2).withRetry(RETRY).withConcurrencyLimit(CONCURRENCY_LIMIT);
      case ORDERED -> JobOptions.NONE.withRetry(RETRY).withOverlap(Overlap.ORDERED);
      case ORDERED_SHARDED -> ORDERED.options().withShards(2);
      case BROADCAST -> JobOptions.NONE.withBroadcast(true);
      case PAYMENT, WORKFLOW_PAYMENT, SIGNAL_SENDER ->
          JobOptions.NONE.withRetry(RETRY).withQueue(PAYMENTS);
      case RETRIED -> JobOptions.NONE.withRetry(RETRY);
      case RATE_LIMITED -> JobOptions.NONE.withRetry(RETRY).withRateLimit(RATE_LIMIT);
      case CONCURRENCY_LIMITED ->
          JobOptions.NONE
              .withRetry(RETRY)
              .withConcurrencyLimit(CONCURRENCY_LIMIT)
              .withLimitKey(LIMIT_KEY);
      case DOWNSTREAM ->
          JobOptions.NONE.withAfter(new Key(UPSTREAM.name(), "a"), new Key(UPSTREAM.name(), "b"));
      default -> JobOptions.NONE;
    };
  }

  /** The name under which the ledger and the checker treat a shard as an occurrence. */
  static String formatShardTrigger(String trigger, int index, int count) {
    return trigger + "/" + index + "/" + count;
  }
}
