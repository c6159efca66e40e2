package dev.belfry.trigger;

import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;

import dev.belfry.internal.trigger.CalendarReader;
import dev.belfry.internal.trigger.TimeZones;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Exclusion;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.quartz.impl.calendar.BaseCalendar;

/**
 * A calendar of working days in one zone. It excludes holidays, and weekend days other than those
 * named as working days. Like Quartz's calendars it is mutable and not thread-safe, and a change
 * takes effect when it is added to the scheduler again.
 */
public final class BusinessCalendar extends BaseCalendar {
  private static final long serialVersionUID = 1;

  private Exclusion.Business days;

  /** A calendar with Saturday and Sunday as its weekend, and no holidays. */
  public BusinessCalendar(ZoneId zone) {
    super(TimeZones.toTimeZone(zone));
    days = new Exclusion.Business(Set.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY), Set.of(), Set.of());
  }

  /** Replaces the weekend, which may be no days at all. */
  public BusinessCalendar weekend(DayOfWeek... weekend) {
    days =
        new Exclusion.Business(
            Set.copyOf(List.of(weekend)), getHolidays(), getWorkdays(), getLastCoveredDate());
    return this;
  }

  /** Adds holidays. Throws {@link IllegalArgumentException} if one is also a working day. */
  public BusinessCalendar holidays(LocalDate... dates) {
    return holidays(List.of(dates));
  }

  /** Adds holidays, such as those that {@link ICalendarHolidays} has read. */
  public BusinessCalendar holidays(Collection<LocalDate> dates) {
    days =
        new Exclusion.Business(
            getWeekend(), union(getHolidays(), dates), getWorkdays(), getLastCoveredDate());
    return this;
  }

  /** Adds weekend days that are worked. Throws {@link IllegalArgumentException} for a holiday. */
  public BusinessCalendar workdays(LocalDate... dates) {
    return workdays(List.of(dates));
  }

  /** Adds weekend days that are worked. */
  public BusinessCalendar workdays(Collection<LocalDate> dates) {
    days =
        new Exclusion.Business(
            getWeekend(), getHolidays(), union(getWorkdays(), dates), getLastCoveredDate());
    return this;
  }

  /** Adds the holidays and working days that {@link ICalendarHolidays#readDays} has returned. */
  public BusinessCalendar importedDays(Collection<ImportedDay> imported) {
    Map<Boolean, List<LocalDate>> dates =
        imported.stream()
            .collect(partitioningBy(ImportedDay::isWorkday, mapping(ImportedDay::date, toList())));
    days =
        new Exclusion.Business(
            getWeekend(),
            union(getHolidays(), dates.getOrDefault(false, List.of())),
            union(getWorkdays(), dates.getOrDefault(true, List.of())),
            getLastCoveredDate());
    return this;
  }

  /**
   * States the last date whose holidays are known; null, the default, for no limit. An alert is
   * raised 30 days before it. A trigger fires no occurrence after it until it has been extended.
   */
  public BusinessCalendar lastCoveredDate(@Nullable LocalDate date) {
    days = new Exclusion.Business(getWeekend(), getHolidays(), getWorkdays(), date);
    return this;
  }

  public @Nullable LocalDate getLastCoveredDate() {
    return days.lastCoveredDate();
  }

  public Set<DayOfWeek> getWeekend() {
    return days.weekend();
  }

  public Set<LocalDate> getHolidays() {
    return days.holidays();
  }

  public Set<LocalDate> getWorkdays() {
    return days.workdays();
  }

  @Override
  public boolean isTimeIncluded(long time) {
    return toDefinition().includes(Instant.ofEpochMilli(time));
  }

  /** The first included time at or after {@code time} or, as in Quartz, 0 if there is none. */
  @Override
  public long getNextIncludedTime(long time) {
    Instant next = toDefinition().nextIncluded(Instant.ofEpochMilli(time));
    return next == null ? 0 : next.toEpochMilli();
  }

  private CalendarDefinition toDefinition() {
    return CalendarReader.read(
        "business", this, link -> link instanceof BusinessCalendar business ? business.days : null);
  }

  private static Set<LocalDate> union(Set<LocalDate> existing, Collection<LocalDate> added) {
    Set<LocalDate> all = new HashSet<>(existing);
    all.addAll(added);
    return all;
  }
}
