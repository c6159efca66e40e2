package dev.belfry.jdbc.internal.quartz.table;

import dev.belfry.internal.calendar.CalendarMapping;
import dev.belfry.model.Limits;
import dev.belfry.time.CalendarDefinition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.quartz.Calendar;
import org.quartz.impl.calendar.BaseCalendar;

/** Converts the rows of {@link #SELECT}, and keeps each calendar in both forms. */
public final class CalendarRowReader {
  public static final String SELECT =
      "SELECT c.calendar_name, %s FROM {q}calendars c WHERE c.sched_name = ?"
          .formatted(QuartzTables.selectBinary("c", "calendar"));

  private final QuartzTables tables;
  private final DefaultZone zone;

  /** Includes calendars that cannot be converted, so that their triggers are not reported too. */
  private final Set<String> names = new HashSet<>();

  private final Map<String, Calendar> originals = new HashMap<>();
  private final Map<String, CalendarDefinition> definitions = new TreeMap<>();

  public CalendarRowReader(QuartzTables tables, DefaultZone zone) {
    this.tables = tables;
    this.zone = zone;
  }

  public CalendarDefinition readCalendar(ResultSet row) throws SQLException {
    String name = row.getString("calendar_name");
    names.add(name);
    Calendar original =
        SerializedValueReader.readCalendar(tables.readBinary(row, "c", "calendars", "calendar"));
    CalendarDefinition definition = toDefinition(Limits.checkName("name", name), original);
    originals.put(name, original);
    definitions.put(name, definition);
    return definition;
  }

  boolean exists(String name) {
    return names.contains(name);
  }

  /** Quartz's calendars by name. */
  public Map<String, Calendar> originals() {
    return originals;
  }

  /** Belfry's calendars by name. */
  public Map<String, CalendarDefinition> definitions() {
    return definitions;
  }

  private CalendarDefinition toDefinition(String name, Calendar original) {
    Stream.iterate(original, Objects::nonNull, Calendar::getBaseCalendar)
        .limit(CalendarDefinition.MAX_LAYERS)
        .map(BaseCalendar.class::cast)
        .forEach(link -> link.setTimeZone(zone.resolveZone(link::getTimeZone)));
    // Holidays that were added before their calendar got its zone are in the default one.
    ZoneId calendarZone = ((BaseCalendar) original).getTimeZone().toZoneId();
    return DefaultZone.callInZone(
        zone.orElse(calendarZone), () -> CalendarMapping.toDefinition(name, original));
  }
}
