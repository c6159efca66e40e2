package dev.belfry.jdbc.internal.limit;

/**
 * SQL for the rows that wait for a job's limit, which the index of due times leaves out. A limiter
 * with such rows either has a time at which it is ready, or waits for one of its runs.
 */
public final class LimitedRows {
  /** The clause that must begin a statement that has {@link #OF_LANE}. */
  public static final String WITH_SATURATED =
      """
      WITH saturated AS MATERIALIZED (
          SELECT k.* FROM (SELECT DISTINCT unnest(limiters) AS id FROM belfry.run WHERE cluster = :cluster) r,
              LATERAL (SELECT id, sub_lane FROM belfry.limiter
                       WHERE cluster = :cluster AND id = r.id AND waiting AND ready_at IS NULL OFFSET 0) k)
      """;

  /** The job and the due time of up to {@code :cap} such rows of the lane {@code l}. */
  public static final String OF_LANE =
      """
      SELECT t.* FROM (
          SELECT id FROM belfry.limiter
          WHERE sub_lane BETWEEN l.id >> 22 << 22 AND l.id | 4194303 AND ready_at IS NOT NULL
          UNION ALL SELECT id FROM saturated WHERE sub_lane >> 22 = l.id >> 22) k,
          LATERAL (SELECT job_key, due_at FROM belfry.trigger WHERE limiter = k.id AND state = 'LIMITED' AND NOT paused
                   ORDER BY manual DESC, due_at OFFSET 0) t
      LIMIT :cap
      """;

  private LimitedRows() {}
}
