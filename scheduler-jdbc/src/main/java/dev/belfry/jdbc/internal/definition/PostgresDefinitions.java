package dev.belfry.jdbc.internal.definition;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.batch.Merging;
import dev.belfry.internal.lifecycle.Event;
import dev.belfry.internal.lifecycle.RemovalPolicy;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.SqlErrors;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.OnConflict;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.jdbc.internal.timer.CancellationWriter;
import dev.belfry.jdbc.internal.timer.TimerTypeDeclarations;
import dev.belfry.jdbc.internal.transition.TransitionBatch;
import dev.belfry.model.Applied;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cancellation;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Overlap;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Change;
import dev.belfry.spi.Definitions;
import java.util.List;
import java.util.Optional;

/** Opens the transaction for each change of definitions. */
public final class PostgresDefinitions implements Definitions {
  private final Database database;
  private final Tables tables;
  private final DefinitionBatcher batcher;
  private final PauseWriter pauseWriter;

  public PostgresDefinitions(Database database, Tables tables, DefinitionBatcher batcher) {
    this.database = database;
    this.tables = tables;
    this.batcher = batcher;
    pauseWriter = new PauseWriter(database, tables);
  }

  /** An add first takes it that its keys are free, which needs no reply before the commit. */
  @Override
  public Applied apply(Change change) {
    if (TimerTypeDeclarations.isRedundant(database, tables.keys(), change)) {
      return new Applied(List.of(), List.of());
    }
    if (change.mode() == Change.Mode.ADD && !change.dryRun()) {
      Optional<Applied> added =
          Merging.canMerge(change) && !database.usesCallerConnection()
              ? batcher.adds.submit(change)
              : addAlone(change);
      if (added.isPresent()) {
        return added.get();
      }
    }
    return database.write(tx -> new ChangeWriter(tx, tables, change).apply(OnConflict.REPORT));
  }

  private Optional<Applied> addAlone(Change change) {
    Optional<Applied> added =
        Merging.canMerge(change) ? batcher.timers.tryAdd(database, change) : Optional.empty();
    if (added.isPresent()) {
      return added;
    }
    try {
      return Optional.of(
          database.write(tx -> new ChangeWriter(tx, tables, change).apply(OnConflict.FAIL)));
    } catch (BelfryException e) {
      if (SqlErrors.isDuplicate(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public Optional<StoredTrigger> reschedule(Key old, TriggerDefinition replacement) {
    return database.write(tx -> {
      String key = tables.keys().encode(old);
      tables.jobs().lockJobsOfTriggers(tx, List.of(key));
      TriggerRow row = tables.triggers().lock(tx, List.of(key)).get(key);
      if (row == null) {
        return Optional.empty();
      }
      boolean sameKey = replacement.key().equals(old);
      Change change =
          Change.of(
              sameKey ? Change.Mode.REPLACE : Change.Mode.ADD,
              List.of(),
              List.of(replacement.withJob(row.job())));
      String newKey =
          new ChangeWriter(tx, tables, change).write(OnConflict.REPORT).getFirst().key();
      if (!sameKey) {
        TransitionBatch.applyToAll(
            tx, tables, List.of(row), new Event.Deleted(RemovalPolicy.REPLACED));
        // The held occurrences of an ordered job survive only if a trigger has their key.
        if (row.state().watermark() != null && isOrdered(tx, row.jobKey())) {
          TriggerWriter.moveAttempts(tx, tables, row.state().id(), newKey);
        }
      }
      return Optional.of(
          requireNonNull(tables.triggers().read(tx, List.of(newKey)).get(newKey)).stored(false));
    });
  }

  private boolean isOrdered(Tx tx, String jobKey) {
    return tables.jobs().read(tx, List.of(jobKey), JobTable.LockMode.NONE).values().stream()
        .anyMatch(job -> job.state().definition().spec().options().overlap() == Overlap.ORDERED);
  }

  @Override
  public Removed remove(Kind kind, List<Key> keys) {
    return database
        .write(tx -> {
          DefinitionRemover remover = new DefinitionRemover(tx, tables, null);
          switch (kind) {
            case JOB -> remover.removeJobs(tables.keys().encode(keys));
            case TRIGGER -> remover.removeTriggers(tables.keys().encode(keys));
            case CALENDAR -> keys.forEach(key -> remover.removeCalendar(key.name()));
            case QUEUE -> throw BelfryException.invalid("A queue cannot be removed");
          }
          return remover;
        })
        .getRemoved();
  }

  @Override
  public List<Cancellation> cancel(List<Key> triggers) {
    if (batcher.timers.tryCancel(database, triggers).isPresent()) {
      return List.of(Cancellation.CANCELLED);
    }
    return database.write(tx -> new CancellationWriter(tx, tables).cancelTriggers(triggers));
  }

  @Override
  public void setPaused(Kind kind, List<Key> keys, boolean paused) {
    pauseWriter.setPaused(kind, keys, paused);
  }

  @Override
  public void setGroupsPaused(Kind kind, List<String> groups, boolean paused) {
    pauseWriter.setGroupsPaused(kind, groups, paused);
  }

  @Override
  public void setAllPaused(boolean paused) {
    pauseWriter.setAllPaused(paused);
  }

  @Override
  public void resetError(Key trigger) {
    database.execute(tx -> {
      TransitionBatch.applyToAll(
          tx,
          tables,
          tables.triggers().lock(tx, List.of(tables.keys().encode(trigger))).values(),
          new Event.ErrorReset());
    });
  }

  @Override
  public void clear() {
    database.execute(tx -> new DefinitionRemover(tx, tables, null).removeEverything());
  }
}
