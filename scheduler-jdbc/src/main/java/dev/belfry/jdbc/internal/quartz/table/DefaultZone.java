package dev.belfry.jdbc.internal.quartz.table;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.TimeZone;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The zone of rows that have none. Quartz's classes read it from {@link TimeZone#getDefault}, and
 * offer no other way to give it, or to ask whether they have a zone of their own.
 */
public final class DefaultZone {
  /** A row needs the default zone, and none is configured. */
  public static final class MissingZoneException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    MissingZoneException() {
      super("The row has no time zone. Give --zone, the default zone of the JVMs that run Quartz");
    }
  }

  private static final TimeZone UNSET = new java.util.SimpleTimeZone(0, "unset");

  private final @Nullable ZoneId configuredZone;

  public DefaultZone(@Nullable ZoneId configuredZone) {
    this.configuredZone = configuredZone;
  }

  ZoneId requireZone() {
    if (configuredZone == null) {
      throw new MissingZoneException();
    }
    return configuredZone;
  }

  public ZoneId orElse(ZoneId other) {
    return requireNonNullElse(configuredZone, other);
  }

  /** The zone that a column names. */
  TimeZone parseZone(@Nullable String id) {
    if (id == null || id.isBlank()) {
      return toTimeZone(requireZone());
    }
    try {
      var _ = ZoneId.of(id, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("Its time zone '" + id + "' is unknown", e);
    }
    return TimeZone.getTimeZone(id);
  }

  /** The zone of an object that was serialized, from its getter. */
  public TimeZone resolveZone(Supplier<@Nullable TimeZone> getter) {
    TimeZone own = callWithDefault(UNSET, () -> requireNonNullElse(getter.get(), UNSET));
    return own.getID().equals(UNSET.getID()) ? toTimeZone(requireZone()) : own;
  }

  /** Calls Quartz's code as a JVM in this zone would. */
  public static <T> T callInZone(ZoneId zone, Supplier<T> work) {
    return callWithDefault(toTimeZone(zone), work);
  }

  private static synchronized <T> T callWithDefault(TimeZone zone, Supplier<T> work) {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(zone);
    try {
      return work.get();
    } finally {
      TimeZone.setDefault(before);
    }
  }

  /** {@link TimeZone} would silently read an id such as UTC+08:00 as GMT. */
  private static TimeZone toTimeZone(ZoneId zone) {
    return TimeZone.getTimeZone(zone.getId().matches("UTC?[+-].*") ? zone.normalized() : zone);
  }
}
