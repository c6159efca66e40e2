package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The latest timer with a key, in any state but ABSENT.
 *
 * @param type null for a plain timer
 * @param due the time that it was added or rescheduled for
 * @param nextAttempt when its pending attempt can start; null unless one is pending
 * @param attempt the number of its pending, running or last attempt, from 1
 * @param outcome that of its last attempt; null while it is in progress
 * @param run the id of its running or latest attempt; null if it has had none
 * @param awaitsOperator it has failed or its outcome is unknown: retry or settle {@code run}
 * @param problem why it cannot start until its job is edited
 * @param data its payload or job data, as JSON; null if it ended under release 0.1.0, which kept
 *     none
 */
public record StoredTimer(
    @Nullable String type,
    String key,
    Key job,
    TimerState state,
    Instant due,
    @Nullable Instant nextAttempt,
    UUID occurrence,
    int attempt,
    @Nullable Outcome outcome,
    @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable Long run,
    boolean awaitsOperator,
    boolean paused,
    @Nullable String problem,
    @Nullable String data) {
  public TimerKey timerKey() {
    return new TimerKey(type, key);
  }
}
