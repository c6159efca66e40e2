package dev.belfry.internal.dates;

import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.DatedOccurrence.State;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.time.BusinessDates;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of a job's occurrences in a range of time.
 *
 * @param historyStart an earlier occurrence may have had attempts that are not among these
 */
public record JobRecords(List<AttemptRecord> attempts, Instant historyStart) {
  /**
   * A pending, running or finished attempt, or a range of skipped occurrences.
   *
   * @param run null while it is pending
   * @param outcome null while it is pending
   */
  public record AttemptRecord(
      @Nullable Long run,
      UUID occurrence,
      @Nullable Key trigger,
      Instant scheduled,
      @Nullable BusinessDates dates,
      @Nullable Instant skippedThrough,
      int number,
      Cause cause,
      @Nullable Outcome outcome,
      boolean awaitsOperator) {
    public static final Comparator<AttemptRecord> OLDEST_FIRST =
        Comparator.comparing(AttemptRecord::run, Comparator.nullsLast(Comparator.naturalOrder()));

    /**
     * Makes {@code first} the attempt after this one. It keeps the occurrence id and the dates, and
     * so the idempotency key, the finished steps and the succeeded shards.
     */
    public Attempt continueWith(Attempt first) {
      return first.withOccurrence(occurrence).withDates(dates).withNumber(number + 1);
    }

    State getState() {
      return awaitsOperator
          ? State.AWAITS_OPERATOR
          : outcome == null ? State.WAITING : State.of(outcome);
    }

    boolean isRangeCovering(Instant time) {
      return skippedThrough != null && time.isAfter(scheduled) && !time.isAfter(skippedThrough);
    }
  }
}
