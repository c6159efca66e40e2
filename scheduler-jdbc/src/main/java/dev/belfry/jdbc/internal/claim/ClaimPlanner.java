package dev.belfry.jdbc.internal.claim;

import dev.belfry.internal.json.UnknownFormatException;
import dev.belfry.internal.lane.ClaimResult;
import dev.belfry.internal.lane.SubLanes;
import dev.belfry.internal.lifecycle.Admission;
import dev.belfry.internal.lifecycle.CompletionPolicy;
import dev.belfry.internal.lifecycle.Effect;
import dev.belfry.internal.lifecycle.Event;
import dev.belfry.internal.lifecycle.Lifecycle;
import dev.belfry.internal.lifecycle.Snapshot;
import dev.belfry.internal.lifecycle.Transition;
import dev.belfry.internal.lifecycle.TriggerSnapshot;
import dev.belfry.internal.limit.LimitValues;
import dev.belfry.jdbc.internal.dates.OrderQueries;
import dev.belfry.jdbc.internal.limit.JobPermits;
import dev.belfry.jdbc.internal.shard.ShardStarter;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AttemptRow;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.RunTable;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.transition.TransitionBatch;
import dev.belfry.model.Alert;
import dev.belfry.model.Attempt;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Overlap;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerCompletionAction;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Claims;
import dev.belfry.time.CalendarDefinition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies the due event to the locked rows of one claim, and collects the runs that start. */
final class ClaimPlanner {
  private static final Logger LOG = LoggerFactory.getLogger(ClaimPlanner.class);

  /** A readable row that is in the right lane. */
  private record Candidate(LockedRow locked, JobSpec spec, Overlap overlap) {

    /** The policy that decides on this row. A shard's parent has passed its job's already. */
    Overlap getAdmissionOverlap() {
      Attempt attempt = locked.attempt();
      return attempt != null && attempt.shard() != null ? Overlap.ALLOW : overlap;
    }
  }

  private final Tx tx;
  private final Tables tables;
  private final ClaimRequest request;
  private final boolean queueIsLimited;
  private final ClaimLimits limits;
  private final TransitionBatch batch;
  private final ShardStarter shardStarter;
  private final OverlapLocks overlapLocks = new OverlapLocks();

  private final List<RunTable.NewRun> runs = new ArrayList<>();
  private final LaneChanges laneChanges;
  private final RowSelection selection;
  private final List<StoredTrigger> misfired = new ArrayList<>();
  private final Map<String, CalendarDefinition> usedCalendars = new HashMap<>();

  private OptionalLong laneNotYetDue = OptionalLong.empty();

  ClaimPlanner(
      Tx tx, Tables tables, ClaimRequest request, RowSelection selection, ClaimLimits limits) {
    this.selection = selection;
    laneChanges = new LaneChanges(tx, tables, selection);
    this.tx = tx;
    this.tables = tables;
    this.request = request;
    this.limits = limits;
    queueIsLimited = limits.hasQueueConcurrencyLimit();
    batch = new TransitionBatch(tx, tables);
    shardStarter = new ShardStarter(tx, tables, request.node());
  }

  /** Goes through the rows in order, until {@code capacity} runs are claimed. */
  void plan(List<LockedRow> rows, long capacity) {
    List<Candidate> candidates = new ArrayList<>(rows.size());
    shardStarter.loadEarlierWork(
        rows.stream().map(LockedRow::attempt).filter(Objects::nonNull).toList());
    rows.forEach(row -> addCandidate(row, candidates));
    candidates.removeIf(candidate -> laneChanges.hasMovedOlderRow(candidate.locked()));
    loadLocksAndCalendars(candidates);
    for (Candidate candidate : candidates) {
      JobPermits.Decision decision = limits.decide(candidate.locked());
      boolean isFull = shardStarter.isFull() || runs.size() >= capacity;
      // Setting a row aside needs no worker.
      if (decision == JobPermits.Decision.RETRY
          || (isFull && decision == JobPermits.Decision.START)) {
        continue;
      }
      if (candidate.locked().dueAt().isAfter(tx.now())
          && !Admission.mayClaimEarly(candidate.spec(), candidate.overlap(), queueIsLimited)) {
        laneNotYetDue = OptionalLong.of(candidate.locked().row().lane());
        continue;
      }
      try {
        claim(candidate, decision);
      } catch (UnknownFormatException e) {
        laneChanges.leaveForNewerNode(candidate.locked(), e);
      }
    }
  }

  private void addCandidate(LockedRow locked, List<Candidate> candidates) {
    DueRow row = locked.row();
    JobRow job = locked.job();
    Attempt attempt = locked.attempt();
    // A pending attempt's copy of its job matters only if the job is gone.
    IllegalArgumentException error =
        job != null && (attempt != null || job.error() != null) ? job.error() : row.error();
    if (error instanceof UnknownFormatException newer) {
      laneChanges.leaveForNewerNode(locked, newer);
      return;
    }
    JobDefinition definition =
        job != null ? job.state().definition() : attempt != null ? attempt.job() : null;
    if (error != null || definition == null) {
      batch.add(row);
      Snapshot before = batch.getSnapshot(row);
      accept(
          locked,
          before,
          Lifecycle.apply(
              before,
              new Event.Failed(
                  error == null ? "Its job does not exist" : String.valueOf(error.getMessage()))));
      return;
    }
    JobSpec spec = definition.spec();
    String limitValue = LimitValues.find(definition, row.data());
    if (laneChanges.moveIfMisplaced(locked, definition, limitValue)) {
      return;
    }
    batch.add(row);
    if (job != null) {
      batch.add(job);
    }
    // A parent needs no permit, since each of its shards does.
    if (!(attempt == null
        ? spec.options().isSharded()
        : shardStarter.isParent(attempt.withJob(definition)))) {
      limits.add(locked, definition, limitValue);
    }
    candidates.add(
        new Candidate(
            locked,
            spec,
            Admission.getOverlap(
                spec,
                request.nonConcurrent().stream()
                    .anyMatch(lane -> SubLanes.belongsTo(row.lane(), lane)))));
  }

  /** Each of these costs a round trip, and only a batch that needs it pays. */
  private void loadLocksAndCalendars(List<Candidate> candidates) {
    List<Attempt> attempts = new ArrayList<>();
    for (Candidate candidate : candidates) {
      overlapLocks.add(candidate.locked().row(), candidate.getAdmissionOverlap());
      if (candidate.locked().row() instanceof AttemptRow pending) {
        attempts.add(pending.state().attempt());
      }
    }
    // These readings have the data that the previous run saved.
    overlapLocks.acquire(tx, tables).forEach(batch::add);
    if (!attempts.isEmpty()) {
      batch.loadAdmissionState(attempts);
    }
    batch.loadCalendars();
    limits.lock();
  }

  private void claim(Candidate candidate, JobPermits.Decision decision) {
    DueRow row = candidate.locked().row();
    boolean exclusive = candidate.getAdmissionOverlap() != Overlap.ALLOW;
    if (exclusive
        && candidate.locked().job() != null
        && !overlapLocks.holds(row.jobKey(), candidate.spec())) {
      return; // Another transaction holds the job's row lock, or its spec changed; retry on the
      // next claim.
    }
    Snapshot before = batch.getSnapshot(row);
    Transition next =
        Lifecycle.apply(
            before,
            new Event.Due(
                candidate.getAdmissionOverlap(),
                exclusive && overlapLocks.isBusy(row),
                overlapLocks.getOrderState(row.jobKey()),
                request.misfireThreshold(),
                limits.getDelays(candidate.locked())));
    if (decision == JobPermits.Decision.SET_ASIDE
        && next.getEffects().stream().anyMatch(Effect.StartRun.class::isInstance)) {
      limits.setAside(candidate.locked());
      overlapLocks.recordSetAside(row);
      return;
    }
    if (exclusive
        && !overlapLocks.canStopRuns(row.jobKey())
        && next.getEffects().stream().anyMatch(Effect.ReplaceRunningAttempt.class::isInstance)) {
      return; // The run cannot be told to stop while its row is locked; retry on the next claim.
    }
    accept(candidate.locked(), before, next);
    for (Effect effect : next.getEffects()) {
      if (effect instanceof Effect.StartRun start) {
        addRun(candidate, start, next);
      } else if (effect instanceof Effect.NotifyMisfire(StoredTrigger trigger)) {
        misfired.add(trigger);
      }
    }
  }

  private void accept(LockedRow row, Snapshot before, Transition next) {
    batch.accept(before, next);
    selection.recordOutcome(row, ClaimResult.Outcome.MAINTENANCE_ONLY);
    for (Effect effect : next.getEffects()) {
      if (effect instanceof Effect.RaiseAlert alert && alert.type() == Alert.Type.TRIGGER_ERROR) {
        LOG.error(alert.message());
      }
    }
  }

  private void addRun(Candidate candidate, Effect.StartRun start, Transition next) {
    DueRow row = candidate.locked().row();
    Attempt attempt = start.attempt();
    TriggerSnapshot trigger = next.getTrigger();
    if (trigger != null) {
      for (String name : trigger.definition().timing().plan().calendars()) {
        addUsedCalendar(name);
      }
    }
    boolean exclusive = candidate.overlap() != Overlap.ALLOW;
    if (exclusive) {
      overlapLocks.recordStart(row.jobKey());
    }
    boolean awaited =
        (exclusive && attempt.shard() == null)
            || queueIsLimited
            || attempt.completionAction() == TriggerCompletionAction.RESCHEDULE;
    boolean needsFollowUp = awaited || CompletionPolicy.needsFollowUp(attempt, next.getJob());
    selection.recordOutcome(candidate.locked(), ClaimResult.Outcome.RUNS_STARTED);
    if (shardStarter.isParent(attempt)) {
      shardStarter.add(candidate.locked().runId(), start, exclusive, needsFollowUp);
      return;
    }
    ClaimLimits.Grant grant = limits.acquire(candidate.locked());
    Claims.Claim claim =
        new Claims.Claim(
            candidate.locked().runId(),
            start.notBefore(),
            attempt,
            trigger == null ? null : trigger.toStored(false),
            exclusive,
            awaited || grant.awaited(),
            Admission.isReserved(candidate.spec(), runs.size() < request.free()),
            grant.rateLimited());
    runs.add(
        new RunTable.NewRun(
            claim, start.fence(), needsFollowUp, grant.limiters(), grant.delayedBy()));
  }

  /**
   * A retry only shows its trigger's calendar to the job, so it runs even if that is unreadable.
   */
  private void addUsedCalendar(String name) {
    try {
      usedCalendars.computeIfAbsent(name, batch::getCalendar);
    } catch (IllegalArgumentException e) {
      LOG.warn("Calendar {} cannot be read: {}", name, e.getMessage());
    }
  }

  void write(String nodeName) {
    laneChanges.write();
    tables.runs().insert(tx, request.node(), nodeName, request.queue(), runs);
    batch.writeWithoutWaiting();
    shardStarter.write();
    // A row that was unblocked and then skipped starts no run, so no completion would unblock the
    // next.
    tables.triggers().unblock(tx, overlapLocks.getIdleJobs());
    OrderQueries.releaseHeldAttempts(tx, tables, overlapLocks.getIdleOrderedJobs());
  }

  /** The lane of a row that was left alone because it is not quite due. */
  OptionalLong getLaneNotYetDue() {
    return laneNotYetDue;
  }

  int getRunCount() {
    return runs.size();
  }

  Claims getClaims(Instant now) {
    return new Claims(
        now, runs.stream().map(RunTable.NewRun::claim).toList(), misfired, usedCalendars);
  }
}
