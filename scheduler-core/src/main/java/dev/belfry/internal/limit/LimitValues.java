package dev.belfry.internal.limit;

import dev.belfry.internal.json.Json;
import dev.belfry.model.JobDefinition;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads the value of a job's limit key from job data. */
public final class LimitValues {
  private LimitValues() {}

  /**
   * Returns the value as text, so the number 17 and the string "17" are the same value. An entry in
   * {@code triggerData} overrides the job's.
   *
   * @return null if the job has no limit key, or the entry is missing or null
   */
  public static @Nullable String find(JobDefinition job, String triggerData) {
    String limitKey = job.spec().options().limitKey();
    if (limitKey == null) {
      return null;
    }
    try {
      JsonNode value = Json.MAPPER.readTree(triggerData).path(limitKey);
      return toText(
          value.isMissingNode() ? Json.MAPPER.readTree(job.data()).path(limitKey) : value);
    } catch (JacksonException e) {
      return null; // The run reports unreadable data when it starts.
    }
  }

  private static @Nullable String toText(JsonNode value) {
    // Job data wraps a Long, a UUID and the like in an object whose only name is a type tag.
    if (value.isObject()
        && value.size() == 1
        && value.propertyNames().iterator().next().startsWith("@")) {
      return toText(value.iterator().next());
    }
    if (value.isMissingNode() || value.isNull()) {
      return null;
    }
    return value.isValueNode() ? value.asString() : value.toString();
  }
}
