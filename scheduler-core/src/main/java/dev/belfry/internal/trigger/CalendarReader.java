package dev.belfry.internal.trigger;

import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.CalendarDefinition.Layer;
import dev.belfry.time.Exclusion;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.impl.calendar.AnnualCalendar;
import org.quartz.impl.calendar.BaseCalendar;
import org.quartz.impl.calendar.CronCalendar;
import org.quartz.impl.calendar.DailyCalendar;
import org.quartz.impl.calendar.HolidayCalendar;
import org.quartz.impl.calendar.MonthlyCalendar;
import org.quartz.impl.calendar.WeeklyCalendar;

/** Reads a Quartz calendar and its base chain into a definition. */
public final class CalendarReader {
  /** Exact classes: a subclass may decide in code, which data cannot hold. */
  private static final Set<Class<?>> SUPPORTED =
      Set.of(
          BaseCalendar.class,
          AnnualCalendar.class,
          CronCalendar.class,
          DailyCalendar.class,
          HolidayCalendar.class,
          MonthlyCalendar.class,
          WeeklyCalendar.class);

  private CalendarReader() {}

  /**
   * Reads a calendar. A calendar in the chain that has no zone takes this JVM's.
   *
   * @param extension returns the exclusion of one of Belfry's calendars, and null for any other
   * @throws IllegalArgumentException naming the class, if one in the chain is not supported
   */
  public static CalendarDefinition read(
      String name, Calendar calendar, Function<Calendar, @Nullable Exclusion> extension) {
    List<BaseCalendar> chain = new ArrayList<>();
    for (Calendar link = calendar; link != null; link = link.getBaseCalendar()) {
      if (!SUPPORTED.contains(link.getClass()) && extension.apply(link) == null) {
        throw new IllegalArgumentException(
            "The calendar class "
                + link.getClass().getName()
                + " is not supported, because calendars are stored as data. Use one of Quartz's six"
                + " calendar classes, or BusinessCalendar.");
      }
      if (chain.size() == CalendarDefinition.MAX_LAYERS) {
        throw new IllegalArgumentException(
            "Calendar '%s' is its own base, or a chain of more than %s calendars"
                .formatted(name, CalendarDefinition.MAX_LAYERS));
      }
      chain.add((BaseCalendar) link);
    }
    List<Layer> layers = new ArrayList<>();
    for (BaseCalendar link : chain) {
      ZoneId zone = TimeZones.toZoneId(link.getTimeZone());
      Exclusion exclusion = extension.apply(link);
      layers.add(
          new Layer(
              zone,
              exclusion != null ? exclusion : readExclusion(link, zone),
              link.getDescription()));
    }
    return new CalendarDefinition(name, layers);
  }

  private static Exclusion readExclusion(BaseCalendar calendar, ZoneId zone) {
    return switch (calendar) {
      case AnnualCalendar annual ->
          new Exclusion.Annual(
              toSet(annual.getDaysExcluded().stream().map(CalendarReader::toMonthDay)));
      case HolidayCalendar holidays ->
          new Exclusion.Holidays(
              toSet(
                  holidays.getExcludedDates().stream()
                      .map(day -> toHolidayDate(day.toInstant(), zone))));
      case MonthlyCalendar monthly ->
          new Exclusion.Monthly(
              toSet(IntStream.rangeClosed(1, 31).filter(monthly::isDayExcluded).boxed()));
      case WeeklyCalendar weekly ->
          new Exclusion.Weekly(
              toSet(
                  Stream.of(DayOfWeek.values())
                      .filter(d -> weekly.isDayExcluded(QuartzUnits.toQuartz(d)))));
      case DailyCalendar daily -> {
        // Its range can only be read as instants of some day, so pick one without a clock change.
        DailyCalendar utc = (DailyCalendar) daily.clone();
        utc.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
        yield new Exclusion.Daily(
            LocalTime.ofNanoOfDay(utc.getTimeRangeStartingTimeInMillis(0) * 1_000_000),
            LocalTime.ofNanoOfDay(utc.getTimeRangeEndingTimeInMillis(0) * 1_000_000),
            daily.getInvertTimeRange());
      }
      case CronCalendar cron ->
          new Exclusion.Cron(
              LenientCron.parseQuartz(cron.getCronExpression().getCronExpression()).expression());
      default -> new Exclusion.Nothing();
    };
  }

  private static MonthDay toMonthDay(java.util.Calendar day) {
    return MonthDay.of(
        day.get(java.util.Calendar.MONTH) + 1, day.get(java.util.Calendar.DAY_OF_MONTH));
  }

  /**
   * Quartz holds a holiday as the start of its day in the zone that the calendar had when it was
   * added. If the zone was set afterwards, that was the JVM's.
   */
  private static LocalDate toHolidayDate(Instant startOfDay, ZoneId calendarZone) {
    for (ZoneId zone : List.of(calendarZone, ZoneId.systemDefault())) {
      ZonedDateTime time = startOfDay.atZone(zone);
      if (time.toLocalTime().equals(time.toLocalDate().atStartOfDay(zone).toLocalTime())) {
        return time.toLocalDate();
      }
    }
    throw new IllegalArgumentException(
        "The holiday at %s does not start a day in %s. Give a HolidayCalendar its zone before its dates."
            .formatted(startOfDay, calendarZone));
  }

  private static <T> Set<T> toSet(Stream<T> values) {
    return values.collect(Collectors.toSet());
  }
}
