package dev.belfry.jdbc.internal.definition;

import dev.belfry.internal.lifecycle.Event;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.SqlErrors;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AdvisoryLocks;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerTable;
import dev.belfry.jdbc.internal.transition.TransitionBatch;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Pauses and resumes. A pause is a flag on each trigger, which takes it out of the index of due
 * times. A job or a group can have millions of them, so for those one statement applies {@link
 * Event.PauseChanged} to all; the model test holds it to the state machine.
 */
final class PauseWriter {
  private static final long LOCK_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final long LOCK_RETRY_MILLIS = 100;

  private static final Sql SET_TRIGGERS =
      new Sql(
          """
          UPDATE belfry.trigger t SET paused = :paused, %s,
              state = CASE WHEN t.state IN ('BLOCKED', 'LIMITED') THEN 'READY' ELSE t.state END
          FROM unnest(:lows::text[], :highs::text[]) r(low, high)
          WHERE t.key >= r.low AND t.key < r.high AND t.paused <> :paused
          """
              .formatted(TriggerTable.END_LIMIT_DELAY));

  /** A resume rewrites attempts that look unpaused too, because a claim may be pausing them. */
  private static final Sql SET_ROWS_OF_JOBS =
      new Sql(
          """
          UPDATE belfry.trigger t SET paused = :paused, %s,
              state = CASE WHEN t.state IN ('BLOCKED', 'LIMITED') THEN 'READY' ELSE t.state END
          FROM unnest(:lows::text[], :highs::text[]) r(low, high)
          WHERE t.job_key >= r.low AND t.job_key < r.high
              AND CASE WHEN t.kind = 'TRIGGER' THEN t.paused <> :paused ELSE NOT :paused END
          """
              .formatted(TriggerTable.END_LIMIT_DELAY));

  /** The lock waits for triggers that are being added to these jobs. */
  private static final Sql SET_JOBS =
      new Sql(
          """
          UPDATE belfry.job SET paused = :paused WHERE key = ANY (ARRAY(
              SELECT j.key FROM unnest(:lows::text[], :highs::text[]) r(low, high),
              LATERAL (SELECT key FROM belfry.job WHERE key >= r.low AND key < r.high AND (:paused OR paused)
                  ORDER BY key FOR UPDATE) j))
          """);

  private static final Sql INSERT_GROUPS =
      new Sql(
          """
          INSERT INTO belfry.paused_group (cluster, kind, name) SELECT :cluster, :kind, name FROM unnest(:names::text[]) name
          ON CONFLICT DO NOTHING
          """);

  private static final Sql DELETE_GROUPS =
      new Sql(
          "DELETE FROM belfry.paused_group WHERE cluster = :cluster AND kind = :kind AND name = ANY (:names::text[])");

  private static final Sql DELETE_ALL_GROUPS =
      new Sql("DELETE FROM belfry.paused_group WHERE cluster = :cluster");

  private static final Sql OVERRIDE_LOCK_TIMEOUT =
      new Sql(
          """
          SELECT set_config('lock_timeout', :millis, true)
          FROM (SELECT set_config('belfry.former_lock_timeout', current_setting('lock_timeout'), true) OFFSET 0) saved
          """);

  private static final Sql RESTORE_LOCK_TIMEOUT =
      new Sql(
          "SELECT set_config('lock_timeout', current_setting('belfry.former_lock_timeout'), true)");

  private final Database database;
  private final Tables tables;

  PauseWriter(Database database, Tables tables) {
    this.database = database;
    this.tables = tables;
  }

  void setPaused(Kind kind, List<Key> keys, boolean paused) {
    List<StoredKeys.Range> ranges =
        keys.stream().distinct().sorted().map(tables.keys()::rangeOfKey).toList();
    database.execute(tx -> {
      if (kind == Kind.TRIGGER) {
        tx.prefetchTime();
        TransitionBatch.applyToAll(
            tx,
            tables,
            tables.triggers().lock(tx, tables.keys().encode(keys)).values(),
            new Event.PauseChanged(paused));
        tables.attempts().resumeOfTriggers(tx, paused ? List.of() : ranges);
      } else {
        setRanges(tx, kind, ranges, paused);
      }
    });
  }

  void setGroupsPaused(Kind kind, List<String> groups, boolean paused) {
    List<StoredKeys.Range> ranges =
        groups.stream().distinct().sorted().map(tables.keys()::rangeOfGroup).toList();
    runExcludingAdds(
        AdvisoryLocks.stripes(tables.keys(), groups.stream()),
        tx -> {
          tx.run(
              (paused ? INSERT_GROUPS : DELETE_GROUPS)
                  .with("kind", kind)
                  .withStrings("names", groups));
          setRanges(tx, kind, ranges, paused);
        });
  }

  void setAllPaused(boolean paused) {
    runExcludingAdds(
        AdvisoryLocks.allStripes(tables.keys()),
        tx -> {
          if (paused) {
            List<String> groups =
                tx.query(PostgresCatalog.groupsOf(tables.keys(), Kind.TRIGGER), Row::getString);
            tx.run(INSERT_GROUPS.with("kind", "ALL").withStrings("names", List.of("")));
            tx.run(INSERT_GROUPS.with("kind", Kind.TRIGGER).withStrings("names", groups));
            setRanges(tx, Kind.TRIGGER, List.of(tables.keys().rangeOfUserKeys()), true);
          } else {
            tx.run(DELETE_ALL_GROUPS.call());
            setRanges(tx, Kind.JOB, List.of(tables.keys().rangeOfCluster()), false);
          }
        });
  }

  private void setRanges(Tx tx, Kind kind, List<StoredKeys.Range> ranges, boolean paused) {
    switch (kind) {
      case JOB -> {
        tx.run(StoredKeys.bindRange(SET_JOBS, ranges).with("paused", paused));
        tx.run(StoredKeys.bindRange(SET_ROWS_OF_JOBS, ranges).with("paused", paused));
      }
      case TRIGGER -> {
        tx.run(StoredKeys.bindRange(SET_TRIGGERS, ranges).with("paused", paused));
        tables.attempts().resumeOfTriggers(tx, paused ? List.of() : ranges);
      }
      case CALENDAR -> throw BelfryException.invalid("A calendar cannot be paused");
      case QUEUE ->
          throw BelfryException.invalid("A queue is paused through Cluster.setQueuePaused");
    }
    tables.lanes().notifyRefresh(tx);
  }

  /**
   * Runs work while no trigger is being added to these groups. Waiting for the lock makes new adds
   * wait too, so it waits briefly and tries again rather than queue behind a long transaction.
   */
  private void runExcludingAdds(Collection<Long> stripes, Consumer<Tx> work) {
    long startNanos = System.nanoTime();
    while (true) {
      try {
        database.execute(tx -> {
          tx.run(OVERRIDE_LOCK_TIMEOUT.with("millis", Long.toString(LOCK_RETRY_MILLIS)));
          AdvisoryLocks.lockExclusive(tx, AdvisoryLocks.GROUPS, stripes);
          tx.run(RESTORE_LOCK_TIMEOUT.call());
          work.accept(tx);
        });
        return;
      } catch (BelfryException e) {
        if (!SqlErrors.isLockTimeout(e)) {
          throw e;
        }
        if (System.nanoTime() - startNanos > LOCK_TIMEOUT_NANOS) {
          throw BelfryException.conflict(
              "An open transaction has been adding triggers for 30 s; try again when it has ended");
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(LOCK_RETRY_MILLIS));
      }
    }
  }
}
