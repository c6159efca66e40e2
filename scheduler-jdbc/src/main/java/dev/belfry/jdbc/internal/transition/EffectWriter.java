package dev.belfry.jdbc.internal.transition;

import dev.belfry.internal.lifecycle.Effect;
import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.internal.lifecycle.TriggerSnapshot;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AlertTable;
import dev.belfry.jdbc.internal.table.OnConflict;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Key;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/** Collects the effects of transitions, and writes each kind with one statement. */
public final class EffectWriter {
  private final Tx tx;
  private final Tables tables;
  private final List<Effect.RecordOccurrence> history = new ArrayList<>();
  private final List<Effect.NotifyDependents> arrivals = new ArrayList<>();
  private final List<AlertTable.NewAlert> alerts = new ArrayList<>();
  private final List<PendingAttempt> queued = new ArrayList<>();
  private final Set<String> replacedJobs = new HashSet<>();
  private final Set<String> stoppedJobs = new HashSet<>();
  private final List<TriggerSnapshot> deletedTriggers = new ArrayList<>();

  private final Map<UUID, String> savedDataByParent = new TreeMap<>();

  public EffectWriter(Tx tx, Tables tables) {
    this.tx = tx;
    this.tables = tables;
  }

  public void addAll(List<? extends Effect> effects) {
    for (Effect effect : effects) {
      switch (effect) {
        case Effect.QueueAttempt(PendingAttempt pending) -> queued.add(pending);
        case Effect.RecordOccurrence entry -> history.add(entry);
        case Effect.NotifyDependents arrival -> arrivals.add(arrival);
        case Effect.RaiseAlert alert -> alerts.add(AlertTable.NewAlert.of(tables.keys(), alert));
        case Effect.ReplaceRunningAttempt(Key job) -> replacedJobs.add(tables.keys().encode(job));
        case Effect.StopJobTriggers(Key job) -> stoppedJobs.add(tables.keys().encode(job));
        case Effect.RecordDeletion(TriggerSnapshot trigger) -> deletedTriggers.add(trigger);
        case Effect.SaveToParent(UUID parent, String data) -> savedDataByParent.put(parent, data);
        case Effect.StartRun _, Effect.EndRun _, Effect.NotifyMisfire _ -> {
          // The claim or the completion that caused these writes them, with its node's details.
        }
      }
    }
  }

  /** Follows the writes that address rows by ctid, because it can move those rows. */
  public void write() {
    tables.triggers().stopAll(tx, stoppedJobs);
    tables.runs().replace(tx, replacedJobs);
    savedDataByParent.forEach((parent, data) -> tables.runs().saveToParent(tx, parent, data));
    tables.attempts().insert(tx, queued, OnConflict.REPORT);
    tables.history().insert(tx, history);
    tables.deletedTriggers().insert(tx, deletedTriggers);
    tables
        .attempts()
        .resumeOfTriggers(
            tx,
            deletedTriggers.stream()
                .filter(TriggerSnapshot::paused)
                .map(trigger -> tables.keys().rangeOfKey(trigger.definition().key()))
                .toList());
    AlertTable.raise(tx, alerts);
    tables.dependencies().arrive(tx, arrivals);
  }
}
