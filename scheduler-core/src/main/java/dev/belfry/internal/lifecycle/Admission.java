package dev.belfry.internal.lifecycle;

import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Overlap;
import dev.belfry.model.TriggerCompletionAction;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Whether a due occurrence may start, given the pauses and what its job is doing. */
public enum Admission {
  START,
  /** Block it until the running attempt has ended. */
  WAIT,
  /** As WAIT, and tell the running attempt to stop. */
  REPLACE,
  SKIP,
  /** Keep it as a pending attempt until all earlier occurrences have succeeded or been settled. */
  HOLD;

  /** What history says of an occurrence that the overlap policy skipped. */
  public static final String SKIP_REASON = "The job's previous run was still in progress";

  /** The policy in force: a class that disallows concurrent execution never overlaps. */
  public static Overlap getOverlap(JobSpec spec, boolean nonConcurrentClass) {
    Overlap chosen = spec.options().overlap();
    return chosen == Overlap.ALLOW && nonConcurrentClass ? Overlap.WAIT : chosen;
  }

  /** Whether claiming a run a moment before its time cannot change the outcome of any run. */
  public static boolean mayClaimEarly(JobSpec spec, Overlap overlap, boolean queueIsLimited) {
    return spec.recover() && overlap == Overlap.ALLOW && !queueIsLimited;
  }

  /** Whether a claim only reserves a run, so that a crash before its start leaves no doubt. */
  public static boolean isReserved(JobSpec spec, boolean hasIdleWorker) {
    return !spec.recover() && !hasIdleWorker;
  }

  /** Whether a run that was claimed some time ago may still start. */
  public static boolean mayStart(Snapshot snapshot, RunSnapshot run) {
    return !run.isCancelled()
        && !run.jobDeleted()
        && !isUnscheduled(snapshot, run.attempt())
        && !isHeld(snapshot, run.attempt());
  }

  /**
   * Decides on an occurrence. Later attempts, runs for a past date, backfills and the runs that
   * those release only ever wait, because they are older than the run that they meet.
   *
   * @param pending null for a trigger's firing
   */
  static Admission of(Event.Due due, Instant scheduled, @Nullable PendingAttempt pending) {
    Overlap overlap = due.overlap();
    if (overlap == Overlap.ORDERED) {
      return due.jobIsRunning() || due.order().findHolder(scheduled) != null ? HOLD : START;
    }
    if (!due.jobIsRunning() || overlap == Overlap.ALLOW) {
      return START;
    }
    if ((pending != null && isOlder(pending)) || overlap == Overlap.WAIT) {
      return WAIT;
    }
    return overlap == Overlap.SKIP ? SKIP : REPLACE;
  }

  /** Whether a firing stays when its trigger is replaced, as an ordered job's recurring ones do. */
  public static boolean survivesReplacement(Attempt attempt) {
    return attempt.job().spec().options().overlap() == Overlap.ORDERED
        && attempt.completionAction() != TriggerCompletionAction.DELETE;
  }

  /**
   * Whether it is a firing that never started, and whose trigger was removed or stopped. A shard
   * belongs to a firing that has started.
   */
  static boolean isUnscheduled(Snapshot snapshot, Attempt attempt) {
    TriggerSnapshot trigger = snapshot.trigger();
    return attempt.isFirstFiring()
        && attempt.shard() == null
        && (snapshot.triggerDeleted() || (trigger != null && trigger.phase() == Phase.STOPPED));
  }

  /**
   * Whether a pause holds an attempt. Firings and recoveries follow their trigger, because Quartz
   * lets one trigger of a paused job be resumed. An attempt that was suspended is held as a retry
   * is.
   */
  static boolean isHeld(Snapshot snapshot, Attempt attempt) {
    JobSnapshot job = snapshot.job();
    TriggerSnapshot trigger = attempt.isManual() ? null : snapshot.trigger();
    boolean jobPaused = snapshot.jobGroupPaused() || (job != null && job.paused());
    return switch (attempt.isResumed() ? Cause.RETRY : attempt.cause()) {
      case MANUAL -> false;
      case SCHEDULE, RECOVERY -> trigger == null ? jobPaused : trigger.paused();
      case RETRY, DEPENDENCY, BACKFILL -> jobPaused || (trigger != null && trigger.paused());
    };
  }

  private static boolean isOlder(PendingAttempt pending) {
    Attempt attempt = pending.attempt();
    return attempt.number() > 1
        || attempt.isResumed()
        || switch (attempt.cause()) {
          case BACKFILL -> true;
          // A run for a date stands for an earlier time than its request, unlike runNow.
          case MANUAL ->
              attempt.triggerId() != null || attempt.scheduled().isBefore(pending.dueAt());
          case DEPENDENCY -> attempt.isManual();
          case SCHEDULE, RETRY, RECOVERY -> false;
        };
  }
}
