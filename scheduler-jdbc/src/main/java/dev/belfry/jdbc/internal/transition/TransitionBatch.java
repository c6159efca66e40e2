package dev.belfry.jdbc.internal.transition;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.lifecycle.Admission;
import dev.belfry.internal.lifecycle.Event;
import dev.belfry.internal.lifecycle.JobSnapshot;
import dev.belfry.internal.lifecycle.Lifecycle;
import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.internal.lifecycle.Snapshot;
import dev.belfry.internal.lifecycle.Transition;
import dev.belfry.internal.lifecycle.TriggerSnapshot;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AttemptRow;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.OnConflict;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.jdbc.internal.table.TriggerTable;
import dev.belfry.model.Attempt;
import dev.belfry.model.Key;
import dev.belfry.time.CalendarDefinition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The store's side of the state machine. A transaction adds the rows that it has locked, applies
 * events to them one after another, and writes the result with one statement for each kind of
 * change.
 */
public final class TransitionBatch {
  private static final Sql PAUSED_JOB_GROUPS =
      new Sql(
          "SELECT name FROM belfry.paused_group WHERE cluster = :cluster AND kind <> 'TRIGGER'");

  /** A row as it was read, and its present state. Either is null if it does not exist. */
  private static final class Entry<R, S> {
    final @Nullable R row;
    @Nullable S state;
    boolean changed;

    Entry(@Nullable R row, @Nullable S state) {
      this.row = row;
      this.state = state;
    }
  }

  private final Tx tx;
  private final Tables tables;
  private final EffectWriter effects;
  private final Map<Key, Entry<JobRow, JobSnapshot>> jobs = new HashMap<>();
  private final Map<Key, Entry<TriggerRow, TriggerSnapshot>> triggers = new LinkedHashMap<>();
  private final Map<UUID, Entry<AttemptRow, PendingAttempt>> attempts = new LinkedHashMap<>();
  private Function<String, @Nullable CalendarDefinition> calendars = _ -> null;
  private Set<UUID> deletedTriggerIds = Set.of();
  private Set<String> pausedJobGroups = Set.of();

  public TransitionBatch(Tx tx, Tables tables) {
    this.tx = tx;
    this.tables = tables;
    effects = new EffectWriter(tx, tables);
  }

  /** Applies one event to each of these locked rows, and writes the result. */
  public static Supplier<List<String>> applyToAll(
      Tx tx, Tables tables, Collection<? extends DueRow> rows, Event event) {
    return new TransitionBatch(tx, tables).applyToAll(rows, event);
  }

  /** As the static form, with the jobs that were added. */
  public Supplier<List<String>> applyToAll(Collection<? extends DueRow> rows, Event event) {
    rows.forEach(this::add);
    loadCalendars();
    rows.forEach(row -> apply(getSnapshot(row), event));
    return write();
  }

  /** Adds a job, in place of an earlier reading of it. */
  public void add(JobRow row) {
    jobs.put(row.state().definition().key(), new Entry<>(row, row.state()));
  }

  /** Adds a row, unless it is here already. */
  public void add(DueRow row) {
    switch (row) {
      case TriggerRow trigger ->
          triggers.putIfAbsent(
              trigger.state().definition().key(), new Entry<>(trigger, trigger.state()));
      case AttemptRow attempt ->
          attempts.putIfAbsent(
              attempt.state().attempt().occurrence(), new Entry<>(attempt, attempt.state()));
    }
  }

  /** Reads the calendars that the added triggers name. */
  public void loadCalendars() {
    Set<String> names = new HashSet<>();
    for (Entry<TriggerRow, TriggerSnapshot> entry : triggers.values()) {
      names.addAll(requireNonNull(entry.row).state().definition().timing().plan().calendars());
    }
    calendars = tables.calendars().read(tx, names);
  }

  public @Nullable CalendarDefinition getCalendar(String name) {
    return calendars.apply(name);
  }

  /** Adds the triggers that fired these attempts, and finds out which of those were deleted. */
  public void loadTriggers(Collection<Attempt> fired, boolean lock) {
    List<String> keys =
        fired.stream()
            .map(Attempt::trigger)
            .filter(Objects::nonNull)
            .map(tables.keys()::encode)
            .toList();
    (lock ? tables.triggers().lock(tx, keys) : tables.triggers().read(tx, keys))
        .values()
        .forEach(this::add);
    List<UUID> missing =
        fired.stream()
            .filter(attempt -> attempt.isFirstFiring() && findTrigger(attempt) == null)
            .map(Attempt::triggerId)
            .filter(Objects::nonNull)
            .toList();
    deletedTriggerIds = Set.copyOf(tables.deletedTriggers().findIds(tx, missing));
  }

  /** Reads all that decides whether these attempts may start, apart from their jobs. */
  public void loadAdmissionState(Collection<Attempt> candidates) {
    Tx.Deferred<String> groups = tx.defer(PAUSED_JOB_GROUPS.call(), Row::getString);
    loadTriggers(candidates, false);
    pausedJobGroups = Set.copyOf(groups.get());
  }

  /** The present state of an added row, with its job and trigger if those were added. */
  public Snapshot getSnapshot(DueRow row) {
    return switch (row) {
      case TriggerRow trigger ->
          Snapshot.of(
              tx.now(),
              calendars,
              getState(jobs, row.job()),
              getState(triggers, trigger.state().definition().key()));
      case AttemptRow attempt -> getSnapshot(attempt.state().attempt());
    };
  }

  /** The present state of what an attempt belongs to. */
  public Snapshot getSnapshot(Attempt attempt) {
    Key job = attempt.job().key();
    return new Snapshot(
        tx.now(),
        calendars,
        getState(jobs, job),
        pausedJobGroups.contains("") || pausedJobGroups.contains(job.group()),
        findTrigger(attempt),
        attempt.triggerId() != null
            && deletedTriggerIds.contains(attempt.triggerId())
            && !(Admission.survivesReplacement(attempt) && triggers.containsKey(attempt.trigger())),
        getState(attempts, attempt.occurrence()));
  }

  private @Nullable TriggerSnapshot findTrigger(Attempt attempt) {
    TriggerSnapshot trigger =
        attempt.trigger() == null ? null : getState(triggers, attempt.trigger());
    return trigger != null && trigger.hasFired(attempt) ? trigger : null;
  }

  private static <K, R, S> @Nullable S getState(Map<K, Entry<R, S>> entries, K key) {
    Entry<R, S> entry = entries.get(key);
    return entry == null ? null : entry.state;
  }

  public Transition apply(Snapshot before, Event event) {
    Transition next = Lifecycle.apply(before, event);
    accept(before, next);
    return next;
  }

  /** Makes a transition part of this batch. */
  public void accept(Snapshot before, Transition next) {
    JobSnapshot job = before.job();
    if (job != null) {
      setState(jobs, job.definition().key(), next.getJob());
    }
    TriggerSnapshot trigger = before.trigger();
    if (trigger != null) {
      setState(triggers, trigger.definition().key(), next.getTrigger());
    }
    PendingAttempt pending = before.pending() != null ? before.pending() : next.getPending();
    if (pending != null) {
      setState(attempts, pending.attempt().occurrence(), next.getPending());
    }
    effects.addAll(next.getEffects());
  }

  @SuppressWarnings("ReferenceEquality") // A transition returns an unchanged part itself.
  private static <K, R, S> void setState(Map<K, Entry<R, S>> entries, K key, @Nullable S state) {
    Entry<R, S> entry = entries.computeIfAbsent(key, _ -> new Entry<>(null, null));
    entry.changed |= entry.state != state;
    entry.state = state;
  }

  /** Writes the batch, and returns the jobs that went with their last trigger. */
  public Supplier<List<String>> write() {
    List<TriggerRow> updated = new ArrayList<>();
    Set<String> emptied = writeRows(updated::add);
    tables.triggers().notifyDue(tx, updated);
    return tables.jobs().deleteOrphans(tx, emptied);
  }

  /** Writes the batch for a claim, which must neither notify nor wait for a lock. */
  public void writeWithoutWaiting() {
    Set<String> emptied = writeRows(_ -> {});
    // A job that another transaction has locked is getting a trigger or an edit.
    tables
        .jobs()
        .deleteOrphans(
            tx, tables.jobs().read(tx, emptied, JobTable.LockMode.UPDATE_SKIP_LOCKED).keySet());
  }

  /** Returns the keys of the jobs that have lost a trigger. */
  private Set<String> writeRows(Consumer<TriggerRow> onUpdate) {
    List<JobSnapshot> changedJobs = new ArrayList<>();
    jobs.values()
        .forEach(entry -> {
          if (entry.changed) {
            changedJobs.add(requireNonNull(entry.state));
          }
        });
    changedJobs.sort(Comparator.comparing(job -> job.definition().key()));
    tables.jobs().updateRunState(tx, changedJobs);

    List<DueRow> deleted = new ArrayList<>();
    Set<String> emptied = new HashSet<>();
    List<TriggerTable.Update> updates = new ArrayList<>();
    for (Entry<TriggerRow, TriggerSnapshot> entry : triggers.values()) {
      TriggerRow row = requireNonNull(entry.row);
      if (entry.state == null) {
        deleted.add(row);
        emptied.add(row.jobKey());
      } else if (entry.changed) {
        updates.add(new TriggerTable.Update(row, entry.state));
        onUpdate.accept(row.withState(entry.state));
      }
    }
    List<AttemptRow> updatedAttempts = new ArrayList<>();
    List<PendingAttempt> newAttempts = new ArrayList<>();
    for (Entry<AttemptRow, PendingAttempt> entry : attempts.values()) {
      if (entry.row == null) {
        newAttempts.add(requireNonNull(entry.state));
      } else if (entry.state == null) {
        deleted.add(entry.row);
      } else if (entry.changed) {
        updatedAttempts.add(entry.row.withState(entry.state));
      }
    }
    tables.triggers().update(tx, updates);
    tables.attempts().update(tx, updatedAttempts);
    tables.triggers().delete(tx, deleted);
    tables.attempts().insert(tx, newAttempts, OnConflict.REPORT);
    effects.write();
    return emptied;
  }
}
