package dev.belfry.internal.lifecycle;

import dev.belfry.internal.dates.OrderState;
import dev.belfry.internal.limit.LimitDelay;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Overlap;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Change;
import dev.belfry.time.Timing;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** What can happen to a job, a trigger or a pending attempt. */
public sealed interface Event {

  /**
   * A claim has locked the pending attempt or, if the snapshot has none, the trigger.
   *
   * @param overlap the policy in force on the claiming node; see {@link Admission#getOverlap}
   * @param jobIsRunning the job has a run, or an older backfill, that this may not overlap
   * @param order for an ordered job
   * @param misfireThreshold for a trigger that has none of its own
   * @param limitDelays of the trigger and of its queue
   */
  record Due(
      Overlap overlap,
      boolean jobIsRunning,
      OrderState order,
      Duration misfireThreshold,
      List<LimitDelay> limitDelays)
      implements Event {}

  /** A run that had started has ended, or was lost with its node. */
  record RunEnded(RunSnapshot run, AttemptResult result, Instant started, Instant ended)
      implements Event {}

  /** A node has given a claim back without starting it. */
  record RunReleased(RunSnapshot run, Instant claimed) implements Event {}

  /**
   * A job is stored over the snapshot's.
   *
   * @param change gives the mode, the origin and whether it is enforced
   */
  record JobEdited(JobDefinition definition, Change change) implements Event {}

  /**
   * A trigger is stored. The snapshot has its job, and its predecessor if it has one.
   *
   * @param newId its id, unless it keeps its predecessor's
   */
  record TriggerEdited(TriggerDefinition definition, UUID newId, Change change) implements Event {}

  /** A timer that has not started is moved to another time. */
  record TimerRescheduled(Timing timing) implements Event {}

  /** One of the trigger's calendars has changed. */
  record CalendarChanged() implements Event {}

  /** Every part of the snapshot is paused or resumed: a trigger alone, or a job with its rows. */
  record PauseChanged(boolean paused) implements Event {}

  /** The pending attempt or, if the snapshot has none, the trigger is removed. */
  record Deleted(String reason) implements Event {}

  /** What has yet to start is cancelled: the trigger's next firing, or the pending attempt. */
  record Cancelled() implements Event {}

  /** The pending attempt is a broadcast's shard, and its node cannot run it. */
  record NodeUnavailable(String reason) implements Event {}

  /** The pending attempt or, if the snapshot has none, the trigger cannot be read or calculated. */
  record Failed(String problem) implements Event {}

  /** The trigger is taken out of the ERROR phase. */
  record ErrorReset() implements Event {}
}
