package dev.belfry.jdbc.internal.limit;

import dev.belfry.internal.limit.LimitDelay;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.model.RateLimit;
import dev.belfry.model.WaitReason;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The limits in a queue's row.
 *
 * @param delay the latest period in which they held work back
 * @param concurrencyBound it was the concurrency limit that did so
 */
public record QueueLimits(
    @Nullable Integer concurrency,
    @Nullable RateLimit rate,
    @Nullable LimitDelay delay,
    boolean concurrencyBound) {
  /** All are null for a queue that has no row. */
  public static final String COLUMNS =
      "q.max_running, q.rate_limit, q.limited_since, q.limited_until, q.concurrency_bound";

  private static final Sql END_DELAY =
      new Sql(
          """
          UPDATE belfry.queue SET limited_until = belfry.now_us(:cluster) / 1000
          WHERE cluster = :cluster AND name = :name AND limited_since IS NOT NULL AND limited_until IS NULL
          """);

  public static QueueLimits read(Row row) throws SQLException {
    Long concurrency = row.getNullableLong();
    String rate = row.getNullableString();
    return new QueueLimits(
        concurrency == null ? null : (Integer) concurrency.intValue(),
        rate == null ? null : RateLimit.parse(rate),
        readDelay(row),
        row.getBoolean());
  }

  /** Reads the columns {@code limited_since} and {@code limited_until}, of a queue or a trigger. */
  public static @Nullable LimitDelay readDelay(Row row) throws SQLException {
    Instant since = row.getNullableInstant();
    Instant until = row.getNullableInstant();
    return since == null ? null : new LimitDelay(since, until);
  }

  /**
   * Records that from now on the queue's limits do not hold its work back, until a claim finds
   * otherwise.
   */
  public static void endDelay(Tx tx, String queue) {
    tx.run(END_DELAY.with("name", queue));
  }

  boolean hasSameLimits(QueueLimits other) {
    return Objects.equals(concurrency, other.concurrency) && Objects.equals(rate, other.rate);
  }

  public boolean isLimited() {
    return concurrency != null || rate != null;
  }

  /** The limit that has delayed the queue's work that was due at {@code dueAt}, if any has. */
  public WaitReason.@Nullable Limit findLimit(String queue, Instant dueAt) {
    return isLimited() && delay != null && delay.covers(dueAt)
        ? WaitReason.Limit.of(rate, concurrency, concurrencyBound, queue, null, null)
        : null;
  }
}
