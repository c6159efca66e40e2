package dev.belfry.jdbc.internal.claim;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.dates.OrderState;
import dev.belfry.jdbc.internal.dates.OrderQueries;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AttemptRow;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Cause;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Overlap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The row locks of one claim's non-concurrent jobs, and which of those jobs are running. A job's
 * row is locked before its run is looked for, and a completion takes the same lock before it
 * unblocks rows. So no row is blocked just after the last run has ended.
 */
final class OverlapLocks {
  /**
   * A claim misses an older backfill if that is blocked, waits for a limit, or is locked by another
   * node's claim.
   */
  private static final Sql OLDEST_BACKFILL =
      new Sql(
          """
          SELECT n.job_key, oldest.due_at, oldest.state = 'LIMITED'
          FROM unnest(:job_key::text[], :nominal_at::bigint[], :due_at::bigint[]) n(job_key, nominal_at, due_at),
          LATERAL (SELECT t.due_at, t.state FROM belfry.trigger t WHERE t.job_key = n.job_key AND t.nominal_at < n.nominal_at
              AND t.due_at < n.due_at AND t.cause = 'BACKFILL' AND t.state <> 'ERROR' AND NOT t.paused
              ORDER BY t.nominal_at LIMIT 1) oldest
          """);

  /** A pending backfill that the job's later ones must not overtake. */
  private record OlderBackfill(String jobKey, Instant dueAt, boolean waitsForLimit) {}

  private final Set<String> jobKeys = new HashSet<>();
  private final Set<String> orderedJobs = new HashSet<>();
  private final Map<String, OrderState> orderStates = new HashMap<>();
  private final Set<String> replacingJobs = new HashSet<>();
  private final Map<String, AttemptRow> firstBackfills = new HashMap<>();

  private final Map<String, JobSpec> lockedSpecs = new HashMap<>();
  private final Set<String> runningJobs = new HashSet<>();
  private final Set<String> jobsWithLockedRuns = new HashSet<>();
  private final Map<String, OlderBackfill> olderBackfills = new HashMap<>();

  void add(DueRow row, Overlap overlap) {
    if (overlap == Overlap.ALLOW) {
      return;
    }
    jobKeys.add(row.jobKey());
    if (overlap == Overlap.REPLACE) {
      replacingJobs.add(row.jobKey());
    }
    if (overlap == Overlap.ORDERED) {
      orderedJobs.add(row.jobKey());
    } else if (isBackfill(row)) {
      firstBackfills.putIfAbsent(row.jobKey(), (AttemptRow) row);
    }
  }

  private static boolean isBackfill(DueRow row) {
    return row instanceof AttemptRow pending && pending.state().attempt().cause() == Cause.BACKFILL;
  }

  /** Locks the added jobs that are not locked already, in one round trip, and returns those. */
  List<JobRow> acquire(Tx tx, Tables tables) {
    if (jobKeys.isEmpty()) {
      return List.of();
    }
    Tx.Deferred<JobRow> locked =
        tx.defer(
            JobTable.select(jobKeys, JobTable.LockMode.NO_KEY_UPDATE_SKIP_LOCKED), JobRow::read);
    Supplier<List<OlderBackfill>> oldestBackfills =
        firstBackfills.isEmpty()
            ? List::of
            : tx.defer(
                    OLDEST_BACKFILL
                        .over(List.copyOf(firstBackfills.values()))
                        .stringColumn("job_key", AttemptRow::jobKey)
                        .instantColumn("nominal_at", row -> row.state().attempt().scheduled())
                        .instantColumn("due_at", AttemptRow::dueAt),
                    row -> new OlderBackfill(row.getString(), row.getInstant(), row.getBoolean()))
                ::get;
    Supplier<List<Map.Entry<String, OrderState>>> states =
        orderedJobs.isEmpty()
            ? List::of
            : tx.defer(OrderQueries.selectStates(orderedJobs), OrderQueries::readState)::get;
    Supplier<List<String>> stoppable = tables.runs().lockExclusive(tx, replacingJobs);
    List<String> running = new ArrayList<>(tables.runs().findExclusive(tx, jobKeys).get());
    runningJobs.addAll(running);
    states.get().forEach(state -> orderStates.put(state.getKey(), state.getValue()));
    stoppable.get().forEach(running::remove);
    jobsWithLockedRuns.addAll(running);
    oldestBackfills.get().forEach(backfill -> olderBackfills.put(backfill.jobKey(), backfill));
    locked.get().forEach(job -> lockedSpecs.put(job.key(), job.state().definition().spec()));
    return locked.get();
  }

  /** Whether the job is locked, and still has this spec. */
  boolean holds(String jobKey, JobSpec spec) {
    return spec.equals(lockedSpecs.get(jobKey));
  }

  /** Whether the row's job has a run, or an older backfill, that must go first. */
  boolean isBusy(DueRow row) {
    OlderBackfill older = olderBackfills.get(row.jobKey());
    return runningJobs.contains(row.jobKey())
        || (older != null
            && isBackfill(row)
            && older.dueAt().isBefore(requireNonNull(row.dueAt())));
  }

  /** Records that a row which could otherwise have started waits for a limit. */
  void recordSetAside(DueRow row) {
    if (isBackfill(row)) {
      olderBackfills.put(
          row.jobKey(), new OlderBackfill(row.jobKey(), requireNonNull(row.dueAt()), true));
    }
  }

  boolean canStopRuns(String jobKey) {
    return !jobsWithLockedRuns.contains(jobKey);
  }

  void recordStart(String jobKey) {
    runningJobs.add(jobKey);
  }

  /**
   * Leaves out a job whose oldest backfill waits for a limit: each claim would block its later ones
   * again.
   */
  List<String> getIdleJobs() {
    return lockedSpecs.keySet().stream()
        .filter(job -> !runningJobs.contains(job) && !waitsForLimit(job))
        .toList();
  }

  private boolean waitsForLimit(String jobKey) {
    OlderBackfill older = olderBackfills.get(jobKey);
    return older != null && older.waitsForLimit();
  }

  OrderState getOrderState(String jobKey) {
    return orderStates.getOrDefault(jobKey, OrderState.NONE);
  }

  List<String> getIdleOrderedJobs() {
    return orderedJobs.stream().filter(job -> !runningJobs.contains(job)).toList();
  }
}
