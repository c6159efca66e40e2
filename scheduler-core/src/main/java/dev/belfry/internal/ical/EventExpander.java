package dev.belfry.internal.ical;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Expands the events of one file to the dates that they cover, within limits for the whole file.
 *
 * <p>Instances are computed in the local time of the event's {@code DTSTART}. Those of an event in
 * UTC are then converted to the calendar's zone; all others keep their local dates.
 */
public final class EventExpander {
  private static final LocalDate LAST_RECURRENCE = LocalDate.of(2099, 12, 31);
  private static final int MAX_DAYS = 100_000;
  private static final int MAX_RULES = 500;

  /** Bounds the time spent on rules that start centuries ago and rarely match. */
  private static final long MAX_SCANNED_DAYS = 50_000_000;

  private final ZoneId calendarZone;
  private int dayCount;
  private int ruleCount;
  private long scannedDayCount;

  public EventExpander(ZoneId calendarZone) {
    this.calendarZone = calendarZone;
  }

  /** Returns the dates that {@code event} covers, or throws {@link IllegalArgumentException}. */
  public SortedSet<LocalDate> expand(Event event) {
    Property start = event.find("DTSTART");
    if (start == null) {
      throw event.newError("has no DTSTART");
    }
    if (!event.getAll("EXRULE").isEmpty()) {
      throw event.newError("has an EXRULE; list the dates with EXDATE instead");
    }
    return new Expansion(event, DateValue.parse(start.value(), start)).collectDates();
  }

  private void countDay() {
    if (++dayCount > MAX_DAYS) {
      throw new IllegalArgumentException("its events cover more than " + MAX_DAYS + " days");
    }
  }

  private static LocalDateTime convert(LocalDateTime time, ZoneId from, ZoneId to) {
    return time.atZone(from).withZoneSameInstant(to).toLocalDateTime();
  }

  private final class Expansion {
    private final Event event;
    private final DateValue start;
    private final boolean isUtc;
    private final Duration duration;
    private final Set<LocalDate> excludedDates = new HashSet<>();
    private final Set<LocalDateTime> excludedTimes = new HashSet<>();
    private final SortedSet<LocalDate> dates = new TreeSet<>();

    Expansion(Event event, DateValue start) {
      this.event = event;
      this.start = start;
      isUtc = start.isUtc();
      duration = computeDuration();
    }

    SortedSet<LocalDate> collectDates() {
      List<Property> exclusions = new ArrayList<>(event.getAll("EXDATE"));
      exclusions.addAll(event.getOverriddenInstances());
      exclusions.forEach(property -> DateValue.parseList(property).forEach(this::exclude));
      addInstance(start.local());
      for (Property property : event.getAll("RDATE")) {
        for (DateValue value : DateValue.parseList(property)) {
          addInstance(
              value.isDate() && isUtc
                  ? convert(value.local(), calendarZone, ZoneOffset.UTC)
                  : toEventTime(value));
        }
      }
      event.getAll("RRULE").forEach(this::addRecurrences);
      return dates;
    }

    private void exclude(DateValue value) {
      countDay();
      if (value.isDate() || start.isDate()) {
        excludedDates.add(toEventTime(value).toLocalDate());
      } else {
        excludedTimes.add(toEventTime(value));
      }
    }

    private void addRecurrences(Property property) {
      RecurrenceRule rule = new RecurrenceRule(property, start);
      DateValue until = rule.getUntil();
      LocalDate last = LAST_RECURRENCE;
      if (until != null && until.local().getYear() < last.getYear()) {
        last = until.local().toLocalDate().plusDays(2); // Two zones differ by less than two days.
      }
      scannedDayCount += Math.max(0, ChronoUnit.DAYS.between(start.local().toLocalDate(), last));
      if (++ruleCount > MAX_RULES || scannedDayCount > MAX_SCANNED_DAYS) {
        throw new IllegalArgumentException(
            "it has more than %s recurrence rules, or they span more than %s days in total"
                .formatted(MAX_RULES, MAX_SCANNED_DAYS));
      }
      rule.streamInstances(last)
          .takeWhile(until == null ? _ -> true : createUntilPredicate(until))
          .forEach(this::addInstance);
    }

    /** Where {@code until} has several interpretations, an instance between them is an error. */
    private Predicate<LocalDateTime> createUntilPredicate(DateValue until) {
      if (until.isDate()) {
        return time -> !toCalendarTime(time).toLocalDate().isAfter(until.local().toLocalDate());
      }
      List<LocalDateTime> bounds;
      if (until.isUtc() && start.zoneName() != null && start.findZone() == null) {
        bounds = List.of(until.local().minusHours(12), until.local().plusHours(14));
      } else if (start.isDate() && !isMidnight(toEventTime(until))) {
        bounds = List.of(until.local(), toEventTime(until));
      } else {
        bounds = List.of(toEventTime(until));
      }
      return time -> {
        if (time.isAfter(bounds.getFirst()) != time.isAfter(bounds.getLast())) {
          throw until
              .source()
              .newError(
                  "has an UNTIL that may or may not include %s; write UNTIL as a date"
                      .formatted(time.toLocalDate()));
        }
        return !time.isAfter(bounds.getFirst());
      };
    }

    private void addInstance(LocalDateTime time) {
      countDay();
      LocalDate date = toCalendarTime(time).toLocalDate();
      if (excludedTimes.contains(time) || excludedDates.contains(date)) {
        return;
      }
      // The end is exclusive, but an event always covers its first day.
      dates.add(date);
      LocalDateTime end = toCalendarTime(time.plus(duration));
      for (date = date.plusDays(1); date.atStartOfDay().isBefore(end); date = date.plusDays(1)) {
        countDay();
        dates.add(date);
      }
    }

    private Duration computeDuration() {
      Property end = event.find("DTEND");
      Property declared = event.find("DURATION");
      Duration result = declared == null ? Duration.ZERO : parseDuration(declared);
      if (end != null) {
        Duration untilEnd =
            Duration.between(start.local(), toEventTime(DateValue.parse(end.value(), end)));
        if (declared != null && !untilEnd.equals(result)) {
          throw event.newError("has a DTEND and a DURATION that differ");
        }
        result = untilEnd;
      }
      if (result.isNegative()) {
        throw event.newError("ends before it starts");
      }
      if (result.toDays() > MAX_DAYS) {
        throw event.newError("covers more than " + MAX_DAYS + " days");
      }
      return result;
    }

    private static Duration parseDuration(Property property) {
      String text = property.value().toUpperCase(Locale.ROOT);
      try {
        return text.endsWith("W")
            ? Duration.parse(text.replace('W', 'D')).multipliedBy(7)
            : Duration.parse(text);
      } catch (DateTimeParseException | ArithmeticException e) {
        throw property.newError("is not a duration");
      }
    }

    private LocalDateTime toEventTime(DateValue value) {
      if (value.zoneName() == null || value.zoneName().equals(start.zoneName())) {
        return value.local();
      }
      if (start.zoneName() != null) {
        return convert(value.local(), value.requireZone(), start.requireZone());
      }
      // For an all-day event, producers write a date as midnight either in UTC or in their zone.
      boolean isDateInUtc = start.isDate() && isMidnight(value.local());
      return value.isUtc() && !isDateInUtc
          ? convert(value.local(), ZoneOffset.UTC, calendarZone)
          : value.local();
    }

    private LocalDateTime toCalendarTime(LocalDateTime eventTime) {
      return isUtc ? convert(eventTime, ZoneOffset.UTC, calendarZone) : eventTime;
    }

    private static boolean isMidnight(LocalDateTime time) {
      return time.toLocalTime().equals(LocalTime.MIDNIGHT);
    }
  }
}
