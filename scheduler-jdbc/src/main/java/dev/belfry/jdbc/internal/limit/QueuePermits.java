package dev.belfry.jdbc.internal.limit;

import dev.belfry.internal.lane.DueTimeCache;
import dev.belfry.internal.limit.LimitDelay;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.spi.ClaimRequest;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Applies the limits of a queue within one claim. The queue's row lock serializes its claims. No
 * row is set aside, because all of the queue's work waits alike.
 */
public final class QueuePermits {
  private static final Sql LOCK_QUEUE =
      new Sql(
          "SELECT %s FROM belfry.queue q WHERE cluster = :cluster AND name = :queue FOR NO KEY UPDATE SKIP LOCKED"
              .formatted(QueueLimits.COLUMNS));

  private static final Sql RUNNING =
      new Sql("SELECT count(*) FROM belfry.run WHERE cluster = :cluster AND queue = :queue");

  private static final Sql BEGIN_DELAY =
      new Sql(
          """
          UPDATE belfry.queue SET limited_since = :since, limited_until = NULL, concurrency_bound = :concurrency_bound
          WHERE cluster = :cluster AND name = :queue
          """);

  private final Tx tx;
  private final ClaimRequest request;
  private QueueLimits limits;
  private @Nullable LimiterRow rateLimiter;

  /** Null unless this claim holds the queue's lock. */
  private @Nullable Long concurrencyCapacity;

  private long rateCapacity = Long.MAX_VALUE;

  /** {@code limits} were read without a lock. */
  public QueuePermits(Tx tx, ClaimRequest request, QueueLimits limits) {
    this.tx = tx;
    this.request = request;
    this.limits = limits;
  }

  public QueueLimits getLimits() {
    return limits;
  }

  /** Locks a limited queue, and returns how many runs the claim may start. */
  public long lock() {
    long requested = (long) request.free() + request.ahead();
    if (!limits.isLimited()) {
      return requested;
    }

    Tx.Deferred<QueueLimits> locked =
        tx.defer(LOCK_QUEUE.with("queue", request.queue()), QueueLimits::read);
    Supplier<List<Long>> running =
        limits.concurrency() == null
            ? List::of
            : tx.defer(RUNNING.with("queue", request.queue()), Row::getLong)::get;
    List<LimiterRow> limiter = limits.rate() == null ? List.of() : lockRateLimiter();
    if (locked.get().isEmpty() || (limits.rate() != null && limiter.isEmpty())) {
      return 0;
    }
    QueueLimits current = locked.get().getFirst();
    if (!current.hasSameLimits(limits)) {
      return 0;
    }

    limits = current;
    if (!limiter.isEmpty()) {
      rateLimiter = limiter.getFirst();
      rateLimiter.limiter.setLimits(limits.rate(), null);
      rateCapacity = rateLimiter.limiter.getCapacity(tx.now().toEpochMilli());
    }
    Integer concurrency = limits.concurrency();
    concurrencyCapacity =
        concurrency == null ? Long.MAX_VALUE : concurrency - running.get().getFirst();
    // A prefetched run would occupy a permit that an idle worker of another node could use.
    return Math.min(
        concurrency == null ? requested : request.free(),
        Math.min(concurrencyCapacity, rateCapacity));
  }

  private List<LimiterRow> lockRateLimiter() {
    return List.copyOf(
        LimiterTable.lockOrInsert(tx, List.of(LimiterTable.getQueueId(request.queue()))).values());
  }

  /** Takes a permit, and adds its limiter to {@code limiters} if the queue has a rate limit. */
  public void acquire(long run, List<Long> limiters) {
    if (rateLimiter != null) {
      rateLimiter.limiter.acquire(run);
      limiters.add(rateLimiter.id);
    }
  }

  /**
   * Writes the permits, and whether the limits held back some of the claim's {@code dueCount} rows.
   *
   * @return when the rate limit allows the next start; {@link DueTimeCache#NONE} if that is
   *     unknown, or the rate limit is not what holds work back
   */
  public long write(int dueCount) {
    if (concurrencyCapacity == null) {
      return DueTimeCache.NONE;
    }
    boolean isBound = Math.min(concurrencyCapacity, rateCapacity) < dueCount;
    LimiterRow row = rateLimiter;
    if (row != null) {
      row.waiting = isBound;
      row.refresh(tx.now().toEpochMilli());
      LimiterTable.update(tx, List.of(row));
    }

    boolean concurrencyBound = concurrencyCapacity <= rateCapacity;
    boolean wasBound = limits.delay() != null && limits.delay().until() == null;
    if (isBound && !(wasBound && concurrencyBound == limits.concurrencyBound())) {
      tx.run(
          BEGIN_DELAY
              .with("queue", request.queue())
              .with(
                  "since",
                  LimitDelay.begin(limits.delay(), tx.now(), request.misfireThreshold()).since())
              .with("concurrency_bound", concurrencyBound));
    } else if (!isBound && wasBound) {
      QueueLimits.endDelay(tx, request.queue());
    }

    return row == null || row.readyAt == null || row.readyAt <= tx.now().toEpochMilli()
        ? DueTimeCache.NONE
        : row.readyAt;
  }
}
