package dev.belfry.server.builtin;

import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import org.apache.hc.client5.http.utils.DateUtils;
import org.jspecify.annotations.Nullable;

/** Parses the response header Retry-After. */
final class RetryAfter {
  /** One wrong header must not postpone a run for years. */
  static final Duration MAX_DELAY = Duration.ofDays(1);

  private RetryAfter() {}

  /**
   * Returns the delay, up to {@link #MAX_DELAY}, or null if it is absent, invalid or not positive.
   *
   * @param value a number of seconds, or an HTTP date
   * @param date the response's Date header, which cancels a difference between the two clocks
   */
  static @Nullable Duration parse(@Nullable String value, @Nullable String date, Instant now) {
    if (value == null) {
      return null;
    }
    BigInteger seconds;
    if (value.matches("\\d+")) {
      seconds = new BigInteger(value);
    } else {
      Instant sentAt =
          requireNonNullElse(date == null ? null : DateUtils.parseStandardDate(date), now);
      Instant retryAt = requireNonNullElse(DateUtils.parseStandardDate(value), sentAt);
      seconds = BigInteger.valueOf(retryAt.getEpochSecond() - sentAt.getEpochSecond());
    }
    return seconds.signum() > 0
        ? Duration.ofSeconds(seconds.min(BigInteger.valueOf(MAX_DELAY.toSeconds())).longValue())
        : null;
  }
}
