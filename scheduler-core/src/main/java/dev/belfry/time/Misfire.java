package dev.belfry.time;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * What a trigger does when it is later than its misfire threshold. The first four apply to every
 * schedule. The rest are Quartz's instructions for simple triggers, and apply only to those.
 */
public enum Misfire {
  /** Runs every missed occurrence, oldest first. */
  @JsonProperty("fire-all")
  FIRE_ALL,
  /** Runs the oldest missed occurrence, skips the others, and continues on schedule. */
  @JsonProperty("fire-once")
  FIRE_ONCE,
  /** Skips every missed occurrence, and continues on schedule. */
  @JsonProperty("skip")
  SKIP,
  /** What Quartz's smart policy chooses for the kind of schedule. */
  @JsonProperty("smart")
  SMART,
  /** Fires a one-off trigger now; for a repeating one it is {@link #NOW_WITH_REMAINING_COUNT}. */
  @JsonProperty("fire-now")
  FIRE_NOW,
  /** Starts again from now, with every firing that has not happened. */
  @JsonProperty("now-with-existing-count")
  NOW_WITH_EXISTING_COUNT,
  /** Starts again from now, without the missed firings. */
  @JsonProperty("now-with-remaining-count")
  NOW_WITH_REMAINING_COUNT,
  /** Like {@link #SKIP}, but the missed firings are not added to the count of times fired. */
  @JsonProperty("next-with-existing-count")
  NEXT_WITH_EXISTING_COUNT;

  /** Whether only a once or simple schedule can have this policy. */
  boolean requiresSimpleSchedule() {
    return compareTo(SMART) > 0;
  }
}
