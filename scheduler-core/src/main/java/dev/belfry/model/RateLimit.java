package dev.belfry.model;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.text.Normalizer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** At most {@code count} starts in any window of one {@code unit}: a second, minute or hour. */
public record RateLimit(int count, ChronoUnit unit) {
  public static final int MAX_COUNT = 1_000_000;

  private static final Pattern SYNTAX =
      Pattern.compile(
          "(?i)\\h*(\\d{1,9})\\h*(?:/|per )\\h*([smh]|(?:sec|second|min|minute|hr|hour)s?)\\h*");

  public RateLimit {
    if (count < 1 || count > MAX_COUNT) {
      throw new IllegalArgumentException(
          "The count of a rate limit must be from 1 to " + MAX_COUNT + ", not " + count);
    }
    requireNonNull(unit, "The unit of the rate limit is missing");
    if (unit != ChronoUnit.SECONDS && unit != ChronoUnit.MINUTES && unit != ChronoUnit.HOURS) {
      throw new IllegalArgumentException(
          "The unit of a rate limit must be seconds, minutes or hours, not " + unit);
    }
  }

  public static RateLimit perSecond(int count) {
    return new RateLimit(count, ChronoUnit.SECONDS);
  }

  public static RateLimit perMinute(int count) {
    return new RateLimit(count, ChronoUnit.MINUTES);
  }

  public static RateLimit perHour(int count) {
    return new RateLimit(count, ChronoUnit.HOURS);
  }

  /** Reads {@code 5/s}, {@code 100/m} or {@code 1000/h}. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static RateLimit parse(String text) {
    Matcher match = SYNTAX.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC));
    if (!match.matches()) {
      throw new IllegalArgumentException("expected a rate such as 5/s, 100/m or 1000/h");
    }
    if (match.group(2).equals("M")) {
      throw new IllegalArgumentException(
          "M may be a minute or a month. Write m for a minute; the longest unit is h");
    }
    int count = Integer.parseInt(match.group(1));
    return switch (Character.toLowerCase(match.group(2).charAt(0))) {
      case 's' -> perSecond(count);
      case 'm' -> perMinute(count);
      default -> perHour(count);
    };
  }

  public Duration getWindow() {
    return unit.getDuration();
  }

  @JsonValue
  @Override
  public String toString() {
    return count + "/" + Character.toLowerCase(unit.name().charAt(0));
  }
}
