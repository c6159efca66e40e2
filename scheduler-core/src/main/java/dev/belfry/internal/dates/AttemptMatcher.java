package dev.belfry.internal.dates;

import dev.belfry.internal.dates.JobRecords.AttemptRecord;
import dev.belfry.internal.dates.JobSchedule.TriggerSchedule;
import dev.belfry.model.Attempt;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.TimerKey;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Assigns a job's stored attempts to the triggers that it has now, which may have been renamed,
 * replaced or removed since. All attempts of an occurrence get the same trigger.
 */
public final class AttemptMatcher {
  /** Identifies an occurrence among those of one job. */
  record Identity(@Nullable Key trigger, Instant scheduled) {}

  private final Map<UUID, TriggerSchedule> triggersByOccurrence = new HashMap<>();
  private final Set<Identity> attempted = new HashSet<>();

  public AttemptMatcher(List<TriggerSchedule> triggers, List<AttemptRecord> attempts) {
    for (AttemptRecord attempt : attempts) {
      for (TriggerSchedule trigger : triggers) {
        // A rename keeps the id, which has precedence, as another trigger can take the former key.
        if (Attempt.occurrence(trigger.id(), attempt.scheduled()).equals(attempt.occurrence())) {
          triggersByOccurrence.put(attempt.occurrence(), trigger);
        } else if (trigger.definition().key().equals(attempt.trigger())) {
          triggersByOccurrence.putIfAbsent(attempt.occurrence(), trigger);
        }
      }
    }
    for (AttemptRecord attempt : attempts) {
      TriggerSchedule trigger = findTrigger(attempt);
      if (trigger != null && attempt.outcome() != Outcome.SKIPPED) {
        attempted.add(new Identity(trigger.definition().key(), attempt.scheduled()));
      }
    }
  }

  /** The trigger that made the attempt's occurrence, or null if the job has none such. */
  @Nullable TriggerSchedule findTrigger(AttemptRecord attempt) {
    return triggersByOccurrence.get(attempt.occurrence());
  }

  /**
   * The key of the trigger for which an attempt counts; null if it had no trigger.
   *
   * @param successor a trigger that has the attempt's time. The attempt of a removed trigger counts
   *     for it, unless it has made an attempt of its own.
   */
  public @Nullable Key findTriggerKey(AttemptRecord attempt, @Nullable Key successor) {
    TriggerSchedule trigger = findTrigger(attempt);
    if (trigger != null) {
      return trigger.definition().key();
    }
    Key former = attempt.trigger();
    return former == null
            || successor == null
            || TimerKey.isTimerGroup(former.group())
            || attempted.contains(new Identity(successor, attempt.scheduled()))
        ? former
        : successor;
  }
}
