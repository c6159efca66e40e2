package dev.belfry.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.belfry.time.Plan;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A trigger as it is defined. Equality ignores {@code defaultStart} and {@code metadata}.
 *
 * @param priority among triggers due at the same time, the higher fires first
 * @param data job data as JSON, which overrides the job's own entries
 * @param defaultStart the caller gave no start, so the timing's start applies only to a trigger
 *     that replaces no other. It is false in a stored trigger.
 * @param metadata entries that interceptors attach, and that each attempt carries
 */
public record TriggerDefinition(
    Key key,
    Key job,
    Timing timing,
    int priority,
    @Nullable String description,
    String data,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean defaultStart,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> metadata) {
  public static final int DEFAULT_PRIORITY = 5;

  /** How the name of a trigger that Quartz's {@code triggerJob} creates begins. */
  public static final String MANUAL_PREFIX = "MT_";

  public TriggerDefinition {
    requireNonNull(key, "A trigger needs a key");
    requireNonNull(job, "A trigger needs a job");
    requireNonNull(timing, "A trigger needs a schedule");
    data = requireNonNullElse(data, JobDefinition.NO_DATA);
    metadata = Limits.checkMetadata(metadata);
    if (description != null) {
      Limits.checkText("description", description, Limits.MAX_DESCRIPTION_LENGTH);
    }
  }

  /** A trigger with an explicit start and no metadata. */
  public TriggerDefinition(
      Key key, Key job, Timing timing, int priority, @Nullable String description, String data) {
    this(key, job, timing, priority, description, data, false, Map.of());
  }

  /** A trigger that fires once, however late. */
  public static TriggerDefinition oneShot(Key key, Key job, Instant due, String data) {
    return new TriggerDefinition(
        key, job, new Timing(Plan.TIMER, due, null), DEFAULT_PRIORITY, null, data);
  }

  /** A copy with another timing, whose start is explicit. */
  public TriggerDefinition withTiming(Timing other) {
    return new TriggerDefinition(key, job, other, priority, description, data, false, metadata);
  }

  public TriggerDefinition withJob(Key other) {
    return new TriggerDefinition(
        key, other, timing, priority, description, data, defaultStart, metadata);
  }

  public TriggerDefinition withDefaultStart(boolean isDefault) {
    return new TriggerDefinition(
        key, job, timing, priority, description, data, isDefault, metadata);
  }

  public TriggerDefinition withMetadata(Map<String, String> entries) {
    return new TriggerDefinition(
        key, job, timing, priority, description, data, defaultStart, entries);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TriggerDefinition that
        && key.equals(that.key)
        && job.equals(that.job)
        && timing.equals(that.timing)
        && priority == that.priority
        && Objects.equals(description, that.description)
        && data.equals(that.data);
  }

  @Override
  public int hashCode() {
    return Objects.hash(key, job, timing, priority, description, data);
  }

  /** Whether it is a {@code Timer}. */
  @JsonIgnore
  public boolean isTimer() {
    return TimerKey.isTimerGroup(key.group()) && timing.plan().equals(Plan.TIMER);
  }

  /** Whether {@code triggerJob} created it. */
  @JsonIgnore
  public boolean isManual() {
    return key.name().startsWith(MANUAL_PREFIX);
  }
}
