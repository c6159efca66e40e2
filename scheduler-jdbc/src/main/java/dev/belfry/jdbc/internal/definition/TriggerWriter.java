package dev.belfry.jdbc.internal.definition;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.lifecycle.Event;
import dev.belfry.internal.lifecycle.Lifecycle;
import dev.belfry.internal.lifecycle.Phase;
import dev.belfry.internal.lifecycle.RenamePolicy;
import dev.belfry.internal.lifecycle.Snapshot;
import dev.belfry.internal.lifecycle.Transition;
import dev.belfry.internal.lifecycle.TriggerSnapshot;
import dev.belfry.jdbc.internal.metrics.JobMetricsTable;
import dev.belfry.jdbc.internal.retention.JobRetentionTable;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.CalendarTable;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.OnConflict;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.jdbc.internal.timer.UniqueTimerKeys;
import dev.belfry.jdbc.internal.transition.EffectWriter;
import dev.belfry.model.Applied;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Change;
import dev.belfry.time.CalendarDefinition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Stores the triggers of a change: it locks their predecessors, and writes each edit's transition.
 */
final class TriggerWriter {
  /** A trigger of the change, with its id in case it does not keep its predecessor's. */
  private record Given(TriggerDefinition definition, UUID newId) {}

  private final Tx tx;
  private final Tables tables;
  private final Change change;
  private final List<Applied.Diff> diffs;
  private final Map<Key, JobRow> jobs = new HashMap<>();
  private final Map<String, TriggerRow> stored = new HashMap<>();
  private final List<String> insertedUniqueKeys = new ArrayList<>();
  private final EffectWriter effects;
  private Function<String, @Nullable CalendarDefinition> calendars = _ -> null;

  /** {@code storedJobs} holds the jobs that this transaction has stored. */
  TriggerWriter(
      Tx tx,
      Tables tables,
      Change change,
      List<Applied.Diff> diffs,
      Collection<JobRow> storedJobs) {
    this.tx = tx;
    this.tables = tables;
    this.change = change;
    this.diffs = diffs;
    storedJobs.forEach(job -> jobs.put(job.state().definition().key(), job));
    effects = new EffectWriter(tx, tables);
  }

  /**
   * Stores the triggers, and returns their rows in the change's order.
   *
   * @param undeclared the keys of the triggers that the change removes. Those that it turns out to
   *     rename are taken out.
   */
  List<TriggerRow> write(List<UUID> newIds, OnConflict onAdd, Set<String> undeclared) {
    Map<String, Given> remaining = new LinkedHashMap<>();
    for (TriggerDefinition trigger : change.triggers()) {
      if (remaining.put(
              tables.keys().encode(trigger.key()), new Given(trigger, newIds.get(remaining.size())))
          != null) {
        throw ChangeWriter.duplicateKeyError(Kind.TRIGGER, trigger.key());
      }
    }
    List<String> keys = List.copyOf(remaining.keySet());
    lockJobs();
    calendars =
        tables.calendars().lockShared(tx, CalendarTable.getCalendarNames(change.triggers()));
    // A key that is taken between the look-up and the insert is looked up again.
    while (!remaining.isEmpty()) {
      if (change.mode() != Change.Mode.ADD) {
        updateExisting(remaining);
      }
      insertNew(
          remaining, change.mode() == Change.Mode.ADD ? onAdd : OnConflict.REPORT, undeclared);
    }
    UniqueTimerKeys.requireUnused(tx, insertedUniqueKeys);
    effects.write();
    JobMetricsTable.markRecurringJobs(tx, stored.values());
    return keys.stream().map(key -> requireNonNull(stored.get(key))).toList();
  }

  /** Finds the jobs that the change did not bring, and keeps them from changing or going away. */
  private void lockJobs() {
    Set<Key> named = new HashSet<>();
    Set<Key> withTimers = new HashSet<>();
    for (TriggerDefinition trigger : change.triggers()) {
      named.add(trigger.job());
      if (trigger.isTimer()) {
        withTimers.add(trigger.job());
      }
    }
    // Mode ADD has created its own jobs with their sole triggers.
    Set<Key> created =
        change.mode() == Change.Mode.ADD ? new HashSet<>(jobs.keySet()) : new HashSet<>();
    created.removeAll(withTimers);
    Set<Key> missing = new HashSet<>(named);
    missing.removeIf(jobs::containsKey);
    for (boolean triedFallbacks = false; !missing.isEmpty(); triedFallbacks = true) {
      for (JobRow job :
          tables
              .jobs()
              .read(tx, tables.keys().encode(missing), JobTable.LockMode.KEY_SHARE)
              .values()) {
        jobs.put(job.state().definition().key(), job);
        missing.remove(job.state().definition().key());
      }
      List<JobRow> fallbacks =
          change.fallbackJobs().stream()
              .filter(job -> missing.contains(job.key()))
              .map(job -> JobRow.create(tables.keys().encode(job.key()), job, null, null))
              .toList();
      if (!missing.isEmpty() && (triedFallbacks || fallbacks.isEmpty())) {
        throw BelfryException.notFound(Kind.JOB.named(missing.iterator().next()));
      }
      Set<String> taken = tables.jobs().insert(tx, fallbacks, OnConflict.REPORT);
      JobRetentionTable.updateRetention(
          tx,
          tables.keys(),
          fallbacks.stream()
              .filter(row -> !taken.contains(row.key()))
              .map(row -> row.state().definition())
              .filter(job -> job.spec().options().retention() != null)
              .distinct()
              .toList());
    }
    named.removeAll(created);
    tables
        .jobs()
        .noteNewTriggers(
            tx,
            named.stream().map(this::getJob).toList(),
            Set.copyOf(tables.keys().encode(withTimers)));
  }

  private boolean requiresUniqueKey(TriggerDefinition trigger) {
    return UniqueTimerKeys.isRequired(
        change, trigger, getJob(trigger.job()).state().definition().spec());
  }

  private JobRow getJob(Key key) {
    return requireNonNull(jobs.get(key));
  }

  /** Updates the triggers that exist, and removes them from {@code remaining}. */
  private void updateExisting(Map<String, Given> remaining) {
    tx.prefetchTime();
    Collection<TriggerRow> existing = tables.triggers().lock(tx, remaining.keySet()).values();
    loadCalendarsOf(existing);
    List<TriggerRow> updated = new ArrayList<>();
    List<StoredKeys.Range> resumed = new ArrayList<>();
    Set<String> formerJobs = new HashSet<>();
    for (TriggerRow old : existing) {
      Transition next = decide(requireNonNull(remaining.remove(old.key())), old.state());
      TriggerSnapshot state = requireNonNull(next.getTrigger());
      if (old.dueAt() == null
          && state.cursor().due() != null
          && requiresUniqueKey(state.definition())) {
        throw UniqueTimerKeys.createUsedKeyError(state.definition().key());
      }
      TriggerRow row = state.equals(old.state()) ? old : createRow(old.key(), state);
      if (!row.equals(old)) {
        updated.add(row);
      }
      if (old.state().paused() && !state.paused()) {
        resumed.add(tables.keys().rangeOfKey(state.definition().key()));
      }
      if (!jobs.containsKey(old.job())) {
        formerJobs.add(old.jobKey());
      }
      recordResult(row, old.state().definition(), next);
    }
    // An edit leaves pauses as they are. Quartz's replace stores a trigger as if it were new.
    tables
        .triggers()
        .insert(tx, updated, OnConflict.OVERWRITE, change.mode() == Change.Mode.REPLACE);
    tables.attempts().resumeOfTriggers(tx, resumed);
    tables.jobs().deleteOrphans(tx, formerJobs);
  }

  /** Inserts the triggers whose keys are free, and removes them from {@code remaining}. */
  private void insertNew(
      Map<String, Given> remaining, OnConflict onConflict, Set<String> undeclared) {
    Map<String, TriggerRow> leaving =
        remaining.isEmpty() ? Map.of() : tables.triggers().lock(tx, undeclared);
    loadCalendarsOf(leaving.values());
    Map<Key, TriggerSnapshot> predecessors = findPredecessors(remaining.values(), leaving.values());
    List<Transition> transitions = new ArrayList<>(remaining.size());
    List<TriggerRow> rows = new ArrayList<>(remaining.size());
    remaining.forEach((key, given) -> {
      transitions.add(decide(given, predecessors.get(given.definition().key())));
      rows.add(createRow(key, requireNonNull(transitions.getLast().getTrigger())));
    });
    Set<String> taken = tables.triggers().insert(tx, rows, onConflict, true);
    if (change.mode() == Change.Mode.ADD) {
      ChangeWriter.requireNoConflicts(Kind.TRIGGER, taken);
    }
    for (int i = 0; i < rows.size(); i++) {
      TriggerRow row = rows.get(i);
      if (!taken.contains(row.key())) {
        remaining.remove(row.key());
        recordResult(row, null, transitions.get(i));
        if (requiresUniqueKey(row.state().definition())) {
          insertedUniqueKeys.add(row.key());
        }
        TriggerSnapshot predecessor = predecessors.get(row.state().definition().key());
        if (predecessor != null && predecessor.phase() != Phase.DELETED) {
          TriggerRow old =
              requireNonNull(leaving.get(tables.keys().encode(predecessor.definition().key())));
          undeclared.remove(old.key());
          completeRename(old, row);
        }
      }
    }
  }

  private Map<Key, TriggerSnapshot> findPredecessors(
      Collection<Given> added, Collection<TriggerRow> leaving) {
    if (change.origin() == null) {
      return Map.of();
    }
    List<TriggerDefinition> definitions = added.stream().map(Given::definition).toList();
    Map<Key, TriggerSnapshot> predecessors =
        tables
            .deletedTriggers()
            .findPredecessors(
                tx, definitions.stream().filter(trigger -> !trigger.timing().firesOnce()).toList());
    Map<Key, List<TriggerDefinition>> addedByJob =
        definitions.stream().collect(Collectors.groupingBy(TriggerDefinition::job));
    leaving.stream()
        .collect(
            Collectors.groupingBy(
                TriggerRow::job, Collectors.mapping(TriggerRow::state, Collectors.toList())))
        .forEach((job, removed) ->
            RenamePolicy.findPredecessors(
                    getJob(job).state(), addedByJob.getOrDefault(job, List.of()), removed, tx.now())
                .forEach((key, predecessor) ->
                    predecessors.merge(key, predecessor, RenamePolicy::chooseLatest)));
    return predecessors;
  }

  /** Removes the row of the former key, and points what it has fired at the new one. */
  private void completeRename(TriggerRow old, TriggerRow renamed) {
    tables.triggers().delete(tx, List.of(old));
    diffs.add(
        ChangeWriter.diff(
            Kind.TRIGGER, old.state().definition().key(), old.state().definition(), null));
    if (renamed.state().id().equals(old.state().id()) && old.state().watermark() != null) {
      moveAttempts(tx, tables, old.state().id(), renamed.key());
    }
  }

  /** Gives the pending and running attempts of a trigger the key of its successor. */
  static void moveAttempts(Tx tx, Tables tables, UUID triggerId, String newKey) {
    // Twice, because a claim can turn an attempt into a run, and a completion a run into an
    // attempt.
    for (int pass = 0; pass < 2; pass++) {
      tables.runs().renameTrigger(tx, triggerId, newKey);
      tables.attempts().renameTrigger(tx, triggerId, newKey);
    }
  }

  /** A predecessor's calendars decide which of its occurrences are overdue. */
  private void loadCalendarsOf(Collection<TriggerRow> rows) {
    Set<String> names =
        CalendarTable.getCalendarNames(rows.stream().map(row -> row.state().definition()).toList());
    Function<String, @Nullable CalendarDefinition> known = calendars;
    Function<String, @Nullable CalendarDefinition> added = tables.calendars().read(tx, names);
    calendars = name -> (names.contains(name) ? added : known).apply(name);
  }

  private Transition decide(Given given, @Nullable TriggerSnapshot predecessor) {
    // An add does not depend on the time, so it saves the round trip of asking for it.
    Instant now = change.mode() == Change.Mode.ADD ? Instant.EPOCH : tx.now();
    TriggerDefinition trigger = given.definition();
    try {
      return Lifecycle.apply(
          Snapshot.of(now, calendars, getJob(trigger.job()).state(), predecessor),
          new Event.TriggerEdited(trigger, given.newId(), change));
    } catch (IllegalArgumentException e) {
      throw BelfryException.invalid(Kind.TRIGGER.named(trigger.key()) + ": " + e.getMessage());
    }
  }

  private TriggerRow createRow(String key, TriggerSnapshot state) {
    JobRow job = getJob(state.definition().job());
    return TriggerRow.create(
        key,
        tables.lanes().selectSubLane(tx, job.requireDefinition(), state.definition()),
        job.key(),
        state);
  }

  private void recordResult(
      TriggerRow row, @Nullable TriggerDefinition before, Transition transition) {
    stored.put(row.key(), row);
    effects.addAll(transition.getEffects());
    TriggerDefinition after = row.state().definition();
    if (change.mode() == Change.Mode.DECLARE && !after.equals(before)) {
      diffs.add(ChangeWriter.diff(Kind.TRIGGER, after.key(), before, after));
    }
  }
}
