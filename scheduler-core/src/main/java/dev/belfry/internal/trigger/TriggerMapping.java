package dev.belfry.internal.trigger;

import dev.belfry.time.Cursor;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.util.Date;
import java.util.List;
import org.quartz.Trigger;
import org.quartz.spi.OperableTrigger;

/** Maps Quartz's triggers to timings and back, losslessly. */
public final class TriggerMapping {
  private TriggerMapping() {}

  /**
   * The timing of a trigger. One that has no zone of its own takes this JVM's.
   *
   * @throws IllegalArgumentException if the trigger is of a user's own class, or its schedule is
   *     invalid
   */
  public static Timing toTiming(Trigger trigger) {
    return toTiming(trigger, TriggerReader.readSettings(trigger).toPlan(trigger.getCalendarName()));
  }

  /**
   * A new trigger of the matching Quartz type, with no key, job, description, priority or data.
   * Once and fixed-delay schedules are simple triggers. Its calendar name is the plan's first.
   */
  public static OperableTrigger toTrigger(Timing timing, Cursor cursor) {
    BelfryTrigger trigger = createTrigger(TriggerSettings.of(timing.plan()));
    List<String> calendars = timing.plan().calendars();
    trigger.setCalendarName(calendars.isEmpty() ? null : calendars.get(0));
    trigger.setStartTime(Date.from(timing.start()));
    trigger.setEndTime(BelfryTrigger.toDate(timing.end()));
    trigger.setTimesTriggered(toSaturatedInt(cursor.count()));
    trigger.setNextFireTime(BelfryTrigger.toDate(cursor.due()));
    trigger.setPreviousFireTime(BelfryTrigger.toDate(cursor.previous()));
    return trigger;
  }

  static Timing toTiming(Trigger trigger, Plan plan) {
    Date start = trigger.getStartTime();
    Date end = trigger.getEndTime();
    if (start == null) {
      throw new IllegalArgumentException("Trigger " + trigger.getKey() + " has no start time");
    }
    return new Timing(
        plan, BelfryTrigger.toInstant(start), end == null ? null : BelfryTrigger.toInstant(end));
  }

  public static BelfryTrigger createTrigger(TriggerSettings settings) {
    BelfryTrigger trigger =
        switch (settings.schedule()) {
          case Schedule.Cron _ -> new BelfryCronTrigger(settings);
          case Schedule.CalendarInterval every ->
              new BelfryCalendarIntervalTrigger(settings, every);
          case Schedule.DailyInterval daily -> new BelfryDailyTrigger(settings, daily);
          case Schedule.Once _, Schedule.Simple _, Schedule.FixedDelay _ ->
              new BelfrySimpleTrigger(settings);
        };
    trigger.setMisfireInstruction(MisfireInstructions.toInstruction(settings.misfire(), trigger));
    return trigger;
  }

  /** Quartz counts in {@code int}s. */
  static int toSaturatedInt(long count) {
    return (int) Math.min(count, Integer.MAX_VALUE);
  }
}
