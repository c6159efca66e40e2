package dev.belfry.internal.policy;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.dates.AttemptMatcher;
import dev.belfry.internal.dates.JobRecords.AttemptRecord;
import dev.belfry.internal.dates.JobSchedule.TriggerSchedule;
import dev.belfry.internal.dates.ResolvedOccurrence;
import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.internal.lifecycle.Snapshot;
import dev.belfry.internal.lifecycle.TriggerSnapshot;
import dev.belfry.model.Attempt;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cause;
import dev.belfry.model.DatedOccurrence.State;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.TriggerCompletionAction;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.Misfire;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Collectors;

/** Which past occurrences of a trigger a backfill runs. */
public final class BackfillPolicy {
  /** The states of an occurrence that a backfill leaves out. */
  private static final Set<State> EXCLUDED_STATES =
      EnumSet.of(State.SUCCEEDED, State.RUNNING, State.WAITING, State.AWAITS_OPERATOR);

  private BackfillPolicy() {}

  /** The occurrences in the range that are past, and that the trigger itself will not fire. */
  public static List<Instant> findTimes(Snapshot snapshot, Instant from, Instant to) {
    TriggerSnapshot trigger = requireNonNull(snapshot.trigger());
    if (!trigger.readable()) {
      throw BelfryException.conflict(
          "Trigger " + trigger.definition().key() + " cannot be read: " + trigger.problem());
    }
    Timing timing = trigger.definition().timing();
    Schedule schedule = timing.plan().schedule();
    if (schedule instanceof Schedule.FixedDelay) {
      throw BelfryException.invalid("A fixed delay has no past occurrences to backfill");
    }
    Instant last = to.isBefore(snapshot.now()) ? to : snapshot.now();
    Instant next = trigger.cursor().nominal();
    if (next != null && !next.isAfter(last)) {
      if (trigger.paused() && timing.plan().misfire() != Misfire.FIRE_ALL) {
        throw BelfryException.conflict(
            "The trigger is paused, and is itself still owed the times from "
                + next
                + ". End the range before that, or resume it and then backfill what it skips");
      }
      last = next.minusMillis(1);
    }
    List<Instant> times =
        last.isBefore(from)
            ? List.of()
            : createCalculator(snapshot, from)
                .nominalsBetween(from, last)
                .limit(Limits.MAX_BACKFILL_COUNT + 1L)
                .toList();
    if (times.size() > Limits.MAX_BACKFILL_COUNT) {
      throw BelfryException.invalid(
          "The range has more than " + Limits.MAX_BACKFILL_COUNT + " occurrences; split it");
    }
    return times;
  }

  /** A new cron trigger can fill in the times before its start. */
  public static FireTimeCalculator createCalculator(Snapshot snapshot, Instant from) {
    TriggerSnapshot trigger = requireNonNull(snapshot.trigger());
    return FireTimeCalculator.of(
        trigger.definition().timing().extendBackTo(from), trigger.id(), snapshot.calendars());
  }

  /**
   * The times that a backfill runs, oldest first, each with its earlier attempts.
   *
   * @param triggers the job's recurring triggers
   * @param stored the job's attempts for these times
   */
  public static SequencedMap<Instant, List<AttemptRecord>> findMissing(
      Key trigger,
      List<Instant> times,
      List<TriggerSchedule> triggers,
      List<AttemptRecord> stored) {
    AttemptMatcher matcher = new AttemptMatcher(triggers, stored);
    Map<Instant, List<AttemptRecord>> attemptsByTime =
        stored.stream()
            .filter(attempt -> trigger.equals(matcher.findTriggerKey(attempt, trigger)))
            .sorted(AttemptRecord.OLDEST_FIRST)
            .collect(Collectors.groupingBy(AttemptRecord::scheduled));
    SequencedMap<Instant, List<AttemptRecord>> missing = new LinkedHashMap<>();
    for (Instant time : times) {
      List<AttemptRecord> attempts = attemptsByTime.getOrDefault(time, List.of());
      if (attempts.isEmpty()
          || !EXCLUDED_STATES.contains(ResolvedOccurrence.combineStates(attempts))) {
        missing.put(time, attempts);
      }
    }
    return missing;
  }

  /** The attempts to add for a result of {@link #findMissing} that is not empty. */
  public static List<PendingAttempt> createAttempts(
      JobDefinition job, Snapshot snapshot, SequencedMap<Instant, List<AttemptRecord>> missing) {
    TriggerSnapshot trigger = requireNonNull(snapshot.trigger());
    FireTimeCalculator calculator = createCalculator(snapshot, missing.firstEntry().getKey());
    List<PendingAttempt> attempts = new ArrayList<>();
    missing.forEach((time, earlier) -> {
      Attempt attempt =
          Attempt.fromTrigger(
              job,
              trigger.definition(),
              trigger.id(),
              time,
              time,
              Cause.BACKFILL,
              TriggerCompletionAction.NONE,
              null,
              calculator.getBusinessDates(time));
      // A millisecond apart keeps them in order, without putting them ahead of all present work.
      attempts.add(
          PendingAttempt.of(
              earlier.isEmpty() ? attempt : earlier.getLast().continueWith(attempt),
              snapshot.now().minusMillis((long) missing.size() - attempts.size())));
    });
    return attempts;
  }
}
