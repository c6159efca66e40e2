package dev.belfry.jdbc.internal.limit;

import dev.belfry.internal.limit.LimitValues;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.LaneTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.JobOptions;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The limiter table. A limiter's row lock serializes all that takes or returns its permits. */
public final class LimiterTable {
  /** The probe spares it a wait for a transaction that is updating an existing row. */
  private static final Sql INSERT_MISSING =
      new Sql(
          """
          INSERT INTO belfry.limiter AS k (cluster, id)
          SELECT :cluster, n.id FROM unnest(:ids::bigint[]) n(id)
          WHERE NOT EXISTS (SELECT FROM belfry.limiter WHERE cluster = :cluster AND id = n.id OFFSET 0)
          ORDER BY n.id ON CONFLICT DO NOTHING RETURNING %s
          """
              .formatted(LimiterRow.COLUMNS));

  private static final String SELECT =
      """
      SELECT %s FROM unnest(:ids::bigint[]) n(id),
      LATERAL (SELECT ctid, * FROM belfry.limiter WHERE cluster = :cluster AND id = n.id FOR NO KEY UPDATE %s) k
      """;

  private static final Sql LOCK = new Sql(SELECT.formatted(LimiterRow.COLUMNS, ""));
  private static final Sql LOCK_OR_SKIP =
      new Sql(SELECT.formatted(LimiterRow.COLUMNS, "SKIP LOCKED"));

  private static final String HAS_WAITING_ROWS =
      "EXISTS (SELECT FROM belfry.trigger t WHERE t.limiter = %s AND t.state = 'LIMITED' OFFSET 0)";

  /**
   * Waiting rows can be cancelled or paused without their limiter, so it looks whether any is left.
   */
  private static final Sql UPDATE =
      new Sql(
          """
          UPDATE belfry.limiter k SET sub_lane = n.sub_lane, waiting = n.has_rows, ready_at = CASE WHEN n.has_rows THEN n.ready_at END,
              idle_at = n.idle_at, concurrency_bound = n.concurrency_bound, rate_limit = n.rate_limit,
              concurrency_limit = n.concurrency_limit, permits = n.permits
          FROM (SELECT u.*, u.waiting AND (u.sub_lane IS NULL OR %s) AS has_rows
                FROM (SELECT unnest(:ctid::tid[]) AS address, unnest(:id::bigint[]) AS id, unnest(:sub_lane::bigint[]) AS sub_lane,
                          unnest(:waiting::boolean[]) AS waiting, unnest(:ready_at::bigint[]) AS ready_at,
                          unnest(:idle_at::bigint[]) AS idle_at, unnest(:concurrency_bound::boolean[]) AS concurrency_bound,
                          unnest(:rate_limit::text[]) AS rate_limit, unnest(:concurrency_limit::bigint[]) AS concurrency_limit,
                          unnest(:permits::bytea[]) AS permits) u
                OFFSET 0) n
          WHERE k.ctid = n.address
          """
              .formatted(HAS_WAITING_ROWS.formatted("u.id")));

  private static final Sql PURGE =
      new Sql(
          """
          WITH page AS MATERIALIZED (
              SELECT id FROM belfry.limiter WHERE cluster = :cluster AND id > :after ORDER BY id LIMIT :limit),
          deleted AS (
              DELETE FROM belfry.limiter WHERE ctid = ANY (ARRAY(
                  SELECT k.ctid FROM belfry.limiter k
                  WHERE k.cluster = :cluster AND k.id > :after AND k.id <= (SELECT max(id) FROM page)
                      AND k.idle_at < (SELECT belfry.now_us(:cluster) / 1000) AND NOT %s
                  FOR UPDATE SKIP LOCKED)))
          SELECT max(id) FROM page HAVING count(*) = :limit
          """
              .formatted(HAS_WAITING_ROWS.formatted("k.id")));

  private LimiterTable() {}

  /** The id of the limiter for a job and a {@code value} from {@link LimitValues#find}. */
  static long getId(String jobKey, JobOptions options, @Nullable String value) {
    return LaneTable.hash(
        jobKey
            + (options.limitKey() == null ? "" : StoredKeys.SEPARATOR + options.limitKey())
            + (value == null ? "" : StoredKeys.SEPARATOR + value));
  }

  /** A job's key starts with its cluster's id, so no job has this id. */
  static long getQueueId(String queue) {
    return LaneTable.hash(StoredKeys.SEPARATOR + queue);
  }

  /**
   * Locks limiters, and adds those that do not exist. The result lacks those that another
   * transaction has locked or added.
   */
  static Map<Long, LimiterRow> lockOrInsert(Tx tx, Collection<Long> ids) {
    Map<Long, LimiterRow> rows = new HashMap<>();
    lock(tx, ids, false).get().forEach(row -> rows.put(row.id, row));
    if (rows.size() < ids.size()) {
      insertMissing(tx, ids.stream().filter(id -> !rows.containsKey(id)).toList())
          .get()
          .forEach(row -> rows.put(row.id, row));
    }
    return rows;
  }

  static Tx.Deferred<LimiterRow> insertMissing(Tx tx, Collection<Long> ids) {
    return tx.defer(INSERT_MISSING.call().withLongs("ids", ids), LimiterRow::new);
  }

  /** Locks limiters in the order of their ids. */
  static Tx.Deferred<LimiterRow> lock(Tx tx, Collection<Long> ids, boolean waitsForLocks) {
    return tx.defer(
        (waitsForLocks ? LOCK : LOCK_OR_SKIP)
            .call()
            .withLongs("ids", ids.stream().sorted().toList()),
        LimiterRow::new);
  }

  /** Must follow the statements that change the limiters' waiting rows. */
  static void update(Tx tx, Collection<LimiterRow> rows) {
    tx.runChunked(
        List.copyOf(rows),
        chunk ->
            UPDATE
                .over(chunk)
                .stringColumn("ctid", row -> row.ctid)
                .longColumn("id", row -> row.id)
                .nullableLongColumn("sub_lane", row -> row.subLane)
                .booleanColumn("waiting", row -> row.waiting)
                .nullableLongColumn("ready_at", row -> row.readyAt)
                .nullableLongColumn("idle_at", row -> toNullable(row.limiter.findIdleTime()))
                .booleanColumn("concurrency_bound", row -> row.concurrencyBound)
                .stringColumn("rate_limit", row -> row.limiter.getRateLimit())
                .nullableLongColumn(
                    "concurrency_limit",
                    row ->
                        row.limiter.getConcurrencyLimit() == null
                            ? null
                            : (Long) row.limiter.getConcurrencyLimit().longValue())
                .bytesColumn("permits", row -> row.limiter.encode()));
  }

  static @Nullable Long toNullable(OptionalLong time) {
    return time.isPresent() ? (Long) time.getAsLong() : null;
  }

  /** Deletes the limiters that have no run, no waiting row and no start within their window. */
  public static void purge(Database database) {
    Optional<Long> position = Optional.of(Long.MIN_VALUE);
    while (position.isPresent() && !Thread.currentThread().isInterrupted()) {
      long after = position.get();
      position =
          database.write(
              Database.TimeoutProfile.FAIL_FAST,
              tx ->
                  tx.queryFirst(
                      PURGE.with("after", after).with("limit", Tx.CHUNK_SIZE), Row::getLong));
    }
  }
}
