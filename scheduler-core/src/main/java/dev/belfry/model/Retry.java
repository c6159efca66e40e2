package dev.belfry.model;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/**
 * The retry policy for a failed or timed-out run.
 *
 * @param attempts the maximum number of attempts, including the first
 * @param delay the delay after the first failure
 * @param backoff the multiplier for each subsequent delay; 1 keeps it fixed
 * @param maxDelay the maximum delay
 * @param jitter the fraction, from 0 to 1, by which a delay may be increased at random
 */
public record Retry(
    int attempts, Duration delay, double backoff, Duration maxDelay, double jitter) {
  public Retry {
    if (attempts < 1) {
      throw new IllegalArgumentException("Retry attempts must be at least 1, not " + attempts);
    }
    Limits.checkDuration("retry delay", requireNonNull(delay, "The retry delay is missing"));
    Limits.checkDuration(
        "longest retry delay", requireNonNull(maxDelay, "The retry maxDelay is missing"));
    if (maxDelay.compareTo(delay) < 0) {
      throw new IllegalArgumentException(
          "The longest retry delay, " + maxDelay + ", is below the first, " + delay);
    }
    if (!(backoff >= 1 && backoff <= 100)) {
      throw new IllegalArgumentException("Retry backoff must be from 1 to 100, not " + backoff);
    }
    if (!(jitter >= 0 && jitter <= 1)) {
      throw new IllegalArgumentException("Retry jitter must be from 0 to 1, not " + jitter);
    }
  }

  /** Doubles the delay each time, up to an hour (or {@code delay}, if longer), with 10% jitter. */
  public static Retry of(int attempts, Duration delay) {
    Duration hour = Duration.ofHours(1);
    return new Retry(attempts, delay, 2, delay.compareTo(hour) > 0 ? delay : hour, 0.1);
  }

  public Retry withBackoff(double factor, Duration longest) {
    return new Retry(attempts, delay, factor, longest, jitter);
  }

  public Retry withJitter(double fraction) {
    return new Retry(attempts, delay, backoff, maxDelay, fraction);
  }
}
