package dev.belfry.jdbc.internal.store;

import dev.belfry.NodeSettings;
import dev.belfry.internal.lane.DueTimeCache;
import dev.belfry.jdbc.internal.cluster.InstanceTable;
import dev.belfry.jdbc.internal.cluster.PostgresCluster;
import dev.belfry.jdbc.internal.definition.DefinitionBatcher;
import dev.belfry.jdbc.internal.definition.PostgresCatalog;
import dev.belfry.jdbc.internal.definition.PostgresDefinitions;
import dev.belfry.jdbc.internal.maintenance.RetentionTask;
import dev.belfry.jdbc.internal.run.CompletionWriter;
import dev.belfry.jdbc.internal.run.PostgresRuns;
import dev.belfry.jdbc.internal.schema.Schema;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.step.PostgresStepJournal;
import dev.belfry.jdbc.internal.step.PostgresSteps;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.timer.PostgresTimers;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Definitions;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.Instances;
import dev.belfry.spi.StepJournal;
import dev.belfry.spi.Store;
import dev.belfry.store.Catalog;
import dev.belfry.store.Cluster;
import dev.belfry.store.Runs;
import dev.belfry.store.Steps;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One cluster's store on PostgreSQL. Opening it creates or upgrades the schema {@code belfry}. */
public final class PostgresStore implements Store {
  /** What the views of one store share. */
  private record Shared(
      String name,
      Tables tables,
      DefinitionBatcher batcher,
      PostgresDispatch dispatch,
      StepJournal stepJournal) {}

  private final Shared shared;
  private final Database database;
  private final Runnable onClose;
  private final boolean isView;
  private final Definitions definitions;

  private PostgresStore(Shared shared, Database database, Runnable onClose, boolean isView) {
    this.shared = shared;
    this.database = database;
    this.onClose = onClose;
    this.isView = isView;
    definitions = new PostgresDefinitions(database, shared.tables(), shared.batcher());
  }

  /**
   * Opens a store.
   *
   * @param transactions gives the connection of the calling thread's transaction, or null
   * @param lease that of this process's node. A frozen node keeps its row locks for half of it.
   * @param onClose runs when the store has closed, such as to close a pool
   */
  public static PostgresStore open(
      DataSource source,
      String cluster,
      Supplier<@Nullable Connection> transactions,
      Duration lease,
      Runnable onClose) {
    Duration idleLimit = lease.dividedBy(2);
    int id = Schema.open(new Database(source, () -> null, 0, idleLimit), cluster);
    Database database = new Database(source, transactions, id, idleLimit);
    return create(
        cluster, database, database.withoutCallerConnection(), new StoredKeys(id), onClose);
  }

  /** Opens a store that joins no thread's transaction, for a caller with its own facade or none. */
  public static PostgresStore open(DataSource source, String cluster, NodeSettings settings) {
    return open(
        source,
        Limits.checkName("cluster's name", cluster),
        () -> null,
        settings.lease(),
        () -> {});
  }

  /** As {@link #open(DataSource, String, NodeSettings)}, with the default lease. */
  public static PostgresStore open(DataSource source, String cluster) {
    return open(source, cluster, new NodeSettings());
  }

  /** {@code alone} serves the work that joins no caller's transaction. */
  static PostgresStore create(
      String cluster, Database database, Database alone, StoredKeys keys, Runnable onClose) {
    DueTimeCache dueTimes = new DueTimeCache();
    Tables tables = Tables.of(keys, dueTimes);
    PostgresDispatch dispatch = new PostgresDispatch(alone, tables, dueTimes);
    Shared shared =
        new Shared(
            cluster,
            tables,
            new DefinitionBatcher(alone, tables),
            dispatch,
            new PostgresStepJournal(dispatch.getDatabase()));
    return new PostgresStore(shared, database, onClose, false);
  }

  public Database database() {
    return database;
  }

  public Tables tables() {
    return shared.tables();
  }

  @Override
  public String name() {
    return shared.name();
  }

  @Override
  public Definitions definitions() {
    return definitions;
  }

  @Override
  public Catalog catalog() {
    return new PostgresCatalog(database, tables().keys());
  }

  @Override
  public Runs runs() {
    return new PostgresRuns(database, tables());
  }

  @Override
  public PostgresTimers timers() {
    return new PostgresTimers(database, tables(), shared.batcher().timers);
  }

  @Override
  public Cluster cluster() {
    return new PostgresCluster(database, tables());
  }

  @Override
  public Dispatch dispatch() {
    return shared.dispatch();
  }

  @Override
  public Steps steps() {
    return new PostgresSteps(database, tables());
  }

  @Override
  public StepJournal stepJournal() {
    return shared.stepJournal();
  }

  @Override
  public Instances instances() {
    return new InstanceTable(
        isView ? database : database.withoutCallerConnection(), tables().keys());
  }

  @Override
  public PostgresStore within(Connection connection) {
    return new PostgresStore(shared, database.on(connection), () -> {}, true);
  }

  @Override
  public Optional<Connection> findCallerConnection() {
    return database.findCallerConnection();
  }

  @Override
  public void completeIn(Connection connection, Completion completion) {
    if (Database.isAutoCommit(connection)) {
      throw BelfryException.invalid(
          "The connection is in auto-commit mode, so there is no transaction to complete in");
    }
    Database joined = database.on(connection);
    joined.execute(tx -> {
      // From here on the transaction holds the run's row, which a frozen node must not keep.
      tx.run(joined.limitIdleTime());
      if (new CompletionWriter(joined, tables()).end(tx, List.of(completion)) == 0) {
        throw new BelfryException(
            BelfryException.Reason.FENCED,
            "This node does not own run "
                + completion.run()
                + " any more; roll the transaction back");
      }
    });
  }

  /** Makes several calls on a view of this store as one transaction, which an exception undoes. */
  public <T> T inTransaction(Function<PostgresStore, T> work) {
    return database.inTransaction(connection -> work.apply(within(connection)));
  }

  /** For tests: moves the store clock of the whole cluster. Leases keep to database time. */
  public void advanceClock(Duration by) {
    new StoreClock(this).advanceBy(by);
  }

  /** Applies retention now. Each started node does so every ten minutes. */
  public void applyRetention() {
    new RetentionTask(database.withoutCallerConnection(), tables()).apply();
  }

  @Override
  public void close() {
    if (!isView) {
      shared.dispatch().close();
      onClose.run();
    }
  }
}
