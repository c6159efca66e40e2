package dev.belfry.jdbc.internal.dates;

import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AlertTable;
import dev.belfry.jdbc.internal.table.CalendarTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.Alert;
import dev.belfry.time.CalendarDefinition;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Raises one alert for each calendar and last covered date, 30 days before that date. */
public final class CoverageCheck {
  private static final int NOTICE_DAYS = 30;

  private static final Sql LIMITED_CALENDARS =
      new Sql(
          """
          SELECT key, version, definition, origin, declared FROM belfry.calendar
          WHERE key >= :low AND key < :high AND strpos(definition, '"lastCoveredDate"') > 0
          """);

  private static final Logger LOG = LoggerFactory.getLogger(CoverageCheck.class);

  private CoverageCheck() {}

  public static void raiseAlerts(Tx tx, StoredKeys keys) {
    AlertTable.raise(
        tx,
        listExpiring(tx, keys).stream()
            .map(calendar ->
                new AlertTable.NewAlert(
                    Alert.Type.CALENDAR_EXPIRING,
                    keys.encodeCalendar(calendar.name()) + " " + calendar.findLastCoveredDate(),
                    "Calendar '%s' covers dates only through %s. Its triggers fire no later occurrence until it is extended"
                        .formatted(calendar.name(), calendar.findLastCoveredDate()),
                    null,
                    null))
            .toList());
  }

  /** The calendars whose last covered date is at most 30 days ahead, or has passed. */
  public static List<CalendarDefinition> listExpiring(Tx tx, StoredKeys keys) {
    List<CalendarDefinition> expiring = new ArrayList<>();
    for (CalendarTable.CalendarRow row :
        tx.query(
            StoredKeys.bindRange(LIMITED_CALENDARS.call(), keys.rangeOfCluster()),
            CalendarTable.CalendarRow::read)) {
      try {
        CalendarDefinition calendar = row.definition();
        LocalDate last = calendar.findLastCoveredDate();
        LocalDate today = LocalDate.ofInstant(tx.now(), calendar.layers().getFirst().zone());
        if (last != null && !today.plusDays(NOTICE_DAYS).isBefore(last)) {
          expiring.add(calendar);
        }
      } catch (IllegalArgumentException e) {
        LOG.debug(
            "Calendar {} cannot be read, which its triggers report",
            StoredKeys.decode(row.key()),
            e);
      }
    }
    return expiring;
  }
}
