package dev.belfry.trigger;

import java.time.LocalDate;
import java.util.List;
import java.util.Set;

/**
 * Specifies which events of an iCalendar file are holidays and which are working days. An event
 * that matches both lists is a working day. Each selector must match at least one event.
 *
 * @param holidays an event that matches one of these is a holiday. If the list is empty, every
 *     event that is not a working day is one, provided that the file marks them all as one kind
 * @param workdays an event that matches one of these is a working day
 * @param workedDates dates that are known to be worked, and so are never returned as holidays
 */
public record HolidaySelection(
    List<EventSelector> holidays, List<EventSelector> workdays, Set<LocalDate> workedDates) {
  /** No selectors: every event is a holiday, provided that all are of one kind. */
  public static final HolidaySelection DEFAULT =
      new HolidaySelection(List.of(), List.of(), Set.of());

  public HolidaySelection {
    holidays = List.copyOf(holidays);
    workdays = List.copyOf(workdays);
    workedDates = Set.copyOf(workedDates);
  }

  public HolidaySelection withHolidays(EventSelector... selectors) {
    return new HolidaySelection(List.of(selectors), workdays, workedDates);
  }

  public HolidaySelection withWorkdays(EventSelector... selectors) {
    return new HolidaySelection(holidays, List.of(selectors), workedDates);
  }

  public HolidaySelection withWorkedDates(Set<LocalDate> dates) {
    return new HolidaySelection(holidays, workdays, dates);
  }
}
