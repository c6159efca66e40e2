package dev.belfry.time;

import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the {@code CRON_TZ=zone} or {@code TZ=zone} prefix of a cron expression. */
final class CronZonePrefix {
  private static final Pattern PREFIX =
      Pattern.compile("(?iU)\\s*+(?:CRON_)?TZ=([\"']?)([^\\s\"']*+)\\1\\s*+");

  private CronZonePrefix() {}

  /** Returns null if there is no prefix, and throws if its zone is unknown. */
  static @Nullable ZoneId findZone(String expression) {
    Matcher prefix = matchPrefix(expression);
    return prefix == null ? null : Zones.parse(prefix.group(2));
  }

  static String remove(String expression) {
    Matcher prefix = matchPrefix(expression);
    return prefix == null ? expression : expression.substring(prefix.end());
  }

  private static @Nullable Matcher matchPrefix(String expression) {
    // Each firing passes through here, so an expression without a prefix allocates no matcher.
    if (expression.indexOf('=') < 0) {
      return null;
    }
    Matcher prefix = PREFIX.matcher(expression);
    return prefix.lookingAt() ? prefix : null;
  }
}
