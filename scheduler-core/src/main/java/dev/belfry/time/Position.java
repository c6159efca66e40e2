package dev.belfry.time;

import static dev.belfry.time.Millis.NONE;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A {@link Cursor} in epoch milliseconds, with {@link Millis#NONE} for null. */
record Position(long nominal, long due, long previous, long count) {
  /** Before anything was scheduled. */
  static final Position INITIAL = new Position(NONE, NONE, NONE, 0);

  static Position of(Cursor cursor) {
    return new Position(
        toMillis(cursor.nominal()),
        toMillis(cursor.due()),
        toMillis(cursor.previous()),
        cursor.count());
  }

  private static long toMillis(@Nullable Instant time) {
    return time == null ? NONE : Millis.floor(time);
  }

  Cursor toCursor() {
    Instant nominalTime = Millis.toInstant(nominal);
    Instant dueTime = due == nominal ? nominalTime : Millis.toInstant(due);
    return new Cursor(nominalTime, dueTime, Millis.toInstant(previous), count);
  }

  boolean isEmpty() {
    return nominal == NONE;
  }

  /** The same history with another next occurrence, or with none if either time is missing. */
  Position withNext(long nextNominal, long nextDue) {
    return nextNominal == NONE || nextDue == NONE
        ? new Position(NONE, NONE, previous, count)
        : new Position(nextNominal, nextDue, previous, count);
  }

  Position withFiring(long time) {
    return new Position(nominal, due, time, count + 1);
  }

  Position withCount(long newCount) {
    return new Position(nominal, due, previous, newCount);
  }

  /** Just after both {@code now} and the last firing. */
  long getEarliestNextTime(long now) {
    return (previous == NONE ? now : Math.max(now, previous)) + 1;
  }
}
