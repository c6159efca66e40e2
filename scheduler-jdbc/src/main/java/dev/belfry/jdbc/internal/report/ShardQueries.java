package dev.belfry.jdbc.internal.report;

import dev.belfry.jdbc.internal.shard.ShardTable;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.Key;
import dev.belfry.model.ShardStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Counts and pages the shards of an occurrence in SQL, because it can have thousands. */
public final class ShardQueries {
  /** The state of a shard whose latest attempt has no outcome. */
  public static final String PENDING = "PENDING";

  /** A shard's latest attempt. {@code ended} is null while it is pending or running. */
  public record ShardSummary(ShardStatus status, @Nullable Instant ended, @Nullable String error) {}

  private static final Sql COUNTS =
      new Sql(
          "SELECT coalesce(outcome, '%s'), count(*) FROM (%s) latest GROUP BY 1"
              .formatted(PENDING, ShardTable.LATEST_ATTEMPTS));

  private static final Sql PAGE =
      new Sql(
          """
          SELECT page.*, e.ended_at, left(e.error, 1000)
          FROM (SELECT * FROM (%1$s) latest ORDER BY %2$s OFFSET :offset LIMIT :limit) page
          LEFT JOIN LATERAL (SELECT ended_at, error FROM belfry.attention WHERE cluster = :cluster AND id = page.id
                             UNION ALL SELECT ended_at, error FROM belfry.history WHERE cluster = :cluster AND id = page.id
                             LIMIT 1) e ON true
          ORDER BY %2$s
          """
              .formatted(
                  ShardTable.LATEST_ATTEMPTS,
                  "awaits_operator DESC, (outcome = 'SUCCEEDED') IS TRUE, shard_index"));

  private final Database database;
  private final StoredKeys keys;

  public ShardQueries(PostgresStore store) {
    database = store.database();
    keys = store.tables().keys();
  }

  /** The number of shards by the name of their latest outcome, or {@link #PENDING}; sorted. */
  public Map<String, Long> countByState(Key job, UUID parent) {
    Map<String, Long> counts = new TreeMap<>();
    database
        .query(
            ShardTable.bindParent(COUNTS, keys.encode(job), parent),
            row -> Map.entry(row.getString(), row.getLong()))
        .forEach(count -> counts.put(count.getKey(), count.getValue()));
    return counts;
  }

  /** Shards that await an operator come first, and those that succeeded last. */
  public List<ShardSummary> listPage(Key job, UUID parent, int offset, int limit) {
    return database.query(
        ShardTable.bindParent(PAGE, keys.encode(job), parent)
            .with("offset", offset)
            .with("limit", limit),
        row ->
            new ShardSummary(
                ShardTable.readStatus(row), row.getNullableInstant(), row.getNullableString()));
  }

  /** The total of a result of {@link #countByState}. */
  public static long sumCounts(Map<String, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }
}
