package dev.belfry.internal.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.Alert;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.Outcome;
import dev.belfry.model.Shard;
import dev.belfry.model.TriggerCompletionAction;
import dev.belfry.spi.AttemptResult;
import dev.belfry.time.Cursor;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the end or the release of a run does to its occurrence, its trigger and its job. */
public final class CompletionPolicy {
  /** The problem of a trigger whose occurrence has reached the limit of crashes. */
  static final String CRASH_PROBLEM = "Its job crashed nodes repeatedly";

  private CompletionPolicy() {}

  /**
   * Whether a result, of a run that {@link #needsFollowUp needs no follow-up}, needs no decision.
   */
  public static boolean isPlainSuccess(@Nullable AttemptResult result) {
    return result != null
        && result.outcome() == Outcome.SUCCEEDED
        && result.instruction() == AttemptResult.Instruction.NONE
        && result.savedData() == null;
  }

  /**
   * Whether a plain success of an attempt can do more than write history, notify dependent jobs and
   * delete a finished trigger. A store may complete all other runs without asking.
   */
  public static boolean needsFollowUp(Attempt attempt, @Nullable JobSnapshot job) {
    if (attempt.shard() != null) {
      return false;
    }
    return attempt.completionAction() == TriggerCompletionAction.RESCHEDULE
        || attempt.job().spec().options().deadline() != null
        || (job != null && job.failing());
  }

  /** Whether a run's end or release can change its job, so that the store must lock that. */
  public static boolean mayChangeJob(Event event) {
    return event instanceof Event.RunEnded(RunSnapshot run, AttemptResult result, _, _)
        && (result.instruction() == AttemptResult.Instruction.UNSCHEDULE_JOB
            || (run.attempt().shard() == null
                && (result.savedData() != null
                    || (isFailure(result.outcome()) && !RetryPolicy.isOneOff(run.attempt())))));
  }

  /** Likewise for its trigger. An open edit must not delay a retry or a recovery. */
  public static boolean mayChangeTrigger(Event event, @Nullable JobSnapshot job) {
    if (!(event instanceof Event.RunEnded ended)) {
      return true;
    }
    return switch (ended.result().instruction()) {
      case UNSCHEDULE_JOB, UNSCHEDULE_TRIGGER, UNREADABLE -> true;
      case NONE, NO_RETRY, NOT_STARTED, NODE_LOST, STEP_UNKNOWN, RESUME_NOW ->
          RetryPolicy.exceedsCrashLimit(ended)
              || completesTrigger(ended.run().attempt(), RetryPolicy.decide(ended, job));
    };
  }

  /** Whether the trigger has been waiting for this attempt, and does not wait for a further one. */
  private static boolean completesTrigger(Attempt attempt, CompletionDecision decision) {
    return attempt.completionAction() != TriggerCompletionAction.NONE
        && !(decision instanceof CompletionDecision.Continue(_, PendingAttempt next)
            && next.attempt().completionAction() == attempt.completionAction());
  }

  static boolean isFailure(Outcome outcome) {
    return outcome == Outcome.FAILED || outcome == Outcome.TIMED_OUT;
  }

  static void onRunEnded(Snapshot before, Event.RunEnded event, Transition next) {
    RunSnapshot run = event.run();
    Attempt attempt = run.attempt();
    CompletionDecision decision = RetryPolicy.decide(event, before.job());
    List<String> notes = writeBack(before, event, decision, next);
    Outcome outcome = decision.outcome();
    if (decision instanceof CompletionDecision.Continue(_, PendingAttempt pending)) {
      next.pending = withCurrentJob(pending, next.job);
      next.add(new Effect.EndRun(outcome, null, null, false, notes));

    } else {
      boolean succeeded = outcome == Outcome.SUCCEEDED;
      next.add(
          new Effect.EndRun(
              outcome,
              null,
              succeeded ? null : attempt,
              decision instanceof CompletionDecision.Escalate,
              notes));
      notifyDependents(attempt, succeeded, next);
      trackFailures(run, decision, next);
    }
    if (completesTrigger(attempt, decision)) {
      completeTrigger(before, attempt, event.ended(), next);
    }
    if (decision instanceof CompletionDecision.Escalate(_, Alert.Type type, String what)) {
      next.add(Effect.RaiseAlert.ofRun(type, run, what));
    }
    Duration deadline = attempt.job().spec().options().deadline();
    if (deadline != null
        && attempt.shard() == null
        && !attempt.isManual()
        && event.ended().isAfter(attempt.due().plus(deadline))) {
      next.add(
          Effect.RaiseAlert.deadlineMissed(
              attempt.job().key(), attempt.scheduled(), "was not finished by its deadline"));
    }
  }

  static void onRunReleased(Snapshot before, Event.RunReleased event, Transition next) {
    RunSnapshot run = event.run();
    Attempt attempt = run.attempt();
    String cancellation =
        run.stop() != null
            ? RemovalPolicy.CANCELLED
            : run.jobDeleted()
                ? RemovalPolicy.JOB_DELETED
                : Admission.isUnscheduled(before, attempt) ? RemovalPolicy.UNSCHEDULED : null;
    if (cancellation != null) {
      boolean isAbandoned =
          run.stop() == null && run.jobDeleted() && RemovalPolicy.needsOperator(attempt);
      next.add(new Effect.EndRun(Outcome.CANCELLED, cancellation, attempt, isAbandoned, List.of()));
      if (isAbandoned) {
        next.add(Effect.RaiseAlert.ofRun(Alert.Type.OUT_OF_ATTEMPTS, run, RemovalPolicy.ABANDONED));
      }
      notifyDependents(attempt, false, next);
      completeTrigger(before, attempt, before.now(), next);
      return;
    }
    next.add(new Effect.EndRun(null, null, null, false, List.of()));
    TriggerSnapshot trigger = before.trigger();
    Attempt.FiringPosition position = attempt.position();
    if (trigger != null && position != null && isLatestFiring(trigger, run)) {
      Cursor rewound =
          new Cursor(attempt.scheduled(), attempt.due(), position.previous(), position.count() - 1);
      next.trigger = trigger.moveTo(rewound, Phase.READY, attempt.scheduled().minusMillis(1));
    } else {
      // The time of the claim can be rounded down, and a retry must not start before its time.
      Instant dueAt =
          attempt.cause() == Cause.RETRY || attempt.isResumed()
              ? event.claimed()
              : RetryPolicy.getOriginalDueTime(attempt, event.claimed());
      next.pending = withCurrentJob(PendingAttempt.of(attempt, dueAt), before.job());
    }
  }

  /** Dependent jobs go by the whole occurrence, and not by its shards. */
  static void notifyDependents(Attempt attempt, boolean succeeded, Transition next) {
    if (attempt.shard() == null) {
      next.add(Effect.NotifyDependents.of(attempt, succeeded));
    }
  }

  /** Whether nothing has happened to the trigger since this firing, so that it can be undone. */
  private static boolean isLatestFiring(TriggerSnapshot trigger, RunSnapshot run) {
    Attempt attempt = run.attempt();
    return attempt.isFirstFiring()
        && attempt.shard() == null
        && trigger.phase() != Phase.ERROR
        && run.fence().findConflict(trigger) == null
        && attempt.scheduled().equals(trigger.watermark())
        && requireNonNull(attempt.position()).count() == trigger.cursor().count()
        && !trigger.definition().timing().start().isAfter(attempt.scheduled());
  }

  /** An old copy of the job could name a class or a queue that no node serves any more. */
  private static PendingAttempt withCurrentJob(PendingAttempt pending, @Nullable JobSnapshot job) {
    return job == null || job.problem() != null
        ? pending
        : PendingAttempt.of(
            pending.attempt().withJob(job.getEffectiveDefinition()), pending.dueAt());
  }

  /** Applies what the run writes to its definitions, and returns a note on each dropped write. */
  private static List<String> writeBack(
      Snapshot before, Event.RunEnded event, CompletionDecision decision, Transition next) {
    RunSnapshot run = event.run();
    String jobConflict = run.fence().findConflict(before.job());
    String triggerConflict = run.fence().findConflict(before.trigger());
    String anyConflict = jobConflict != null ? jobConflict : triggerConflict;
    List<String> notes = new ArrayList<>(0);
    String data = event.result().savedData();
    if (data != null && isAllowed("The job data of this run was not saved", jobConflict, notes)) {
      JobSnapshot job = requireNonNull(before.job());
      Shard shard = run.attempt().shard();
      if (shard != null) {
        next.add(new Effect.SaveToParent(shard.parent(), data));
      } else {
        next.job = data.equals(job.savedData()) ? job : job.withSavedData(data);
      }
    }
    switch (event.result().instruction()) {
      case UNSCHEDULE_JOB -> {
        if (isAllowed("The job's triggers were not unscheduled", jobConflict, notes)) {
          next.add(new Effect.StopJobTriggers(run.attempt().job().key()));
          next.trigger = before.trigger() == null ? null : before.trigger().endAs(Phase.STOPPED);
        }
      }
      case UNSCHEDULE_TRIGGER -> {
        if (isAllowed("The trigger was not unscheduled", triggerConflict, notes)) {
          next.trigger = requireNonNull(before.trigger()).endAs(Phase.STOPPED);
        }
      }
      case UNREADABLE -> {
        if (anyConflict == null) {
          Lifecycle.failTrigger(before.now(), "Its job data cannot be read", next);
        }
      }
      case NODE_LOST -> {
        boolean gaveUp =
            decision instanceof CompletionDecision.Escalate && RetryPolicy.exceedsCrashLimit(event);
        if (gaveUp
            && anyConflict == null
            && !RetryPolicy.isOneOff(run.attempt())
            && requireNonNull(before.trigger()).phase() != Phase.FINISHING) {
          Lifecycle.failTrigger(before.now(), CRASH_PROBLEM, next);
        }
      }
      case NONE, NO_RETRY, NOT_STARTED, STEP_UNKNOWN, RESUME_NOW -> {}
    }
    return notes;
  }

  private static boolean isAllowed(String dropped, @Nullable String conflict, List<String> notes) {
    if (conflict != null) {
      notes.add(dropped + ", because " + conflict + " during the run");
    }
    return conflict == null;
  }

  /** Performs the completion action of an occurrence that its trigger has been waiting for. */
  static void completeTrigger(Snapshot before, Attempt attempt, Instant ended, Transition next) {
    TriggerSnapshot trigger = next.trigger;
    if (trigger == null) {
      return;
    }
    if (attempt.completionAction() == TriggerCompletionAction.DELETE
        && trigger.phase() == Phase.FINISHING) {
      next.trigger = null;
    } else if (attempt.completionAction() == TriggerCompletionAction.RESCHEDULE
        && trigger.phase() == Phase.RUNNING) {
      try {
        Cursor cursor = before.createCalculator(trigger).afterRun(trigger.cursor(), ended);
        next.trigger =
            cursor.due() == null && trigger.origin() == null
                ? null
                : trigger.moveTo(cursor, Phase.EXHAUSTED);
      } catch (IllegalArgumentException e) {
        Lifecycle.failTrigger(before.now(), e.toString(), next);
      }
    }
  }

  /** A recurring job alerts when it starts failing and when it recovers, not on each run. */
  private static void trackFailures(RunSnapshot run, CompletionDecision decision, Transition next) {
    JobSnapshot job = next.job;
    if (job == null || job.id() != run.fence().jobId() || run.attempt().shard() != null) {
      return;
    }
    Outcome outcome = decision.outcome();

    if (job.failing() && outcome == Outcome.SUCCEEDED) {
      next.job = job.withFailing(false);
      next.add(
          Effect.RaiseAlert.ofRun(
              Alert.Type.JOB_RECOVERED, run, "succeeded, so the job has recovered"));
    } else if (!job.failing()
        && isFailure(outcome)
        && !run.isCancelled()
        && !RetryPolicy.isOneOff(run.attempt())) {
      next.job = job.withFailing(true);
      if (decision instanceof CompletionDecision.Finish) {
        next.add(
            Effect.RaiseAlert.ofRun(
                Alert.Type.JOB_FAILING,
                run,
                "failed. Its further failures raise no alert until it has recovered"));
      }
    }
  }
}
