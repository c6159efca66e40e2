package dev.belfry.internal.dates;

import dev.belfry.internal.dates.JobRecords.AttemptRecord;
import dev.belfry.internal.dates.JobSchedule.TriggerSchedule;
import dev.belfry.model.Attempt;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cause;
import dev.belfry.model.DatedOccurrence.State;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.TriggerCompletionAction;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Which occurrences of a business date a request to run that date starts. */
public final class DateRunPolicy {
  private DateRunPolicy() {}

  /**
   * Selects those of a date's occurrences that may run.
   *
   * @throws BelfryException INVALID if the date has no occurrence, and CONFLICT if none may run
   */
  public static List<ResolvedOccurrence> selectRunnable(
      Key job, LocalDate date, List<ResolvedOccurrence> occurrences, boolean force) {
    List<ResolvedOccurrence> planned =
        occurrences.stream().filter(ResolvedOccurrence::isPlanned).toList();
    if (planned.isEmpty()) {
      throw BelfryException.invalid(
          "Job "
              + job
              + " has no occurrence on "
              + date
              + ": its schedule has no time on that date, or its calendars exclude or do not cover it");
    }
    List<ResolvedOccurrence> selected =
        planned.stream().filter(one -> findRefusal(one, force) == null).toList();
    if (selected.isEmpty()) {
      throw BelfryException.conflict(
          "The occurrence of job "
              + job
              + " on "
              + date
              + " "
              + findRefusal(planned.getFirst(), force));
    }
    return selected;
  }

  /** The end of a sentence that says why an occurrence may not run, or null if it may. */
  private static @Nullable String findRefusal(ResolvedOccurrence one, boolean force) {
    AttemptRecord latest = one.findLatestRun();
    if (one.state() == State.SCHEDULED) {
      return "is still ahead: its trigger will fire it, for " + one.scheduled();
    }
    if (one.state() == State.AWAITS_OPERATOR
        && latest != null
        && latest.outcome() == Outcome.UNKNOWN) {
      return "may have taken effect. Check it, then retry or settle run " + latest.run();
    }
    boolean waitsForUpstream = one.attempts().stream().allMatch(attempt -> attempt.number() == 0);
    if (one.state().isInProgress() && !waitsForUpstream) {
      return "is in progress";
    }
    if (force) {
      return null;
    }
    if (one.attempts().stream().anyMatch(attempt -> attempt.outcome() == Outcome.SUCCEEDED)) {
      return "has succeeded already; force it to run it again";
    }
    if (one.state() == State.NOT_RETAINED) {
      return "is older than the job's history, so it could run twice; force it to accept that";
    }
    return one.unfinishedUpstreams().isEmpty()
        ? null
        : "needs "
            + one.unfinishedUpstreams().getFirst()
            + " to succeed for that date; run that job for the date, or force this one";
  }

  /**
   * The next attempt of an occurrence. It keeps the id and the dates of earlier attempts. A
   * dependent job's occurrence that has nothing stored gets {@code newId}.
   */
  public static Attempt createAttempt(JobDefinition job, ResolvedOccurrence one, UUID newId) {
    AttemptRecord latest = one.findLatestRun();
    TriggerSchedule trigger = one.trigger();
    Instant time = one.scheduled();

    Attempt first =
        trigger == null
            ? Attempt.withoutTrigger(
                one.attempts().isEmpty() ? newId : one.attempts().getLast().occurrence(),
                job,
                JobDefinition.NO_DATA,
                time,
                null,
                Cause.MANUAL,
                one.dates())
            : Attempt.fromTrigger(
                job,
                trigger.definition(),
                trigger.id(),
                time,
                time,
                Cause.MANUAL,
                TriggerCompletionAction.NONE,
                null,
                one.dates());
    return latest == null ? first : latest.continueWith(first);
  }
}
