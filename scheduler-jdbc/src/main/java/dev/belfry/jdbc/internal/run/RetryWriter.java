package dev.belfry.jdbc.internal.run;

import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.internal.shard.ShardActions;
import dev.belfry.jdbc.internal.shard.ShardRetryWriter;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AdvisoryLocks;
import dev.belfry.jdbc.internal.table.HistoryTable;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.StepTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Attempt;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cause;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.RunBatch;
import dev.belfry.model.RunSelection;
import dev.belfry.model.TriggerCompletionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives one batch of finished runs their next attempts.
 *
 * <p>It locks the runs' rows, and only then looks for later attempts of their occurrences. So of
 * two concurrent retries of a run, the second waits and then sees the attempt that the first added.
 * A retry and a backfill of one job wait for each other likewise.
 */
final class RetryWriter {
  /**
   * The runs whose occurrence has a later attempt: pending, running or finished. A backfill counts
   * by its time, since a trigger that was rescheduled gives it a new id. A shard is not superseded
   * by its own parent. Each probe has its index.
   */
  private static final Sql SUPERSEDED =
      new Sql(
          """
          WITH backfills AS MATERIALIZED (
              SELECT occurrence, job_key, trigger_key, scheduled_at FROM belfry.run
              WHERE cluster = :cluster AND cause = 'BACKFILL' AND parent IS NULL)
          SELECT n.id
          FROM unnest(:id::bigint[], :occurrence::uuid[], :attempt_key::text[], :job_key::text[], :trigger_key::text[], :scheduled_at::bigint[],
              :parent::uuid[]) n(id, occurrence, attempt_key, job_key, trigger_key, scheduled_at, parent)
          WHERE EXISTS (SELECT FROM belfry.trigger WHERE key = n.attempt_key OFFSET 0)
             OR n.occurrence IN (SELECT occurrence FROM belfry.run WHERE cluster = :cluster)
             OR EXISTS (SELECT FROM belfry.history WHERE occurrence = n.occurrence AND (attempt > 1 OR outcome <> 'SUCCEEDED')
                          AND cluster + 0 = :cluster AND id + 0 > n.id OFFSET 0)
             OR EXISTS (SELECT FROM belfry.trigger WHERE cause = 'BACKFILL' AND trigger_key = n.trigger_key
                          AND nominal_at = n.scheduled_at AND job_key || '' = n.job_key AND parent IS NULL AND id IS DISTINCT FROM n.parent OFFSET 0)
             OR EXISTS (SELECT FROM backfills WHERE (job_key, trigger_key, scheduled_at) = (n.job_key, n.trigger_key, n.scheduled_at)
                        AND occurrence IS DISTINCT FROM n.parent)
             OR EXISTS (SELECT FROM belfry.history WHERE cause IN ('BACKFILL', 'DEPENDENCY') AND scheduled_at = n.scheduled_at
                          AND job_key = n.job_key AND id + 0 > n.id AND parent IS NULL
                          AND (occurrence = n.occurrence OR (cause = 'BACKFILL' AND trigger_key = n.trigger_key
                            AND occurrence IS DISTINCT FROM n.parent)) OFFSET 0)
          """);

  private static final Sql APPEND_TO_ERROR =
      new Sql(
          """
          UPDATE belfry.history SET error = concat_ws(E'\\n', error, :text::text)
          WHERE cluster = :cluster AND id = ANY (:ids::bigint[])
          """);

  private static final String NOT_RETRYABLE =
      "is not the last attempt of an occurrence that failed or was stopped";

  private sealed interface Decision {
    record Retry(Attempt next) implements Decision {}

    record Skip(String reason) implements Decision {}
  }

  private final Tx tx;
  private final Tables tables;
  private final StoredKeys keys;
  private final RunSelection selection;
  private final ShardRetryWriter shardRetries;

  RetryWriter(Tx tx, Tables tables, RunSelection selection) {
    this.tx = tx;
    this.tables = tables;
    this.selection = selection;
    keys = tables.keys();
    shardRetries = new ShardRetryWriter(tx, tables);
  }

  RunBatch retryBatch(@Nullable String reason, boolean dryRun, @Nullable String cursor) {
    RunSelector.Page page = RunSelector.selectPage(tx, keys, selection, true, cursor);
    List<Long> ids = new ShardActions(tx, tables).lockParents(page.ids(), selection.ids() == null);
    Map<Long, FinishedRun> runs = FinishedRun.lockAll(tx, ids);
    List<String> jobKeys =
        runs.values().stream().map(run -> keys.encode(run.job())).distinct().toList();
    Map<String, JobRow> jobs = tables.jobs().read(tx, jobKeys, JobTable.LockMode.KEY_SHARE);
    AdvisoryLocks.lockShared(tx, AdvisoryLocks.BACKFILLS, AdvisoryLocks.hashKeys(jobKeys.stream()));
    Set<Long> superseded = findSuperseded(List.copyOf(runs.values()));
    List<RunBatch.Changed> changed = new ArrayList<>();
    List<RunBatch.Skipped> skipped = new ArrayList<>();
    List<Attempt> attempts = new ArrayList<>();
    for (long id : page.ids()) {
      FinishedRun run = runs.get(id);
      if (run == null || superseded.contains(id)) {
        // A filter matches only the latest attempts, so for it these are no matches.
        if (selection.ids() != null) {
          skipped.add(
              new RunBatch.Skipped(
                  id,
                  run == null ? NOT_RETRYABLE : "has been retried, backfilled or settled already"));
        }
        continue;
      }
      switch (createNextAttempt(run, jobs.get(keys.encode(run.job())))) {
        case Decision.Skip(String cause) -> skipped.add(new RunBatch.Skipped(id, cause));
        case Decision.Retry(Attempt next) -> {
          attempts.add(next);
          changed.add(new RunBatch.Changed(id, run.job()));
        }
      }
    }
    if (!dryRun && !changed.isEmpty()) {

      List<Long> changedIds = changed.stream().map(RunBatch.Changed::id).toList();
      HistoryTable.clearAwaiting(tx, changedIds);
      if (reason != null && !reason.isBlank()) {
        String text =
            "Retried by an operator: " + Limits.truncate(reason, Limits.MAX_DESCRIPTION_LENGTH);
        tx.run(APPEND_TO_ERROR.with("text", text).withLongs("ids", changedIds));
      }
      StepTable.deleteUnknown(tx, attempts.stream().map(Attempt::occurrence).toList());
      shardRetries.write(attempts);
    }
    return new RunBatch(changed, skipped, page.next());
  }

  private Decision createNextAttempt(FinishedRun run, @Nullable JobRow job) {
    boolean isFilter = selection.ids() == null;
    if (isFilter && run.outcome() == Outcome.UNKNOWN && selection.outcome() == null) {
      return new Decision.Skip(
          "may have taken effect. Check it, then select it by id or by the outcome unknown");
    }
    Attempt last;
    try {
      if (run.attemptJson() != null) {
        // The JSON of an attempt from format 1 has no dates.
        last = Json.read(run.attemptJson(), Attempt.class).withDates(run.dates());
        // The copy of the job could name a class or a queue that no node serves any more.
        last = job == null ? last : last.withJob(job.requireDefinition());
      } else if (run.isUnstartedDependent() && job != null) {
        last =
            Attempt.withoutTrigger(
                run.occurrence(),
                job.requireDefinition(),
                JobDefinition.NO_DATA,
                run.scheduled(),
                null,
                Cause.DEPENDENCY,
                run.dates());
      } else {
        return new Decision.Skip(
            run.isUnstartedDependent() ? "belongs to a deleted job" : NOT_RETRYABLE);
      }
    } catch (IllegalArgumentException | BelfryException e) {
      return new Decision.Skip("cannot be retried: " + e.getMessage());
    }
    // A job that is not durable goes with its last trigger, so its absence is no operator's choice.
    if (isFilter && job == null && last.job().durable()) {
      return new Decision.Skip("belongs to a deleted job. Select it by id to retry it");
    }
    Optional<String> conflict = shardRetries.findConflict(last);
    if (conflict.isPresent()) {
      return new Decision.Skip(conflict.get());
    }
    return new Decision.Retry(last.next(Cause.MANUAL, TriggerCompletionAction.NONE, 0, null));
  }

  private Set<Long> findSuperseded(List<FinishedRun> runs) {
    if (runs.isEmpty()) {
      return Set.of();
    }
    return Set.copyOf(
        tx.query(
            SUPERSEDED
                .over(runs)
                .longColumn("id", FinishedRun::id)
                .stringColumn("occurrence", FinishedRun::occurrence)
                .stringColumn("attempt_key", run -> keys.encodeAttempt(run.occurrence()))
                .stringColumn("job_key", run -> keys.encode(run.job()))
                .stringColumn("trigger_key", run -> keys.encodeNullable(run.trigger()))
                .instantColumn("scheduled_at", FinishedRun::scheduled)
                .stringColumn("parent", FinishedRun::getParent),
            Row::getLong));
  }
}
