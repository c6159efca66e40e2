package dev.belfry.jdbc.internal.definition;

import dev.belfry.internal.json.Json;
import dev.belfry.internal.lifecycle.CoveragePolicy;
import dev.belfry.internal.lifecycle.Event;
import dev.belfry.internal.policy.CalendarSnapshot;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.CalendarTable;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.jdbc.internal.transition.TransitionBatch;
import dev.belfry.model.Applied;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.spi.Change;
import dev.belfry.time.CalendarDefinition;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Stores a calendar, and recomputes the triggers that name it. */
final class CalendarWriter {
  private CalendarWriter() {}

  static void write(
      Tx tx, Tables tables, Change change, CalendarDefinition calendar, List<Applied.Diff> diffs) {
    Key key = Key.of(calendar.name());
    String json = Json.write(calendar);
    Optional<CalendarTable.CalendarRow> old = tables.calendars().lock(tx, key.name());
    while (old.isEmpty() && !tables.calendars().insert(tx, key.name(), json, change.origin())) {
      old = tables.calendars().lock(tx, key.name());
    }
    String before = null;
    if (old.isPresent()) {
      if (change.mode() == Change.Mode.ADD) {
        ChangeWriter.requireNoConflicts(Kind.CALENDAR, Set.of(old.get().key()));
      }
      CalendarSnapshot stored = old.get().state();
      CalendarSnapshot updated = stored.update(json, change);
      if (!updated.equals(stored)) {
        tables.calendars().update(tx, key.name(), updated);
      }
      before = stored.definition();
      if (updated.definition().equals(before)) {
        return;
      }
      if (change.actor() != null) {
        tables.calendars().auditOverwrite(tx, key, change.actor(), before, json);
      }
      for (List<String> triggerKeys :
          Tx.splitIntoChunks(tables.calendars().findTriggerKeys(tx, key.name()))) {
        recomputeTriggers(tx, tables, tables.triggers().lock(tx, triggerKeys).values());
      }
    }
    if (change.mode() == Change.Mode.DECLARE) {
      diffs.add(new Applied.Diff(Kind.CALENDAR, key, before, json));
    }
  }

  private static void recomputeTriggers(Tx tx, Tables tables, Collection<TriggerRow> rows) {
    TransitionBatch batch = new TransitionBatch(tx, tables);

    List<String> stoppedJobs =
        rows.stream()
            .filter(row -> CoveragePolicy.isStopped(row.state()))
            .map(TriggerRow::jobKey)
            .toList();
    tables.jobs().read(tx, stoppedJobs, JobTable.LockMode.NONE).values().forEach(batch::add);
    batch.applyToAll(rows, new Event.CalendarChanged());
  }
}
