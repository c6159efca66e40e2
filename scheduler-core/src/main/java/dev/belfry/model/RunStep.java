package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A stored step, named snooze or signal of an occurrence.
 *
 * @param run the run that started it; null for a signal that the job has not asked for yet
 * @param started for a signal, when it arrived or the wait began, whichever was first
 * @param due when a snooze ends, or a wait for a signal times out
 * @param result the step's result or the signal's payload, as JSON; null if it has none
 * @param settlement the operator's note, possibly empty, if an operator gave the result
 */
public record RunStep(
    UUID occurrence,
    Key job,
    RunStep.Kind kind,
    String name,
    State state,
    @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable Long run,
    Instant started,
    @Nullable Instant ended,
    @Nullable Instant due,
    @Nullable String result,
    @Nullable String settlement) {

  /** Steps and snoozes share one set of names in an occurrence. Signals have their own. */
  public enum Kind {
    PLAIN,
    /** It commits together with the job's own writes. */
    TRANSACTIONAL,
    AT_MOST_ONCE,
    SNOOZE,
    SIGNAL
  }

  /** A plain or transactional step is stored only once it is FINISHED. */
  public enum State {
    /** An at-most-once step whose run is in progress. */
    RUNNING,
    /** A snooze, or a wait for a signal. */
    WAITING,
    /** For a signal: it has arrived. */
    FINISHED,
    /** A wait that ended without its signal. */
    TIMED_OUT,
    /** An at-most-once step whose run ended before the step finished. */
    UNKNOWN
  }
}
