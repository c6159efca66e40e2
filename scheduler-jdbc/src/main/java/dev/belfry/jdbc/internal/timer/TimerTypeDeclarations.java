package dev.belfry.jdbc.internal.timer;

import dev.belfry.internal.lifecycle.Event;
import dev.belfry.internal.lifecycle.JobSnapshot;
import dev.belfry.internal.lifecycle.Lifecycle;
import dev.belfry.internal.lifecycle.Snapshot;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.JobDefinition;
import dev.belfry.spi.Change;
import java.time.Instant;
import java.util.List;

/**
 * Each start of an application declares its timer types. An edit of a job waits for every open
 * transaction that has added one of its timers, so a declaration that changes nothing takes no
 * lock.
 */
public final class TimerTypeDeclarations {
  private TimerTypeDeclarations() {}

  /** Whether {@code change} only declares a timer type, and storing it would change nothing. */
  public static boolean isRedundant(Database database, StoredKeys keys, Change change) {
    if (!Change.TIMER_TYPE_ORIGIN.equals(change.origin())
        || change.jobs().size() != 1
        || !change.equals(Change.ofTimerType(change.jobs().getFirst().spec()))) {
      return false;
    }
    JobDefinition job = change.jobs().getFirst();
    return database
        .queryFirst(
            JobTable.select(List.of(keys.encode(job.key())), JobTable.LockMode.NONE), JobRow::read)
        .filter(row -> {
          JobSnapshot stored = row.state();
          Snapshot before = Snapshot.of(Instant.EPOCH, _ -> null, stored, null);
          return stored.equals(Lifecycle.apply(before, new Event.JobEdited(job, change)).getJob());
        })
        .isPresent();
  }
}
