package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The state of one occurrence of a recurring or dependent job, whether or not it has had a run.
 *
 * @param trigger null for an occurrence of a dependent job
 * @param occurrence null if nothing has been stored for it
 * @param run its latest attempt, if it has had one
 * @param unfinishedUpstreams the jobs that it runs after, and that have not succeeded for its time
 */
public record DatedOccurrence(
    Key job,
    LocalDate businessDate,
    Instant scheduled,
    @Nullable Key trigger,
    @Nullable UUID occurrence,
    State state,
    @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable Long run,
    List<Key> unfinishedUpstreams) {

  /** What has become of an occurrence. */
  public enum State {
    /** Its trigger has yet to fire it. */
    SCHEDULED,
    /** It has a pending attempt, or waits for the jobs that it runs after. */
    WAITING,
    RUNNING,
    SUCCEEDED,
    AWAITS_OPERATOR,
    FAILED,
    CANCELLED,
    /** A policy or a listener left it out. */
    SKIPPED,
    /** Its time has passed, and it has had no attempt. */
    MISSING,
    /** History does not reach back to its time. */
    NOT_RETAINED;

    /** Whether it will get a result without any request. */
    public boolean isInProgress() {
      return this == WAITING || this == RUNNING;
    }

    /** The state that an attempt's outcome leaves its occurrence in, unless another follows. */
    public static State of(Outcome outcome) {
      return switch (outcome) {
        case RUNNING -> RUNNING;
        case SUCCEEDED -> SUCCEEDED;
        case FAILED, TIMED_OUT, LOST, UNKNOWN, SUSPENDED -> FAILED;
        case CANCELLED -> CANCELLED;
        case SKIPPED, VETOED -> SKIPPED;
      };
    }
  }
}
