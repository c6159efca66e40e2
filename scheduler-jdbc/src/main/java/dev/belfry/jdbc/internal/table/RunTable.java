package dev.belfry.jdbc.internal.table;

import dev.belfry.internal.json.Json;
import dev.belfry.internal.json.UnknownFormatException;
import dev.belfry.internal.lifecycle.RunSnapshot;
import dev.belfry.internal.lifecycle.VersionFence;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.model.Attempt;
import dev.belfry.model.LogLine;
import dev.belfry.model.Stop;
import dev.belfry.spi.Claims;
import dev.belfry.spi.ProgressReport;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The run table, which says which node owns which run. */
public final class RunTable {
  /** The owner of a parent, which no node runs. */
  public static final long NO_NODE = 0;

  /** A claimed run. */
  public record RunRow(
      long node, String queue, boolean exclusive, boolean hasPermits, RunSnapshot state) {}

  /**
   * A run to be inserted.
   *
   * @param needsFollowUp keeps its completion off the fast path
   * @param limiters those from which it has a permit
   * @param delayedBy the limit that it waited for
   */
  public record NewRun(
      Claims.Claim claim,
      VersionFence fence,
      boolean needsFollowUp,
      List<Long> limiters,
      @Nullable String delayedBy) {
    public NewRun(Claims.Claim claim, VersionFence fence, boolean needsFollowUp) {
      this(claim, fence, needsFollowUp, List.of(), null);
    }
  }

  private static final Sql INSERT =
      new Sql(
          """
          INSERT INTO belfry.run (cluster, node, node_name, queue, id, exclusive, revocable, needs_follow_up,
              limiters, delayed_by, reserved, job_id, job_version, trigger_version, occurrence, scheduled_at, %s)
          SELECT :cluster, :node, :node_name, :queue, id, exclusive, revocable, needs_follow_up,
              limiters::bigint[], delayed_by, nullif(reserved, false), job_id, job_version, trigger_version, %s
          FROM (SELECT unnest(:id::bigint[]) AS id, unnest(:exclusive::boolean[]) AS exclusive,
              unnest(:revocable::boolean[]) AS revocable, unnest(:needs_follow_up::boolean[]) AS needs_follow_up,
              unnest(:job_id::bigint[]) AS job_id, unnest(:job_version::bigint[]) AS job_version,
              unnest(:trigger_version::bigint[]) AS trigger_version, unnest(:reserved::boolean[]) AS reserved,
                    unnest(:limiters::text[]) AS limiters, unnest(:delayed_by::text[]) AS delayed_by,
                  %s) n
          """
              .formatted(AttemptColumns.NAMES, AttemptColumns.VALUES, AttemptColumns.ARRAYS));

  private static final String SELECT =
      """
      SELECT node, queue, exclusive, limiters IS NOT NULL, id, job_id, job_version, trigger_version, stop, job_deleted, %s, job_key, %s
      FROM belfry.run WHERE id = ANY (:ids::bigint[]) AND cluster = :cluster ORDER BY id
      """
          .formatted(RunStartTable.IS_UNSTARTED, AttemptColumns.OF_RUN);

  private static final Sql READ = new Sql(SELECT);
  private static final Sql LOCK = new Sql(SELECT + " FOR UPDATE");

  private static final Sql FIND_EXCLUSIVE =
      new Sql(
          "SELECT job_key FROM belfry.run WHERE exclusive AND job_key = ANY (:job_keys::text[])");

  private static final Sql LOCK_EXCLUSIVE =
      new Sql(
          "SELECT job_key FROM belfry.run WHERE exclusive AND job_key = ANY (:job_keys::text[]) FOR NO KEY UPDATE SKIP LOCKED");

  private static final Sql REPLACE =
      new Sql(
          """
          UPDATE belfry.run SET stop = 'REPLACE'
          WHERE exclusive AND job_key = ANY (:job_keys::text[]) AND (stop IS NULL OR stop = 'INTERRUPT')
          """);

  private static final Sql MAKE_EXCLUSIVE =
      new Sql(
          """
          UPDATE belfry.run SET exclusive = true, adopted = true, revocable = false, needs_follow_up = true
          WHERE cluster = :cluster AND NOT exclusive AND parent IS NULL AND job_key = ANY (:job_keys::text[])
          """);

  private static final Sql STOP =
      new Sql(
          """
          UPDATE belfry.run SET stop = CASE WHEN stop IS NULL OR stop = 'INTERRUPT' THEN :stop ELSE stop END
          WHERE id = :id AND cluster = :cluster RETURNING id
          """);

  private static final Sql MARK_JOBS_DELETED =
      new Sql(
          """
          UPDATE belfry.run SET job_deleted = true
          WHERE cluster = :cluster AND NOT job_deleted AND job_key = ANY (:job_keys::text[])
          """);

  private static final Sql SAVE_TO_PARENT =
      new Sql(
          "UPDATE belfry.run SET saved_data = :data WHERE node = 0 AND occurrence = :parent::uuid");

  private static final Sql RENAME_TRIGGER =
      new Sql(
          "UPDATE belfry.run SET trigger_key = :trigger_key WHERE cluster = :cluster AND trigger_id = :trigger_id");

  private static final Sql CLAIMED_BEFORE =
      new Sql(
          """
          SELECT trigger_id FROM belfry.run
          WHERE id < (SELECT (belfry.now_us(:cluster) / 1000 - :age) << 20) AND (trigger_id IN (SELECT unnest(:id::uuid[]))) IS TRUE
          """);

  private static final Sql REPORT =
      new Sql(
          """
          UPDATE belfry.run r SET progress = n.progress::double precision, log = n.log, trace_id = n.trace_id
          FROM unnest(:id::bigint[], :progress::text[], :log::text[], :trace_id::text[]) n(id, progress, log, trace_id)
          WHERE r.id = ANY (ARRAY(
              SELECT id FROM belfry.run WHERE id = n.id AND node = :node AND cluster = :cluster FOR NO KEY UPDATE SKIP LOCKED))
          """);

  public static final Sql OWNED =
      new Sql(
          "SELECT id FROM belfry.run WHERE node = :node AND cluster = :cluster AND (:all OR revocable)");

  private final StoredKeys keys;

  RunTable(StoredKeys keys) {
    this.keys = keys;
  }

  /** The time at which a run was claimed, or a history row recorded. */
  public static Instant timeOf(long id) {
    return Instant.ofEpochMilli(id >> 20);
  }

  /** The lowest id from a time on. */
  public static long firstIdAt(Instant time) {
    Instant last = timeOf(Long.MAX_VALUE);
    return time.isBefore(Instant.EPOCH)
        ? 0
        : (time.isAfter(last) ? last : time).toEpochMilli() << 20;
  }

  public static @Nullable String encodeLog(List<LogLine> log) {
    return log.isEmpty() ? null : Json.write(log);
  }

  public void insert(Tx tx, long node, @Nullable String nodeName, String queue, List<NewRun> runs) {
    tx.runChunked(
        runs,
        chunk ->
            AttemptColumns.bind(INSERT.over(chunk), keys, run -> run.claim().attempt())
                .longColumn("id", run -> run.claim().id())
                .booleanColumn(
                    "exclusive",
                    run -> run.claim().exclusive() && run.claim().attempt().shard() == null)
                .booleanColumn(
                    "revocable",
                    run -> run.claim().attempt().job().spec().recover() && !run.claim().exclusive())
                .booleanColumn("reserved", run -> run.claim().reserved())
                .booleanColumn("needs_follow_up", NewRun::needsFollowUp)
                .stringColumn(
                    "limiters",
                    run -> run.limiters().isEmpty() ? null : Call.toArrayLiteral(run.limiters()))
                .stringColumn("delayed_by", NewRun::delayedBy)
                .longColumn("job_id", run -> run.fence().jobId())
                .longColumn("job_version", run -> run.fence().jobVersion())
                .longColumn("trigger_version", run -> run.fence().triggerVersion())
                .with("node", node)
                .with("node_name", nodeName)
                .with("queue", queue));
  }

  /** Throws IllegalArgumentException for a run whose spec only a newer node can read. */
  public List<RunRow> read(Tx tx, List<Long> ids, boolean lock) {
    return ids.isEmpty()
        ? List.of()
        : tx.query((lock ? LOCK : READ).call().withLongs("ids", ids), RunTable::readRow);
  }

  private static RunRow readRow(Row row) throws SQLException {
    long node = row.getLong();
    String queue = row.getString();
    boolean exclusive = row.getBoolean();
    boolean hasPermits = row.getBoolean();
    long id = row.getLong();
    VersionFence fence = new VersionFence(row.getLong(), row.getLong(), row.getLong());
    String stop = row.getNullableString();
    boolean jobDeleted = row.getBoolean();
    boolean reserved = row.getBoolean();
    JsonColumnCodec.Parsed<Attempt> attempt = AttemptColumns.read(row, row.getString(), 0);
    if (attempt.error() instanceof UnknownFormatException newer) {
      throw newer;
    }
    return new RunRow(
        node,
        queue,
        exclusive,
        hasPermits,
        new RunSnapshot(
            id,
            attempt.value(),
            fence,
            stop == null ? null : Stop.valueOf(stop),
            jobDeleted,
            reserved));
  }

  /** The job of each of these jobs' runs that nothing may overlap. */
  public Tx.Deferred<String> findExclusive(Tx tx, Collection<String> jobKeys) {
    return tx.defer(FIND_EXCLUSIVE.call().withStrings("job_keys", jobKeys), Row::getString);
  }

  /**
   * As {@link #findExclusive}, but locks the runs, and leaves out those that are locked already.
   */
  public Supplier<List<String>> lockExclusive(Tx tx, Collection<String> jobKeys) {
    return jobKeys.isEmpty()
        ? List::of
        : tx.defer(LOCK_EXCLUSIVE.call().withStrings("job_keys", jobKeys), Row::getString)::get;
  }

  /** Tells the locked runs of these jobs that a newer occurrence replaces them. */
  public void replace(Tx tx, Collection<String> jobKeys) {
    runForJobs(tx, REPLACE, jobKeys);
  }

  /** Makes the runs in progress count against their jobs' new overlap policies. */
  public void makeExclusive(Tx tx, Collection<String> jobKeys) {
    runForJobs(tx, MAKE_EXCLUSIVE, jobKeys);
  }

  /** Keeps the running attempts of these jobs from being retried or recovered. */
  public void markJobsDeleted(Tx tx, Collection<String> jobKeys) {
    runForJobs(tx, MARK_JOBS_DELETED, jobKeys);
  }

  private static void runForJobs(Tx tx, Sql sql, Collection<String> jobKeys) {
    if (!jobKeys.isEmpty()) {
      tx.run(sql.call().withStrings("job_keys", jobKeys));
    }
  }

  public boolean stop(Tx tx, long id, Stop reason) {
    return tx.queryFirst(STOP.with("id", id).with("stop", reason), Row::getLong).isPresent();
  }

  public void saveToParent(Tx tx, UUID parent, String jobData) {
    tx.run(SAVE_TO_PARENT.with("parent", parent.toString()).with("data", jobData));
  }

  public void renameTrigger(Tx tx, UUID triggerId, String newKey) {
    tx.run(RENAME_TRIGGER.with("trigger_key", newKey).with("trigger_id", triggerId));
  }

  /** Those of these triggers that have a run which was claimed at least this long ago. */
  public List<UUID> findTriggersWithOlderRun(Tx tx, List<UUID> triggerIds, Duration age) {
    return triggerIds.isEmpty()
        ? List.of()
        : tx.query(
            CLAIMED_BEFORE
                .over(triggerIds)
                .stringColumn("id", id -> id)
                .with("age", age.toMillis()),
            Row::getUuid);
  }

  /** Skips a row that a job has locked by completing in its own transaction. */
  public void report(Tx tx, long node, List<ProgressReport> reports) {
    tx.run(
        REPORT
            .over(reports)
            .longColumn("id", ProgressReport::run)
            .stringColumn("progress", ProgressReport::progress)
            .stringColumn("log", report -> encodeLog(report.log()))
            .stringColumn("trace_id", ProgressReport::traceId)
            .with("node", node));
  }
}
