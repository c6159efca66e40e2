package dev.belfry.jdbc.internal.quartz.table;

import dev.belfry.internal.trigger.TriggerMapping;
import dev.belfry.jdbc.internal.importer.Imported;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.time.Cursor;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import dev.belfry.time.Zones;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.text.ParseException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.quartz.DateBuilder.IntervalUnit;
import org.quartz.SimpleTrigger;
import org.quartz.TimeOfDay;
import org.quartz.impl.triggers.CalendarIntervalTriggerImpl;
import org.quartz.impl.triggers.CronTriggerImpl;
import org.quartz.impl.triggers.DailyTimeIntervalTriggerImpl;
import org.quartz.impl.triggers.SimpleTriggerImpl;
import org.quartz.spi.OperableTrigger;

/** Reads the rows of {@link #SELECT} as Quartz's own triggers, and converts those. */
public final class TriggerRowReader {
  /**
   * A trigger in the recovery group that has yet to finish is left to {@link LostRunReader}. {@code
   * is_executing} tells whether the latest firing was still executing.
   */
  public static final String SELECT =
      """
      SELECT t.trigger_group, t.trigger_name, t.job_group, t.job_name, t.description, t.next_fire_time,
             t.prev_fire_time, t.priority, t.trigger_state, t.trigger_type, t.start_time, t.end_time,
             t.calendar_name, t.misfire_instr, %s, %s,
             j.job_class_name, j.requests_recovery, j.is_nonconcurrent, j.is_update_data,
             s.repeat_count, s.repeat_interval, s.times_triggered, c.cron_expression, c.time_zone_id,
             p.str_prop_1, p.str_prop_2, p.str_prop_3, p.int_prop_1, p.int_prop_2, p.long_prop_1,
             p.bool_prop_1, p.bool_prop_2, t.prev_fire_time = ANY (f.times) AS is_executing
      FROM {q}triggers t
      LEFT JOIN {q}simple_triggers s USING (sched_name, trigger_name, trigger_group)
      LEFT JOIN {q}cron_triggers c USING (sched_name, trigger_name, trigger_group)
      LEFT JOIN {q}simprop_triggers p USING (sched_name, trigger_name, trigger_group)
      LEFT JOIN {q}blob_triggers b USING (sched_name, trigger_name, trigger_group)
      LEFT JOIN (SELECT sched_name, trigger_name, trigger_group, array_agg(sched_time) AS times
                 FROM {q}fired_triggers WHERE state <> 'ACQUIRED' GROUP BY 1, 2, 3) f
                USING (sched_name, trigger_name, trigger_group)
      LEFT JOIN {q}job_details j USING (sched_name, job_name, job_group)
      WHERE t.sched_name = ?
        AND NOT (t.trigger_group = 'RECOVERING_JOBS' AND (f.times IS NOT NULL OR t.trigger_state <> 'COMPLETE'))
      """
          .formatted(
              QuartzTables.selectBinary("t", "job_data"),
              QuartzTables.selectBinary("b", "blob_data"));

  /** A trigger in Quartz's form and in Belfry's. */
  public record Converted(OperableTrigger original, Imported.Trigger imported) {}

  private final QuartzTables tables;
  private final DefaultZone zone;
  private final CalendarRowReader calendars;
  private final SerializedValueReader values;

  public TriggerRowReader(
      QuartzTables tables,
      DefaultZone zone,
      CalendarRowReader calendars,
      SerializedValueReader values) {
    this.values = values;
    this.tables = tables;
    this.zone = zone;
    this.calendars = calendars;
  }

  /** A trigger's schedule and position, in Quartz's form and in Belfry's. */
  public record Position(OperableTrigger original, Timing timing, Cursor cursor) {}

  /** Reads the schedule alone, so it needs none of the classes in job data. */
  public Position readPosition(ResultSet row) throws SQLException {
    OperableTrigger original = readQuartzTrigger(row);
    String calendar = original.getCalendarName();
    if (calendar != null && !calendars.exists(calendar)) {
      throw new IllegalArgumentException("Its calendar '" + calendar + "' does not exist");
    }
    // A trigger with no zone of its own takes the default. A simple one has no use for it.
    ZoneId fallback =
        original instanceof DailyTimeIntervalTriggerImpl ? zone.requireZone() : Zones.UTC;
    Timing timing = DefaultZone.callInZone(fallback, () -> TriggerMapping.toTiming(original));
    if (readStatus(row) == Imported.Status.STOPPED) {
      original.setNextFireTime(null);
    }
    return new Position(original, timing, toCursor(original, timing));
  }

  /** The position of a Quartz trigger whose schedule is {@code timing}. */
  public static Cursor toCursor(OperableTrigger trigger, Timing timing) {
    Instant next = toInstant(trigger.getNextFireTime());
    return new Cursor(
        next == null ? null : findNominalTime(trigger, timing, next),
        next,
        toInstant(trigger.getPreviousFireTime()),
        getTimesTriggered(trigger));
  }

  public static @Nullable Instant toInstant(@Nullable Date date) {
    return date == null ? null : Instant.ofEpochMilli(date.getTime());
  }

  public Converted convert(ResultSet row) throws SQLException {
    Position position = readPosition(row);
    TriggerDefinition definition =
        new TriggerDefinition(
            QuartzColumns.readKey(row, "trigger"),
            QuartzColumns.readKey(row, "job"),
            position.timing(),
            row.getInt("priority"),
            row.getString("description"),
            values.toJson(QuartzColumns.readTriggerData(tables, values, row)));
    return new Converted(
        position.original(),
        new Imported.Trigger(
            definition, QuartzColumns.readSpec(row), position.cursor(), readStatus(row)));
  }

  private static Imported.Status readStatus(ResultSet row) throws SQLException {
    String state = row.getString("trigger_state");
    return switch (state) {
      case "WAITING", "ACQUIRED", "EXECUTING", "BLOCKED", "MISFIRED" -> Imported.Status.ACTIVE;
      case "PAUSED", "PAUSED_BLOCKED" -> Imported.Status.PAUSED;
      case "ERROR" -> Imported.Status.ERROR;
      case "COMPLETE" ->
          row.getBoolean("is_executing") && QuartzColumns.readInstant(row, "next_fire_time") == null
              ? Imported.Status.FINISHING
              : Imported.Status.STOPPED;
      default -> throw new IllegalArgumentException("Its state '" + state + "' is unknown");
    };
  }

  /**
   * Quartz's calendar intervals drift: monthly from 31 January, it is due on 28 March. That firing
   * must stand for Belfry's of 31 March, or the month would run twice.
   */
  private static Instant findNominalTime(OperableTrigger original, Timing timing, Instant next) {
    if (timing.plan().schedule() instanceof Schedule.CalendarInterval interval
        && interval.unit().isDateBased()) {
      Instant belfryTimes = timing.nominalAfter(next.minusMillis(1));
      if (belfryTimes != null
          && belfryTimes.isAfter(next)
          && belfryTimes.isBefore(next.plus(interval.unit().getDuration().dividedBy(2)))
          // A misfire can set the next time to any moment, which stands for an earlier occurrence.
          && isOnSchedule(original, next)) {
        return belfryTimes;
      }
    }
    return next;
  }

  private static boolean isOnSchedule(OperableTrigger trigger, Instant time) {
    Date found = trigger.getFireTimeAfter(Date.from(time.minusSeconds(1)));
    return found != null && found.toInstant().equals(time);
  }

  private static int getTimesTriggered(OperableTrigger trigger) {
    if (trigger instanceof SimpleTrigger simple) {
      return simple.getTimesTriggered();
    }
    if (trigger instanceof CalendarIntervalTriggerImpl interval) {
      return interval.getTimesTriggered();
    }
    return trigger instanceof DailyTimeIntervalTriggerImpl daily ? daily.getTimesTriggered() : 0;
  }

  private OperableTrigger readQuartzTrigger(ResultSet row) throws SQLException {
    String type = row.getString("trigger_type");
    OperableTrigger trigger =
        switch (type) {
          case "SIMPLE" -> readSimple(row);
          case "CRON" -> readCron(row);
          case "CAL_INT" -> readCalendarInterval(row);
          case "DAILY_I" -> readDaily(row);
          case "BLOB" -> readBlob(row);
          default ->
              throw new IllegalArgumentException(
                  "Its type '" + type + "' is not one of Quartz's own");
        };
    trigger.setEndTime(null);
    trigger.setStartTime(new Date(row.getLong("start_time")));
    trigger.setEndTime(readDate(row, "end_time"));
    trigger.setNextFireTime(readDate(row, "next_fire_time"));
    trigger.setPreviousFireTime(readDate(row, "prev_fire_time"));
    trigger.setCalendarName(row.getString("calendar_name"));
    trigger.setMisfireInstruction(row.getInt("misfire_instr"));
    return trigger;
  }

  private static @Nullable Date readDate(ResultSet row, String column) throws SQLException {
    Instant time = QuartzColumns.readInstant(row, column);
    return time == null ? null : Date.from(time);
  }

  private static OperableTrigger readSimple(ResultSet row) throws SQLException {
    SimpleTriggerImpl trigger = new SimpleTriggerImpl();
    trigger.setRepeatCount(Integer.parseInt(requireColumn(row, "repeat_count")));
    trigger.setRepeatInterval(row.getLong("repeat_interval"));
    trigger.setTimesTriggered(Integer.parseInt(requireColumn(row, "times_triggered")));
    return trigger;
  }

  private OperableTrigger readCron(ResultSet row) throws SQLException {
    CronTriggerImpl trigger = new CronTriggerImpl();
    String expression = requireColumn(row, "cron_expression");
    try {
      trigger.setCronExpression(expression);
    } catch (ParseException e) {
      throw new IllegalArgumentException(
          "Its cron expression '" + expression + "' is invalid: " + e.getMessage(), e);
    }
    trigger.setTimeZone(zone.parseZone(row.getString("time_zone_id")));
    return trigger;
  }

  private OperableTrigger readCalendarInterval(ResultSet row) throws SQLException {
    CalendarIntervalTriggerImpl trigger = new CalendarIntervalTriggerImpl();
    trigger.setRepeatIntervalUnit(IntervalUnit.valueOf(requireColumn(row, "str_prop_1")));
    trigger.setRepeatInterval(row.getInt("int_prop_1"));
    trigger.setTimesTriggered(row.getInt("int_prop_2"));
    trigger.setTimeZone(zone.parseZone(row.getString("str_prop_2")));
    trigger.setPreserveHourOfDayAcrossDaylightSavings(row.getBoolean("bool_prop_1"));
    trigger.setSkipDayIfHourDoesNotExist(row.getBoolean("bool_prop_2"));
    return trigger;
  }

  private static OperableTrigger readDaily(ResultSet row) throws SQLException {
    DailyTimeIntervalTriggerImpl trigger = new DailyTimeIntervalTriggerImpl();
    trigger.setRepeatIntervalUnit(IntervalUnit.valueOf(requireColumn(row, "str_prop_1")));
    trigger.setRepeatInterval(row.getInt("int_prop_1"));
    trigger.setTimesTriggered(row.getInt("int_prop_2"));
    trigger.setRepeatCount(row.getInt("long_prop_1"));
    List<Integer> days = parseIntegers(row.getString("str_prop_2"));
    if (!days.isEmpty()) {
      trigger.setDaysOfWeek(new HashSet<>(days));
    }
    List<Integer> window = parseIntegers(row.getString("str_prop_3"));
    if (window.size() >= 3) {
      trigger.setStartTimeOfDay(new TimeOfDay(window.get(0), window.get(1), window.get(2)));
    }
    trigger.setEndTimeOfDay(
        window.size() >= 6
            ? new TimeOfDay(window.get(3), window.get(4), window.get(5))
            : new TimeOfDay(23, 59, 59));
    return trigger;
  }

  /** Omits trailing empty fields, which stand for a time that was not set. */
  private static List<Integer> parseIntegers(@Nullable String list) {
    return list == null || list.isEmpty()
        ? List.of()
        : Arrays.stream(list.split(",", 0)).map(Integer::valueOf).toList();
  }

  private OperableTrigger readBlob(ResultSet row) throws SQLException {
    OperableTrigger trigger =
        values.readTrigger(tables.readBinary(row, "b", "blob_triggers", "blob_data"));
    if (trigger instanceof CronTriggerImpl cron) {
      cron.setTimeZone(zone.resolveZone(cron::getTimeZone));
    } else if (trigger instanceof CalendarIntervalTriggerImpl interval) {
      interval.setTimeZone(zone.resolveZone(interval::getTimeZone));
    }
    return trigger;
  }

  private static String requireColumn(ResultSet row, String column) throws SQLException {
    String value = row.getString(column);
    if (value == null) {
      throw new IllegalArgumentException(
          "It has no row in the table of " + row.getString("trigger_type") + " triggers");
    }
    return value;
  }
}
