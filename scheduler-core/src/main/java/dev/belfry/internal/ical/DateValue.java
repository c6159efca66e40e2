package dev.belfry.internal.ical;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code DATE} or {@code DATE-TIME} value.
 *
 * @param local the value as written; midnight for a date
 * @param zoneName the {@code TZID}, "UTC" for a {@code Z} suffix, or null for a date or local time
 */
record DateValue(LocalDateTime local, boolean isDate, @Nullable String zoneName, Property source) {
  private static final Pattern FORMAT =
      Pattern.compile("(\\d{4})-?(\\d\\d)-?(\\d\\d)(?:T(\\d\\d):?(\\d\\d):?(\\d\\d)(Z)?)?");

  private static final Pattern UTC_NAME =
      Pattern.compile("(?i)(?:.*/)?utc|.*coordinated universal time");

  static List<DateValue> parseList(Property property) {
    return Stream.of(property.value().split(",", -1)).map(text -> parse(text, property)).toList();
  }

  static DateValue parse(String text, Property source) {
    Matcher parts = FORMAT.matcher(text.strip().toUpperCase(Locale.ROOT));
    if (!parts.matches()) {
      throw source.newError("is not a date or date-time; periods are not supported");
    }
    try {
      LocalDate date = LocalDate.of(toInt(parts, 1), toInt(parts, 2), toInt(parts, 3));
      if (parts.group(4) == null) {
        return new DateValue(date.atStartOfDay(), true, null, source);
      }
      int second = toInt(parts, 6) == 60 ? 59 : toInt(parts, 6); // A leap second.
      return new DateValue(
          date.atTime(toInt(parts, 4), toInt(parts, 5), second),
          false,
          parts.group(7) != null ? "UTC" : source.parameters().get("TZID"),
          source);
    } catch (DateTimeException e) {
      throw source.newError("is not a date: " + e.getMessage());
    }
  }

  private static int toInt(Matcher parts, int group) {
    return Integer.parseInt(parts.group(group));
  }

  boolean isUtc() {
    ZoneId zone = findZone();
    return zone != null && zone.normalized().equals(ZoneOffset.UTC);
  }

  /** Returns null if there is no {@code TZID}, or if it does not end in an IANA zone id. */
  @Nullable ZoneId findZone() {
    if (zoneName == null) {
      return null;
    }
    if (UTC_NAME.matcher(zoneName).matches()) {
      return ZoneOffset.UTC;
    }
    // Some producers add a prefix, as in /mozilla.org/20070129_1/Europe/Berlin.
    List<String> segments = List.of(zoneName.split("/", -1));
    for (int index = Math.max(0, segments.size() - 3); index < segments.size(); index++) {
      try {
        return ZoneId.of(String.join("/", segments.subList(index, segments.size())));
      } catch (DateTimeException _) {
        // Try a shorter suffix.
      }
    }
    return null;
  }

  ZoneId requireZone() {
    ZoneId zone = findZone();
    if (zone == null) {
      throw source.newError(
          "has the unknown TZID '" + zoneName + "', and the event also uses another time zone");
    }
    return zone;
  }
}
