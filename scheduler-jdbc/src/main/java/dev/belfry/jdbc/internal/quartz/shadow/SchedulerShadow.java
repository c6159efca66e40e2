package dev.belfry.jdbc.internal.quartz.shadow;

import dev.belfry.jdbc.internal.quartz.table.CalendarRowReader;
import dev.belfry.jdbc.internal.quartz.table.DataClasses;
import dev.belfry.jdbc.internal.quartz.table.DefaultZone;
import dev.belfry.jdbc.internal.quartz.table.QuartzColumns;
import dev.belfry.jdbc.internal.quartz.table.QuartzTables;
import dev.belfry.jdbc.internal.quartz.table.SerializedValueReader;
import dev.belfry.jdbc.internal.quartz.table.TriggerRowReader;
import dev.belfry.jdbc.internal.quartz.table.TriggerRowReader.Position;
import dev.belfry.model.BelfryException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows the triggers of one scheduler that are due soon, from one poll to the next. */
final class SchedulerShadow {
  private static final int MAX_REPORTED_ROWS = 10_000;

  /** Tracked triggers, then those that fired since the last poll or are due soon, soonest first. */
  private static final String SELECT =
      TriggerRowReader.SELECT
          + """
            AND ((t.trigger_group, t.trigger_name) IN (SELECT * FROM unnest(?::text[], ?::text[]))
                 OR t.prev_fire_time > ?
                 OR (t.next_fire_time BETWEEN 1 AND ? AND t.trigger_state NOT IN ('ERROR', 'COMPLETE')))
          ORDER BY t.trigger_state LIKE 'PAUSED%', t.next_fire_time
          """;

  /** A key as Quartz has it, which need not be valid in Belfry. */
  private record RowKey(String group, String name) {
    @Override
    public String toString() {
      return "trigger " + group + "/" + name;
    }
  }

  private interface RowTask {
    void run() throws SQLException;
  }

  private final String name;
  private final QuartzShadow.Settings settings;
  private final QuartzShadow.Listener listener;
  private final ShadowStatistics statistics;
  private final SerializedValueReader values = new SerializedValueReader(DataClasses.NONE);
  private final Map<RowKey, Position> tracked = new HashMap<>();
  private final Set<String> reportedRows = new HashSet<>();
  private @Nullable Instant lastPoll;

  SchedulerShadow(
      String name,
      QuartzShadow.Settings settings,
      QuartzShadow.Listener listener,
      ShadowStatistics statistics) {
    this.name = name;
    this.settings = settings;
    this.listener = listener;
    this.statistics = statistics;
  }

  int getTrackedCount() {
    return tracked.size();
  }

  /** Each trigger's entry is updated as it is compared, so a failed poll reports nothing twice. */
  void poll(QuartzTables tables, Instant now) {
    DefaultZone zone = new DefaultZone(settings.zone());
    CalendarRowReader calendars = new CalendarRowReader(tables, zone);
    tables.forEachRow(
        CalendarRowReader.SELECT,
        name,
        row ->
            runRowTask(
                "calendar " + row.getString("calendar_name"), () -> calendars.readCalendar(row)));
    TriggerRowReader reader = new TriggerRowReader(tables, zone, calendars, values);
    Set<RowKey> missing = new HashSet<>(tracked.keySet());
    Instant horizon = now.plus(settings.getLookahead());
    tables.queryRows(
        SELECT,
        List.of(
            name,
            missing.stream().map(RowKey::group).toArray(String[]::new),
            missing.stream().map(RowKey::name).toArray(String[]::new),
            lastPoll == null ? Long.MAX_VALUE : lastPoll.toEpochMilli(),
            horizon.toEpochMilli()),
        row -> {
          RowKey key = new RowKey(row.getString("trigger_group"), row.getString("trigger_name"));
          missing.remove(key);
          Position before = tracked.remove(key);
          runRowTask(
              key.toString(),
              () -> {
                Position after = reader.readPosition(row);
                Instant due = after.cursor().due();
                if (due != null
                    && !due.isAfter(horizon)
                    && tracked.size() < settings.maxTrackedTriggers()) {
                  tracked.put(key, after);
                }
                if (before == null) {
                  countGapIfFired(row);
                } else if (!before.cursor().equals(after.cursor())) {
                  compare(key, before, after, calendars, now);
                }
              });
        });
    for (RowKey key : missing) {
      Position before = tracked.remove(key);
      // A trigger whose calendar went with it was removed by an edit.
      if (before != null
          && calendars.definitions().keySet().containsAll(before.timing().plan().calendars())) {
        compare(key, before, null, calendars, now);
      }
    }
    lastPoll = now;
  }

  private void countGapIfFired(ResultSet row) throws SQLException {
    Instant previous = QuartzColumns.readInstant(row, "prev_fire_time");
    if (previous != null && lastPoll != null && previous.isAfter(lastPoll)) {
      statistics.gaps.increment();
    }
  }

  private void compare(
      RowKey key,
      Position before,
      @Nullable Position after,
      CalendarRowReader calendars,
      Instant now) {
    FiringComparator.Result result =
        new FiringComparator(before, after, calendars, settings.misfireThreshold(), now).compare();
    statistics.firings.add(result.firingCount());
    statistics.misfires.add(result.misfireCount());
    statistics.gaps.add(result.isComplete() ? 0 : 1);
    statistics.disagreements.add(result.disagreements().size());
    result
        .disagreements()
        .forEach(message -> listener.onDisagreement(name + ", " + key + ": " + message));
  }

  /** Reports each row that cannot be converted once. */
  private void runRowTask(String label, RowTask task) throws SQLException {
    try {
      task.run();
    } catch (BelfryException e) {
      throw e;
    } catch (RuntimeException e) {
      if (reportedRows.size() < MAX_REPORTED_ROWS && reportedRows.add(label)) {
        statistics.unconvertibleRows.increment();
        listener.onDisagreement(
            name
                + ", "
                + label
                + ": Belfry cannot convert it. "
                + (e instanceof IllegalArgumentException ? e.getMessage() : e));
      }
    }
  }
}
