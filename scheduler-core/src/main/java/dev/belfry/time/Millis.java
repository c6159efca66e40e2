package dev.belfry.time;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/** Epoch-millisecond arithmetic, which the calculation uses to avoid allocation. */
final class Millis {
  /**
   * The sentinel for no time. It is greater than every valid time, so it needs no special case in
   * comparisons.
   */
  static final long NONE = Long.MAX_VALUE;

  static final long DAY = 86_400_000;

  /** The start of the year 1, before which nothing is scheduled. */
  static final Instant MIN_INSTANT = Instant.ofEpochMilli(-62_135_596_800_000L);

  /** The end of the year 9999, after which nothing is scheduled. */
  static final long MAX = 253_402_300_799_999L;

  private Millis() {}

  /** Rounds down, and clamps a time outside the supported years to just outside them. */
  static long floor(Instant time) {
    if (time.getEpochSecond() > MAX / 1000) {
      return MAX + 1;
    }
    return time.isBefore(MIN_INSTANT) ? MIN_INSTANT.toEpochMilli() - 1 : time.toEpochMilli();
  }

  static long ceiling(Instant time) {
    return floor(time) + (time.get(ChronoField.NANO_OF_SECOND) % 1_000_000 == 0 ? 0 : 1);
  }

  /** Caps the duration above the supported range of years, so that no sum overflows. */
  static long of(Duration duration) {
    return Math.min(duration.toMillis(), 2 * MAX);
  }

  static @Nullable Instant toInstant(long time) {
    return time == NONE ? null : Instant.ofEpochMilli(time);
  }
}
