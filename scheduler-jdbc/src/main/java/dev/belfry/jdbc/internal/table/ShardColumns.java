package dev.belfry.jdbc.internal.table;

import static java.util.Objects.requireNonNull;

import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.model.Shard;
import java.sql.SQLException;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The columns that mark a row of the trigger, run, history or attention table as a shard or as a
 * parent.
 *
 * @param shard null unless the row is a shard
 * @param shardCount null unless the row is a parent
 */
public record ShardColumns(@Nullable Shard shard, @Nullable Integer shardCount) {

  public static final ShardColumns NONE = new ShardColumns(null, null);

  /** Reads parent, shard_index, shard_count, shard_node and node_name. */
  public static ShardColumns read(Row row) throws SQLException {
    UUID parent = row.getNullableUuid();
    int index = row.getInt();
    int count = row.getInt();
    if (parent == null) {
      row.skip(2);
      return count == 0 ? NONE : new ShardColumns(null, count);
    }
    Long node = row.getNullableLong();
    String nodeName = row.getNullableString();
    Shard.Target target = node == null ? null : new Shard.Target(node, requireNonNull(nodeName));
    return new ShardColumns(new Shard(parent, index, count, target), null);
  }

  /** Binds an array for each column that {@link #read} takes. The last is :shard_node_name. */
  static <R> Call.Rows<R> bind(
      Call.Rows<R> rows,
      Function<R, @Nullable Shard> shardOf,
      Function<R, @Nullable Integer> shardCountOf) {
    Function<R, Shard.@Nullable Target> targetOf = row -> map(shardOf.apply(row), Shard::target);
    return rows.stringColumn("parent", row -> map(shardOf.apply(row), Shard::parent))
        .nullableLongColumn("shard_index", row -> map(shardOf.apply(row), s -> (long) s.index()))
        .nullableLongColumn(
            "shard_count",
            row -> {
              Shard shard = shardOf.apply(row);
              return shard == null
                  ? map(shardCountOf.apply(row), Integer::longValue)
                  : Long.valueOf(shard.count());
            })
        .nullableLongColumn("shard_node", row -> map(targetOf.apply(row), Shard.Target::id))
        .stringColumn("shard_node_name", row -> map(targetOf.apply(row), Shard.Target::name));
  }

  private static <T, V> @Nullable V map(@Nullable T value, Function<T, @Nullable V> mapper) {
    return value == null ? null : mapper.apply(value);
  }
}
