package dev.belfry.internal.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.Attempt;
import dev.belfry.time.Cursor;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.UUID;

/**
 * Moves a timer that has not started. Unlike a replacement, it stays the same occurrence: history
 * gets no row, and what is keyed by its occurrence id, such as an early signal, still applies.
 */
final class TimerReschedulePolicy {
  private TimerReschedulePolicy() {}

  static void onRescheduled(Snapshot before, Timing timing, Transition next) {
    TriggerSnapshot old = requireNonNull(before.trigger());

    Cursor cursor = FireTimeCalculator.of(timing, old.id(), before.calendars()).first();
    // A timer whose firing is a pending attempt has its time only in its watermark.
    Instant nominal = requireNonNullElse(old.cursor().nominal(), old.watermark());
    UUID occurrence = Attempt.occurrence(old.id(), nominal);
    // Attempt.occurrence is its own inverse, so this id gives the same occurrence at the new time.
    UUID id = Attempt.occurrence(occurrence, requireNonNull(cursor.nominal()));
    next.trigger =
        new TriggerSnapshot(
            old.definition().withTiming(timing),
            id,
            Snapshot.NEXT_VERSION,
            old.phase() == Phase.ERROR ? Phase.ERROR : Phase.READY,
            old.paused(),
            cursor,
            null,
            old.origin(),
            old.origin() != null && old.declared() == null ? old.definition() : old.declared(),
            old.problem(),
            true);
  }
}
