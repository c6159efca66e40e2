package dev.belfry.jdbc.internal.timer;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.lifecycle.Event;
import dev.belfry.internal.lifecycle.Lifecycle;
import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.internal.lifecycle.Phase;
import dev.belfry.internal.lifecycle.Snapshot;
import dev.belfry.internal.lifecycle.TriggerSnapshot;
import dev.belfry.jdbc.internal.page.Slice;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AttemptRow;
import dev.belfry.jdbc.internal.table.OnConflict;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.model.Attempt;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerChange;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TimerQuery;
import dev.belfry.model.TimerState;
import dev.belfry.store.Timers;
import dev.belfry.time.Plan;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Opens the read or the transaction for each call that names timers by key. */
public record PostgresTimers(Database database, Tables tables, TimerFastPath fastPath)
    implements Timers {
  @Override
  public Optional<StoredTimer> find(TimerKey key) {
    return database.queryFirst(
        TimerReader.select(tables.keys(), List.of(encode(key))), TimerReader::read);
  }

  @Override
  public List<StoredTimer> search(TimerQuery query) {
    return database.query(TimerReader.search(database, tables.keys(), query), TimerReader::read);
  }

  /** As {@link #search}, bounded by bytes. */
  public Slice<StoredTimer> slice(TimerQuery query) {
    return Slice.query(
        database,
        TimerReader.search(database, tables.keys(), query),
        TimerReader.TEXT_COLUMNS,
        TimerReader::read);
  }

  @Override
  public TimerChange reschedule(TimerKey key, Instant due) {
    Timing timing = new Timing(Plan.TIMER, due, null);
    String triggerKey = encode(key);
    return database.write(tx -> {
      tables.jobs().lockJobsOfTriggers(tx, List.of(triggerKey));
      // A claim, a release or a completion can move the timer between a lock and the next read.
      while (true) {
        TriggerRow row =
            tables.triggers().lockScheduled(tx, List.of(triggerKey), true).get(triggerKey);
        if (row != null) {
          moveTrigger(tx, row, timing);
          return new TimerChange(true, find(tx, triggerKey));
        }
        StoredTimer timer = find(tx, triggerKey);
        if (timer == null || !isMovable(timer)) {
          return new TimerChange(false, timer);
        }
        for (AttemptRow attempt : tables.attempts().lock(tx, List.of(timer.occurrence()))) {
          StoredTimer locked = requireNonNull(find(tx, triggerKey));
          if (!isMovable(locked)) {
            return new TimerChange(false, locked);
          }
          moveAttempt(tx, triggerKey, attempt, timing);
          return new TimerChange(true, find(tx, triggerKey));
        }
      }
    });
  }

  private static boolean isMovable(StoredTimer timer) {
    return timer.state() == TimerState.PENDING || timer.state() == TimerState.RETRYING;
  }

  private void moveTrigger(Tx tx, TriggerRow row, Timing timing) {
    if (!row.state().readable() || !row.state().definition().isTimer()) {
      throw BelfryException.conflict(
          "Trigger " + row.state().definition().key() + " is not a timer; use rescheduleJob");
    }
    TriggerSnapshot moved =
        Lifecycle.apply(
                Snapshot.of(Instant.EPOCH, _ -> null, null, row.state()),
                new Event.TimerRescheduled(timing))
            .getTrigger();
    tables
        .triggers()
        .insert(tx, List.of(row.withState(requireNonNull(moved))), OnConflict.OVERWRITE, false);
  }

  /**
   * A firing that has not started goes back to its trigger, since an ordered job goes by its
   * scheduled time. The claim that meets a moved retry finds a pause or a problem again.
   */
  private void moveAttempt(Tx tx, String triggerKey, AttemptRow row, Timing timing) {
    if (row.error() != null) {
      throw BelfryException.conflict(
          "The timer's next attempt cannot be read: " + row.error().getMessage());
    }
    tables.triggers().delete(tx, List.of(row));
    Attempt attempt = row.state().attempt();
    TriggerRow trigger =
        attempt.isFirstFiring()
            ? tables.triggers().lock(tx, List.of(triggerKey)).get(triggerKey)
            : null;
    if (trigger != null
        && trigger.state().hasFired(attempt)
        && trigger.state().phase() != Phase.STOPPED) {
      moveTrigger(tx, trigger, timing);
    } else {
      tables
          .attempts()
          .insert(tx, List.of(PendingAttempt.of(attempt, timing.start())), OnConflict.FAIL);
    }
  }

  private @Nullable StoredTimer find(Tx tx, String triggerKey) {
    return TimerReader.find(tx, tables.keys(), List.of(triggerKey)).get(triggerKey);
  }

  @Override
  public List<TimerChange> cancel(List<TimerKey> keys) {
    List<Key> triggers = keys.stream().map(TimerKey::toTriggerKey).toList();
    return fastPath
        .tryCancel(database, triggers)
        .map(timer -> List.of(new TimerChange(true, timer)))
        .orElseGet(
            () -> database.write(tx -> new CancellationWriter(tx, tables).cancelTimers(triggers)));
  }

  private String encode(TimerKey key) {
    return tables.keys().encode(key.toTriggerKey());
  }
}
