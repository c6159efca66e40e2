package dev.belfry.internal.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.json.UnknownFormatException;
import dev.belfry.model.Alert;
import dev.belfry.model.Attempt;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.time.Cursor;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;

/**
 * The state machine of jobs, triggers and attempts. It reads no clock and does no I/O: a store
 * locks the rows of a snapshot, calls {@link #apply}, and writes the transition.
 */
public final class Lifecycle {
  private static final Set<Phase> FOLLOWS_CALENDARS =
      EnumSet.of(Phase.READY, Phase.BLOCKED, Phase.LIMITED, Phase.EXHAUSTED, Phase.FINISHING);

  private Lifecycle() {}

  /**
   * Decides on an event.
   *
   * @throws IllegalArgumentException if an edited trigger is invalid, saying why
   * @throws UnknownFormatException if only a newer release can read a due trigger's calendar
   */
  public static Transition apply(Snapshot before, Event event) {
    Transition next = new Transition(before);
    switch (event) {
      case Event.Due due -> {
        try {
          FiringPolicy.onDue(before, due, next);
        } catch (UnknownFormatException e) {
          throw e;
        } catch (RuntimeException e) {
          // One row that cannot be calculated must not block the rows behind it.
          return apply(before, new Event.Failed(requireNonNullElse(e.getMessage(), e.toString())));
        }
      }
      case Event.RunEnded ended -> CompletionPolicy.onRunEnded(before, ended, next);
      case Event.RunReleased released -> CompletionPolicy.onRunReleased(before, released, next);
      case Event.JobEdited(var definition, var change) ->
          next.job = JobUpdatePolicy.update(requireNonNull(before.job()), definition, change);
      case Event.TriggerEdited edited -> TriggerUpdatePolicy.onEdited(before, edited, next);
      case Event.TimerRescheduled(var timing) ->
          TimerReschedulePolicy.onRescheduled(before, timing, next);
      case Event.CalendarChanged _ -> recompute(before, next);
      case Event.PauseChanged(boolean paused) -> setPaused(before, paused, next);
      case Event.Deleted(String reason) -> RemovalPolicy.onDeleted(before, reason, next);
      case Event.Cancelled _ -> RemovalPolicy.onCancelled(before, next);
      case Event.NodeUnavailable(String reason) ->
          RemovalPolicy.dropAttempt(
              requireNonNull(before.pending()), Outcome.SKIPPED, reason, next);
      case Event.Failed(String problem) -> fail(before, problem, next);
      case Event.ErrorReset _ -> {
        TriggerSnapshot trigger = requireNonNull(before.trigger());
        if (trigger.phase() == Phase.ERROR) {
          next.trigger = trigger.moveTo(trigger.cursor(), Phase.EXHAUSTED);
        }
      }
    }
    return next;
  }

  private static void recompute(Snapshot before, Transition next) {
    TriggerSnapshot trigger = requireNonNull(before.trigger());
    boolean isStopped = CoveragePolicy.isStopped(trigger);
    if (!isStopped && !FOLLOWS_CALENDARS.contains(trigger.phase())) {
      return;
    }
    try {
      if (isStopped) {
        CoveragePolicy.resumeTrigger(before, trigger, next);
        return;
      }
      Cursor cursor = before.createCalculator(trigger).recompute(trigger.cursor(), before.now());
      Instant watermark = trigger.watermark();
      // An exclusion that is lifted must not bring back a time that has been dealt with.
      boolean repeatsPast =
          watermark != null && cursor.nominal() != null && !cursor.nominal().isAfter(watermark);
      if (!cursor.equals(trigger.cursor()) && !repeatsPast) {
        next.trigger =
            trigger.moveTo(
                cursor, trigger.phase() == Phase.FINISHING ? Phase.FINISHING : Phase.EXHAUSTED);
      }
    } catch (IllegalArgumentException e) {
      failTrigger(before.now(), e.toString(), next);
    }
  }

  /** A pending attempt is paused only by the claim that finds it held; see {@link Admission}. */
  private static void setPaused(Snapshot before, boolean paused, Transition next) {
    JobSnapshot job = before.job();
    if (job != null) {
      next.job = job.withPaused(paused);
    }
    TriggerSnapshot trigger = before.trigger();
    if (trigger != null && trigger.paused() != paused) {
      next.trigger =
          (trigger.phase().isSetAside() ? trigger.withPhase(Phase.READY, null) : trigger)
              .withPaused(paused);
    }
    PendingAttempt pending = before.pending();
    if (pending != null && !paused) {
      next.pending =
          (pending.phase().isSetAside() ? pending.withPhase(Phase.READY, null) : pending)
              .withPaused(false);
    }
  }

  private static void fail(Snapshot before, String problem, Transition next) {
    PendingAttempt pending = before.pending();
    if (pending == null) {
      failTrigger(before.now(), problem, next);
      return;
    }
    Attempt attempt = pending.attempt();
    String reason = Limits.truncate(problem, Limits.MAX_DESCRIPTION_LENGTH);
    next.pending = pending.withPhase(Phase.ERROR, reason);
    Key job = attempt.job().key();
    next.add(
        new Effect.RaiseAlert(
            Alert.Type.TRIGGER_ERROR,
            job,
            attempt.occurrence() + " " + before.now(),
            Effect.RaiseAlert.describe(
                job, attempt.scheduled(), "cannot get its next attempt: " + reason),
            null));
  }

  /** Puts the transition's trigger into the ERROR phase. */
  static void failTrigger(Instant now, String problem, Transition next) {
    TriggerSnapshot trigger = requireNonNull(next.trigger);
    if (trigger.phase() == Phase.RUNNING) {
      // A fixed delay needs a next time from which to go on after a reset.
      Instant time = requireNonNullElse(trigger.watermark(), now).plusMillis(1);
      trigger =
          trigger.moveTo(
              new Cursor(time, time, trigger.cursor().previous(), trigger.cursor().count()),
              Phase.READY);
    }
    String reason = Limits.truncate(problem, Limits.MAX_DESCRIPTION_LENGTH);
    next.trigger = trigger.withPhase(Phase.ERROR, reason);
    TriggerDefinition definition = trigger.definition();
    next.add(
        new Effect.RaiseAlert(
            Alert.Type.TRIGGER_ERROR,
            definition.job(),
            trigger.id() + " " + now,
            "Trigger "
                + definition.key()
                + " of job "
                + definition.job()
                + " is in ERROR and does not fire: "
                + reason,
            null));
  }
}
