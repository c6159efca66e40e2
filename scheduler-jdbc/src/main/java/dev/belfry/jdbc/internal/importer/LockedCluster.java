package dev.belfry.jdbc.internal.importer;

import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.jdbc.internal.cluster.PostgresCluster;
import dev.belfry.jdbc.internal.definition.DefinitionBatcher;
import dev.belfry.jdbc.internal.definition.PostgresCatalog;
import dev.belfry.jdbc.internal.definition.PostgresDefinitions;
import dev.belfry.jdbc.internal.run.PostgresRuns;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.table.AttemptRow;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.spi.Definitions;
import dev.belfry.store.Catalog;
import dev.belfry.store.Cluster;
import dev.belfry.store.Runs;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A cluster within an {@link ImportTransaction}. No node can join it until that ends. */
public final class LockedCluster {
  private static final Sql LIVE_NODES =
      new Sql(
          """
          SELECT name FROM belfry.node
          WHERE cluster = :cluster AND state <> 'LOST' AND renewed_at + lease > belfry.real_ms() ORDER BY name
          """);

  private static final Sql PENDING_ATTEMPTS =
      new Sql(
          "SELECT %s FROM belfry.trigger t WHERE t.key > :after AND t.key < :high ORDER BY t.key LIMIT 1000"
              .formatted(DueRow.COLUMNS));

  private static final Sql ALL_GROUPS_PAUSED =
      new Sql("SELECT name FROM belfry.paused_group WHERE cluster = :cluster AND kind = 'ALL'");

  private static final Sql DELETE_IMPORTED_ITEMS =
      new Sql("DELETE FROM belfry.imported WHERE item >= :low AND item < :high");

  /** Those of a pending attempt, and the early signals of a timer. */
  private static final Sql COUNT_PENDING_STEPS =
      new Sql(
          """
          SELECT s.job_key, count(DISTINCT s.occurrence) FROM belfry.step s
          WHERE s.cluster = :cluster AND EXISTS (SELECT FROM belfry.trigger t
              WHERE t.key IN (:attempt_prefix || s.occurrence::text, CASE WHEN s.run IS NULL THEN s.timer_key END) OFFSET 0)
          GROUP BY s.job_key ORDER BY s.job_key
          """);

  private final String name;
  private final Database database;
  private final Tables tables;

  LockedCluster(String name, Database database, Tables tables) {
    this.name = name;
    this.database = database;
    this.tables = tables;
  }

  public String name() {
    return name;
  }

  public CutoverTable cutover() {
    return new CutoverTable(database, tables.keys());
  }

  public Definitions definitions() {
    return new PostgresDefinitions(database, tables, new DefinitionBatcher(database, tables));
  }

  public Catalog catalog() {
    return new PostgresCatalog(database, tables.keys());
  }

  public Runs runs() {
    return new PostgresRuns(database, tables);
  }

  public Cluster cluster() {
    return new PostgresCluster(database, tables);
  }

  public ImportWriter createWriter() {
    return new ImportWriter(database, tables);
  }

  /** Throws CONFLICT if a node's lease is current. {@code operation} is for the message. */
  public void requireStopped(String operation) {
    List<String> nodes = database.query(LIVE_NODES.call(), Row::getString);
    if (!nodes.isEmpty()) {
      throw BelfryException.conflict(
          "%s needs a stopped cluster, but cluster %s has live nodes: %s. Shut them down, and try again."
              .formatted(operation, name, String.join(", ", nodes)));
    }
  }

  /** Streams the attempts that wait to be claimed, a page at a time. */
  public void forEachPendingAttempt(Consumer<PendingAttempt> consumer) {
    StoredKeys.Range range = tables.keys().rangeOfAttempts();
    String lastKey = range.low();
    List<AttemptRow> page;
    do {
      page =
          database.query(
              PENDING_ATTEMPTS.with("after", lastKey).with("high", range.high()), AttemptRow::read);
      for (AttemptRow row : page) {
        consumer.accept(row.state());
        lastKey = row.key();
      }
    } while (!page.isEmpty());
  }

  /** For each job, the number of its pending occurrences that have stored steps or signals. */
  public List<Map.Entry<Key, Long>> countOccurrencesWithSteps() {
    return database.query(
        COUNT_PENDING_STEPS.with("attempt_prefix", tables.keys().rangeOfAttempts().low()),
        row -> Map.entry(StoredKeys.decode(row.getString()), row.getLong()));
  }

  /** Whether {@code pauseAll} is in effect. */
  public boolean areAllGroupsPaused() {
    return database.queryFirst(ALL_GROUPS_PAUSED.call(), Row::getString).isPresent();
  }

  /** Removes all definitions, and what earlier imports recorded about them. History stays. */
  public void clear() {
    definitions().clear();
    database.execute(tx ->
        tx.run(StoredKeys.bindRange(DELETE_IMPORTED_ITEMS.call(), tables.keys().rangeOfCluster())));
    cutover().deleteDigests();
  }
}
