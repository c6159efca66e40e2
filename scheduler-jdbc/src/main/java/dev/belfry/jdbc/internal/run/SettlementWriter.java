package dev.belfry.jdbc.internal.run;

import dev.belfry.internal.lifecycle.Effect;
import dev.belfry.jdbc.internal.dates.OrderQueries;
import dev.belfry.jdbc.internal.shard.ShardActions;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.HistoryTable;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.transition.EffectWriter;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cause;
import dev.belfry.model.Outcome;
import dev.belfry.model.RunBatch;
import dev.belfry.model.RunSelection;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Records an operator's verdict for one batch of the runs that await one. */
record SettlementWriter(
    Tables tables, RunSelection selection, Outcome outcome, @Nullable String note) {
  private static final Set<Outcome> SETTLEMENTS =
      EnumSet.of(Outcome.SUCCEEDED, Outcome.FAILED, Outcome.CANCELLED);

  SettlementWriter {
    if (!SETTLEMENTS.contains(outcome)) {
      throw BelfryException.invalid(
          "A run is settled as one of " + SETTLEMENTS + ", not " + outcome);
    }
  }

  RunBatch settleBatch(Tx tx, boolean dryRun, @Nullable String cursor) {
    RunSelector.Page page = RunSelector.selectPage(tx, tables.keys(), selection, false, cursor);
    ShardActions shards = new ShardActions(tx, tables);
    Map<Long, FinishedRun> runs =
        FinishedRun.lockAwaiting(tx, shards.lockParents(page.ids(), selection.ids() == null));
    String reason = "Settled by an operator" + (note == null || note.isBlank() ? "" : ": " + note);
    List<RunBatch.Changed> changed = new ArrayList<>();
    List<RunBatch.Skipped> skipped = new ArrayList<>();

    for (long id : page.ids()) {
      FinishedRun run = runs.get(id);
      if (run != null) {
        changed.add(new RunBatch.Changed(id, run.job()));

      } else if (selection.ids() != null) {
        skipped.add(new RunBatch.Skipped(id, "does not await an operator"));
      }
    }
    if (!dryRun && !changed.isEmpty()) {
      for (FinishedRun run : List.copyOf(runs.values())) {
        if (run.shardColumns().shardCount() != null) {
          runs.putAll(
              FinishedRun.lockAwaiting(tx, shards.findAwaitingShards(run.job(), run.occurrence())));
        }
      }
      settleRuns(tx, runs, outcome, reason);
      runs.values().stream()
          .map(FinishedRun::getParent)
          .filter(Objects::nonNull)
          .distinct()
          .flatMap(parent -> shards.findSettlement(parent).stream())
          .forEach(parent ->
              settleRuns(
                  tx,
                  FinishedRun.lockAll(tx, List.of(parent.run())),
                  parent.outcome(),
                  parent.reason()));
      OrderQueries.checkHeldJobs(tx, tables);
    }
    return new RunBatch(changed, skipped, page.next());
  }

  private void settleRuns(Tx tx, Map<Long, FinishedRun> runs, Outcome verdict, String reason) {
    EffectWriter effects = new EffectWriter(tx, tables);
    for (FinishedRun run : new TreeMap<>(runs).values()) {
      effects.addAll(
          List.of(
              new Effect.RecordOccurrence(
                  run.occurrence(),
                  run.job(),
                  run.trigger(),
                  run.attemptNumber() + 1,
                  Cause.MANUAL,
                  verdict,
                  run.scheduled(),
                  run.dates(),
                  reason,
                  null,
                  run.shardColumns().shard(),
                  run.shardColumns().shardCount(),
                  null,
                  null)));
      if (run.getParent() == null) {
        effects.addAll(
            List.of(
                new Effect.NotifyDependents(
                    run.job(), run.scheduled(), run.dates(), null, verdict == Outcome.SUCCEEDED)));
      }
    }
    HistoryTable.clearAwaiting(tx, List.copyOf(runs.keySet()));
    effects.write();
  }
}
