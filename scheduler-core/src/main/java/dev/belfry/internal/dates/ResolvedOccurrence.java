package dev.belfry.internal.dates;

import dev.belfry.internal.dates.JobRecords.AttemptRecord;
import dev.belfry.internal.dates.JobSchedule.TriggerSchedule;
import dev.belfry.model.DatedOccurrence;
import dev.belfry.model.DatedOccurrence.State;
import dev.belfry.model.Key;
import dev.belfry.time.BusinessDates;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An occurrence with its attempts.
 *
 * @param trigger null for an occurrence of a dependent job
 * @param isPlanned whether it is one of the job's present schedule, or takes the place of one
 * @param attempts oldest first
 * @param unfinishedUpstreams the upstream jobs that have not succeeded for its time
 */
public record ResolvedOccurrence(
    Instant scheduled,
    BusinessDates dates,
    @Nullable TriggerSchedule trigger,
    boolean isPlanned,
    State state,
    List<AttemptRecord> attempts,
    List<Key> unfinishedUpstreams) {

  /** The latest attempt that is not pending, or null. */
  public @Nullable AttemptRecord findLatestRun() {
    return attempts.reversed().stream()
        .filter(attempt -> attempt.run() != null)
        .findFirst()
        .orElse(null);
  }

  /** The public view. */
  public DatedOccurrence toDated(Key job) {
    AttemptRecord latest = findLatestRun();
    return new DatedOccurrence(
        job,
        dates.date(),
        scheduled,
        trigger == null ? null : trigger.definition().key(),
        attempts.isEmpty() ? null : attempts.getLast().occurrence(),
        state,
        latest == null ? null : latest.run(),
        unfinishedUpstreams);
  }

  /** This occurrence, at the time and with the state of these attempts. */
  ResolvedOccurrence withAttempts(List<AttemptRecord> recorded) {
    AttemptRecord latest = recorded.getLast();
    return new ResolvedOccurrence(
        latest.scheduled(),
        dates,
        trigger,
        isPlanned,
        combineStates(recorded),
        recorded,
        unfinishedUpstreams);
  }

  ResolvedOccurrence withState(State other) {
    return new ResolvedOccurrence(
        scheduled, dates, trigger, isPlanned, other, attempts, unfinishedUpstreams);
  }

  /** A success stands, even if a forced run has failed since. */
  public static State combineStates(List<AttemptRecord> attempts) {
    return Stream.of(State.RUNNING, State.WAITING, State.AWAITS_OPERATOR, State.SUCCEEDED)
        .filter(state -> attempts.stream().anyMatch(attempt -> attempt.getState() == state))
        .findFirst()
        .orElse(attempts.getLast().getState());
  }
}
