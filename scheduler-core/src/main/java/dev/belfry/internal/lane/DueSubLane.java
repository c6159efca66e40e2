package dev.belfry.internal.lane;

/**
 * A sub-lane that a claim reads, as {@link DueTimeCache} knows it.
 *
 * @param scanStart the due time at which a scan may start
 * @param turn orders sub-lanes by their latest claim
 * @param servedCount the rows that this process has claimed from its present backlog
 * @param maxRows how many of its rows the claim may lock
 * @param extraRows how many rows to lock beyond its share, since they will probably be set aside
 */
public record DueSubLane(
    long id, long lane, long scanStart, long turn, long servedCount, long maxRows, long extraRows) {
  /** Whether it lists limiters by the time that they have capacity, and not rows. */
  public boolean holdsLimiters() {
    return SubLanes.holdsLimiters(id, lane);
  }
}
