package dev.belfry.jdbc.internal.table;

import dev.belfry.internal.lane.DueTimeCache;
import dev.belfry.internal.lane.FloodDetector;
import dev.belfry.internal.lane.SubLanes;
import dev.belfry.internal.lifecycle.RetryPolicy;
import dev.belfry.internal.limit.LimitValues;
import dev.belfry.jdbc.internal.lane.CommitNotifier;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.model.Attempt;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Overlap;
import dev.belfry.model.Shard;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Dispatch;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Names the lane of a job, and tells the nodes when a lane has earlier work than they know. */
public final class LaneTable {
  /** Each node polls once a second, and so finds later times by itself. */
  private static final long SOON_MILLIS = 2_500;

  /** A caller's transaction notifies when it commits, which can be much later. */
  private static final long SOON_FOR_CALLERS_MILLIS = 60_000;

  private static final Sql ADD =
      new Sql(
          """
          INSERT INTO belfry.lane (cluster, id, queue, handler, recover, isolated, node)
          SELECT :cluster, :id, :queue, :handler, :recover, :isolated, :node::integer
          WHERE NOT EXISTS (SELECT FROM belfry.lane WHERE cluster = :cluster AND id = :id)
          """);

  private static final Sql ADD_FOR_NEWER_FORMAT =
      new Sql(
          """
          INSERT INTO belfry.lane (cluster, id, queue, handler, recover, isolated, node, format)
          SELECT cluster, :id, queue, handler, recover, isolated, node, :format FROM belfry.lane
          WHERE cluster = :cluster AND id = :original AND NOT EXISTS (SELECT FROM belfry.lane WHERE cluster = :cluster AND id = :id)
          LIMIT 1
          """);

  private static final Sql NOTIFY_DUE =
      new Sql(
          """
          SELECT clock.now, count(CASE WHEN n.due_at < clock.now + :soon
                                       THEN pg_notify(:channel, n.lane || ' ' || n.due_at) END)
          FROM (SELECT belfry.now_us(:cluster) / 1000 AS now OFFSET 0) clock,
               unnest(:lane::bigint[], :due_at::bigint[]) n(lane, due_at)
          GROUP BY clock.now
          """);

  private static final Sql SELECT_DUE_NOTIFICATIONS =
      new Sql(
          """
          SELECT clock.now, pg_current_xact_id()::text::bigint, n.lane, n.due_at
          FROM (SELECT belfry.now_us(:cluster) / 1000 AS now OFFSET 0) clock,
               unnest(:lane::bigint[], :due_at::bigint[]) n(lane, due_at)
          """);

  private static final Sql SELECT_IF_LIMITED =
      new Sql(
          """
          SELECT pg_current_xact_id()::text::bigint FROM belfry.queue
          WHERE cluster = :cluster AND name = :queue AND (max_running IS NOT NULL OR rate_limit IS NOT NULL)
          """);

  private static final Sql NOTIFY = new Sql("SELECT pg_notify(:channel, :payload)");

  private static final Sql NOTIFY_IF_LIMITED =
      new Sql(
          """
          SELECT pg_notify(:channel, :payload) FROM belfry.queue
          WHERE cluster = :cluster AND name = :queue AND (max_running IS NOT NULL OR rate_limit IS NOT NULL)
          """);

  private record Name(
      String queue,
      String handler,
      boolean recover,
      boolean mayOverlap,
      boolean isolated,
      @Nullable Long node) {

    static Name of(JobSpec spec, boolean isolated, @Nullable Long node) {
      return new Name(
          spec.options().queue(),
          spec.handler(),
          spec.recover(),
          spec.options().overlap() == Overlap.ALLOW,
          isolated,
          node);
    }

    static Name of(JobSpec spec, @Nullable Attempt attempt) {
      Shard shard = attempt == null ? null : attempt.shard();
      return of(
          spec,
          attempt != null && RetryPolicy.isCrashSuspect(attempt),
          shard == null || shard.target() == null ? null : (Long) shard.target().id());
    }
  }

  /** A reading of the store clock. For a second, it spares adds for the far future a statement. */
  private record Reading(long millis, long nanos) {
    boolean rulesOut(long dueAt, long soon) {
      return System.nanoTime() - nanos < TimeUnit.SECONDS.toNanos(1)
          && dueAt - soon - 1_000 > millis;
    }
  }

  private volatile Reading reading = new Reading(Long.MAX_VALUE, System.nanoTime());
  private final StoredKeys keys;
  private final DueTimeCache dueTimes;
  private final CommitNotifier commitNotifier;
  private final FloodDetector floodDetector;
  private final Map<Name, Long> ids = new ConcurrentHashMap<>();
  private final Set<Long> stored = ConcurrentHashMap.newKeySet();

  LaneTable(StoredKeys keys, DueTimeCache dueTimes) {
    this.keys = keys;
    this.dueTimes = dueTimes;
    floodDetector = new FloodDetector(dueTimes);
    commitNotifier = new CommitNotifier("belfry_" + keys.cluster(), dueTimes);
  }

  public String channel() {
    return commitNotifier.getChannel();
  }

  /**
   * The id of a job's lane. It is part of the stored format. Jobs that may not overlap have lanes
   * apart, so that setting their backlog aside delays no other job of the same handler.
   */
  public long getId(JobSpec spec, boolean isolated) {
    return getId(Name.of(spec, isolated, null));
  }

  /** The id of the lane of a pending attempt or, if {@code attempt} is null, of a trigger. */
  public long getId(JobSpec spec, @Nullable Attempt attempt) {
    return getId(Name.of(spec, attempt));
  }

  private long getId(Name lane) {
    return ids.computeIfAbsent(
        lane,
        name -> {
          String text =
              keys.prefix()
                  + name.queue()
                  + StoredKeys.SEPARATOR
                  + name.handler()
                  + StoredKeys.SEPARATOR
                  + name.recover()
                  + (name.mayOverlap() ? "" : StoredKeys.SEPARATOR + "exclusive")
                  + (name.isolated() ? StoredKeys.SEPARATOR + "isolated" : "")
                  + (name.node() == null ? "" : StoredKeys.SEPARATOR + "node " + name.node());
          return hash(text);
        });
  }

  /** As {@link #getId(JobSpec, boolean)}, and makes sure that the nodes can find the lane. */
  public long register(Tx tx, JobSpec spec, boolean isolated) {
    return register(tx, Name.of(spec, isolated, null));
  }

  /** As {@link #getId(JobSpec, Attempt)}, and makes sure that the nodes can find the lane. */
  public long register(Tx tx, JobSpec spec, @Nullable Attempt attempt) {
    return register(tx, Name.of(spec, attempt));
  }

  private long register(Tx tx, Name lane) {
    long id = getId(lane);
    if (!stored.contains(id) && !dueTimes.contains(id) && tx.markOnce(id)) {
      tx.run(
          ADD.with("id", id)
              .with("queue", lane.queue())
              .with("handler", lane.handler())
              .with("recover", lane.recover())
              .with("isolated", lane.isolated())
              .with("node", lane.node()));
      tx.afterCommit(() -> stored.add(id));
    }
    return id;
  }

  /**
   * The sub-lane of {@code lane} in which to store a new row. Call it once for each row.
   *
   * @param limitValue see {@link LimitValues#find}
   */
  public long selectSubLane(long lane, String jobKey, boolean manual, @Nullable String limitValue) {
    return floodDetector.selectForInsert(SubLanes.of(lane, jobKey, manual, limitValue));
  }

  /**
   * Registers the lane of a trigger's job, and returns the sub-lane in which to store the trigger.
   */
  public long selectSubLane(Tx tx, JobDefinition job, TriggerDefinition trigger) {
    return selectSubLane(
        register(tx, job.spec(), false),
        keys.encode(job.key()),
        trigger.isManual(),
        LimitValues.find(job, trigger.data()));
  }

  public FloodDetector getFloodDetector() {
    return floodDetector;
  }

  /** Announces the soonest new due time of some sub-lanes. */
  public void notifyDue(Tx tx, Map<Long, Long> soonest) {
    if (soonest.isEmpty()) {
      return;
    }
    long soon = tx.isCallerTransaction() ? SOON_FOR_CALLERS_MILLIS : SOON_MILLIS;
    if (!reading.rulesOut(Collections.min(soonest.values()), soon)) {
      long asked = System.nanoTime();
      boolean deferred = tx.isApplicationTransaction();
      tx.defer(
          (deferred ? SELECT_DUE_NOTIFICATIONS : NOTIFY_DUE)
              .over(List.copyOf(soonest.entrySet()))
              .longColumn("lane", Map.Entry::getKey)
              .longColumn("due_at", Map.Entry::getValue)
              .with("channel", channel())
              .with("soon", soon),
          row -> {
            long now = row.getLong();
            reading = new Reading(now, asked);
            if (deferred) {
              deferDueNotification(tx, row.getLong(), row.getLong(), row.getLong(), now);
            }
            return now;
          });
    }
    // Behind a pooler, no notification would even reach this node.
    recordDueTimes(tx, soonest);
  }

  /**
   * As {@link #notifyDue}, for this process alone. The others find the times in their next poll.
   */
  public void recordDueTimes(Tx tx, Map<Long, Long> soonest) {
    tx.afterCommit(() -> soonest.forEach(dueTimes::recordDueTime));
  }

  /** Runs a statement that returns each lane with its soonest new due time, and announces those. */
  public void notifyDue(Tx tx, Call update) {
    Map<Long, Long> soonest = new HashMap<>();
    tx.query(update, row -> Map.entry(row.getLong(), row.getLong()))
        .forEach(lane -> soonest.put(lane.getKey(), lane.getValue()));
    notifyDue(tx, soonest);
  }

  private void deferDueNotification(Tx tx, long transactionId, long lane, long dueAt, long now) {
    if (dueAt < now + SOON_FOR_CALLERS_MILLIS) {
      long skipMillis = Math.max(dueAt, now) - now - SOON_MILLIS;
      commitNotifier.add(tx, transactionId, lane + " " + dueAt, skipMillis);
    }
  }

  /** Has every node look at all its lanes again. */
  public void notifyRefresh(Tx tx) {
    if (tx.markOnce(DueTimeCache.REFRESH)) {
      tx.run(NOTIFY.with("channel", channel()).with("payload", DueTimeCache.REFRESH));
      tx.afterCommit(() -> dueTimes.handleNotification(DueTimeCache.REFRESH));
    }
  }

  /** Tells the nodes that a queue has room again, if it has a limit. */
  public void notifyCapacity(Tx tx, String queue) {
    if (!tx.markOnce(DueTimeCache.CAPACITY + queue)) {
      return;
    }
    if (tx.isApplicationTransaction()) {
      tx.defer(
          SELECT_IF_LIMITED.with("queue", queue),
          row -> {
            commitNotifier.add(tx, row.getLong(), DueTimeCache.CAPACITY, 0);
            return queue;
          });
    } else {
      Call call =
          NOTIFY_IF_LIMITED
              .with("channel", channel())
              .with("payload", DueTimeCache.CAPACITY)
              .with("queue", queue);
      Tx.Deferred<String> sent = tx.defer(call, Row::getString);
      tx.afterCommit(
          () -> sent.get().forEach(_ -> dueTimes.handleNotification(DueTimeCache.CAPACITY)));
    }
  }

  /**
   * The counterpart of a lane that only nodes of a newer format serve, for rows that this one
   * cannot read.
   */
  public long registerForNewerFormat(Tx tx, long original) {
    int format = Dispatch.FORMAT + 1;
    long id = hash(original + " format " + format);
    if (tx.markOnce(id)) {
      tx.run(ADD_FOR_NEWER_FORMAT.with("id", id).with("original", original).with("format", format));
    }
    return id;
  }

  public static long hash(String name) {
    return UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits();
  }
}
