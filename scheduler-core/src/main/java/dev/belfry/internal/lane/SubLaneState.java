package dev.belfry.internal.lane;

import static dev.belfry.internal.lane.DueTimeCache.NONE;

/** One sub-lane's entry in {@link DueTimeCache}, whose lock guards it. */
final class SubLaneState {

  private static final long MAX_EXTRA_ROWS = 1_000;

  final long id;
  long dueAt = NONE;
  final Backoff backoff = new Backoff();
  boolean yieldsNextClaim;
  boolean maintenanceOnly;

  private long turn;
  private long servedCount;
  private long extraRows;

  SubLaneState(long id, long turn) {
    this.turn = turn;
    this.id = id;
  }

  long getTurn() {
    return turn;
  }

  long getScanStart(long now) {
    return Math.min(dueAt, now);
  }

  DueSubLane toDueSubLane(long lane, long now, long maxRows) {
    return new DueSubLane(id, lane, getScanStart(now), turn, servedCount, maxRows, extraRows);
  }

  /**
   * Records a claim.
   *
   * @param hinted the earliest due time that was announced during the claim
   * @param leadMillis how early its rows are claimed
   * @param nextTurn higher than the turn of every sub-lane
   */
  void recordClaim(ClaimResult result, long hinted, long leadMillis, long now, long nextTurn) {
    dueAt = Math.min(result.dueAt(), hinted);
    backoff.endBy(0);
    boolean hasDueRows = result.dueAt() < result.nextAt();

    switch (result.outcome()) {
      case NOT_SELECTED -> {}
      case NOTHING -> {
        if (hasDueRows) {
          backoff.increase(now, Math.min(result.nextAt(), hinted) - leadMillis);
        }
      }
      case ROWS_MOVED -> extraRows = MAX_EXTRA_ROWS;
      case MAINTENANCE_ONLY, RUNS_STARTED -> {
        turn = nextTurn;
        servedCount += result.startedCount();
        extraRows =
            result.setAsideCount() > result.startedCount()
                ? Math.min(MAX_EXTRA_ROWS, 4 * result.setAsideCount())
                : 0;
      }
    }

    yieldsNextClaim = result.outcome() == ClaimResult.Outcome.MAINTENANCE_ONLY;
    if (result.outcome().compareTo(ClaimResult.Outcome.NOTHING) > 0) {
      maintenanceOnly = yieldsNextClaim;
      backoff.reset();
    }
    if (!hasDueRows) {
      backoff.reset();
      servedCount = 0;
      extraRows = 0;
    }
  }
}
