package dev.belfry.jdbc.internal.claim;

import dev.belfry.internal.json.UnknownFormatException;
import dev.belfry.internal.lane.ClaimResult;
import dev.belfry.internal.lane.SubLanes;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Attempt;
import dev.belfry.model.JobDefinition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The rows that one claim moves to another lane or sub-lane instead of starting them. */
final class LaneChanges {
  private static final Logger LOG = LoggerFactory.getLogger(LaneChanges.class);

  private final Tx tx;
  private final Tables tables;
  private final RowSelection selection;
  private final List<Map.Entry<DueRow, Long>> moves = new ArrayList<>();

  /** For each flooding job, the earliest due time among its moved rows. */
  private final Map<String, Instant> earliestMoved = new HashMap<>();

  LaneChanges(Tx tx, Tables tables, RowSelection selection) {
    this.tx = tx;
    this.tables = tables;
    this.selection = selection;
  }

  /** Moves a row that is not where its job's rows belong, and returns whether it did. */
  boolean moveIfMisplaced(LockedRow locked, JobDefinition job, @Nullable String limitValue) {
    DueRow row = locked.row();
    Attempt attempt = locked.attempt();

    long lane = tables.lanes().getId(job.spec(), attempt);

    if (!SubLanes.belongsTo(row.lane(), lane)) {
      // The job was edited while this row was being stored.
      move(
          locked,
          tables.lanes().register(tx, job.spec(), attempt),
          ClaimResult.Outcome.MAINTENANCE_ONLY);
      return true;
    }

    if (locked.hasWaited()) {
      // A row of a special lane goes back there, for a claim that serves that lane.
      boolean returns = !SubLanes.belongsTo(locked.subLane(), lane);
      if (returns) {
        move(locked, row.lane(), ClaimResult.Outcome.MAINTENANCE_ONLY);
      }
      return returns;
    }

    long subLane =
        tables
            .lanes()
            .getFloodDetector()
            .selectForClaim(
                SubLanes.of(lane, row.jobKey(), row.isManual(), limitValue),
                row.lane(),
                tx.now().toEpochMilli() - locked.dueAt().toEpochMilli());
    if (subLane == row.lane()) {
      return false;
    }
    move(locked, subLane, ClaimResult.Outcome.ROWS_MOVED);
    earliestMoved.merge(
        row.jobKey(), locked.dueAt(), BinaryOperator.minBy(Comparator.<Instant>naturalOrder()));
    return true;
  }

  /** Whether starting this row now would overtake a moved row of its job. */
  boolean hasMovedOlderRow(LockedRow locked) {
    Instant moved = earliestMoved.get(locked.row().jobKey());
    return moved != null && moved.isBefore(locked.dueAt());
  }

  void leaveForNewerNode(LockedRow locked, UnknownFormatException cause) {
    DueRow row = locked.row();
    if (tx.markOnce(row.job())) {
      LOG.warn("Job {} is left for a node of a newer release: {}", row.job(), cause.getMessage());
    }
    move(
        locked,
        tables.lanes().registerForNewerFormat(tx, selection.getLane(locked)),
        ClaimResult.Outcome.MAINTENANCE_ONLY);
  }

  private void move(LockedRow locked, long target, ClaimResult.Outcome outcome) {
    moves.add(Map.entry(locked.row(), target));
    selection.recordOutcome(locked, outcome);
  }

  void write() {
    tables.triggers().setLanes(tx, moves);
  }
}
