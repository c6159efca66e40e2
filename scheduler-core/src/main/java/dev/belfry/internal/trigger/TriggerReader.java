package dev.belfry.internal.trigger;

import dev.belfry.time.Misfire;
import dev.belfry.time.Schedule;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.Set;
import java.util.TimeZone;
import org.quartz.CalendarIntervalTrigger;
import org.quartz.CronTrigger;
import org.quartz.DailyTimeIntervalTrigger;
import org.quartz.SimpleTrigger;
import org.quartz.TimeOfDay;
import org.quartz.Trigger;
import org.quartz.impl.triggers.CalendarIntervalTriggerImpl;
import org.quartz.impl.triggers.CronTriggerImpl;
import org.quartz.impl.triggers.DailyTimeIntervalTriggerImpl;
import org.quartz.impl.triggers.SimpleTriggerImpl;

/** Reads the schedule out of a Quartz trigger's properties. */
public final class TriggerReader {
  /** Exact classes: a subclass may calculate its times in code, which data cannot hold. */
  private static final Set<Class<?>> QUARTZ_CLASSES =
      Set.of(
          SimpleTriggerImpl.class,
          CronTriggerImpl.class,
          CalendarIntervalTriggerImpl.class,
          DailyTimeIntervalTriggerImpl.class);

  private static final LocalTime END_OF_DAY = LocalTime.of(23, 59, 59);

  private TriggerReader() {}

  public static TriggerSettings readSettings(Trigger trigger) {
    if (trigger instanceof BelfryTrigger belfryTrigger) {
      return readSettings(trigger, belfryTrigger.settings());
    }
    if (!QUARTZ_CLASSES.contains(trigger.getClass())) {
      throw new IllegalArgumentException(
          "The trigger class "
              + trigger.getClass().getName()
              + " is not supported, because schedules are stored as data. Use one of Quartz's four"
              + " trigger classes, or BelfrySchedule.");
    }
    return readSettings(
        trigger, TriggerSettings.of(new Schedule.Once(), ZoneId.systemDefault(), Misfire.SMART));
  }

  /** Reads the trigger's properties, and takes all other values from {@code base}. */
  static TriggerSettings readSettings(Trigger trigger, TriggerSettings base) {
    Misfire misfire = MisfireInstructions.toPolicy(trigger, base.misfire());
    return switch (trigger) {
      case BelfryCronTrigger _ -> base.with(base.schedule(), base.zone(), misfire);
      case CronTrigger cron ->
          base.with(readCron(cron, base.schedule()), readZone(cron.getTimeZone(), base), misfire);
      case CalendarIntervalTrigger every ->
          base.with(readCalendarInterval(every), readZone(every.getTimeZone(), base), misfire);
      case SimpleTrigger simple ->
          base.with(readSimple(simple, base.schedule()), base.zone(), misfire);
      default -> base.with(readDaily((DailyTimeIntervalTrigger) trigger), base.zone(), misfire);
    };
  }

  private static Schedule readCalendarInterval(CalendarIntervalTrigger trigger) {
    return new Schedule.CalendarInterval(
        trigger.getRepeatInterval(),
        QuartzUnits.toChronoUnit(trigger.getRepeatIntervalUnit()),
        trigger.isPreserveHourOfDayAcrossDaylightSavings(),
        trigger.isSkipDayIfHourDoesNotExist());
  }

  /**
   * Keeps the base spelling of a zone, which the conversion through {@link TimeZone} can change.
   */
  private static ZoneId readZone(TimeZone zone, TriggerSettings base) {
    return zone.equals(TimeZones.toTimeZone(base.zone())) ? base.zone() : TimeZones.toZoneId(zone);
  }

  /** Keeps the base spelling of an expression, which Quartz puts in upper case. */
  private static Schedule readCron(CronTrigger trigger, Schedule base) {
    String expression = trigger.getCronExpression();
    return switch (base) {
      case Schedule.Cron cron
          when BelfryCronTrigger.getDeclaredText(cron).equalsIgnoreCase(expression) ->
          base;
      case Schedule.Once _,
          Schedule.Simple _,
          Schedule.FixedDelay _,
          Schedule.Cron _,
          Schedule.CalendarInterval _,
          Schedule.DailyInterval _ ->
          LenientCron.parseQuartz(expression);
    };
  }

  private static Schedule readSimple(SimpleTrigger trigger, Schedule base) {
    Duration interval = Duration.ofMillis(trigger.getRepeatInterval());
    int repeats = trigger.getRepeatCount();
    return switch (base) {
      case Schedule.FixedDelay _ when repeats == SimpleTrigger.REPEAT_INDEFINITELY ->
          new Schedule.FixedDelay(interval);
      case Schedule.Simple simple
          when simple.interval().equals(interval)
              && TriggerMapping.toSaturatedInt(simple.repeatCount()) == repeats ->
          base;
      case Schedule.Once _,
          Schedule.Simple _,
          Schedule.FixedDelay _,
          Schedule.Cron _,
          Schedule.CalendarInterval _,
          Schedule.DailyInterval _ ->
          repeats == 0 && interval.isZero()
              ? new Schedule.Once()
              : new Schedule.Simple(interval, repeats);
    };
  }

  private static Schedule readDaily(DailyTimeIntervalTrigger trigger) {
    Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
    trigger.getDaysOfWeek().forEach(day -> days.add(QuartzUnits.toDayOfWeek(day)));
    return new Schedule.DailyInterval(
        trigger.getRepeatInterval(),
        QuartzUnits.toChronoUnit(trigger.getRepeatIntervalUnit()),
        days,
        toLocalTime(trigger.getStartTimeOfDay()),
        trigger.getEndTimeOfDay() == null ? END_OF_DAY : toLocalTime(trigger.getEndTimeOfDay()),
        trigger.getRepeatCount());
  }

  private static LocalTime toLocalTime(TimeOfDay time) {
    return LocalTime.of(time.getHour(), time.getMinute(), time.getSecond());
  }
}
