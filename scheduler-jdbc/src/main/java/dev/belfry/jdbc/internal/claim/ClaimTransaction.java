package dev.belfry.jdbc.internal.claim;

import dev.belfry.internal.lane.DueSubLane;
import dev.belfry.internal.lane.DueTimeCache;
import dev.belfry.jdbc.internal.limit.JobPermits;
import dev.belfry.jdbc.internal.limit.QueueLimits;
import dev.belfry.jdbc.internal.limit.QueuePermits;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AdvisoryLocks;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.BelfryException;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Claims;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The transaction that claims due work: one round trip to lock a batch of rows, and one to write
 * what {@link ClaimPlanner} decided and commit. It never waits for a lock.
 */
public final class ClaimTransaction {
  private static final Sql CLAIM_CONTEXT =
      new Sql(
          """
          SELECT n.name, q.paused OR belfry.is_restored(:cluster), %s, belfry.now_us(:cluster)
          FROM belfry.node n LEFT JOIN belfry.queue q ON q.cluster = :cluster AND q.name = :queue
          WHERE n.id = :node AND n.cluster = :cluster AND n.state <> 'LOST'
            AND n.renewed_at + n.lease > belfry.real_ms()
          """
              .formatted(QueueLimits.COLUMNS));

  private static final Sql LOCK_DUE =
      createLockStatement(
          "unnest(:lane::bigint[], :floor::bigint[], :share::bigint[]) l(lane, floor, share)",
          """
          WHERE t.lane = l.lane AND t.state = 'READY' AND NOT t.paused
              AND t.due_at >= l.floor AND t.due_at <= (SELECT reach FROM clock)
          ORDER BY t.due_at, t.priority DESC
          """);

  private static final Sql LOCK_LIMITED =
      createLockStatement(
          "unnest(:lane::bigint[], :limiter::bigint[], :share::bigint[]) l(lane, limiter, share)",
          "WHERE t.limiter = l.limiter AND t.state = 'LIMITED' ORDER BY t.manual DESC, t.due_at, t.priority DESC");

  /** The store's time was {@code micros} at some moment before the monotonic {@code nanos}. */
  private record ClaimContext(
      String nodeName, boolean paused, QueueLimits limits, long micros, long nanos) {
    /** The store's current time, or slightly earlier. */
    Instant now() {
      return Instant.EPOCH.plus(micros, ChronoUnit.MICROS).plusNanos(System.nanoTime() - nanos);
    }
  }

  private final Database database;
  private final Tables tables;
  private final DueTimeCache dueTimes;

  public ClaimTransaction(Database database, Tables tables, DueTimeCache dueTimes) {
    this.database = database;
    this.tables = tables;
    this.dueTimes = dueTimes;
  }

  /**
   * A row that was changed between this statement's snapshot and its lock is excluded by the last
   * condition, since the job that is joined to it could be older than the row. Only a row that is
   * no older than the oldest open transaction needs that recheck.
   */
  private static Sql createLockStatement(String shares, String rowsOfShare) {
    return new Sql(
        """
        WITH %2$s
        SELECT belfry.run_id(greatest(t.due_at, (SELECT now FROM clock))), l.lane, t.limited_since, t.limited_until, %1$s,
            j.*
        FROM %4$s
        CROSS JOIN LATERAL (SELECT t.xmin, t.limited_since, t.limited_until, %1$s FROM belfry.trigger t
                            %5$s LIMIT l.share
                            FOR NO KEY UPDATE SKIP LOCKED) t
        LEFT JOIN LATERAL (SELECT %3$s
                           FROM belfry.job WHERE key = t.job_key OFFSET 0) j ON true
        WHERE age(t.xmin) > (SELECT age(pg_snapshot_xmin(pg_current_snapshot())::xid))
            OR EXISTS (SELECT FROM belfry.trigger seen WHERE seen.ctid = t.ctid OFFSET 0)
        """
            .formatted(
                DueRow.COLUMNS, RowSelection.CLOCK, JobRow.CLAIM_COLUMNS, shares, rowsOfShare));
  }

  public Claims claim(ClaimRequest request) {
    try (DueTimeCache.PollScope scope = dueTimes.openScope()) {
      long barrier = dueTimes.getEarlyClaimLimit(request.queue());
      List<DueSubLane> subLanes = dueTimes.selectSubLanes(request.lanes(), barrier);
      return database
          .write(
              Database.TimeoutProfile.FAIL_FAST, tx -> claim(tx, request, subLanes, barrier, scope))
          .get();
    }
  }

  private Supplier<Claims> claim(
      Tx tx,
      ClaimRequest request,
      List<DueSubLane> subLanes,
      long barrier,
      DueTimeCache.PollScope scope) {
    AdvisoryLocks.lockShared(tx, AdvisoryLocks.CLAIMS, List.of(request.node()));
    RowSelection selection =
        new RowSelection(tx, subLanes, request.free() + request.ahead(), barrier);
    Tx.Deferred<LockedRow> locked = tx.defer(selection.bindShares(LOCK_DUE), LockedRow::read);
    JobPermits jobPermits = new JobPermits(tx, tables);
    Supplier<Optional<Call>> limitedShares =
        jobPermits.lockReady(
            selection.getLimiterSubLanes(), selection::getRowsToLock, LOCK_LIMITED);
    ClaimContext context =
        tx.queryFirst(
                CLAIM_CONTEXT.with("node", request.node()).with("queue", request.queue()),
                row ->
                    new ClaimContext(
                        row.getString(),
                        row.getBoolean(),
                        QueueLimits.read(row),
                        row.getLong(),
                        System.nanoTime()))
            .orElseThrow(() ->
                new BelfryException(
                    BelfryException.Reason.FENCED, "This node's lease is not current"));
    tx.setTime(Instant.ofEpochMilli(Math.floorDiv(context.micros(), 1_000)));
    List<LockedRow> unsorted = locked.get();
    limitedShares
        .get()
        .ifPresent(
            shares -> unsorted.addAll(tx.query(shares.with("barrier", barrier), LockedRow::read)));
    List<LockedRow> rows = selection.sortRows(unsorted);

    QueuePermits queuePermits = new QueuePermits(tx, request, context.limits());
    ClaimPlanner planner =
        new ClaimPlanner(
            tx,
            tables,
            request,
            selection,
            new ClaimLimits(tx, request, selection, jobPermits, queuePermits));
    long capacity = rows.isEmpty() || context.paused() ? 0 : queuePermits.lock();
    if (capacity > 0) {
      planner.plan(rows, capacity);
      jobPermits.writeWaitingRows();
      planner.write(context.nodeName());
    }
    jobPermits.writeLimiters();

    if (!rows.isEmpty() && (context.paused() || context.limits().isLimited())) {
      long readyAt = queuePermits.write(rows.size());
      if (capacity <= planner.getRunCount()) {
        selection.recordFullQueue();
      }
      if (capacity > 0) {
        dueTimes.recordOpenQueue(request.queue());
      } else {
        dueTimes.recordFullQueue(scope, request.queue(), readyAt);
      }
    }
    planner.getLaneNotYetDue().ifPresent(dueTimes::disableEarlyClaims);
    selection.updateDueTimes(dueTimes, scope);
    return () -> planner.getClaims(context.now());
  }
}
