package dev.belfry.model;

import org.jspecify.annotations.Nullable;

/**
 * Names a timer within a cluster. Each type has a trigger group of its own, {@code timers:TYPE}, so
 * two types can use the same key. Plain timers share the group {@code timers}.
 *
 * @param type the name of its type; null for a plain timer
 */
public record TimerKey(@Nullable String type, String key) {
  /** The start of each type's trigger group. */
  private static final String TYPE_GROUP_PREFIX = Key.TIMER_GROUP + ":";

  private static final int MAX_TYPE_LENGTH = Limits.MAX_NAME_LENGTH - TYPE_GROUP_PREFIX.length();

  public TimerKey {
    if (type != null) {
      // Quartz's API can create the group "timers:", so a blank type must be representable.
      Limits.checkText("timer type's name", type, MAX_TYPE_LENGTH);
    }
    Limits.checkName("timer's key", key);
  }

  /** Returns {@code name}, or throws IllegalArgumentException if no type can have it. */
  public static String checkTypeName(String name) {
    return Limits.checkText(
        "timer type's name", Limits.checkName("timer type's name", name), MAX_TYPE_LENGTH);
  }

  /** Whether a trigger group holds plain timers, or the timers of a type. */
  public static boolean isTimerGroup(String group) {
    return group.equals(Key.TIMER_GROUP) || isTypeGroup(group);
  }

  /** Whether a trigger group holds the timers of a type. */
  public static boolean isTypeGroup(String group) {
    return group.startsWith(TYPE_GROUP_PREFIX);
  }

  /** The inverse of {@link #toTriggerKey}. */
  public static TimerKey of(Key trigger) {
    if (!isTimerGroup(trigger.group())) {
      throw new IllegalArgumentException("Trigger " + trigger + " is not in a group of timers");
    }
    return new TimerKey(
        isTypeGroup(trigger.group()) ? trigger.group().substring(TYPE_GROUP_PREFIX.length()) : null,
        trigger.name());
  }

  /** The trigger group of a type's timers, or of plain timers for null. */
  public static String getGroup(@Nullable String type) {
    return type == null ? Key.TIMER_GROUP : TYPE_GROUP_PREFIX + type;
  }

  public Key toTriggerKey() {
    return new Key(getGroup(type), key);
  }

  /** For messages: "payout-17 of type payout", or the key alone for a plain timer. */
  @Override
  public String toString() {
    return type == null ? key : key + " of type " + type;
  }
}
