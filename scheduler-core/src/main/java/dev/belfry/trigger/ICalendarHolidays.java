package dev.belfry.trigger;

import dev.belfry.internal.ical.Event;
import dev.belfry.internal.ical.EventExpander;
import dev.belfry.internal.ical.EventKinds;
import dev.belfry.internal.ical.ICalendarParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Reads holidays and working days from an iCalendar ({@code .ics}) file, for a {@link
 * BusinessCalendar}. An event covers each day that it overlaps. Recurring events are expanded to
 * the end of 2099, with their added, excluded, moved and cancelled instances. Nothing is fetched
 * over the network.
 *
 * <p>Each method throws {@link IllegalArgumentException} if the file is not valid UTF-8, has a date
 * that cannot be interpreted, is larger than 4 MB or covers more than 100,000 days. The {@code
 * zone} determines the date of a time in UTC; any other date is taken as written.
 */
public final class ICalendarHolidays {
  private static final int MAX_BYTES = 4 << 20;
  private static final int MAX_LISTED_DATES = 100;

  /** The terms by which English and Chinese feeds name a working day in a summary. */
  private static final Pattern WORKDAY_SUMMARY =
      Pattern.compile(
          "(?i)(?<!non[- ]?|not a |no )\\bwork(ing)?[- ]?day\\b|[补補]班|(?<![不停止])上班|[(（]班[)）]");

  private ICalendarHolidays() {}

  /**
   * Returns the days of every event. Throws if the file marks different kinds of event, or a
   * summary names a working day; use {@link #readDays} for such a file.
   */
  public static SortedSet<LocalDate> read(Path file, ZoneId zone) throws IOException {
    SortedSet<LocalDate> dates = new TreeSet<>();
    readDays(file, zone, HolidaySelection.DEFAULT).forEach(day -> dates.add(day.date()));
    return dates;
  }

  /** Returns the days of the events whose summary satisfies {@code summaryFilter}. */
  public static SortedSet<LocalDate> read(Path file, ZoneId zone, Predicate<String> summaryFilter)
      throws IOException {
    return parseFile(
        file,
        events -> {
          EventExpander expander = new EventExpander(zone);
          SortedSet<LocalDate> dates = new TreeSet<>();
          events.stream()
              .filter(event -> summaryFilter.test(event.getSummary()))
              .forEach(event -> dates.addAll(expander.expand(event)));
          return dates;
        });
  }

  /**
   * Returns the selected holidays and working days in ascending order, one for each date.
   *
   * @throws IllegalArgumentException listing the file's kinds of event, if a selector matches no
   *     event, or if there are several kinds and no holiday selector; also if a date is selected as
   *     both a holiday and a working day
   */
  public static List<ImportedDay> readDays(Path file, ZoneId zone, HolidaySelection selection)
      throws IOException {
    return parseFile(file, events -> selectDays(events, new EventExpander(zone), selection));
  }

  private static <T> T parseFile(Path file, Function<List<Event>, T> selector) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] content = in.readNBytes(MAX_BYTES + 1);
      if (content.length > MAX_BYTES) {
        throw new IllegalArgumentException("it is larger than 4 MB");
      }
      return selector.apply(ICalendarParser.parse(content));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Cannot read holidays from " + file + ": " + e.getMessage(), e);
    }
  }

  private static List<ImportedDay> selectDays(
      List<Event> events, EventExpander expander, HolidaySelection selection) {
    selection.holidays().forEach(selector -> requireMatch(selector, events));
    selection.workdays().forEach(selector -> requireMatch(selector, events));
    Map<LocalDate, Set<String>> holidays = new TreeMap<>();
    Map<LocalDate, Set<String>> workdays = new TreeMap<>();
    List<Event> holidayEvents = new ArrayList<>();
    Set<LocalDate> conflicts = new TreeSet<>();
    for (Event event : events) {
      List<EventSelector> matches =
          selection.holidays().stream().filter(selector -> selector.matches(event)).toList();
      if (selection.workdays().stream().anyMatch(selector -> selector.matches(event))) {
        addSummary(workdays, expander.expand(event), event);
      } else if (selection.holidays().isEmpty() || !matches.isEmpty()) {
        SortedSet<LocalDate> dates = expander.expand(event);
        dates.removeIf(selection.workedDates()::contains);
        addSummary(holidays, dates, event);
        if (!dates.isEmpty()) {
          holidayEvents.add(event);
        }
        if (WORKDAY_SUMMARY.matcher(event.getSummary()).find()
            && matches.stream().noneMatch(selector -> selector.property().equals("SUMMARY"))) {
          conflicts.addAll(dates);
        }
      }
    }
    if (selection.holidays().isEmpty()) {
      requireSingleKind(holidayEvents);
    }
    workdays.keySet().stream().filter(holidays::containsKey).forEach(conflicts::add);
    if (!conflicts.isEmpty()) {
      throw new IllegalArgumentException(
          "it marks selected holidays as working days, so select or list them as workdays: "
              + conflicts.stream().limit(MAX_LISTED_DATES).toList());
    }
    List<ImportedDay> days = new ArrayList<>();
    holidays.forEach(
        (date, texts) -> days.add(new ImportedDay(date, String.join(", ", texts), false)));
    workdays.forEach(
        (date, texts) -> days.add(new ImportedDay(date, String.join(", ", texts), true)));
    days.sort(Comparator.comparing(ImportedDay::date));
    return List.copyOf(days);
  }

  private static void addSummary(
      Map<LocalDate, Set<String>> summaries, Set<LocalDate> dates, Event event) {
    String summary = event.getSummary();
    dates.forEach(date -> summaries.computeIfAbsent(date, _ -> new LinkedHashSet<>()).add(summary));
  }

  private static void requireMatch(EventSelector selector, List<Event> events) {
    if (events.stream().noneMatch(selector::matches)) {
      SortedSet<String> names = EventKinds.findMarkingProperties(events);
      names.add(selector.property());
      throw new IllegalArgumentException(
          "no event has the " + selector + ". It has: " + EventKinds.describe(events, names));
    }
  }

  private static void requireSingleKind(List<Event> events) {
    SortedSet<String> names = EventKinds.findMarkingProperties(events);
    if (!names.isEmpty()) {
      throw new IllegalArgumentException(
          "it marks different kinds of event: "
              + EventKinds.describe(events, names)
              + ". Select which are holidays and which are workdays; the summary \"*\" selects all");
    }
  }
}
