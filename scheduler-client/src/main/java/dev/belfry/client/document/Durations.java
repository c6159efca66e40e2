package dev.belfry.client.document;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes lengths of time, such as {@code 90s}, {@code 1h30m} and {@code 2 days}. */
public final class Durations {
  private static final Pattern PART = Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?) ?([a-z]+) ?");
  private static final Pattern COUNTED = Pattern.compile("(\\d{1,9})? ?([a-z]+)");

  /** Each unit's spellings. The first is the one that is written. */
  private static final Map<ChronoUnit, List<String>> UNITS =
      Map.of(
          ChronoUnit.MILLIS, List.of("ms", "milli", "millisecond"),
          ChronoUnit.SECONDS, List.of("s", "sec", "second"),
          ChronoUnit.MINUTES, List.of("m", "min", "minute"),
          ChronoUnit.HOURS, List.of("h", "hr", "hour"),
          ChronoUnit.DAYS, List.of("d", "day"),
          ChronoUnit.WEEKS, List.of("w", "wk", "week"),
          ChronoUnit.MONTHS, List.of("mo", "month"),
          ChronoUnit.YEARS, List.of("y", "yr", "year"));

  private Durations() {}

  /** A whole number of one unit, for schedules that count on a calendar. */
  public record UnitCount(int count, ChronoUnit unit) {
    @Override
    public String toString() {
      return count + getSymbol(unit);
    }
  }

  /** Throws {@link IllegalArgumentException} for a bare number, whose unit would be a guess. */
  public static Duration parse(String typed) {
    String text = TextNormalizer.normalize(typed).toLowerCase(Locale.ROOT);
    try {
      if (text.startsWith("p")) {
        Duration iso = Duration.parse(text);
        if (iso.isNegative() || !Duration.ofMillis(iso.toMillis()).equals(iso)) {
          throw createParseError(typed);
        }
        return iso;
      }
      BigDecimal millis = BigDecimal.ZERO;
      Matcher part = PART.matcher(text);
      int at = 0;
      do {
        if (!part.region(at, text.length()).lookingAt()) {
          throw createParseError(typed);
        }
        ChronoUnit unit = parseUnit(part.group(2), typed);
        if (unit.compareTo(ChronoUnit.WEEKS) > 0) {
          throw new IllegalArgumentException(
              "months and years have no fixed length. Give days or, in a trigger, use 'interval'");
        }
        BigDecimal size = BigDecimal.valueOf(unit.getDuration().toMillis());
        millis = millis.add(new BigDecimal(part.group(1)).multiply(size));
        at = part.end();
      } while (at < text.length());
      return Duration.ofMillis(millis.longValueExact());
    } catch (ArithmeticException | DateTimeException e) {
      throw createParseError(typed);
    }
  }

  /** As {@link #parse}, where "M" could as well mean months. */
  public static Duration parsePeriod(String typed) {
    return parse(refuseCapitalM(typed));
  }

  public static UnitCount parseUnitCount(String typed) {
    Matcher match =
        COUNTED.matcher(TextNormalizer.normalize(refuseCapitalM(typed)).toLowerCase(Locale.ROOT));
    if (!match.matches()) {
      throw new IllegalArgumentException(
          "expected a whole number of one unit, such as '3 hours', not "
              + TextNormalizer.quote(typed));
    }
    int count = match.group(1) == null ? 1 : Integer.parseInt(match.group(1));
    return new UnitCount(count, parseUnit(match.group(2), typed));
  }

  public static String format(Duration duration) {
    StringBuilder text = new StringBuilder();
    long left = duration.toMillis();
    for (ChronoUnit unit : UNITS.keySet().stream().sorted(Comparator.reverseOrder()).toList()) {
      long size = unit.getDuration().toMillis();
      if (unit.compareTo(ChronoUnit.DAYS) <= 0 && left >= size) {
        text.append(left / size).append(getSymbol(unit));
        left %= size;
      }
    }
    return text.isEmpty() ? "0s" : text.toString();
  }

  private static String getSymbol(ChronoUnit unit) {
    return requireNonNull(UNITS.get(unit)).get(0);
  }

  private static String refuseCapitalM(String typed) {
    if (TextNormalizer.normalize(typed).matches("\\d+ ?M")) {
      throw new IllegalArgumentException(
          TextNormalizer.quote(typed)
              + " may be minutes or months. Write 'm', or the unit in full");
    }
    return typed;
  }

  private static ChronoUnit parseUnit(String word, String typed) {
    String single = word.length() > 2 ? word.replaceFirst("s$", "") : word;
    return UNITS.entrySet().stream()
        .filter(unit -> unit.getValue().contains(single))
        .map(Map.Entry::getKey)
        .findAny()
        .orElseThrow(() -> createParseError(typed));
  }

  private static IllegalArgumentException createParseError(String typed) {
    return new IllegalArgumentException(
        "expected a length of time with its unit, such as 500ms, 30s, 10m, 1h30m or 2d, not "
            + TextNormalizer.quote(typed));
  }
}
