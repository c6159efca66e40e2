package dev.belfry.jdbc.internal.limit;

import dev.belfry.internal.limit.Limiter;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.model.RateLimit;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A locked row of the limiter table, which its transaction changes and then writes. */
final class LimiterRow {
  static final String COLUMNS =
      "k.ctid, k.id, k.sub_lane, k.ready_at, k.waiting, k.concurrency_bound, k.rate_limit, k.concurrency_limit, k.permits";

  final String ctid;
  final long id;
  final Limiter limiter;

  /** Where claims find it while rows wait; null for a queue's limiter. */
  @Nullable Long subLane;

  @Nullable Long readyAt;
  boolean waiting;
  boolean concurrencyBound;

  LimiterRow(Row row) throws SQLException {
    ctid = row.getString();
    id = row.getLong();
    subLane = row.getNullableLong();
    readyAt = row.getNullableLong();
    waiting = row.getBoolean();
    concurrencyBound = row.getBoolean();
    String rate = row.getNullableString();
    Long concurrency = row.getNullableLong();
    limiter = new Limiter(row.getNullableBytes());
    limiter.setLimits(
        rate == null ? null : RateLimit.parse(rate),
        concurrency == null ? null : (Integer) concurrency.intValue());
  }

  /** Derives the stored summary from the limiter's state. */
  void refresh(long now) {
    limiter.removeExpiredStarts(now);
    readyAt = waiting ? LimiterTable.toNullable(limiter.findReadyTime(now)) : null;
    if (limiter.getCapacity(now) == 0) {
      concurrencyBound = limiter.getConcurrencyCapacity() == 0;
    }
  }
}
