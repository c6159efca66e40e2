package dev.belfry.jdbc.internal.claim;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.lane.DueTimeCache;
import dev.belfry.jdbc.internal.cluster.HeartbeatConnection;
import dev.belfry.jdbc.internal.cluster.RestoreGuard;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.spi.Lane;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Reads each lane's first due time once a second, which covers lost notifications and late commits.
 *
 * <p>While an old snapshot is open, each lane's index begins with entries that vacuum cannot
 * remove. A full scan reads them all, so full scans become less frequent as they become slower, and
 * the polls in between start shortly before the current time.
 */
public final class DueTimePoller {
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final long LOOK_BACK_MILLIS = 5_000;
  private static final long FAST_SWEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int SWEEP_INTERVAL_FACTOR = 30;
  private static final long MAX_SWEEP_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** It looks for new sub-lanes only between the known ones, whose dead entries it thus avoids. */
  private static final Sql HEADS =
      new Sql(
          """
          SELECT clock.now, clock.restored, l.id, l.queue, l.handler, l.recover, l.isolated, l.format, l.node,
              s.id, q.paused OR clock.restored,
              CASE WHEN (s.id # l.id) & 3 = 2 THEN
                  (SELECT k.ready_at FROM belfry.limiter k WHERE k.sub_lane = s.id AND k.ready_at >= s.floor
                      ORDER BY k.ready_at LIMIT 1)
              ELSE (SELECT t.due_at FROM belfry.trigger t
                  WHERE t.lane = s.id AND t.state = 'READY' AND NOT t.paused AND t.due_at >= s.floor
                  ORDER BY t.due_at LIMIT 1) END
          FROM (SELECT belfry.now_us(:cluster) AS now, belfry.is_restored(:cluster) AS restored OFFSET 0) clock
          CROSS JOIN (SELECT DISTINCT id, queue, handler, recover, isolated, format, node FROM belfry.lane WHERE cluster = :cluster) l
          LEFT JOIN belfry.queue q ON q.cluster = :cluster AND q.name = l.queue
          CROSS JOIN LATERAL (
              WITH known AS (
                  SELECT id, max(floor) AS floor FROM (
                      SELECT * FROM unnest(:lane::bigint[], :floor::bigint[]) f(id, floor) WHERE f.id >> 22 = l.id >> 22
                      UNION ALL SELECT l.id, -9223372036854775807) listed
                  GROUP BY id)
              SELECT id, floor FROM known
              UNION ALL
              SELECT belfry.list_sub_lanes(l.id, gap.low, gap.high), -9223372036854775807
              FROM (SELECT id + 1 AS low, lead(id) OVER (ORDER BY id) - 1 AS high FROM known
                    UNION ALL SELECT NULL, min(id) - 1 FROM known) gap) s
          """);

  private record PolledLane(long storeMicros, boolean restored, DueTimeCache.LaneHead head) {}

  private final Database database;
  private final HeartbeatConnection heartbeatConnection;
  private final DueTimeCache dueTimes;
  private final RestoreGuard restoreGuard;

  /** Empty while the cluster has no lane, and so a poll returns no row. */
  private Optional<Boolean> restored = Optional.empty();

  private long nextSweep = System.nanoTime();
  private long sweepNanos;

  /** A routine poll that should be quick shares the heartbeats' connection. Any other must not. */
  private boolean sharesHeartbeatConnection;

  public DueTimePoller(
      Database database,
      HeartbeatConnection heartbeatConnection,
      DueTimeCache dueTimes,
      RestoreGuard restoreGuard) {
    this.restoreGuard = restoreGuard;
    this.database = database;
    this.heartbeatConnection = heartbeatConnection;
    this.dueTimes = dueTimes;
  }

  public void runOnce() throws InterruptedException {
    boolean shares = sharesHeartbeatConnection;
    sharesHeartbeatConnection = false; // If this poll fails, the next uses the pool.
    if (!shares || !heartbeatConnection.readIfOpen(this::poll)) {
      poll(database);
    }
    restored.ifPresent(restoreGuard::recordPoll);
    if (dueTimes.awaitRefresh(INTERVAL)) {
      nextSweep = System.nanoTime();
    } else {
      sharesHeartbeatConnection = sweepNanos < FAST_SWEEP_NANOS;
    }
  }

  private void poll(Database on) {
    try (DueTimeCache.PollScope scope = dueTimes.openScope()) {
      long sent = System.nanoTime();
      boolean sweep = sent - nextSweep >= 0;
      List<PolledLane> rows =
          on.queryFailFast(
              HEADS
                  .over(List.copyOf(dueTimes.getScanStarts().entrySet()))
                  .longColumn("lane", Map.Entry::getKey)
                  .longColumn(
                      "floor",
                      start -> sweep ? Long.MIN_VALUE : start.getValue() - LOOK_BACK_MILLIS),
              row ->
                  new PolledLane(
                      row.getLong(),
                      row.getBoolean(),
                      new DueTimeCache.LaneHead(
                          new Lane(
                              row.getLong(),
                              row.getString(),
                              row.getString(),
                              row.getBoolean(),
                              row.getBoolean(),
                              row.getInt(),
                              row.getNullableLong()),
                          row.getLong(),
                          row.getBoolean(),
                          requireNonNullElse(row.getNullableLong(), DueTimeCache.NONE))));
      long answered = System.nanoTime();
      if (sweep) {
        sweepNanos = answered - sent;
        nextSweep =
            answered + Math.min(sweepNanos * SWEEP_INTERVAL_FACTOR, MAX_SWEEP_INTERVAL_NANOS);
      }
      if (!rows.isEmpty()) {
        restored = Optional.of(rows.getFirst().restored());
        dueTimes.recordPoll(
            scope,
            rows.stream().map(PolledLane::head).toList(),
            rows.getFirst().storeMicros(),
            sent,
            answered);
      }
      if (sweep && sweepNanos < FAST_SWEEP_NANOS) {
        dueTimes.removeEmptySubLanes();
      }
    }
  }
}
