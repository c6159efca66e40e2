package dev.belfry;

import dev.belfry.model.Key;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.quartz.Job;
import org.quartz.JobKey;

/**
 * A job to run once. It fires however late, and is recovered after a crash. Immutable.
 *
 * <p>A timer is one trigger, in the group "timers". All timers of a class or handler share one
 * durable job, {@link #jobKey(String)}, which is added when first needed. For retries, a timeout or
 * a queue, store that job yourself with those options, or name any job with {@link #forJob}.
 *
 * <p>{@link TimerType#newTimer} creates a typed timer, which has a payload in place of job data.
 *
 * @param handler the handler of the shared job; null if the timer names a job that exists
 * @param type null for a plain timer
 * @param payload a typed timer's payload, as JSON
 */
public record Timer(
    String key,
    JobKey job,
    @Nullable String handler,
    Instant due,
    Map<String, ?> data,
    @Nullable TimerType<?> type,
    @Nullable String payload) {
  public static final String GROUP = Key.TIMER_GROUP;

  public Timer {
    if ((type == null) != (payload == null) || (type != null && !data.isEmpty())) {
      throw new IllegalArgumentException(
          "Timer " + key + " must have either job data, or a type and a payload");
    }
  }

  /** A plain timer. */
  public Timer(String key, JobKey job, @Nullable String handler, Instant due, Map<String, ?> data) {
    this(key, job, handler, due, data, null, null);
  }

  public static Timer of(String key, Class<? extends Job> type, Instant due) {
    return of(key, type.getName(), due);
  }

  /** {@code handler} is a class name, or a name given to {@link Belfry#handle}. */
  public static Timer of(String key, String handler, Instant due) {
    return new Timer(key, jobKey(handler), handler, due, Map.of());
  }

  public static Timer forJob(String key, JobKey job, Instant due) {
    return new Timer(key, job, null, due, Map.of());
  }

  /** The key of the job that a handler's timers share. */
  public static JobKey jobKey(String handler) {
    return new JobKey(handler, GROUP);
  }

  /** A copy of a plain timer with one more entry of job data. */
  public Timer with(String name, @Nullable Object value) {
    Map<String, @Nullable Object> entries = new HashMap<>(data);
    entries.put(name, value);
    return new Timer(key, job, handler, due, Collections.unmodifiableMap(entries), type, payload);
  }
}
