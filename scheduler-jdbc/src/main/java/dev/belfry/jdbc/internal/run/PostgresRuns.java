package dev.belfry.jdbc.internal.run;

import dev.belfry.internal.dates.JobSchedule;
import dev.belfry.internal.json.JobDataCodec;
import dev.belfry.internal.lifecycle.Effect;
import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.jdbc.internal.dates.OrderQueries;
import dev.belfry.jdbc.internal.dates.ScheduleReader;
import dev.belfry.jdbc.internal.shard.ShardActions;
import dev.belfry.jdbc.internal.shard.ShardTable;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.DependencyTable;
import dev.belfry.jdbc.internal.table.OnConflict;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Attempt;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cause;
import dev.belfry.model.Key;
import dev.belfry.model.LogLine;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunBatch;
import dev.belfry.model.RunQuery;
import dev.belfry.model.RunSelection;
import dev.belfry.model.ShardStatus;
import dev.belfry.model.Stop;
import dev.belfry.model.Waiting;
import dev.belfry.store.Runs;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What an operator does to runs. */
public final class PostgresRuns implements Runs {
  private static final Sql DROP_ARRIVAL =
      new Sql(
          """
          UPDATE belfry.arrival SET released = true
          WHERE job_key >= :low AND job_key < :high AND NOT released AND occurrence = :occurrence
          RETURNING job_key, scheduled_at, business_date, previous_business_date, due_at, occurrence, arrived
          """);

  private final Database database;
  private final Tables tables;
  private final RunReader reader;

  public PostgresRuns(Database database, Tables tables) {
    this.database = database;
    this.tables = tables;
    reader = new RunReader(database, tables.keys());
  }

  @Override
  public List<Run> list(RunQuery query) {
    return reader.list(query);
  }

  @Override
  public Optional<Run> find(long id) {
    return reader.find(id);
  }

  @Override
  public List<LogLine> log(long id, long after) {
    return reader.log(id, after);
  }

  @Override
  public List<Waiting> waiting(Key job) {
    return reader.waiting(job);
  }

  @Override
  public UUID runNow(Key job, String data, Map<String, String> metadata) {
    JobDataCodec.check(data);
    return database.write(tx -> {
      tx.prefetchTime();
      JobSchedule schedule = ScheduleReader.lockSchedule(tx, tables, job);
      Attempt attempt =
          Attempt.withoutTrigger(
                  UUID.randomUUID(),
                  schedule.job(),
                  data,
                  tx.now(),
                  null,
                  Cause.MANUAL,
                  schedule.findDatesAt(tx.now()))
              .withMetadata(metadata);
      tables.attempts().insert(tx, List.of(PendingAttempt.of(attempt, tx.now())), OnConflict.FAIL);
      return attempt.occurrence();
    });
  }

  @Override
  public List<ShardStatus> shards(Key job, UUID occurrence) {
    return database.query(
        ShardTable.selectStatuses(tables.keys().encode(job), occurrence), ShardTable::readStatus);
  }

  @Override
  public List<UUID> runForDate(Key job, LocalDate date, boolean force) {
    return runForDate(job, date, force, _ -> true);
  }

  /** Runs only those of the date's occurrences whose scheduled time passes {@code timeFilter}. */
  public List<UUID> runForDate(
      Key job, LocalDate date, boolean force, Predicate<Instant> timeFilter) {
    return database.write(
        tx -> new DateRunWriter(tx, tables, job, date, force, timeFilter).addAttempts());
  }

  @Override
  public boolean cancel(long id) {
    return database.write(tx -> new ShardActions(tx, tables).stop(id, Stop.CANCEL));
  }

  @Override
  public boolean interrupt(long id) {
    return database.write(tx -> new ShardActions(tx, tables).stop(id, Stop.INTERRUPT));
  }

  @Override
  public boolean cancelWaiting(UUID occurrence) {
    return database.write(tx -> {
      if (new ShardActions(tx, tables).cancelPending(occurrence)) {
        OrderQueries.checkHeldJobs(tx, tables);
        return true;
      }
      List<DependencyTable.Arrival> dropped =
          tx.query(
              StoredKeys.bindRange(
                  DROP_ARRIVAL.with("occurrence", occurrence), tables.keys().rangeOfCluster()),
              DependencyTable.Arrival::read);
      for (DependencyTable.Arrival one : dropped) {
        String reason = "It was cancelled while it waited";
        tables.history().insert(tx, List.of(one.toHistory(Outcome.CANCELLED, reason)));
        tables
            .dependencies()
            .arrive(
                tx,
                List.of(
                    new Effect.NotifyDependents(
                        StoredKeys.decode(one.jobKey()),
                        one.scheduled(),
                        one.dates(),
                        one.due(),
                        false)));
      }
      OrderQueries.checkHeldJobs(tx, tables);
      return !dropped.isEmpty();
    });
  }

  @Override
  public void retry(long id, @Nullable String reason) {
    database.execute(tx -> retry(tx, tables, id, reason));
  }

  /** As {@link #retry(long, String)}, in a transaction. */
  public static void retry(Tx tx, Tables tables, long id, @Nullable String reason) {
    requireChanged(
        new RetryWriter(tx, tables, RunSelection.of(List.of(id))).retryBatch(reason, false, null));
  }

  @Override
  public RunBatch retryBatch(
      RunSelection runs, @Nullable String reason, boolean dryRun, @Nullable String cursor) {
    return database.write(
        tx -> new RetryWriter(tx, tables, runs).retryBatch(reason, dryRun, cursor));
  }

  @Override
  public void settle(long id, Outcome outcome, @Nullable String note) {
    requireChanged(settleBatch(RunSelection.of(List.of(id)), outcome, note, false, null));
  }

  @Override
  public RunBatch settleBatch(
      RunSelection runs,
      Outcome outcome,
      @Nullable String note,
      boolean dryRun,
      @Nullable String cursor) {
    SettlementWriter writer = new SettlementWriter(tables, runs, outcome, note);
    return database.write(tx -> writer.settleBatch(tx, dryRun, cursor));
  }

  private static void requireChanged(RunBatch batch) {
    if (!batch.skipped().isEmpty()) {
      RunBatch.Skipped run = batch.skipped().getFirst();
      throw BelfryException.conflict("Run " + run.id() + " " + run.reason());
    }
  }

  @Override
  public int backfill(Key trigger, Instant from, Instant to, boolean force) {
    return database.write(tx -> new BackfillWriter(tx, tables).add(trigger, from, to, force));
  }
}
