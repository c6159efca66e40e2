package dev.belfry.internal.trigger;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Converts between Quartz's {@link TimeZone} and {@link ZoneId}. */
public final class TimeZones {
  private TimeZones() {}

  /** Null stands for this JVM's zone, as it does in Quartz. */
  public static ZoneId toZoneId(@Nullable TimeZone zone) {
    if (zone == null) {
      return ZoneId.systemDefault();
    }
    // The id of a custom zone is unrelated to its offset.
    if (zone instanceof SimpleTimeZone && !zone.useDaylightTime()) {
      return ZoneOffset.ofTotalSeconds(zone.getRawOffset() / 1000);
    }
    try {
      return zone.toZoneId();
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "The time zone '" + zone.getID() + "' has no equivalent ZoneId", e);
    }
  }

  public static TimeZone toTimeZone(ZoneId zone) {
    // TimeZone would silently read an id such as UTC+08:00 as GMT.
    boolean prefixed = zone.getId().startsWith("UT") && !zone.getId().equals("UTC");
    return TimeZone.getTimeZone(prefixed ? zone.normalized() : zone);
  }
}
