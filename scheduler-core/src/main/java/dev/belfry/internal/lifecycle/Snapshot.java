package dev.belfry.internal.lifecycle;

import dev.belfry.time.BusinessDates;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.FireTimeCalculator;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one event is decided on. The store locks each part that the event can change.
 *
 * @param now the store's time
 * @param calendars finds a calendar by name, or returns null
 * @param jobGroupPaused the job's group is paused, or all groups are
 * @param trigger for an event about an attempt, the trigger that fired it, if that still exists
 * @param triggerDeleted the trigger that fired the attempt was removed or replaced, and did not
 *     simply reach its end
 */
public record Snapshot(
    Instant now,
    Function<String, @Nullable CalendarDefinition> calendars,
    @Nullable JobSnapshot job,
    boolean jobGroupPaused,
    @Nullable TriggerSnapshot trigger,
    boolean triggerDeleted,
    @Nullable PendingAttempt pending) {

  /** In a new state, a version or id that the store must take from its sequence. */
  public static final long NEXT_VERSION = -1;

  /** For an event that concerns no attempt. */
  public static Snapshot of(
      Instant now,
      Function<String, @Nullable CalendarDefinition> calendars,
      @Nullable JobSnapshot job,
      @Nullable TriggerSnapshot trigger) {
    return new Snapshot(now, calendars, job, false, trigger, false, null);
  }

  /** Throws IllegalArgumentException if the trigger or one of its calendars cannot be read. */
  FireTimeCalculator createCalculator(TriggerSnapshot of) {
    if (!of.readable()) {
      throw new IllegalArgumentException(of.problem());
    }
    return FireTimeCalculator.of(of.definition().timing(), of.id(), calendars);
  }

  /** The dates of a trigger's occurrence; null if the trigger or a calendar cannot be read. */
  @Nullable BusinessDates findBusinessDates(TriggerSnapshot of, Instant nominal) {
    try {
      return BusinessDates.omitDefault(createCalculator(of).getBusinessDates(nominal), nominal);
    } catch (IllegalArgumentException unreadable) {
      return null;
    }
  }
}
