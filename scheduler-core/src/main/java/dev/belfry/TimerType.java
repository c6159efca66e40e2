package dev.belfry;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.json.PayloadCodec;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.TimerKey;
import java.time.Instant;
import java.util.Map;
import org.quartz.JobKey;

/**
 * A kind of timer: its name, payload class, guarantee and options. It is immutable, so keep it in a
 * constant. The timers of a type share the job {@link #jobKey()}, and their keys are scoped to it.
 *
 * @param <P> the payload's class. It is stored as plain JSON, so fields can be added and removed.
 */
public final class TimerType<P> {
  /**
   * The code that runs a type's timers. All workers share the instance.
   *
   * @param <P> the payload's class
   */
  @FunctionalInterface
  public interface Handler<P> {
    /** Returning completes the timer. An exception fails this attempt. */
    void handle(P payload, RunContext run) throws Exception;
  }

  private final Class<P> payloadClass;
  private final JobSpec spec;
  private volatile boolean isPayloadClassVerified;

  private TimerType(String name, Class<P> payloadClass, boolean recover, JobOptions options) {
    spec = JobSpec.of(TimerKey.checkTypeName(name), recover, options);
    this.payloadClass = requireNonNull(payloadClass, "payloadClass is null");
    if (!options.after().isEmpty()) {
      throw new IllegalArgumentException(
          "Timer type " + name + " cannot have the option 'after': such a run has no payload");
    }
  }

  /** A type whose run is not repeated after a crash: it then awaits an operator. */
  public static <P> TimerType<P> atMostOnce(String name, Class<P> payloadClass) {
    return new TimerType<>(name, payloadClass, false, JobOptions.NONE);
  }

  /** A type whose run is repeated after a crash, with the same occurrence id. */
  public static <P> TimerType<P> atLeastOnce(String name, Class<P> payloadClass) {
    return new TimerType<>(name, payloadClass, true, JobOptions.NONE);
  }

  /**
   * A copy with these options, such as a retry policy, a timeout or a queue. Unique keys stay
   * unique.
   */
  public TimerType<P> withOptions(JobOptions options) {
    boolean uniqueKeys = options.uniqueKeys() || spec.options().uniqueKeys();
    return new TimerType<>(
        name(), payloadClass, spec.recover(), options.withUniqueKeys(uniqueKeys));
  }

  /**
   * A copy whose keys can be used only once, for as long as history is kept: adding a timer whose
   * key has run or was cancelled throws with reason EXISTS. Otherwise only a key in progress is
   * refused.
   */
  public TimerType<P> withUniqueKeys() {
    return withOptions(spec.options().withUniqueKeys(true));
  }

  public String name() {
    return spec.handler();
  }

  public Class<P> payloadClass() {
    return payloadClass;
  }

  /** The handler, guarantee and options of its job. */
  public JobSpec spec() {
    return spec;
  }

  /** The job that its timers share, by which to pause them or list their runs. */
  public JobKey jobKey() {
    return Timer.jobKey(name());
  }

  public TimerKey timerKey(String key) {
    return new TimerKey(name(), key);
  }

  /**
   * Creates a timer for {@link Belfry#addTimer}. It serializes the payload now.
   *
   * @throws IllegalArgumentException if the payload is not convertible to JSON and back, or exceeds
   *     1 MiB
   */
  public Timer newTimer(String key, P payload, Instant due) {
    String json = PayloadCodec.toJobData(requireNonNull(payload, "payload is null"));
    if (!isPayloadClassVerified) {
      // A class that cannot be read must fail here, and not when its first timer is due.
      PayloadCodec.fromJobData(json, payloadClass);
      isPayloadClassVerified = true;
    }
    return new Timer(
        key, jobKey(), name(), requireNonNull(due, "due is null"), Map.of(), this, json);
  }

  @Override
  public String toString() {
    return "timer type " + name();
  }
}
