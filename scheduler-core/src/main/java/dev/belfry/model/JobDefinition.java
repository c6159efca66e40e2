package dev.belfry.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * A job as it is defined.
 *
 * @param durable whether it is retained without triggers; always true of a job that runs after
 *     others, and of the job that a handler's timers share
 * @param data job data as JSON
 */
public record JobDefinition(
    Key key, JobSpec spec, boolean durable, @Nullable String description, String data) {
  public static final String NO_DATA = "{}";

  public JobDefinition {
    requireNonNull(key, "A job needs a key");
    requireNonNull(spec, "A job needs a class or a handler");
    // Otherwise the next timer would create a shared job again, with another guarantee.
    boolean sharedByTimers =
        key.group().equals(Key.TIMER_GROUP) && key.name().equals(spec.handler());
    durable |= sharedByTimers || !spec.options().after().isEmpty();
    data = requireNonNullElse(data, NO_DATA);
    if (description != null) {
      Limits.checkText("description", description, Limits.MAX_DESCRIPTION_LENGTH);
    }
  }

  /** The job that the timers of a handler, or of a type, share. */
  public static JobDefinition forTimers(JobSpec spec) {
    return new JobDefinition(new Key(Key.TIMER_GROUP, spec.handler()), spec, true, null, NO_DATA);
  }

  public JobDefinition withData(String json) {
    return new JobDefinition(key, spec, durable, description, json);
  }
}
