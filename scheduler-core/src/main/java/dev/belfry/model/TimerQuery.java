package dev.belfry.model;

import org.jspecify.annotations.Nullable;

/**
 * Which timers to list, in order of type and key, with plain timers first. Start from {@link #ALL}.
 *
 * @param prefix the start of their keys; letter case matters
 * @param type only the timers of this type; null for all types and plain timers
 * @param after for the next page, the last key of this one
 * @param limit from 1 to 1,000
 */
public record TimerQuery(
    String prefix, @Nullable String type, @Nullable TimerKey after, int limit) {
  /** The first 100 timers. */
  public static final TimerQuery ALL = new TimerQuery("", null, null, 100);

  public TimerQuery {
    Limits.checkText("search", prefix, Limits.MAX_NAME_LENGTH);
    Limits.checkPageSize(limit);
    if (type != null) {
      TimerKey.checkTypeName(type);
    }
  }

  public TimerQuery withPrefix(String text) {
    return new TimerQuery(text, type, after, limit);
  }

  public TimerQuery withType(@Nullable String name) {
    return new TimerQuery(prefix, name, after, limit);
  }

  public TimerQuery page(@Nullable TimerKey last, int size) {
    return new TimerQuery(prefix, type, last, size);
  }
}
