package dev.belfry.jdbc.internal.cluster;

import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.spi.Instance;
import dev.belfry.spi.InstanceStatus;
import dev.belfry.spi.Instances;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Application instances, and the keys that each declares. */
public final class InstanceTable implements Instances {
  private static final Sql REGISTER =
      new Sql(
          """
          INSERT INTO belfry.instance (cluster, id, application, node_name, started_at, phase, job_keys, trigger_keys)
          VALUES (:cluster, :id, :application, :node, :started_at, :phase, :jobs, :triggers)
          ON CONFLICT (cluster, id) DO UPDATE
          SET application = excluded.application, node_name = excluded.node_name, started_at = excluded.started_at,
              phase = excluded.phase, job_keys = excluded.job_keys, trigger_keys = excluded.trigger_keys,
              expired = false
          """);

  private static final Sql LIST =
      new Sql(
          """
          SELECT i.id, i.application, i.node_name, i.started_at, i.phase, i.job_keys, i.trigger_keys,
                 i.phase <> 'STOPPED'
                 AND i.recency <= (SELECT count(*) FROM belfry.node n
                                   WHERE n.cluster = i.cluster AND n.name = i.node_name AND n.state <> 'LOST'),
                 i.expired
          FROM (SELECT *, row_number() OVER (PARTITION BY node_name, phase = 'STOPPED'
                                             ORDER BY started_at DESC, id DESC) AS recency
                FROM belfry.instance WHERE cluster = :cluster) i
          WHERE i.application = :application
          ORDER BY i.started_at, i.id
          """);

  private static final Sql EXPIRE =
      new Sql(
          "UPDATE belfry.instance SET expired = true WHERE cluster = :cluster AND id = :id AND NOT expired");

  private static final Sql REMOVE =
      new Sql("DELETE FROM belfry.instance WHERE cluster = :cluster AND id = :id");

  private static final Sql CLAIM_CLUSTER =
      new Sql(
          """
          UPDATE belfry.cluster SET owner_application = coalesce(owner_application, :application)
          WHERE id = :cluster RETURNING owner_application
          """);

  private final Database database;
  private final StoredKeys keys;

  public InstanceTable(Database database, StoredKeys keys) {
    this.database = database;
    this.keys = keys;
  }

  @Override
  public void register(Instance instance) {
    database.execute(tx ->
        tx.run(
            REGISTER
                .with("id", instance.id())
                .with("application", instance.application())
                .with("node", instance.node())
                .with("started_at", instance.startedAt())
                .with("phase", instance.phase())
                .withStrings("jobs", keys.encode(instance.jobs()))
                .withStrings("triggers", keys.encode(instance.triggers()))));
  }

  @Override
  public List<InstanceStatus> list(String application) {
    return database.query(
        LIST.with("application", Limits.checkName("application", application)),
        row -> new InstanceStatus(readInstance(row), row.getBoolean(), row.getBoolean()));
  }

  private static Instance readInstance(Row row) throws SQLException {
    return new Instance(
        row.getUuid(),
        row.getString(),
        row.getString(),
        row.getInstant(),
        Instance.Phase.valueOf(row.getString()),
        readKeys(row),
        readKeys(row));
  }

  private static Set<Key> readKeys(Row row) throws SQLException {
    return row.getStrings().stream().map(StoredKeys::decode).collect(Collectors.toSet());
  }

  @Override
  public void expire(UUID id) {
    database.execute(tx -> tx.run(EXPIRE.with("id", id)));
  }

  @Override
  public void remove(UUID id) {
    database.execute(tx -> tx.run(REMOVE.with("id", id)));
  }

  @Override
  public String claimCluster(String application) {
    Limits.checkName("application", application);
    return database.write(
        tx -> tx.query(CLAIM_CLUSTER.with("application", application), Row::getString).getFirst());
  }
}
