package dev.belfry.server.document;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.YEAR;

import dev.belfry.client.document.TextNormalizer;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.time.temporal.TemporalQuery;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses dates and times in the formats that are unambiguous in every locale. Each method throws
 * {@link IllegalArgumentException} for any other text.
 */
public final class Dates {
  private static final String MONTH_NAME = "[MMMM][MMM['t']]['.']";
  private static final String DAY_FIRST = "d['st']['nd']['rd']['th']['.'][ ][-]" + MONTH_NAME;
  private static final String MONTH_FIRST = MONTH_NAME + "[ ][-]d['st']['nd']['rd']['th']";

  private static final DateTimeFormatter TIME =
      createAlternatives(createClock("h", "[ ]a"), createClock("H", ""));

  private static final DateTimeFormatter DATE =
      createAlternatives(
          createDate("", "-M-d"),
          createDate("", "/M/d"),
          createDate("", ".M.d"),
          createDate("", "年M月d[日]"),
          createDate("[EEE[,] ]" + DAY_FIRST + "[,][ ][-]", ""),
          createDate(MONTH_FIRST + "[,][ ][-]", ""),
          createDate("", "MMdd"));

  private static final DateTimeFormatter OFFSET =
      createAlternatives(
          createBuilder().appendPattern("['UTC']['GMT']").appendOffset("+HHMMss", "Z"),
          createBuilder().appendPattern("['UTC']['GMT']").appendOffset("+H:mm:ss", "Z"),
          createBuilder().appendOffset("+HHMM", "UTC"),
          createBuilder().appendOffset("+HHMM", "GMT"));

  private static final DateTimeFormatter TIME_SUFFIX =
      createAlternatives(
          Stream.of("'T'", "[,] ")
              .flatMap(separator ->
                  Stream.of(createClock(separator + "h", "[ ]a"), createClock(separator + "H", "")))
              .map(clock -> clock.appendPattern("[ ]").append(OFFSET))
              .toArray(DateTimeFormatterBuilder[]::new));

  private static final DateTimeFormatter DATE_TIME =
      build(createBuilder().append(DATE).append(TIME_SUFFIX));

  private static final DateTimeFormatter MONTH_DAY =
      createAlternatives(
          createBuilder().appendPattern("[--]M-d"),
          createBuilder().appendPattern(DAY_FIRST),
          createBuilder().appendPattern(MONTH_FIRST));

  private static final String DATE_EXAMPLE =
      "a date such as 2026-12-25, or a time such as 2026-12-25 09:30."
          + " A date in digits starts with the year, as it could otherwise have the day or the month first";

  private Dates() {}

  /** A date, and the time of day and offset that follow it, if any. */
  private record Parsed(LocalDate date, @Nullable LocalTime time, @Nullable ZoneOffset offset) {
    static Parsed from(TemporalAccessor fields) {
      return new Parsed(
          LocalDate.from(fields),
          fields.query(TemporalQueries.localTime()),
          fields.query(TemporalQueries.offset()));
    }
  }

  public static LocalDate date(String text) {
    Parsed parsed = parse(text, DATE_TIME, Parsed::from, DATE_EXAMPLE);
    // Spreadsheets add midnight to a date.
    if (parsed.time != null
        && !(parsed.time.equals(LocalTime.MIDNIGHT)
            && (parsed.offset == null || parsed.offset.equals(ZoneOffset.UTC)))) {
      throw createError(text, "has a time of day, but a date such as 2026-12-25 is expected");
    }
    return parsed.date;
  }

  /** A day of every year, such as {@code Dec 25} or {@code 12-25}. */
  public static MonthDay monthDay(String text) {
    MonthDay day = parse(text, MONTH_DAY, MonthDay::from, "a date such as Dec 25");
    if (TextNormalizer.normalize(text).matches("\\d+-\\d+")
        && day.getDayOfMonth() <= 12
        && day.getDayOfMonth() != day.getMonthValue()) {
      throw createError(text, "may have the day or the month first. Name the month, as in Dec 25");
    }
    return day;
  }

  public static LocalTime time(String text) {
    return parse(text, TIME, LocalTime::from, "a time of day such as 09:30");
  }

  /** A date alone is the start of that day. With no offset, the time is in {@code zone}. */
  public static Instant instant(String text, ZoneId zone) {
    Parsed parsed = parse(text, DATE_TIME, Parsed::from, DATE_EXAMPLE);
    if (parsed.time == null) {
      return parsed.date.atStartOfDay(zone).toInstant();
    }
    LocalDateTime local = parsed.date.atTime(parsed.time);
    List<ZoneOffset> offsets =
        parsed.offset != null ? List.of(parsed.offset) : zone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      String problem = offsets.isEmpty() ? "is skipped" : "happens twice";
      throw createError(text, problem + " in " + zone + ", as the clocks change. Add an offset");
    }
    return local.toInstant(offsets.getFirst());
  }

  /** As {@link #instant}, but a date alone includes all of that day. */
  public static Instant end(String text, ZoneId zone) {
    Parsed parsed = parse(text, DATE_TIME, Parsed::from, DATE_EXAMPLE);
    return parsed.time != null
        ? instant(text, zone)
        : parsed.date.plusDays(1).atStartOfDay(zone).toInstant().minusMillis(1);
  }

  /**
   * A day's name, or a range such as {@code mon-fri}. Numbers differ by country, so are refused.
   */
  public static Set<DayOfWeek> weekdays(String text) {
    String[] bounds =
        TextNormalizer.normalize(text).toLowerCase(Locale.ROOT).split(" ?(-|–|\\.\\.| to ) ?", 2);
    DayOfWeek day = parseWeekday(bounds[0]);
    DayOfWeek last = parseWeekday(bounds[bounds.length - 1]);
    Set<DayOfWeek> days = EnumSet.of(last);
    for (; day != last; day = day.plus(1)) {
      days.add(day);
    }
    return days;
  }

  /** ISO-8601 with the zone's offset, always with seconds. */
  public static String format(Instant time, ZoneId zone) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atZone(zone));
  }

  private static DayOfWeek parseWeekday(String prefix) {
    return Stream.of(DayOfWeek.values())
        .filter(
            day -> prefix.length() >= 3 && TextNormalizer.formatConstant(day).startsWith(prefix))
        .findFirst()
        .orElseThrow(() -> createError(prefix, "is not a day of the week such as mon or Monday"));
  }

  private static <T> T parse(
      String text, DateTimeFormatter format, TemporalQuery<T> query, String expected) {
    try {
      return format.parse(TextNormalizer.normalize(text), query);
    } catch (DateTimeException e) {
      throw createError(text, "does not exist, or is not " + expected);
    }
  }

  private static IllegalArgumentException createError(String text, String problem) {
    return new IllegalArgumentException(TextNormalizer.quote(text) + " " + problem);
  }

  private static DateTimeFormatterBuilder createDate(String beforeYear, String afterYear) {
    return createBuilder().appendPattern(beforeYear).appendValue(YEAR, 4).appendPattern(afterYear);
  }

  private static DateTimeFormatterBuilder createClock(String hourPattern, String suffixPattern) {
    return createBuilder()
        .appendPattern(hourPattern + ":mm")
        .optionalStart()
        .appendPattern(":ss")
        .appendFraction(NANO_OF_SECOND, 0, 9, true)
        .optionalEnd()
        .appendPattern(suffixPattern);
  }

  /** Each alternative is optional, so the query of a parse must require its fields. */
  private static DateTimeFormatter createAlternatives(DateTimeFormatterBuilder... alternatives) {
    DateTimeFormatterBuilder builder = createBuilder();
    Stream.of(alternatives).map(Dates::build).forEach(builder::appendOptional);
    return build(builder);
  }

  private static DateTimeFormatterBuilder createBuilder() {
    return new DateTimeFormatterBuilder().parseCaseInsensitive();
  }

  private static DateTimeFormatter build(DateTimeFormatterBuilder builder) {
    return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
  }
}
