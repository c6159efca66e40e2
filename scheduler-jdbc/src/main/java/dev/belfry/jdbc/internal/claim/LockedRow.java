package dev.belfry.jdbc.internal.claim;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.limit.LimitDelay;
import dev.belfry.jdbc.internal.limit.QueueLimits;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.table.AttemptRow;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.model.Attempt;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A row that a claim has locked.
 *
 * @param runId for its run, if it starts
 * @param subLane through which the claim found it
 * @param delay the latest period in which a limit of its job held it back
 * @param job null if it is gone
 */
record LockedRow(
    long runId, long subLane, @Nullable LimitDelay delay, DueRow row, @Nullable JobRow job) {
  static LockedRow read(Row columns) throws SQLException {
    long runId = columns.getLong();
    long subLane = columns.getLong();
    LimitDelay delay = QueueLimits.readDelay(columns);
    DueRow row = DueRow.read(columns);
    return new LockedRow(runId, subLane, delay, row, JobRow.readForClaim(columns, row));
  }

  /** Whether it was taken from the rows that wait for a limiter. */
  boolean hasWaited() {
    return subLane != row.lane();
  }

  Instant dueAt() {
    return requireNonNull(row.dueAt());
  }

  @Nullable Attempt attempt() {
    return row instanceof AttemptRow pending ? pending.state().attempt() : null;
  }
}
