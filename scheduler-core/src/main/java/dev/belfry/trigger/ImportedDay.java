package dev.belfry.trigger;

import java.time.LocalDate;

/**
 * A date that {@link ICalendarHolidays#readDays} has selected.
 *
 * @param summary the summaries of the events that cover the date, separated by commas
 * @param isWorkday true for a day that is worked, false for a holiday
 */
public record ImportedDay(LocalDate date, String summary, boolean isWorkday) {}
