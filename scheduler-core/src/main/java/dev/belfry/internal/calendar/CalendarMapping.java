package dev.belfry.internal.calendar;

import dev.belfry.internal.trigger.CalendarReader;
import dev.belfry.internal.trigger.QuartzUnits;
import dev.belfry.internal.trigger.TimeZones;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.CalendarDefinition.Layer;
import dev.belfry.time.Exclusion;
import dev.belfry.trigger.BusinessCalendar;
import java.text.ParseException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.TimeZone;
import org.quartz.Calendar;
import org.quartz.impl.calendar.AnnualCalendar;
import org.quartz.impl.calendar.BaseCalendar;
import org.quartz.impl.calendar.CronCalendar;
import org.quartz.impl.calendar.DailyCalendar;
import org.quartz.impl.calendar.HolidayCalendar;
import org.quartz.impl.calendar.MonthlyCalendar;
import org.quartz.impl.calendar.WeeklyCalendar;

/** Maps Quartz's calendars, with their base chains, to definitions and back. */
public final class CalendarMapping {
  private static final int LEAP_YEAR = 2000;

  private CalendarMapping() {}

  /**
   * The definition of a calendar. Each one in the chain that has no zone takes this JVM's.
   *
   * @throws IllegalArgumentException naming the class, if one in the chain is a user's own
   */
  public static CalendarDefinition toDefinition(String name, Calendar calendar) {
    return CalendarReader.read(
        name,
        calendar,
        link ->
            link instanceof BusinessCalendar business
                ? new Exclusion.Business(
                    business.getWeekend(),
                    business.getHolidays(),
                    business.getWorkdays(),
                    business.getLastCoveredDate())
                : null);
  }

  /**
   * A new Quartz calendar, with its base chain, zones and descriptions.
   *
   * @throws IllegalArgumentException if it has a cron expression that Quartz cannot read
   */
  public static Calendar toCalendar(CalendarDefinition definition) {
    List<BaseCalendar> chain = new ArrayList<>();
    for (Layer layer : definition.layers()) {
      BaseCalendar link = toCalendar(layer.excludes(), layer.zone());
      link.setTimeZone(TimeZones.toTimeZone(layer.zone()));
      link.setDescription(layer.description());
      if (!chain.isEmpty()) {
        chain.getLast().setBaseCalendar(link);
      }
      chain.add(link);
    }
    return chain.get(0);
  }

  private static BaseCalendar toCalendar(Exclusion exclusion, ZoneId zone) {
    return switch (exclusion) {
      case Exclusion.Business business ->
          new BusinessCalendar(zone)
              .weekend(business.weekend().toArray(DayOfWeek[]::new))
              .holidays(business.holidays())
              .workdays(business.workdays())
              .lastCoveredDate(business.lastCoveredDate());
      case Exclusion.Annual annual -> {
        AnnualCalendar calendar = new AnnualCalendar();
        ArrayList<java.util.Calendar> days = new ArrayList<>();
        annual
            .days()
            .forEach(day -> days.add(GregorianCalendar.from(atNoon(day.atYear(LEAP_YEAR), zone))));
        calendar.setDaysExcluded(days);
        yield calendar;
      }
      case Exclusion.Holidays holidays -> {
        HolidayCalendar calendar = new HolidayCalendar(TimeZones.toTimeZone(zone));
        holidays
            .dates()
            .forEach(day -> calendar.addExcludedDate(Date.from(atNoon(day, zone).toInstant())));
        yield calendar;
      }
      case Exclusion.Monthly monthly -> {
        MonthlyCalendar calendar = new MonthlyCalendar();
        monthly.days().forEach(day -> calendar.setDayExcluded(day, true));
        yield calendar;
      }
      case Exclusion.Weekly weekly -> {
        WeeklyCalendar calendar = new WeeklyCalendar();
        for (DayOfWeek day : DayOfWeek.values()) {
          calendar.setDayExcluded(QuartzUnits.toQuartz(day), weekly.days().contains(day));
        }
        yield calendar;
      }
      case Exclusion.Daily daily -> {
        DailyCalendar calendar =
            new DailyCalendar(
                TimeZone.getTimeZone(ZoneOffset.UTC),
                daily.from().toNanoOfDay() / 1_000_000,
                daily.until().toNanoOfDay() / 1_000_000);
        calendar.setInvertTimeRange(daily.inverted());
        yield calendar;
      }
      case Exclusion.Cron cron -> {
        try {
          yield new CronCalendar(cron.expression());
        } catch (ParseException e) {
          throw new IllegalArgumentException(
              "Quartz's CronCalendar cannot hold '" + cron.expression() + "': " + e.getMessage(),
              e);
        }
      }
      case Exclusion.Nothing _ -> new BaseCalendar();
    };
  }

  private static ZonedDateTime atNoon(LocalDate day, ZoneId zone) {
    return day.atTime(LocalTime.NOON).atZone(zone);
  }
}
