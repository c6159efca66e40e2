package dev.belfry.jdbc.internal.definition;

import dev.belfry.internal.lifecycle.Event;
import dev.belfry.internal.lifecycle.RemovalPolicy;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.CalendarTable;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.jdbc.internal.table.TriggerTable;
import dev.belfry.jdbc.internal.transition.TransitionBatch;
import dev.belfry.model.Applied;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Outcome;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Definitions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Removes jobs, triggers and calendars. */
final class DefinitionRemover {
  /** A job can have millions of timers, so their keys are read a chunk at a time. */
  private static final Sql OPEN_ROWS_OF_JOBS =
      new Sql(
          "DECLARE belfry_rows_of_jobs NO SCROLL CURSOR FOR SELECT key FROM belfry.trigger WHERE job_key = ANY (:job_keys::text[])");

  private static final Sql FETCH_ROWS_OF_JOBS =
      new Sql("FETCH " + Tx.CHUNK_SIZE + " FROM belfry_rows_of_jobs");
  private static final Sql CLOSE_ROWS_OF_JOBS = new Sql("CLOSE belfry_rows_of_jobs");

  private static final Sql ALL_JOBS =
      new Sql(
          """
          SELECT key FROM belfry.job WHERE key >= :low AND key < :high
          UNION SELECT job_key FROM belfry.trigger WHERE key >= :low AND key < :high
          """);

  private static final Sql CLEAR_REST =
      new Sql(
          """
          WITH calendars AS (DELETE FROM belfry.calendar WHERE key >= :low AND key < :high)
          DELETE FROM belfry.paused_group WHERE cluster = :cluster
          """);

  private final Tx tx;
  private final Tables tables;
  private final @Nullable List<Applied.Diff> diffs;
  private final List<Key> jobs = new ArrayList<>();
  private final List<Key> triggers = new ArrayList<>();
  private final List<Key> calendars = new ArrayList<>();
  private final List<Supplier<List<String>>> orphans = new ArrayList<>();

  /** {@code diffs}, if given, gets the definitions that are removed. */
  DefinitionRemover(Tx tx, Tables tables, @Nullable List<Applied.Diff> diffs) {
    this.tx = tx;
    this.tables = tables;
    this.diffs = diffs;
  }

  /** Call it after the commit. */
  Definitions.Removed getRemoved() {
    List<Key> allJobs = new ArrayList<>(jobs);
    orphans.forEach(some -> some.get().forEach(key -> allJobs.add(StoredKeys.decode(key))));
    return new Definitions.Removed(allJobs, triggers, calendars);
  }

  void removeTriggers(Collection<String> keys) {
    for (List<String> chunk : Tx.splitIntoChunks(List.copyOf(new TreeSet<>(keys)))) {
      tx.prefetchTime();
      Collection<TriggerRow> rows = tables.triggers().lock(tx, chunk).values();
      rows.forEach(this::recordRemoval);
      orphans.add(
          TransitionBatch.applyToAll(
              tx, tables, rows, new Event.Deleted(RemovalPolicy.UNSCHEDULED)));
    }
  }

  void removeJobs(Collection<String> keys) {
    List<String> all = List.copyOf(new TreeSet<>(keys));
    if (all.isEmpty()) {
      return;
    }
    tx.prefetchTime();
    for (List<String> chunk : Tx.splitIntoChunks(all)) {
      for (JobRow row : tables.jobs().read(tx, chunk, JobTable.LockMode.UPDATE).values()) {
        JobDefinition job = row.state().getEffectiveDefinition();
        jobs.add(job.key());
        if (diffs != null) {
          diffs.add(ChangeWriter.diff(Kind.JOB, job.key(), job, null));
        }
      }
    }
    tables
        .history()
        .insert(
            tx,
            tables.dependencies().unlink(tx, all).stream()
                .map(arrival -> arrival.toHistory(Outcome.CANCELLED, RemovalPolicy.JOB_DELETED))
                .toList());
    // Twice, because a claim can turn a row into a run, and a completion a run into a row,
    // meanwhile.
    for (int pass = 0; pass < 2; pass++) {
      tables.runs().markJobsDeleted(tx, all);
      removeRowsOfJobs(all);
    }
    tables.jobs().delete(tx, all);
  }

  private void removeRowsOfJobs(List<String> jobKeys) {
    tx.run(OPEN_ROWS_OF_JOBS.call().withStrings("job_keys", jobKeys));
    List<String> keys = tx.query(FETCH_ROWS_OF_JOBS.call(), Row::getString);
    while (!keys.isEmpty()) {
      List<DueRow> rows = tx.query(TriggerTable.select(keys, true), DueRow::read);
      for (DueRow row : rows) {
        if (row instanceof TriggerRow trigger && !trigger.state().definition().isTimer()) {
          recordRemoval(trigger);
        }
      }
      TransitionBatch.applyToAll(tx, tables, rows, new Event.Deleted(RemovalPolicy.JOB_DELETED));
      keys = tx.query(FETCH_ROWS_OF_JOBS.call(), Row::getString);
    }
    tx.run(CLOSE_ROWS_OF_JOBS.call());
  }

  void removeCalendar(String name) {
    Optional<CalendarTable.CalendarRow> row = tables.calendars().lock(tx, name);
    if (row.isEmpty()) {
      return;
    }
    List<String> triggerKeys = tables.calendars().findTriggerKeys(tx, name);
    if (!triggerKeys.isEmpty()) {
      throw BelfryException.conflict(
          "Calendar "
              + name
              + " cannot be deleted: trigger "
              + StoredKeys.decode(triggerKeys.get(0))
              + " uses it");
    }
    tables.calendars().delete(tx, name);
    calendars.add(Key.of(name));
    if (diffs != null) {
      diffs.add(
          new Applied.Diff(Kind.CALENDAR, Key.of(name), row.get().state().definition(), null));
    }
  }

  void removeEverything() {
    removeJobs(
        tx.query(
            StoredKeys.bindRange(ALL_JOBS.call(), tables.keys().rangeOfCluster()), Row::getString));
    tx.run(StoredKeys.bindRange(CLEAR_REST.call(), tables.keys().rangeOfCluster()));
  }

  private void recordRemoval(TriggerRow row) {
    TriggerDefinition trigger = row.state().definition();
    triggers.add(trigger.key());
    if (diffs != null) {
      diffs.add(ChangeWriter.diff(Kind.TRIGGER, trigger.key(), trigger, null));
    }
  }
}
