package dev.belfry.jdbc.internal.admin;

import dev.belfry.internal.json.Json;
import dev.belfry.internal.metrics.RunLabels;
import dev.belfry.jdbc.internal.service.WorkerDirectory;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.NodeInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads the tables {@code node}, {@code lane} and {@code run}. */
record PostgresWorkerDirectory(Database database) implements WorkerDirectory {
  private static final Sql FIND_NODE =
      new Sql("SELECT info FROM belfry.node WHERE id = :node AND cluster = :cluster");
  private static final Sql FIND_LANE =
      new Sql(
          "SELECT queue, handler FROM belfry.lane WHERE cluster = :cluster AND id = :id LIMIT 1");

  private static final Sql FIND_RUN_LABELS =
      new Sql(
          """
          SELECT node, id, job_key, queue, spec::json ->> 'handler' FROM belfry.run WHERE id = ANY (:ids::bigint[]) AND cluster = :cluster
          """);

  @Override
  public Optional<NodeInfo> findNode(long node) {
    return database
        .queryFailFast(
            FIND_NODE.with("node", node), row -> Json.read(row.getString(), NodeInfo.class))
        .stream()
        .findFirst();
  }

  @Override
  public Optional<LaneInfo> findLane(long lane) {
    return database
        .queryFailFast(
            FIND_LANE.with("id", lane), row -> new LaneInfo(row.getString(), row.getString()))
        .stream()
        .findFirst();
  }

  @Override
  public Map<OwnedRun, RunLabels> findRunLabels(List<Long> runs) {
    return database
        .queryFailFast(
            FIND_RUN_LABELS.call().withLongs("ids", runs),
            row ->
                Map.entry(
                    new OwnedRun(row.getLong(), row.getLong()),
                    new RunLabels(
                        StoredKeys.decode(row.getString()), row.getString(), row.getString())))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
