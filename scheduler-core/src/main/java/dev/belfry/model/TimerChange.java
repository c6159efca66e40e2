package dev.belfry.model;

import org.jspecify.annotations.Nullable;

/**
 * The result of rescheduling or cancelling a timer.
 *
 * @param changed whether this call has rescheduled or cancelled it
 * @param timer its state after the call; null if no timer has the key
 */
public record TimerChange(boolean changed, @Nullable StoredTimer timer) {
  public TimerState state() {
    return timer == null ? TimerState.ABSENT : timer.state();
  }

  /** The result of a cancel, as {@code cancelTimer} gives it for a plain timer. */
  public Cancellation toCancellation() {
    if (changed) {
      return Cancellation.CANCELLED;
    }
    return state().isInProgress() ? Cancellation.ALREADY_STARTED : Cancellation.ABSENT;
  }
}
