package dev.belfry.time;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The policy for an occurrence whose time a calendar excludes. */
public enum OnExcluded {
  /** It is dropped. */
  @JsonProperty("skip")
  SKIP,
  /** It moves to the same time of day on the next day that the calendars include. */
  @JsonProperty("next")
  NEXT,
  /** It moves to the same time of day on the previous day that the calendars include. */
  @JsonProperty("previous")
  PREVIOUS
}
