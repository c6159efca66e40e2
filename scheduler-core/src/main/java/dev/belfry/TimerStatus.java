package dev.belfry;

import dev.belfry.internal.json.PayloadCodec;
import dev.belfry.model.Outcome;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerChange;
import dev.belfry.model.TimerState;
import java.time.Instant;
import java.util.Optional;

/**
 * What has become of a typed timer. Immutable.
 *
 * @param <P> the payload's class
 */
public final class TimerStatus<P> {
  private final TimerType<P> type;
  private final TimerChange result;

  TimerStatus(TimerType<P> type, TimerChange result) {
    this.type = type;
    this.result = result;
  }

  /** Its state after the call; ABSENT if no timer has the key. */
  public TimerState state() {
    return result.state();
  }

  /** Whether this call has rescheduled or cancelled it. It is false for {@code findTimer}. */
  public boolean changed() {
    return result.changed();
  }

  /** The time that it was added or rescheduled for; empty if it is absent. */
  public Optional<Instant> due() {
    return details().map(StoredTimer::due);
  }

  /** The outcome of its last attempt; empty unless it is FINISHED or CANCELLED. */
  public Optional<Outcome> outcome() {
    return details().map(StoredTimer::outcome);
  }

  /**
   * Its payload, also after it has run; empty if it is absent.
   *
   * @throws IllegalArgumentException if the stored JSON does not fit the payload's class
   */
  public Optional<P> payload() {
    return details()
        .map(StoredTimer::data)
        .map(data -> PayloadCodec.fromJobData(data, type.payloadClass()));
  }

  /** Its occurrence id, attempt, latest run and pause; empty if it is absent. */
  public Optional<StoredTimer> details() {
    return Optional.ofNullable(result.timer());
  }

  /** It leaves out the payload, which may be a secret. */
  @Override
  public String toString() {
    return state()
        + outcome()
            .filter(_ -> state() == TimerState.FINISHED)
            .map(outcome -> " " + outcome)
            .orElse("");
  }
}
