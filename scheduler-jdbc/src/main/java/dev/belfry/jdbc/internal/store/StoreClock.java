package dev.belfry.jdbc.internal.store;

import dev.belfry.jdbc.internal.dates.CoverageCheck;
import dev.belfry.jdbc.internal.dates.OrderQueries;
import dev.belfry.jdbc.internal.shard.ShardCoordinator;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Key;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** For test kits: sets a cluster's store clock, and sees what is running or due next. */
public final class StoreClock {
  private static final Sql SET =
      new Sql(
          "UPDATE belfry.cluster SET clock_offset = :at - belfry.real_ms() WHERE id = :cluster");

  private static final Sql ADVANCE =
      new Sql(
          "UPDATE belfry.cluster SET clock_offset = greatest(clock_offset, :at - belfry.real_ms()) WHERE id = :cluster");

  private static final Sql SHIFT =
      new Sql(
          "UPDATE belfry.cluster SET clock_offset = clock_offset + :millis WHERE id = :cluster");

  /** One statement, so that work on its way from one table to the other is seen in one of them. */
  private static final Sql ACTIVITY =
      new Sql(
          """
          SELECT belfry.now_us(:cluster) / 1000,
                 (SELECT min(job_key) FROM belfry.run p WHERE cluster = :cluster AND (node <> 0 OR %s)), head.due_at, head.job_key
          FROM (SELECT) one LEFT JOIN (
              SELECT greatest(t.due_at, k.ready_at) AS due_at, t.job_key
              FROM belfry.lane l
              LEFT JOIN belfry.queue q ON q.cluster = :cluster AND q.name = l.queue
              LEFT JOIN belfry.limiter k ON k.cluster = :cluster AND k.id = q.limiter AND q.limited_until IS NULL,
              belfry.list_sub_lanes(l.id) s(id),
              LATERAL ((SELECT due_at, job_key FROM belfry.trigger
                        WHERE lane = s.id AND state = 'READY' AND NOT paused ORDER BY due_at LIMIT 1)
                       UNION ALL
                       (SELECT r.ready_at, w.job_key FROM belfry.limiter r,
                        LATERAL (SELECT job_key FROM belfry.trigger WHERE limiter = r.id AND state = 'LIMITED' LIMIT 1) w
                        WHERE r.sub_lane = s.id AND r.ready_at IS NOT NULL ORDER BY r.ready_at LIMIT 1)) t
              WHERE l.cluster = :cluster AND q.paused IS NOT TRUE
              ORDER BY 1 LIMIT 1) head ON true
          """
              .formatted(ShardCoordinator.NEEDS_CHECK));

  /**
   * The cluster at one moment.
   *
   * @param running one of the jobs that are running, if any is
   * @param nextDue the first due time of all that is not paused or blocked; it may have passed
   * @param nextJob the job that is due then
   */
  public record Activity(
      Instant now, @Nullable Key running, @Nullable Instant nextDue, @Nullable Key nextJob) {
    /** Whether nothing is running, and nothing is due. */
    public boolean isIdle() {
      return running == null && (nextDue == null || nextDue.isAfter(now));
    }
  }

  private final Database database;
  private final Tables tables;

  public StoreClock(PostgresStore store) {
    database = store.database().withoutCallerConnection();
    tables = store.tables();
  }

  /** Sets the clock, which then ticks on. Set it back only while the cluster has no history. */
  public void set(Instant time) {
    change(SET.with("at", time));
  }

  /** As {@link #set}, unless the clock has passed that time already. */
  public void advanceTo(Instant time) {
    change(ADVANCE.with("at", time));
  }

  void advanceBy(Duration span) {
    change(SHIFT.with("millis", span.toMillis()));
  }

  private void change(Call update) {
    database.execute(tx -> {
      tx.run(update);
      tables.lanes().notifyRefresh(tx);
    });
  }

  /** Does the checks of ordered jobs and calendars that a node does at intervals of real time. */
  public void runPeriodicChecks() {
    database.execute(tx -> {
      OrderQueries.checkHeldJobs(tx, tables);
      CoverageCheck.raiseAlerts(tx, tables.keys());
    });
  }

  public Activity getActivity() {
    return database
        .query(
            ACTIVITY.call(),
            row ->
                new Activity(
                    row.getInstant(),
                    StoredKeys.decodeNullable(row.getNullableString()),
                    row.getNullableInstant(),
                    StoredKeys.decodeNullable(row.getNullableString())))
        .get(0);
  }
}
