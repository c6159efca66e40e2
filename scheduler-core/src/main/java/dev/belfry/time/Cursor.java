package dev.belfry.time;

import static dev.belfry.time.Preconditions.require;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A trigger's position in its schedule. With no nominal and no due time, nothing is scheduled.
 *
 * @param nominal the next occurrence's time before jitter, moves and misfires; it identifies the
 *     occurrence, and never repeats for one trigger
 * @param due when that occurrence is to start
 * @param previous when the last firing was due or, if it recovered a misfire, when it happened
 * @param count the times fired, as Quartz counts them
 */
public record Cursor(
    @Nullable Instant nominal, @Nullable Instant due, @Nullable Instant previous, long count) {
  public Cursor {
    require(
        (nominal == null) == (due == null),
        "A cursor needs both a nominal and a due time, or neither");
    if (count < 0) {
      throw new IllegalArgumentException("count must not be negative, but was  " + count);
    }
  }
}
