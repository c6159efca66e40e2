package dev.belfry.jdbc.internal.report;

import dev.belfry.jdbc.internal.limit.LimitedRows;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.JsonColumnCodec;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.model.Key;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.StoredTrigger;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Aggregates overdue and upcoming firings from the index of due times. Paused work is excluded. */
public final class BacklogQueries {
  /** A lane with more than this many rows ahead is sampled. */
  private static final int MAX_UNSAMPLED_ROWS = 500;

  private static final int MAX_COUNTED_ROWS = 2_000;
  private static final int MAX_COUNTED_BURST_ROWS = 500_000;
  private static final int SAMPLE_SIZE = 10;

  /**
   * A next firing, which represents {@code weight} similar ones.
   *
   * @param recurringTiming its timing, if it may fire again
   */
  public record Firing(Instant due, @Nullable Timing recurringTiming, double weight) {}

  /** {@code estimated} is set if they are a sample. */
  public record Upcoming(List<Firing> firings, boolean estimated) {}

  /** A trigger and the queue of its job. */
  public record QueuedTrigger(String queue, StoredTrigger trigger) {}

  /** Consecutive time buckets of equal width. */
  private record Buckets(Instant from, Duration width, int count) {
    Call bind(Sql sql) {
      return sql.with("from", from).with("width", width.toMillis()).with("buckets", count);
    }

    long indexOf(Instant time) {
      return Duration.between(from, time).dividedBy(width);
    }
  }

  /** A bucket's rows, counted from due time {@code first} to {@code lastCounted}. */
  private record BucketCount(Instant start, long count, long first, long lastCounted, long last) {}

  private static final String LANES =
      "(SELECT DISTINCT belfry.list_sub_lanes(id) AS id FROM belfry.lane WHERE cluster = :cluster) l";
  private static final String BUCKETS =
      "(SELECT :from + i * :width AS low, :from + (i + 1) * :width AS high FROM generate_series(0, :buckets - 1) i) s";
  private static final String READY =
      "belfry.trigger t WHERE t.lane = l.id AND t.state = 'READY' AND NOT t.paused";
  private static final String IN_BUCKET = READY + " AND t.due_at >= s.low AND t.due_at < s.high";

  private static final Sql DUE_BY_JOB =
      new Sql(
"""
%s
          SELECT job_key, count(*) FROM (
              SELECT t.job_key FROM %s,
                  LATERAL (SELECT t.job_key FROM %s AND t.due_at <= :now ORDER BY t.due_at LIMIT :cap) t
              UNION ALL
              SELECT t.job_key FROM (SELECT DISTINCT id FROM belfry.lane WHERE cluster = :cluster) l, LATERAL (%s) t) due
          GROUP BY job_key
"""
              .formatted(LimitedRows.WITH_SATURATED, LANES, READY, LimitedRows.OF_LANE));

  /** A trigger that is owed many runs is among the oldest rows of its lane. */
  private static final Sql CATCHING_UP =
      new Sql(
"""
SELECT l.queue, t.* FROM (SELECT DISTINCT belfry.list_sub_lanes(id) AS id, queue FROM belfry.lane WHERE cluster = :cluster) l,
LATERAL (SELECT %s FROM %s AND t.due_at <= :now ORDER BY t.due_at LIMIT :read) t
WHERE t.kind = 'TRIGGER' AND strpos(t.plan, '"fire-all"') > 0 AND strpos(t.plan, '"type":"once"') = 0 LIMIT :read
"""
              .formatted(DueRow.COLUMNS_WITHOUT_DATA, READY));

  private static final Sql DENSE_LANES =
      new Sql(
          "SELECT l.id, (SELECT t.due_at FROM %s ORDER BY t.due_at OFFSET :read LIMIT 1) IS NOT NULL FROM %s, %s"
              .formatted(IN_BUCKET, LANES, BUCKETS));
  private static final Sql FIRINGS =
      new Sql(
          """
          SELECT t.* FROM unnest(:lanes::bigint[]) l(id), %s,
          LATERAL (SELECT t.due_at, t.plan, t.start_at, t.end_at
                   FROM %s ORDER BY t.due_at LIMIT :limit) t
          """
              .formatted(BUCKETS, IN_BUCKET));
  private static final Sql COUNT =
      new Sql(
          """
          SELECT s.low, c.*, (SELECT t.due_at FROM %2$s ORDER BY t.due_at DESC LIMIT 1)
          FROM (SELECT :lane::bigint AS id) l, %1$s,
          LATERAL (SELECT count(*), min(due_at), max(due_at)
                   FROM (SELECT t.due_at FROM %2$s ORDER BY t.due_at LIMIT :cap) t) c
          """
              .formatted(BUCKETS, IN_BUCKET));

  private final Database database;

  public BacklogQueries(PostgresStore store) {
    database = store.database();
  }

  /** The due rows of each job, counted up to {@link QueueStatus#DUE_CAP} for each handler. */
  public Map<Key, Long> countDueByJob(Instant now) {
    return database
        .query(
            DUE_BY_JOB.with("now", now).with("cap", QueueStatus.DUE_CAP),
            row -> Map.entry(StoredKeys.decode(row.getString()), row.getLong()))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** The overdue recurring triggers with the fire-all policy, without their data. */
  public List<QueuedTrigger> listCatchingUp(Instant now) {
    return database.query(
        CATCHING_UP.with("now", now).with("read", MAX_UNSAMPLED_ROWS),
        row -> new QueuedTrigger(row.getString(), TriggerRow.read(row).stored(false)));
  }

  /** The next firing of each trigger that has one in {@code count} buckets of this width. */
  public Upcoming listUpcoming(Instant from, Duration width, int count) {
    Buckets whole = new Buckets(from, width.multipliedBy(count), 1);
    List<Long> sparseLanes = new ArrayList<>();
    List<Long> denseLanes = new ArrayList<>();
    database
        .query(
            whole.bind(DENSE_LANES).with("read", MAX_UNSAMPLED_ROWS),
            row -> Map.entry(row.getLong(), row.getBoolean()))
        .forEach(lane -> (lane.getValue() ? denseLanes : sparseLanes).add(lane.getKey()));
    List<Firing> firings = new ArrayList<>(listFirings(sparseLanes, whole, MAX_UNSAMPLED_ROWS));
    Buckets buckets = new Buckets(from, width, count);
    for (long lane : denseLanes) {
      Map<Long, List<Firing>> samples =
          listFirings(List.of(lane), buckets, SAMPLE_SIZE).stream()
              .collect(Collectors.groupingBy(one -> buckets.indexOf(one.due())));
      for (BucketCount bucketCount : countBuckets(lane, buckets, MAX_COUNTED_ROWS)) {
        List<Firing> sample = samples.getOrDefault(buckets.indexOf(bucketCount.start()), List.of());
        double all = estimateCount(lane, bucketCount, width);
        sample.forEach(
            one -> firings.add(new Firing(one.due(), one.recurringTiming(), all / sample.size())));
      }
    }
    return new Upcoming(firings, !denseLanes.isEmpty());
  }

  private double estimateCount(long lane, BucketCount bucketCount, Duration width) {
    if (bucketCount.count() < MAX_COUNTED_ROWS) {
      return (double) bucketCount.count();
    }
    // Triggers that fall due together say nothing about the rate in the rest of the bucket.
    if (bucketCount.lastCounted() - bucketCount.first() < 1_000) {
      return (double)
          countBuckets(lane, new Buckets(bucketCount.start(), width, 1), MAX_COUNTED_BURST_ROWS)
              .get(0)
              .count();
    }
    return MAX_COUNTED_ROWS
        * (double) (bucketCount.last() - bucketCount.first())
        / (double) (bucketCount.lastCounted() - bucketCount.first());
  }

  private List<BucketCount> countBuckets(long lane, Buckets buckets, int cap) {
    return database.query(
        buckets.bind(COUNT).with("lane", lane).with("cap", cap),
        row ->
            new BucketCount(
                row.getInstant(), row.getLong(), row.getLong(), row.getLong(), row.getLong()));
  }

  private List<Firing> listFirings(List<Long> lanes, Buckets buckets, int limit) {
    return database.query(
        buckets.bind(FIRINGS).with("limit", limit).withLongs("lanes", lanes),
        row ->
            new Firing(
                row.getInstant(),
                readRecurringTiming(
                    row.getNullableString(), row.getInstant(), row.getNullableInstant()),
                1));
  }

  private static @Nullable Timing readRecurringTiming(
      @Nullable String json, Instant start, @Nullable Instant end) {
    try {
      Plan plan = json == null ? Plan.TIMER : JsonColumnCodec.PLAN.read(json);
      return plan.schedule() instanceof Schedule.Once ? null : new Timing(plan, start, end);
    } catch (IllegalArgumentException unreadable) {
      return null; // The claim that meets this row puts it in the ERROR state.
    }
  }
}
