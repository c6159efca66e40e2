package dev.belfry.internal.limit;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The latest period in which a limit held back a trigger, or the work of a queue. Lateness that it
 * explains is not a misfire.
 *
 * @param until null while the period lasts
 */
public record LimitDelay(Instant since, @Nullable Instant until) {
  /**
   * Whether it began before an occurrence that was due at {@code dueAt} had misfired, and ended at
   * most the misfire {@code threshold} ago.
   */
  public boolean explains(Instant dueAt, Instant now, Duration threshold) {
    return !since.isAfter(dueAt.plus(threshold)) && isRecent(now, threshold);
  }

  /** Whether work that was due at {@code dueAt} waited during it. */
  public boolean covers(Instant dueAt) {
    return until == null || dueAt.isBefore(until);
  }

  /** The period that lasts from {@code now} on. It continues {@code previous} if that is recent. */
  public static LimitDelay begin(@Nullable LimitDelay previous, Instant now, Duration threshold) {
    return new LimitDelay(
        previous != null && previous.isRecent(now, threshold) ? previous.since : now, null);
  }

  private boolean isRecent(Instant now, Duration threshold) {
    return until == null || !now.isAfter(until.plus(threshold));
  }
}
