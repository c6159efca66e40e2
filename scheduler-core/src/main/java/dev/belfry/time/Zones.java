package dev.belfry.time;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Parses time zone names from user input. */
public final class Zones {
  /** UTC, in the spelling that plans use. */
  public static final ZoneId UTC = ZoneId.of("UTC");

  private static final int MAX_NAME_LENGTH = 64;

  private static final int MAX_EDIT_DISTANCE = 2;

  private Zones() {}

  /**
   * Parses a region such as {@code Europe/Berlin} or an offset such as {@code +08:00}, in any
   * letter case. Abbreviations such as {@code CST} are refused, since they stand for several zones.
   *
   * @throws IllegalArgumentException for an unknown zone, suggesting the nearest name
   */
  public static ZoneId parse(String name) {
    String input = name.strip();
    if (input.length() > MAX_NAME_LENGTH) {
      throw new IllegalArgumentException(
          "Unknown time zone '" + input.substring(0, MAX_NAME_LENGTH) + "...'");
    }
    ZoneId zone = findExact(input);
    if (zone != null) {
      return zone;
    }
    String lower = input.toLowerCase(Locale.ROOT);
    String nearest = "";
    int minDistance = Integer.MAX_VALUE;
    for (String id : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
      String known = id.toLowerCase(Locale.ROOT);
      if (known.equals(lower)) {
        return ZoneId.of(id);
      }
      String city = known.substring(known.lastIndexOf('/') + 1);
      String typedCity = lower.substring(lower.lastIndexOf('/') + 1);
      // A match on the city alone ranks below an equally close match on the whole id.
      int distance =
          Math.min(
              2 * computeEditDistance(lower, known), 2 * computeEditDistance(typedCity, city) + 1);
      if (distance < minDistance) {
        minDistance = distance;
        nearest = id;
      }
    }
    zone = findExact(input.toUpperCase(Locale.ROOT));
    if (zone != null) {
      return zone;
    }
    boolean near = input.length() > 4 && minDistance <= 2 * MAX_EDIT_DISTANCE + 1;
    throw new IllegalArgumentException(
        "Unknown time zone '"
            + input
            + (near
                ? "'. Did you mean '" + nearest + "'?"
                : "'. Give a region such as Europe/Berlin, or an offset such as +08:00."));
  }

  /** Gives UTC one spelling, so that equal plans are stored as equal text. */
  static ZoneId canonicalize(ZoneId zone) {
    return zone.equals(ZoneOffset.UTC) ? UTC : zone;
  }

  private static @Nullable ZoneId findExact(String id) {
    try {
      return canonicalize(ZoneId.of(id.replaceFirst("([+-])(\\d:)", "$10$2")));
    } catch (DateTimeException unknown) {
      return null;
    }
  }

  /** The Levenshtein distance. */
  private static int computeEditDistance(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int changed = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(changed, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
