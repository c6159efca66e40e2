package dev.belfry.jdbc.internal.importer;

import dev.belfry.internal.lane.DueTimeCache;
import dev.belfry.jdbc.internal.schema.Schema;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.SqlErrors;
import dev.belfry.jdbc.internal.table.AdvisoryLocks;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;

/** One transaction on Belfry's database for an import or export. It creates a missing schema. */
public final class ImportTransaction {
  /** It waits for Quartz's database between statements, far longer than a node's idle timeout. */
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(10);

  private static final Sql TABLE_EXISTS = new Sql("SELECT to_regclass(:table) IS NOT NULL");
  private static final Sql CLUSTERS = new Sql("SELECT name FROM belfry.cluster ORDER BY name");
  private static final Sql CLUSTERS_OF_SOURCE =
      new Sql(
          "SELECT c.name FROM belfry.cluster c JOIN belfry.cutover o ON o.cluster = c.id WHERE o.source = :source");

  private final DataSource target;
  private final Connection connection;

  private ImportTransaction(DataSource target, Connection connection) {
    this.target = target;
    this.connection = connection;
  }

  /**
   * Runs work, and commits it unless it throws or {@code commit} is false. The work is run again if
   * the transaction loses a deadlock.
   */
  public static <T> T run(DataSource target, boolean commit, Function<ImportTransaction, T> work) {
    Database database = new Database(target, () -> null, 0, IDLE_TIMEOUT);
    return database.inTransaction(connection -> {
      T result = work.apply(new ImportTransaction(target, connection));
      if (!commit) {
        rollback(connection);
      }
      return result;
    });
  }

  private static void rollback(Connection connection) {
    try {
      connection.rollback();
    } catch (SQLException e) {
      throw SqlErrors.unavailable(e);
    }
  }

  /** The names of all clusters; none if the database has no schema. */
  public List<String> listClusters() {
    return hasTable("belfry.cluster")
        ? joinTransaction(0).query(CLUSTERS.call(), Row::getString)
        : List.of();
  }

  /** The clusters whose latest import or export used the tables with this source id. */
  public List<String> listClustersOfSource(String source) {
    return hasTable("belfry.cutover")
        ? joinTransaction(0).query(CLUSTERS_OF_SOURCE.with("source", source), Row::getString)
        : List.of();
  }

  private boolean hasTable(String table) {
    return joinTransaction(0).query(TABLE_EXISTS.with("table", table), Row::getBoolean).getFirst();
  }

  /** Locks a cluster, which is created if it is new. */
  public LockedCluster lockCluster(String name) {
    int id = Schema.open(joinTransaction(0), name);
    Database database = joinTransaction(id);
    StoredKeys keys = new StoredKeys(id);
    database.execute(tx -> {
      tx.run(database.limitIdleTime()); // A migration within the transaction lifts it.
      AdvisoryLocks.lockShared(tx, AdvisoryLocks.GROUPS, AdvisoryLocks.allStripes(keys));
    });
    LockedCluster cluster = new LockedCluster(name, database, Tables.of(keys, new DueTimeCache()));
    cluster.cutover().lock();
    return cluster;
  }

  private Database joinTransaction(int cluster) {
    return new Database(target, () -> connection, cluster, IDLE_TIMEOUT);
  }
}
