package dev.belfry.jdbc.internal.definition;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.lifecycle.Event;
import dev.belfry.internal.lifecycle.JobSnapshot;
import dev.belfry.internal.lifecycle.JobUpdatePolicy;
import dev.belfry.internal.lifecycle.Lifecycle;
import dev.belfry.internal.lifecycle.Snapshot;
import dev.belfry.jdbc.internal.limit.PermitWriter;
import dev.belfry.jdbc.internal.retention.JobRetentionTable;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.OnConflict;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Applied;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Outcome;
import dev.belfry.spi.Change;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Stores the jobs of a change. */
final class JobWriter {
  private final Tx tx;
  private final Tables tables;
  private final Change change;
  private final List<Applied.Diff> diffs;

  /** The change's jobs as they now stand, by key. */
  private final Map<String, JobRow> stored = new HashMap<>();

  private final Map<String, String> formerOrigins = new HashMap<>();
  private final List<JobDefinition> withNewDependencies = new ArrayList<>();
  private final List<JobDefinition> withNewRetention = new ArrayList<>();

  JobWriter(Tx tx, Tables tables, Change change, List<Applied.Diff> diffs) {
    this.tx = tx;
    this.tables = tables;
    this.change = change;
    this.diffs = diffs;
  }

  /**
   * Stores the jobs, and returns their rows.
   *
   * @param soleTriggers for each job that gets exactly one new trigger, that trigger's id
   */
  Map<String, JobRow> write(Map<Key, UUID> soleTriggers, OnConflict onAdd) {
    Map<String, JobDefinition> remaining = new LinkedHashMap<>();
    for (JobDefinition job : change.jobs()) {
      if (remaining.put(tables.keys().encode(job.key()), job) != null) {
        throw ChangeWriter.duplicateKeyError(Kind.JOB, job.key());
      }
    }
    if (change.mode() == Change.Mode.ADD) {
      ChangeWriter.requireNoConflicts(Kind.JOB, insert(remaining, soleTriggers, onAdd));
    } else {
      // A key that is taken between the look-up and the insert is looked up again.
      while (!remaining.isEmpty()) {
        updateExisting(remaining);
        remaining.keySet().retainAll(insert(remaining, Map.of(), OnConflict.REPORT));
      }
    }
    tables
        .history()
        .insert(
            tx,
            tables.dependencies().link(tx, withNewDependencies).stream()
                .map(arrival ->
                    arrival.toHistory(
                        Outcome.CANCELLED, "Its job does not run after others any more"))
                .toList());
    JobRetentionTable.updateRetention(tx, tables.keys(), withNewRetention);
    return stored;
  }

  /** Whether this origin had declared the job before the change. */
  boolean hadDeclared(String origin, String jobKey) {
    return origin.equals(formerOrigins.get(jobKey));
  }

  /** Returns the keys that were taken. */
  private Set<String> insert(
      Map<String, JobDefinition> jobs, Map<Key, UUID> soleTriggers, OnConflict onConflict) {
    List<JobRow> rows = new ArrayList<>(jobs.size());
    jobs.forEach((key, job) ->
        rows.add(
            JobRow.create(
                key, job, job.durable() ? null : soleTriggers.get(job.key()), change.origin())));
    Set<String> taken = tables.jobs().insert(tx, rows, onConflict);
    for (JobRow row : rows) {
      if (!taken.contains(row.key())) {
        stored.put(row.key(), row);
        recordChange(null, row.state().definition());
      }
    }
    return taken;
  }

  /** Updates the jobs that exist, and removes them from {@code jobs}. */
  private void updateExisting(Map<String, JobDefinition> jobs) {
    tx.prefetchTime();
    List<JobRow> updated = new ArrayList<>();
    Map<String, Long> lanes = new TreeMap<>();
    List<String> newlyExclusive = new ArrayList<>();
    Map<String, JobDefinition> limited = new HashMap<>();
    for (JobRow row : tables.jobs().read(tx, jobs.keySet(), JobTable.LockMode.UPDATE).values()) {
      JobDefinition given = requireNonNull(jobs.remove(row.key()));
      JobSnapshot before = row.state();
      if (before.origin() != null) {
        formerOrigins.put(row.key(), before.origin());
      }
      JobSnapshot after =
          requireNonNull(
              Lifecycle.apply(
                      Snapshot.of(tx.now(), _ -> null, before, null),
                      new Event.JobEdited(given, change))
                  .getJob());
      if (after.equals(before)) {
        stored.put(row.key(), row);
        continue;
      }
      JobRow written = new JobRow(row.key(), after, null, row.hasTimers(), null);
      stored.put(row.key(), written);
      updated.add(written);
      if (after.version() != before.version()) {
        lanes.put(row.key(), tables.lanes().register(tx, given.spec(), false));
        if (JobUpdatePolicy.forbidsOverlap(before.definition().spec(), given.spec())) {
          newlyExclusive.add(row.key());
        }
        if (given.spec().options().concurrencyLimit() != null) {
          limited.put(row.key(), given);
        }
        boolean keepsSavedData = after.savedData() != null;
        recordChange(
            keepsSavedData
                ? before.definition().withData(given.data())
                : before.getEffectiveDefinition(),
            given);
      }
    }
    tables.jobs().updateDefinitions(tx, updated);
    // This waits for the claims that have the jobs' rows locked, so the next statement sees their
    // runs.
    tables.triggers().followJobs(tx, lanes);
    tables.runs().makeExclusive(tx, newlyExclusive);
    new PermitWriter(tx, tables).adoptRuns(limited);
  }

  private void recordChange(@Nullable JobDefinition before, JobDefinition after) {
    List<Key> formerUpstreams = before == null ? List.of() : before.spec().options().after();
    if (!formerUpstreams.equals(after.spec().options().after())) {
      withNewDependencies.add(after);
    }
    Duration formerRetention = before == null ? null : before.spec().options().retention();
    if (!Objects.equals(formerRetention, after.spec().options().retention())) {
      withNewRetention.add(after);
    }
    if (change.mode() == Change.Mode.DECLARE) {
      diffs.add(ChangeWriter.diff(Kind.JOB, after.key(), before, after));
    }
  }
}
