package dev.belfry;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.Limits;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.quartz.JobExecutionException;

/**
 * Thrown by a job whose next attempt must start no sooner than a delay, as after a rate limit.
 *
 * <p>The attempt fails and counts. The retry waits for the longer of this delay and the retry
 * policy's own. It adds no retry to a job that has no policy or no attempt left. It also takes
 * effect as the cause of another exception.
 */
public class RetryAfterException extends JobExecutionException {
  private static final long serialVersionUID = 1L;

  private final Duration delay;

  /** Throws {@link IllegalArgumentException} unless {@code delay} is from 1 ms to 3,650 days. */
  public RetryAfterException(String message, Duration delay) {
    this(message, delay, null);
  }

  public RetryAfterException(String message, Duration delay, @Nullable Throwable cause) {
    super(message, cause);
    Limits.checkDuration("delay", requireNonNull(delay, "delay"));
    this.delay = delay;
  }

  /** The minimum time from the end of this attempt to the start of the next. */
  public Duration getDelay() {
    return delay;
  }
}
