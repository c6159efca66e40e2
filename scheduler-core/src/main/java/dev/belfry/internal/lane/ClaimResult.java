package dev.belfry.internal.lane;

/**
 * What one claim did in one sub-lane.
 *
 * @param startedCount the rows that started a run
 * @param setAsideCount the rows that now wait for a limit
 * @param dueAt the sub-lane's first due time
 * @param nextAt its first due time after the claim's horizon
 */
public record ClaimResult(
    long subLane, Outcome outcome, long startedCount, long setAsideCount, long dueAt, long nextAt) {
  /** The outcome of a claim for one sub-lane. A later constant takes precedence. */
  public enum Outcome {
    /** Other sub-lanes had their turn, or its queue is at its limit. */
    NOT_SELECTED,
    /** Its due rows were locked by other transactions. */
    NOTHING,
    /** Rows were processed, but none started a run. */
    MAINTENANCE_ONLY,
    RUNS_STARTED,
    /** Rows of a flood moved to their own sub-lane, and more probably follow them. */
    ROWS_MOVED
  }
}
