package dev.belfry.jdbc.internal.shard;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.json.Json;
import dev.belfry.internal.lifecycle.Event;
import dev.belfry.internal.shard.BroadcastNode;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AttemptRow;
import dev.belfry.jdbc.internal.table.JsonColumnCodec;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.transition.TransitionBatch;
import dev.belfry.model.JobSpec;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.NodeStatus;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The nodes that a broadcast goes to, and the shards whose node cannot run them any more. */
final class BroadcastNodes {

  private static final Sql LIST_NODES =
      new Sql(
          "SELECT id, info, state, lacks FROM belfry.node WHERE cluster = :cluster AND state <> 'LOST' ORDER BY id");

  private static final Sql LIST_PENDING_SHARDS =
      new Sql(
          """
          SELECT t.id, t.node_name, coalesce((SELECT j.spec FROM belfry.job j WHERE j.key = t.job_key), t.spec),
                 n.id IS NOT NULL, n.id, n.info, n.state, n.lacks
          FROM (SELECT id, key, node_name, job_key, spec, shard_node FROM belfry.trigger WHERE shard_node IS NOT NULL OFFSET 0) t
          LEFT JOIN belfry.node n ON n.id = t.shard_node
          WHERE t.key >= :low AND t.key < :high
          """);

  private record PendingShard(UUID occurrence, Optional<String> unavailability) {

    static PendingShard read(Row row) throws SQLException {
      UUID occurrence = row.getUuid();
      String name = row.getString();
      JsonColumnCodec.Parsed<JobSpec> job = JsonColumnCodec.readSpec(row.getString());
      Optional<String> reason = Optional.of("has left the cluster");
      if (row.getBoolean()) {
        BroadcastNode node = readNode(row);
        // Only a lost node is certain to be unable to run a job that this release cannot read.
        reason =
            job.error() == null || node.state() == NodeStatus.State.LOST
                ? node.findUnavailability(job.value())
                : Optional.empty();
      }
      return new PendingShard(occurrence, reason.map(text -> "Its node, " + name + ", " + text));
    }
  }

  private BroadcastNodes() {}

  static List<BroadcastNode> listNodes(Tx tx) {
    return tx.query(LIST_NODES.call(), BroadcastNodes::readNode);
  }

  private static BroadcastNode readNode(Row row) throws SQLException {
    return new BroadcastNode(
        row.getLong(),
        Json.read(row.getString(), NodeInfo.class),
        NodeStatus.State.valueOf(row.getString()),
        row.getStrings());
  }

  /** Records the pending shards that their node cannot run as skipped. It locks no others. */
  static void skipUnrunnableShards(Tx tx, Tables tables) {
    Map<UUID, String> reasons = new HashMap<>();
    for (PendingShard shard :
        tx.query(
            StoredKeys.bindRange(LIST_PENDING_SHARDS.call(), tables.keys().rangeOfAttempts()),
            PendingShard::read)) {
      shard.unavailability().ifPresent(reason -> reasons.put(shard.occurrence(), reason));
    }
    TransitionBatch batch = new TransitionBatch(tx, tables);
    for (AttemptRow row : tables.attempts().lock(tx, reasons.keySet())) {
      batch.add(row);
      String reason = requireNonNull(reasons.get(row.state().attempt().occurrence()));
      batch.apply(batch.getSnapshot(row), new Event.NodeUnavailable(reason));
    }
    batch.write();
  }
}
