package dev.belfry.jdbc.internal.claim;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.lane.ClaimResult;
import dev.belfry.internal.lane.DueSubLane;
import dev.belfry.internal.lane.DueTimeCache;
import dev.belfry.internal.lane.FairShare;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * One claim's choice of rows: how many it locks in each sub-lane, the order in which they start,
 * and what {@link DueTimeCache} learns from them.
 */
final class RowSelection {
  /**
   * The store's time, and the latest due time that the claim includes; see {@link
   * DueTimeCache#LEAD_MILLIS}.
   */
  static final String CLOCK =
      """
      clock AS MATERIALIZED (
          SELECT now, greatest(now, least(now + %d, :barrier - 1)) AS reach
          FROM (SELECT belfry.now_us(:cluster) / 1000 AS now OFFSET 0) reading)\
      """
          .formatted(DueTimeCache.LEAD_MILLIS);

  private static final Sql PEEK =
      new Sql(
          """
          WITH %s
          SELECT l.lane, head.due_at, head.priority FROM unnest(:lane::bigint[], :floor::bigint[]) l(lane, floor),
          LATERAL (SELECT t.due_at, t.priority FROM belfry.trigger t
                   WHERE t.lane = l.lane AND t.state = 'READY' AND NOT t.paused
                       AND t.due_at >= l.floor AND t.due_at <= (SELECT reach FROM clock)
                   ORDER BY t.due_at, t.priority DESC LIMIT %d) head
          UNION ALL
          SELECT l.lane, head.ready_at, 0 FROM unnest(:limiter_lane::bigint[], :limiter_floor::bigint[]) l(lane, floor),
          LATERAL (SELECT k.ready_at FROM belfry.limiter k
                   WHERE k.sub_lane = l.lane AND k.ready_at >= l.floor AND k.ready_at <= (SELECT now FROM clock)
                   ORDER BY k.ready_at LIMIT 1) head
          """
              .formatted(CLOCK, FairShare.BACKLOG_ROWS));

  private static final Sql HEADS =
      new Sql(
          """
          SELECT l.lane,
              (SELECT t.due_at FROM belfry.trigger t
                  WHERE t.lane = l.lane AND t.state = 'READY' AND NOT t.paused AND t.due_at >= l.floor
                  ORDER BY t.due_at LIMIT 1),
              (SELECT t.due_at FROM belfry.trigger t
                  WHERE t.lane = l.lane AND t.state = 'READY' AND NOT t.paused AND t.due_at > :reach
                  ORDER BY t.due_at LIMIT 1)
          FROM unnest(:lane::bigint[], :floor::bigint[]) l(lane, floor)
          """);

  private static final Sql LIMITER_HEADS =
      new Sql(
          """
          SELECT l.lane,
              (SELECT ready_at FROM belfry.limiter WHERE sub_lane = l.lane AND ready_at >= l.floor ORDER BY ready_at LIMIT 1),
              (SELECT ready_at FROM belfry.limiter WHERE sub_lane = l.lane AND ready_at > :reach ORDER BY ready_at LIMIT 1)
          FROM unnest(:lane::bigint[], :floor::bigint[]) l(lane, floor)
          """);

  private record Head(long subLane, long dueAt, long nextAt) {}

  /** What the claim does in one sub-lane. */
  private static final class Tally {
    final DueSubLane subLane;
    ClaimResult.Outcome outcome = ClaimResult.Outcome.NOT_SELECTED;
    long share;
    long lockedCount;
    long firstDueAt;
    long startedCount;
    long setAsideCount;
    long lastIndex;

    Tally(DueSubLane subLane) {
      this.subLane = subLane;
    }

    long getRowsToLock() {
      return Math.min(subLane.maxRows(), share + subLane.extraRows());
    }
  }

  private final Tx tx;
  private final long barrier;
  private final List<DueSubLane> rowSubLanes;
  private final List<DueSubLane> limiterSubLanes;
  private final Map<Long, Tally> tallies = new HashMap<>();

  /** The sub-lane of each requested row, in the order in which they start. */
  private final List<Long> sequence;

  private long recordedCount;

  /** With several sub-lanes it costs a round trip, so that no more rows are locked than start. */
  RowSelection(Tx tx, List<DueSubLane> subLanes, int requested, long barrier) {
    this.tx = tx;
    rowSubLanes = subLanes.stream().filter(subLane -> !subLane.holdsLimiters()).toList();
    limiterSubLanes = subLanes.stream().filter(DueSubLane::holdsLimiters).toList();
    this.barrier = barrier;
    subLanes.forEach(subLane -> tallies.put(subLane.id(), new Tally(subLane)));

    sequence =
        subLanes.size() == 1
            ? Collections.nCopies(requested, subLanes.getFirst().id())
            : FairShare.allocate(subLanes, peek(), requested);
    for (long id : sequence) {
      Tally tally = getTally(id);
      tally.share++;
      tally.outcome = ClaimResult.Outcome.NOTHING;
    }
  }

  private Map<Long, List<FairShare.Head>> peek() {
    Map<Long, List<FairShare.Head>> heads = new HashMap<>();
    tx.query(
            bindSubLanes(PEEK, rowSubLanes)
                .withLongs("limiter_lane", limiterSubLanes.stream().map(DueSubLane::id).toList())
                .withLongs(
                    "limiter_floor", limiterSubLanes.stream().map(DueSubLane::scanStart).toList())
                .with("barrier", barrier),
            row -> Map.entry(row.getLong(), new FairShare.Head(row.getLong(), row.getInt())))
        .forEach(head ->
            heads.computeIfAbsent(head.getKey(), _ -> new ArrayList<>()).add(head.getValue()));
    return heads;
  }

  /** Sets the parameters of a statement that locks each sub-lane's share. */
  Call bindShares(Sql sql) {
    return bindSubLanes(sql, rowSubLanes)
        .longColumn("share", subLane -> getRowsToLock(subLane.id()))
        .with("barrier", barrier);
  }

  List<DueSubLane> getLimiterSubLanes() {
    return limiterSubLanes;
  }

  long getRowsToLock(long subLane) {
    return getTally(subLane).getRowsToLock();
  }

  private static Call.Rows<DueSubLane> bindSubLanes(Sql sql, List<DueSubLane> subLanes) {
    return sql.over(subLanes)
        .longColumn("lane", DueSubLane::id)
        .longColumn("floor", DueSubLane::scanStart);
  }

  /** Returns the locked rows in the order in which they start. Each sub-lane's must be in order. */
  List<LockedRow> sortRows(List<LockedRow> rows) {
    Map<Long, Deque<LockedRow>> bySubLane = new LinkedHashMap<>();
    for (LockedRow row : rows) {
      Tally tally = getTally(row.subLane());
      if (tally.lockedCount++ == 0) {
        tally.firstDueAt = row.dueAt().toEpochMilli();
      }
      bySubLane.computeIfAbsent(row.subLane(), _ -> new ArrayDeque<>()).add(row);
    }

    List<LockedRow> sorted = new ArrayList<>(rows.size());
    for (long id : sequence) {
      Deque<LockedRow> remaining = bySubLane.get(id);
      if (remaining != null && !remaining.isEmpty()) {
        sorted.add(remaining.removeFirst());
      }
    }
    bySubLane.values().forEach(sorted::addAll);
    return sorted;
  }

  /** The lane from which a row was locked. */
  long getLane(LockedRow row) {
    return getTally(row.subLane()).subLane.lane();
  }

  /** Records what became of a row. */
  void recordOutcome(LockedRow row, ClaimResult.Outcome outcome) {
    Tally tally = getTally(row.subLane());
    tally.outcome = outcome.compareTo(tally.outcome) > 0 ? outcome : tally.outcome;
    tally.startedCount += outcome == ClaimResult.Outcome.RUNS_STARTED ? 1 : 0;
    tally.lastIndex = ++recordedCount;
  }

  void recordSetAside(LockedRow row) {
    recordOutcome(row, ClaimResult.Outcome.MAINTENANCE_ONLY);
    getTally(row.subLane()).setAsideCount++;
  }

  /** Records that the queue allows no more runs, which is why rows were left alone. */
  void recordFullQueue() {
    for (Tally tally : tallies.values()) {
      if (tally.outcome == ClaimResult.Outcome.NOTHING) {
        tally.outcome = ClaimResult.Outcome.NOT_SELECTED;
      }
    }
  }

  /** Reads the new due times with the commit, and then passes them to {@code dueTimes}. */
  void updateDueTimes(DueTimeCache dueTimes, DueTimeCache.PollScope scope) {
    // A sub-lane that filled a large share is assumed to have more, which saves a query under
    // backlog.
    List<Head> heads = new ArrayList<>();
    List<DueSubLane> unknown = new ArrayList<>();
    for (DueSubLane subLane : rowSubLanes) {
      Tally tally = getTally(subLane.id());
      if (tally.lockedCount >= FairShare.BACKLOG_ROWS
          && tally.lockedCount == tally.getRowsToLock()) {
        heads.add(new Head(tally.subLane.id(), tally.firstDueAt, DueTimeCache.NONE));
      } else {
        unknown.add(tally.subLane);
      }
    }
    long now = tx.now().toEpochMilli();
    Supplier<List<Head>> found =
        queryHeads(HEADS, unknown, DueTimeCache.getClaimHorizon(now, barrier));
    Supplier<List<Head>> foundLimiters = queryHeads(LIMITER_HEADS, limiterSubLanes, now);

    tx.afterCommit(() -> {
      heads.addAll(found.get());
      heads.addAll(foundLimiters.get());
      heads.sort(Comparator.comparingLong(head -> getTally(head.subLane()).lastIndex));
      dueTimes.recordClaim(scope, heads.stream().map(this::toResult).toList());
    });
  }

  private Supplier<List<Head>> queryHeads(Sql sql, List<DueSubLane> of, long reach) {
    return of.isEmpty()
        ? List::of
        : tx.defer(
                bindSubLanes(sql, of).with("reach", reach),
                row ->
                    new Head(
                        row.getLong(),
                        requireNonNullElse(row.getNullableLong(), DueTimeCache.NONE),
                        requireNonNullElse(row.getNullableLong(), DueTimeCache.NONE)))
            ::get;
  }

  private ClaimResult toResult(Head head) {
    Tally tally = getTally(head.subLane());
    return new ClaimResult(
        head.subLane(),
        tally.outcome,
        tally.startedCount,
        tally.setAsideCount,
        head.dueAt(),
        head.nextAt());
  }

  private Tally getTally(long subLane) {
    return requireNonNull(tallies.get(subLane));
  }
}
