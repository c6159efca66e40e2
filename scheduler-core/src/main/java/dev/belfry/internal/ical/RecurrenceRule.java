package dev.belfry.internal.ical;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An {@code RRULE} with at most one instance per day (RFC 5545, section 3.3.10). Each {@code BY}
 * part is evaluated as a filter on the days of a period, which is equivalent to the RFC's table of
 * expansions and limits.
 */
final class RecurrenceRule {
  private static final int MAX_NUMBER = 999_999;

  private final Property source;

  /** The parts that the constructor has not consumed yet. */
  private final Map<String, String> parts = new HashMap<>();

  private final LocalDateTime start;
  private final ChronoUnit frequency;
  private final int interval;
  private final int maxCount;
  private final @Nullable DateValue until;
  private final DayOfWeek weekStart;
  private final TemporalField weekOfYear;
  private final LocalTime timeOfDay;
  private final Set<Integer> months;
  private final Set<Integer> weekNumbers;
  private final Set<Integer> yearDays;
  private final Set<Integer> monthDays;
  private final Set<Integer> setPositions;

  /** The ordinals of each weekday in {@code BYDAY}; 0 stands for every such weekday. */
  private final Map<DayOfWeek, Set<Integer>> weekdays = new HashMap<>();

  RecurrenceRule(Property source, DateValue eventStart) {
    this.source = source;
    start = eventStart.local();
    for (String part : source.value().toUpperCase(Locale.ROOT).split(";", -1)) {
      String[] pair = part.split("=", 2);
      require(
          part.isEmpty() || (pair.length == 2 && parts.put(pair[0], pair[1]) == null),
          "has a malformed or repeated part");
    }
    frequency =
        switch (String.valueOf(parts.remove("FREQ"))) {
          case "DAILY" -> ChronoUnit.DAYS;
          case "WEEKLY" -> ChronoUnit.WEEKS;
          case "MONTHLY" -> ChronoUnit.MONTHS;
          case "YEARLY" -> ChronoUnit.YEARS;
          default -> throw source.newError("must repeat daily, weekly, monthly or yearly");
        };
    require(!parts.containsKey("COUNT") || !parts.containsKey("UNTIL"), "has COUNT and UNTIL");
    interval = takeNumber("INTERVAL", 1, MAX_NUMBER, 1);
    maxCount = takeNumber("COUNT", 1, MAX_NUMBER, Integer.MAX_VALUE);
    String untilText = parts.remove("UNTIL");
    until = untilText == null ? null : DateValue.parse(untilText, source);
    String weekStartText = parts.remove("WKST");
    weekStart = weekStartText == null ? DayOfWeek.MONDAY : parseWeekday(weekStartText);
    weekOfYear = WeekFields.of(weekStart, 4).weekOfWeekBasedYear();
    LocalTime time =
        LocalTime.of(
            takeNumber("BYHOUR", 0, 23, start.getHour()),
            takeNumber("BYMINUTE", 0, 59, start.getMinute()),
            takeNumber("BYSECOND", 0, 59, start.getSecond()));
    timeOfDay = eventStart.isDate() ? LocalTime.MIDNIGHT : time;
    months = takeNumbers("BYMONTH", 1, 12);
    weekNumbers = takeNumbers("BYWEEKNO", -53, 53);
    yearDays = takeNumbers("BYYEARDAY", -366, 366);
    monthDays = takeNumbers("BYMONTHDAY", -31, 31);
    setPositions = takeNumbers("BYSETPOS", -366, 366);
    takeItems("BYDAY").forEach(this::addWeekday);
    require(parts.isEmpty(), "has the unsupported parts " + parts.keySet());
    require(
        frequency == ChronoUnit.YEARS || (weekNumbers.isEmpty() && yearDays.isEmpty()),
        "has BYWEEKNO or BYYEARDAY without FREQ=YEARLY");
    require(
        frequency != ChronoUnit.WEEKS || monthDays.isEmpty(), "has BYMONTHDAY with FREQ=WEEKLY");
    // The RFC does not specify the period to which a week that spans two years belongs.
    require(
        weekNumbers.isEmpty() || (interval == 1 && setPositions.isEmpty()),
        "has BYWEEKNO with INTERVAL or BYSETPOS, which is not supported");
    applyDefaultsFromStart();
  }

  @Nullable DateValue getUntil() {
    return until;
  }

  /** Returns the instances after the event's start, up to {@code last}. Ignores {@code UNTIL}. */
  Stream<LocalDateTime> streamInstances(LocalDate last) {
    LocalDate firstPeriod =
        switch (frequency) {
          case YEARS -> start.toLocalDate().withDayOfYear(1);
          case MONTHS -> start.toLocalDate().withDayOfMonth(1);
          case WEEKS -> start.toLocalDate().with(TemporalAdjusters.previousOrSame(weekStart));
          default -> start.toLocalDate();
        };
    return Stream.iterate(
            firstPeriod, day -> !day.isAfter(last), day -> day.plus(interval, frequency))
        .flatMap(this::streamMatchingDays)
        .filter(day -> !day.isAfter(last))
        .map(timeOfDay::atDate)
        .filter(start::isBefore)
        .limit(maxCount - 1L); // The start counts as the first instance.
  }

  private Stream<LocalDate> streamMatchingDays(LocalDate periodStart) {
    List<LocalDate> days = new ArrayList<>();
    LocalDate periodEnd = periodStart.plus(1, frequency);
    for (LocalDate day = periodStart; day.isBefore(periodEnd); day = day.plusDays(1)) {
      if (matches(day)) {
        days.add(day);
      }
    }
    return IntStream.range(0, days.size())
        .filter(index -> matchesOrdinal(setPositions, index + 1, days.size()))
        .mapToObj(days::get);
  }

  private boolean matches(LocalDate day) {
    return matchesOrdinal(months, day.getMonthValue(), 12)
        && matchesOrdinal(monthDays, day.getDayOfMonth(), day.lengthOfMonth())
        && matchesOrdinal(yearDays, day.getDayOfYear(), day.lengthOfYear())
        && (weekdays.isEmpty() || matchesWeekday(day))
        && (weekNumbers.isEmpty()
            || matchesOrdinal(
                weekNumbers, day.get(weekOfYear), (int) day.range(weekOfYear).getMaximum()));
  }

  private boolean matchesWeekday(LocalDate day) {
    Set<Integer> ordinals = weekdays.get(day.getDayOfWeek());
    if (ordinals == null) {
      return false;
    }
    boolean isWithinMonth = frequency == ChronoUnit.MONTHS || !months.isEmpty();
    int dayNumber = isWithinMonth ? day.getDayOfMonth() : day.getDayOfYear();
    int dayCount = isWithinMonth ? day.lengthOfMonth() : day.lengthOfYear();
    int ordinal = (dayNumber + 6) / 7;
    return ordinals.contains(0)
        || matchesOrdinal(ordinals, ordinal, ordinal + (dayCount - dayNumber) / 7);
  }

  /** An empty set matches everything, and a negative value counts back from {@code count}. */
  private static boolean matchesOrdinal(Set<Integer> values, int ordinal, int count) {
    return values.isEmpty() || values.contains(ordinal) || values.contains(ordinal - count - 1);
  }

  private void applyDefaultsFromStart() {
    if (!weekdays.isEmpty() || !yearDays.isEmpty() || !monthDays.isEmpty()) {
      return;
    }
    if (frequency == ChronoUnit.WEEKS || !weekNumbers.isEmpty()) {
      weekdays.put(start.getDayOfWeek(), Set.of(0));
    } else if (frequency != ChronoUnit.DAYS) {
      monthDays.add(start.getDayOfMonth());
      if (frequency == ChronoUnit.YEARS && months.isEmpty()) {
        months.add(start.getMonthValue());
      }
    }
  }

  private void addWeekday(String item) {
    int nameIndex = Math.max(0, item.length() - 2);
    int ordinal = nameIndex == 0 ? 0 : parseNumber("BYDAY", item.substring(0, nameIndex), -53, 53);
    require(
        ordinal == 0 || (frequency.compareTo(ChronoUnit.MONTHS) >= 0 && weekNumbers.isEmpty()),
        "has a numbered BYDAY, which needs FREQ=MONTHLY or YEARLY and no BYWEEKNO");
    weekdays
        .computeIfAbsent(parseWeekday(item.substring(nameIndex)), _ -> new HashSet<>())
        .add(ordinal);
  }

  private DayOfWeek parseWeekday(String name) {
    return Stream.of(DayOfWeek.values())
        .filter(day -> day.name().substring(0, 2).equals(name))
        .findAny()
        .orElseThrow(() -> source.newError("has an unknown weekday"));
  }

  private List<String> takeItems(String name) {
    String list = parts.remove(name);
    return list == null ? List.of() : Stream.of(list.split(",", -1)).map(String::strip).toList();
  }

  private Set<Integer> takeNumbers(String name, int min, int max) {
    Set<Integer> numbers = new HashSet<>();
    takeItems(name).forEach(item -> numbers.add(parseNumber(name, item, min, max)));
    return numbers;
  }

  private int takeNumber(String name, int min, int max, int defaultValue) {
    Set<Integer> numbers = takeNumbers(name, min, max);
    require(numbers.size() <= 1, "must have one value for " + name);
    return numbers.isEmpty() ? defaultValue : numbers.iterator().next();
  }

  /** A range with a negative {@code min} holds ordinals, which exclude 0. */
  private int parseNumber(String name, String text, int min, int max) {
    int number = text.matches("[+-]?\\d{1,9}") ? Integer.parseInt(text) : Integer.MIN_VALUE;
    if (number < min || number > max || (min < 0 && number == 0)) {
      throw source.newError(
          "must have a %s from %s to %s%s".formatted(name, min, max, min < 0 ? ", except 0" : ""));
    }
    return number;
  }

  private void require(boolean condition, String cause) {
    if (!condition) {
      throw source.newError(cause);
    }
  }
}
