package dev.belfry.jdbc.internal.limit;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.limit.LimitValues;
import dev.belfry.internal.limit.Limiter;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.RunTable;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.JobDefinition;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.StartReport;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Changes the permits of runs after their claim, and wakes the nodes when waiting rows can start.
 */
public final class PermitWriter {
  /**
   * A node that was declared lost may still start a run that it claimed or confirmed just before.
   */
  private static final long LOST_START_MILLIS = Dispatch.START_WINDOW.toMillis() + 50;

  /** Keeps a job's first statements within the window of its start. */
  private static final Duration START_MARGIN = Duration.ofMillis(10);

  private static final Sql SELECT_PERMITS =
      new Sql(
          "SELECT id, unnest(limiters) FROM belfry.run WHERE id = ANY (:ids::bigint[]) AND node = :node AND cluster = :cluster");

  private static final Sql LOCK_RUNS_OF_JOBS =
      new Sql(
          """
          SELECT id, job_key, data, job_data FROM belfry.run
          WHERE cluster = :cluster AND job_key = ANY (:job_keys::text[]) AND node <> 0 ORDER BY id FOR NO KEY UPDATE
          """);

  private static final Sql ADD_LIMITERS =
      new Sql(
          """
          UPDATE belfry.run r SET limiters = array_remove(r.limiters, n.limiter) || n.limiter
          FROM unnest(:id::bigint[], :limiter::bigint[]) n(id, limiter) WHERE r.id = ANY (ARRAY[n.id])
          """);

  /** A run's permit from one limiter. */
  public record Permit(long run, long limiter) {}

  private final Tx tx;
  private final Tables tables;

  public PermitWriter(Tx tx, Tables tables) {
    this.tx = tx;
    this.tables = tables;
  }

  public void recordStarts(long node, List<StartReport> starts) {
    Map<Long, Duration> jobTimes = new HashMap<>();
    starts.forEach(start -> jobTimes.put(start.run(), start.jobTime()));
    tx.prefetchTime();
    List<Permit> permits =
        tx.query(
            SELECT_PERMITS.with("node", node).withLongs("ids", jobTimes.keySet()),
            row -> new Permit(row.getLong(), row.getLong()));
    update(
        permits,
        (limiter, run) -> limiter.recordStart(run, getLatestStart(run, jobTimes.get(run))));
  }

  /**
   * A time by which a run's job had begun. The node measured {@code jobTime} before the store's
   * now.
   */
  private long getLatestStart(long run, @Nullable Duration jobTime) {
    Instant now = tx.now();
    Duration sinceClaim = Duration.between(RunTable.timeOf(run), now);
    if (jobTime == null
        || jobTime.compareTo(START_MARGIN) <= 0
        || jobTime.compareTo(sinceClaim.plus(START_MARGIN)) > 0) {
      return now.toEpochMilli();
    }
    return now.minus(jobTime).plus(START_MARGIN).toEpochMilli();
  }

  /**
   * Returns the permits of runs that have ended.
   *
   * @param completions by run
   */
  public void release(List<Permit> permits, Map<Long, Completion> completions) {
    update(
        permits,
        (limiter, run) -> {
          Completion completion = requireNonNull(completions.get(run));
          AttemptResult result = completion.result();
          if (result != null) {
            limiter.recordStart(
                run,
                result.instruction() == AttemptResult.Instruction.NODE_LOST
                    ? tx.now().toEpochMilli() + LOST_START_MILLIS
                    : getLatestStart(run, completion.jobTime()));
          }
          limiter.release(run);
        });
  }

  /**
   * Makes the runs in progress count against the concurrency limits of these edited jobs, by key.
   */
  public void adoptRuns(Map<String, JobDefinition> jobs) {
    if (jobs.isEmpty()) {
      return;
    }
    List<Permit> permits =
        tx.query(
            LOCK_RUNS_OF_JOBS.call().withStrings("job_keys", jobs.keySet()),
            row -> {
              long run = row.getLong();
              String jobKey = row.getString();
              String data = row.getString();
              JobDefinition job = requireNonNull(jobs.get(jobKey)).withData(row.getString());
              return new Permit(
                  run,
                  LimiterTable.getId(jobKey, job.spec().options(), LimitValues.find(job, data)));
            });
    if (!permits.isEmpty()) {
      tx.run(
          ADD_LIMITERS
              .over(permits)
              .longColumn("id", Permit::run)
              .longColumn("limiter", Permit::limiter));
      var _ =
          LimiterTable.insertMissing(tx, permits.stream().map(Permit::limiter).distinct().toList());
      update(permits, Limiter::adopt);
    }
  }

  private void update(List<Permit> permits, BiConsumer<Limiter, Long> change) {
    if (permits.isEmpty()) {
      return;
    }
    Map<Long, List<Permit>> byLimiter =
        permits.stream().collect(Collectors.groupingBy(Permit::limiter));
    tx.prefetchTime();
    List<LimiterRow> rows = LimiterTable.lock(tx, byLimiter.keySet(), true).get();
    long now = tx.now().toEpochMilli();

    Map<Long, Long> readyTimes = new HashMap<>();
    for (LimiterRow row : rows) {
      Long before = row.readyAt;
      requireNonNull(byLimiter.get(row.id))
          .forEach(permit -> change.accept(row.limiter, permit.run()));
      row.refresh(now);
      if (row.readyAt == null || row.subLane == null) {
        continue;
      }
      if (before == null || row.readyAt < before) {
        readyTimes.merge(row.subLane, row.readyAt, Math::min);
      } else if (row.readyAt == now) {
        row.readyAt = before; // It keeps its turn among the limiters that have capacity.
      }
    }
    LimiterTable.update(tx, rows);
    tables.lanes().notifyDue(tx, readyTimes);
  }
}
