package dev.belfry.jdbc.internal.admin;

import dev.belfry.jdbc.internal.definition.PostgresCatalog;
import dev.belfry.jdbc.internal.run.PostgresRuns;
import dev.belfry.jdbc.internal.run.RunReader;
import dev.belfry.jdbc.internal.service.AuditLog;
import dev.belfry.jdbc.internal.service.BatchWriter;
import dev.belfry.jdbc.internal.service.IdempotencyStore;
import dev.belfry.jdbc.internal.service.Pages;
import dev.belfry.jdbc.internal.service.Reports;
import dev.belfry.jdbc.internal.service.RunDirectory;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.jdbc.internal.service.SessionStore;
import dev.belfry.jdbc.internal.service.TokenStore;
import dev.belfry.jdbc.internal.service.WorkerDirectory;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.GroupCommit;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.jdbc.internal.table.TriggerTable;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.TriggerDefinition;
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
import dev.belfry.store.Timers;
import java.sql.Connection;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Assembles a server's interfaces over one {@link PostgresStore}, or over a view of one. */
public final class PostgresServerStore implements ServerStore {
  private final PostgresStore store;

  public PostgresServerStore(PostgresStore store) {
    this.store = store;
  }

  @Override
  public String name() {
    return store.name();
  }

  @Override
  public Definitions definitions() {
    return store.definitions();
  }

  @Override
  public Catalog catalog() {
    return store.catalog();
  }

  @Override
  public Runs runs() {
    return store.runs();
  }

  @Override
  public Timers timers() {
    return store.timers();
  }

  @Override
  public Cluster cluster() {
    return store.cluster();
  }

  @Override
  public Dispatch dispatch() {
    return store.dispatch();
  }

  @Override
  public Steps steps() {
    return store.steps();
  }

  @Override
  public StepJournal stepJournal() {
    return store.stepJournal();
  }

  @Override
  public Instances instances() {
    return store.instances();
  }

  @Override
  public Store within(Connection connection) {
    return store.within(connection);
  }

  @Override
  public Optional<Connection> findCallerConnection() {
    return store.findCallerConnection();
  }

  @Override
  public void completeIn(Connection connection, Completion completion) {
    store.completeIn(connection, completion);
  }

  @Override
  public AuditLog auditLog() {
    return new AuditTable(store);
  }

  @Override
  public TokenStore tokens() {
    return new TokenTable(store);
  }

  @Override
  public SessionStore sessions() {
    return new SessionTable(store);
  }

  @Override
  public IdempotencyStore idempotencyKeys() {
    return new IdempotencyKeyTable(store);
  }

  @Override
  public WorkerDirectory workers() {
    return new PostgresWorkerDirectory(store.database());
  }

  @Override
  public RunDirectory runDirectory() {
    return new PostgresRunDirectory(store.database(), store.tables());
  }

  @Override
  public Reports reports() {
    return new PostgresReports(store);
  }

  @Override
  public <T> T inTransaction(Function<ServerStore, T> work) {
    return store.inTransaction(view -> work.apply(new PostgresServerStore(view)));
  }

  @Override
  public <Q, R> BatchWriter<Q, R> createBatchWriter(
      BiFunction<ServerStore, List<Q>, List<R>> work) {
    Database database = store.database().withoutCallerConnection();
    return new GroupCommit<Q, R>(writes ->
        database.inPipeline(
            connection -> work.apply(new PostgresServerStore(store.within(connection)), writes)))
        ::submitAll;
  }

  @Override
  public Supplier<Map<Key, JobDefinition>> findJobsDeferred(Collection<Key> keys) {
    Call select =
        JobTable.select(store.tables().keys().encode(List.copyOf(keys)), JobTable.LockMode.NONE);
    Tx.Deferred<JobDefinition> rows =
        store
            .database()
            .write(tx -> tx.defer(select, row -> JobRow.read(row).stored().definition()));
    return () ->
        rows.get().stream().collect(Collectors.toMap(JobDefinition::key, Function.identity()));
  }

  @Override
  public Supplier<Map<Key, TriggerDefinition>> findTriggersDeferred(Collection<Key> keys) {
    Call select = TriggerTable.select(store.tables().keys().encode(List.copyOf(keys)));
    Tx.Deferred<TriggerDefinition> rows =
        store
            .database()
            .write(tx -> tx.defer(select, row -> TriggerRow.read(row).stored(false).definition()));
    return () ->
        rows.get().stream().collect(Collectors.toMap(TriggerDefinition::key, Function.identity()));
  }

  @Override
  public Pages pages() {
    StoredKeys keys = store.tables().keys();
    return new PostgresPages(
        new PostgresCatalog(store.database(), keys),
        new RunReader(store.database(), keys),
        store.timers(),
        new AuditTable(store));
  }

  @Override
  public List<UUID> runForDate(
      Key job, LocalDate date, boolean force, Predicate<Instant> timeFilter) {
    return new PostgresRuns(store.database(), store.tables())
        .runForDate(job, date, force, timeFilter);
  }

  @Override
  public void close() {
    store.close();
  }
}
