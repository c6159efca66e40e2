package dev.belfry.spi;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.Suspension;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended.
 *
 * @param value the result that the job set
 * @param savedData the job's data as JSON, if the run changed it and its class persists it
 * @param retryAfter the minimum delay before a retry, if the job requested one
 * @param suspension set if, and only if, the outcome is SUSPENDED
 */
public record AttemptResult(
    Outcome outcome,
    @Nullable String error,
    @Nullable String value,
    Instruction instruction,
    @Nullable String savedData,
    @Nullable Duration retryAfter,
    @Nullable Suspension suspension) {

  /** The follow-up action, in addition to the job's own policies. */
  public enum Instruction {
    NONE,
    NO_RETRY,
    /** The job could not be initialized, so it never ran. */
    NOT_STARTED,
    /** As NOT_STARTED, and it would fail on every node: its data is corrupt. */
    UNREADABLE,
    /** Its node died or lost its lease, so the run may have caused a crash. */
    NODE_LOST,
    /** Stop the trigger that fired. */
    UNSCHEDULE_TRIGGER,
    /** Stop all the job's triggers. */
    UNSCHEDULE_JOB,
    /** Set by the store: an at-most-once step of the run has not finished. */
    STEP_UNKNOWN,
    /** Set by the store: the signal for which the run is suspended has arrived. */
    RESUME_NOW
  }

  public AttemptResult {
    requireNonNull(instruction, "A result needs an instruction");
    if (outcome == null
        || outcome == Outcome.RUNNING
        || outcome == Outcome.SKIPPED
        || outcome == Outcome.UNKNOWN) {
      throw new IllegalArgumentException("An attempt cannot end as " + outcome);
    }
    if ((outcome == Outcome.SUSPENDED) != (suspension != null)) {
      throw new IllegalArgumentException(
          "A result must have a suspension if, and only if, its outcome is SUSPENDED");
    }
    Limits.checkDuration("retryAfter", retryAfter);
    error = Limits.truncate(error, Limits.MAX_REPORT_LENGTH);
    value = Limits.truncate(value, Limits.MAX_REPORT_LENGTH);
  }

  public AttemptResult(
      Outcome outcome,
      @Nullable String error,
      @Nullable String value,
      Instruction instruction,
      @Nullable String savedData) {
    this(outcome, error, value, instruction, savedData, null, null);
  }

  public static AttemptResult of(Outcome outcome, @Nullable String error) {
    return new AttemptResult(outcome, error, null, Instruction.NONE, null);
  }

  public AttemptResult withRetryAfter(@Nullable Duration wait) {
    return new AttemptResult(outcome, error, value, instruction, savedData, wait, suspension);
  }

  public AttemptResult withInstruction(Instruction other) {
    return new AttemptResult(outcome, error, value, other, savedData, retryAfter, suspension);
  }

  public AttemptResult withoutSavedData() {
    return new AttemptResult(outcome, error, value, instruction, null, retryAfter, suspension);
  }
}
