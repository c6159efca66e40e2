package dev.belfry.jdbc.internal.shard;

import static java.util.Objects.requireNonNull;

import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AdvisoryLocks;
import dev.belfry.jdbc.internal.table.ShardColumns;
import dev.belfry.model.Cause;
import dev.belfry.model.Outcome;
import dev.belfry.model.Shard;
import dev.belfry.model.ShardStatus;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/** The shards of a parent, whose attempts are in the trigger, run, history and attention tables. */
public final class ShardTable {

  /** The condition that the parent run {@code p} has a pending or a running shard. */
  public static final String HAS_SHARD_IN_PROGRESS =
      """
      (EXISTS (SELECT FROM belfry.run s WHERE s.parent = p.occurrence OFFSET 0)
       OR EXISTS (SELECT FROM belfry.trigger s WHERE s.parent = p.occurrence OFFSET 0))\
      """;

  /**
   * The latest attempt of each shard, by index. One statement, so that an attempt that moves from
   * one table to the next is seen.
   */
  public static final String LATEST_ATTEMPTS =
      """
      SELECT DISTINCT ON (shard_index) parent, shard_index, shard_count, shard_node, node_name AS shard_node_name,
             occurrence, attempt, cause, outcome, id, node_name, started_at, source = 3 AS awaits_operator
      FROM (SELECT 1 AS source, s.parent, s.shard_index, s.shard_count, s.shard_node, s.node_name, s.id AS occurrence,
                   s.attempt, s.cause, NULL AS outcome, NULL::bigint AS id, NULL::bigint AS started_at, s.job_key
            FROM belfry.trigger s WHERE s.parent = :parent::uuid
            UNION ALL
            SELECT 2, s.parent, s.shard_index, s.shard_count, s.shard_node, s.node_name, s.occurrence,
                   s.attempt, s.cause, 'RUNNING', s.id, s.id >> 20, s.job_key
            FROM belfry.run s WHERE s.parent = :parent::uuid
            UNION ALL
            SELECT 3, s.parent, s.shard_index, s.shard_count, s.shard_node, s.node_name, s.occurrence,
                   s.attempt, s.cause, s.outcome, s.id, s.started_at, s.job_key
            FROM belfry.attention s WHERE s.parent = :parent::uuid
            UNION ALL
            SELECT 4, s.parent, s.shard_index, s.shard_count, s.shard_node, s.node_name, s.occurrence,
                   s.attempt, s.cause, s.outcome, s.id, s.started_at, s.job_key
            FROM belfry.history s WHERE s.parent = :parent::uuid OFFSET 0) attempts
      WHERE job_key = :job_key
      ORDER BY shard_index, attempt DESC, source, id DESC
      """;

  private static final Sql STATUSES = new Sql(LATEST_ATTEMPTS);

  private static final Sql SHARD_COUNTS =
      new Sql(
          """
          SELECT n.parent, s.shard_count FROM unnest(:parents::uuid[]) n(parent),
          LATERAL (SELECT shard_count FROM belfry.attention WHERE parent = n.parent
                   UNION ALL SELECT shard_count FROM belfry.history WHERE parent = n.parent LIMIT 1) s
          """);

  private ShardTable() {}

  /** The shard count of each of these occurrences that has an ended shard. */
  static Map<UUID, Integer> readShardCounts(Tx tx, List<UUID> occurrences) {
    return tx
        .query(
            SHARD_COUNTS.over(occurrences).stringColumn("parents", id -> id),
            row -> Map.entry(row.getUuid(), row.getInt()))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Selects the latest attempt of each shard, by index, for {@link #readStatus}. */
  public static Call selectStatuses(String jobKey, UUID parent) {
    return bindParent(STATUSES, jobKey, parent);
  }

  /** Binds the parameters of {@link #LATEST_ATTEMPTS} in {@code sql}. */
  public static Call bindParent(Sql sql, String jobKey, UUID parent) {
    return sql.with("job_key", jobKey).with("parent", parent.toString());
  }

  public static ShardStatus readStatus(Row row) throws SQLException {
    Shard shard = requireNonNull(ShardColumns.read(row).shard());
    UUID occurrence = row.getUuid();
    int attempt = row.getInt();
    Cause cause = Cause.valueOf(row.getString());
    String outcome = row.getNullableString();
    return new ShardStatus(
        shard,
        occurrence,
        attempt,
        cause,
        outcome == null ? null : Outcome.valueOf(outcome),
        row.getNullableLong(),
        row.getNullableString(),
        row.getNullableInstant(),
        row.getBoolean());
  }

  public static List<ShardStatus> readStatuses(Tx tx, String jobKey, UUID parent) {
    return tx.query(selectStatuses(jobKey, parent), ShardTable::readStatus);
  }

  /**
   * Serializes the end of these parents with the operator's actions on them and their shards. It
   * precedes all row locks. Shards are claimed and completed without it.
   */
  static void lockParents(Tx tx, Collection<UUID> parents) {
    if (!parents.isEmpty()) {
      AdvisoryLocks.lockExclusive(
          tx, AdvisoryLocks.SHARD_PARENTS, AdvisoryLocks.hashKeys(parents.stream()));
    }
  }

  /** The ids of the runs among these shards that await an operator. */
  static List<Long> getAwaitingRuns(List<ShardStatus> shards) {
    return shards.stream()
        .filter(ShardStatus::awaitsOperator)
        .map(status -> requireNonNull(status.run()))
        .sorted()
        .toList();
  }
}
