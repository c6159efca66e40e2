package dev.belfry.jdbc.internal.limit;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.lane.DueSubLane;
import dev.belfry.internal.lane.SubLanes;
import dev.belfry.internal.limit.LimitDelay;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.WaitReason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Applies the limits of jobs within one claim.
 *
 * <p>A due row whose limiter has no capacity is set aside as LIMITED, which takes it out of the
 * index of due times. The limiter stands in for all its waiting rows: it is listed in a sub-lane of
 * its job under the time when it has capacity. A claim that finds it due takes its oldest rows
 * directly.
 */
public final class JobPermits {
  private static final Sql LOCK_READY =
      new Sql(
          """
          SELECT %s FROM unnest(:lane::bigint[], :floor::bigint[], :share::bigint[]) l(lane, floor, share),
          LATERAL (SELECT ctid, * FROM belfry.limiter
                   WHERE sub_lane = l.lane AND ready_at >= l.floor AND ready_at <= (SELECT belfry.now_us(:cluster) / 1000)
                   ORDER BY ready_at LIMIT l.share FOR NO KEY UPDATE SKIP LOCKED) k
          """
              .formatted(LimiterRow.COLUMNS));

  /** An edit locks its job for update, and then makes the job's waiting rows READY. */
  private static final Sql LOCK_JOBS =
      new Sql(
          "SELECT key, version FROM belfry.job WHERE key = ANY (:keys::text[]) FOR KEY SHARE SKIP LOCKED");

  private static final Sql SET_ASIDE =
      new Sql(
          """
          UPDATE belfry.trigger t SET state = 'LIMITED', limiter = n.limiter, manual = n.manual,
              limited_since = n.since, limited_until = NULL
          FROM unnest(:ctid::tid[], :limiter::bigint[], :manual::boolean[], :since::bigint[]) n(address, limiter, manual, since)
          WHERE t.ctid = n.address
          """);

  /** Whether a row may start. */
  public enum Decision {
    START,
    SET_ASIDE,
    /** Another transaction has locked its limiter or its job, so the next claim decides. */
    RETRY
  }

  /** A due row of a job that has limits. */
  public record Request(
      DueRow row,
      @Nullable JobRow job,
      JobOptions options,
      @Nullable String value,
      long limiter,
      long subLane) {}

  private record WaitingRow(Request request, LimitDelay delay) {}

  private final Tx tx;
  private final Tables tables;
  private final List<Request> requests = new ArrayList<>();
  private final Map<Long, LimiterRow> limiters = new HashMap<>();
  private final Map<Long, LimiterRow> changed = new LinkedHashMap<>();
  private final Map<String, Long> jobVersions = new HashMap<>();
  private final List<WaitingRow> setAside = new ArrayList<>();

  public JobPermits(Tx tx, Tables tables) {
    this.tx = tx;
    this.tables = tables;
  }

  /**
   * Locks the limiters that have capacity for their waiting rows. The result, once the statement
   * has been sent, is the rows to take: the parameters {@code lane}, {@code limiter} and {@code
   * share} of {@code lockRows}, if there are any.
   */
  public Supplier<Optional<Call>> lockReady(
      List<DueSubLane> subLanes, ToLongFunction<Long> shares, Sql lockRows) {
    if (subLanes.isEmpty()) {
      return Optional::empty;
    }
    Tx.Deferred<LimiterRow> ready =
        tx.defer(
            LOCK_READY
                .over(subLanes)
                .longColumn("lane", DueSubLane::id)
                .longColumn("floor", DueSubLane::scanStart)
                .longColumn("share", subLane -> shares.applyAsLong(subLane.id())),
            LimiterRow::new);
    return () ->
        ready.get().isEmpty()
            ? Optional.empty()
            : Optional.of(divideShares(ready.get(), shares, lockRows));
  }

  private Call divideShares(List<LimiterRow> ready, ToLongFunction<Long> shares, Sql lockRows) {
    ready.forEach(row -> limiters.put(row.id, row));
    changed.putAll(limiters);
    Map<Long, Long> limiterCounts =
        ready.stream()
            .collect(
                Collectors.groupingBy(row -> requireNonNull(row.subLane), Collectors.counting()));
    return lockRows
        .over(ready)
        .longColumn("lane", row -> requireNonNull(row.subLane))
        .longColumn("limiter", row -> row.id)
        .longColumn(
            "share",
            row ->
                Math.min(
                    row.limiter.getCapacity(tx.now().toEpochMilli()),
                    Math.ceilDiv(
                        shares.applyAsLong(requireNonNull(row.subLane)),
                        requireNonNull(limiterCounts.get(row.subLane)))));
  }

  /**
   * Adds a row whose run would need a permit. {@code job} is null if only {@code definition} is
   * left.
   */
  public Request add(
      DueRow row, @Nullable JobRow job, JobDefinition definition, @Nullable String value) {
    JobOptions options = definition.spec().options();
    Request request =
        new Request(
            row,
            job,
            options,
            value,
            LimiterTable.getId(row.jobKey(), options, value),
            SubLanes.getLimiterSubLane(
                tables.lanes().register(tx, definition.spec(), false), row.jobKey()));
    requests.add(request);
    return request;
  }

  /** Locks the limiters and jobs of the added rows, in one round trip unless limiters are new. */
  public void lock() {
    if (requests.isEmpty()) {
      return;
    }
    Set<Long> missing = new HashSet<>();
    Set<String> jobKeys = new HashSet<>();
    for (Request request : requests) {
      jobKeys.add(request.row().jobKey());
      if (!limiters.containsKey(request.limiter())) {
        missing.add(request.limiter());
      }
    }

    Tx.Deferred<Map.Entry<String, Long>> jobs =
        tx.defer(
            LOCK_JOBS.call().withStrings("keys", jobKeys),
            row -> Map.entry(row.getString(), row.getLong()));
    if (!missing.isEmpty()) {
      limiters.putAll(LimiterTable.lockOrInsert(tx, missing));
    }
    jobs.get().forEach(job -> jobVersions.put(job.getKey(), job.getValue()));
  }

  /** {@code hasWaited} says that the row was taken from those that wait for its limiter. */
  public Decision decide(Request request, boolean hasWaited) {
    LimiterRow row = limiters.get(request.limiter());
    JobRow job = request.job();
    if (row == null
        || (job != null
            && !Long.valueOf(job.state().version()).equals(jobVersions.get(job.key())))) {
      return Decision.RETRY;
    }

    row.limiter.setLimits(request.options().rateLimit(), request.options().concurrencyLimit());
    // A row of a special lane cannot start from its limiter's sub-lane, so it cannot queue there.
    boolean queues =
        row.waiting && !hasWaited && SubLanes.belongsTo(request.row().lane(), request.subLane());
    return queues || row.limiter.getCapacity(tx.now().toEpochMilli()) == 0
        ? Decision.SET_ASIDE
        : Decision.START;
  }

  /** Takes a permit, and returns whether other runs may have to wait for this one's completion. */
  public boolean acquire(Request request, long run) {
    LimiterRow row = getForUpdate(request);
    row.limiter.acquire(run);
    return request.options().concurrencyLimit() != null
        && (row.waiting || row.limiter.getConcurrencyCapacity() == 0);
  }

  public void setAside(Request request, LimitDelay delay) {
    getForUpdate(request).waiting = true;
    setAside.add(new WaitingRow(request, delay));
  }

  /** The limit for which the rows of this request's limiter have waited. */
  public WaitReason.Limit getLimit(Request request) {
    return toLimit(
        request.options(),
        requireNonNull(limiters.get(request.limiter())).concurrencyBound,
        request.value());
  }

  static WaitReason.Limit toLimit(
      JobOptions options, boolean concurrencyBound, @Nullable String value) {
    return WaitReason.Limit.of(
        options.rateLimit(),
        options.concurrencyLimit(),
        concurrencyBound,
        null,
        options.limitKey(),
        value);
  }

  private LimiterRow getForUpdate(Request request) {
    LimiterRow row = requireNonNull(limiters.get(request.limiter()));
    row.subLane = request.subLane();
    changed.put(row.id, row);
    return row;
  }

  /** Must precede the statements that can move locked rows. */
  public void writeWaitingRows() {
    tx.runChunked(
        setAside,
        chunk ->
            SET_ASIDE
                .over(chunk)
                .stringColumn("ctid", waiting -> waiting.request().row().ctid())
                .longColumn("limiter", waiting -> waiting.request().limiter())
                .booleanColumn("manual", waiting -> waiting.request().row().isManual())
                .instantColumn("since", waiting -> waiting.delay().since()));
  }

  /** Must follow the statements that change rows. */
  public void writeLimiters() {
    changed.values().forEach(row -> row.refresh(tx.now().toEpochMilli()));
    LimiterTable.update(tx, changed.values());

    Map<Long, Long> readyTimes = new HashMap<>();
    for (WaitingRow waiting : setAside) {
      Long readyAt = requireNonNull(changed.get(waiting.request().limiter())).readyAt;
      if (readyAt != null) {
        readyTimes.merge(waiting.request().subLane(), readyAt, Math::min);
      }
    }
    tables.lanes().recordDueTimes(tx, readyTimes);
  }
}
