package dev.belfry.store;

import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.LogLine;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunBatch;
import dev.belfry.model.RunQuery;
import dev.belfry.model.RunSelection;
import dev.belfry.model.ShardStatus;
import dev.belfry.model.Waiting;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Run history, and the operator actions on runs. */
public interface Runs {
  /** Running and finished attempts, newest first. */
  List<Run> list(RunQuery query);

  Optional<Run> find(long id);

  /** The retained lines of a run's log with numbers above {@code after}, also while it runs. */
  List<LogLine> log(long id, long after);

  /** A job's pending attempts: at most 1,000, earliest first. */
  List<Waiting> waiting(Key job);

  /**
   * The latest attempt of each shard of a sharded or broadcast occurrence, by index. It is empty
   * for any other occurrence.
   */
  List<ShardStatus> shards(Key job, UUID occurrence);

  /**
   * Runs a job once, now, even if it is paused.
   *
   * @param data JSON whose entries override the job's data
   * @return the id of the occurrence
   */
  default UUID runNow(Key job, String data) {
    return runNow(job, data, Map.of());
  }

  /** As {@link #runNow(Key, String)}, with metadata that each attempt carries. */
  UUID runNow(Key job, String data, Map<String, String> metadata);

  /**
   * Runs the occurrences that a job has on a business date, now, even if it is paused. Each has the
   * id, scheduled time and dates that its trigger, or the jobs that it runs after, would give it.
   * It leaves out those that are in progress, have an unknown outcome, or have yet to be fired.
   *
   * @param force also run one that has succeeded, is older than the job's history, or whose
   *     upstream jobs have not succeeded
   * @return the ids of the occurrences that will run, oldest first
   * @throws BelfryException INVALID if the date has no occurrence, and CONFLICT if all are left out
   */
  List<UUID> runForDate(Key job, LocalDate date, boolean force);

  /**
   * Requests that a running attempt stop, on any node. It is listed as running until it stops, and
   * is not retried. For a sharded occurrence, it cancels all the shards.
   *
   * @return false if it is not running
   */
  boolean cancel(long id);

  /** As {@link #cancel}, but as Quartz interrupts: only an {@code InterruptableJob} is notified. */
  boolean interrupt(long id);

  /** Deletes the pending attempt of an occurrence; false if it has none. */
  boolean cancelWaiting(UUID occurrence);

  /**
   * Gives an occurrence that did not succeed a new attempt, with its id and a fresh retry policy.
   *
   * @throws BelfryException CONFLICT unless this is its latest attempt and no other is in progress
   */
  default void retry(long id) {
    retry(id, null);
  }

  /**
   * As {@link #retry(long)}. History keeps {@code reason}, and a server requires one for a run
   * whose outcome is UNKNOWN.
   */
  void retry(long id, @Nullable String reason);

  /**
   * Records the outcome of a run that awaits an operator. SUCCEEDED unblocks its dependent jobs.
   *
   * @param outcome SUCCEEDED, FAILED or CANCELLED
   * @param note kept in history; a server requires one for a run whose outcome is UNKNOWN
   */
  void settle(long id, Outcome outcome, @Nullable String note);

  /**
   * Retries the selected runs as {@link #retry} does, oldest first, in one transaction per batch.
   *
   * <p>It acts on no run that was claimed after its first batch, so it retries no occurrence twice.
   * After a failure, call it again: the runs that it has retried do not match any more.
   *
   * @param dryRun change nothing, and report what would be retried
   * @param progress receives each batch after its commit
   * @return the number of runs retried
   */
  default long retryAll(RunSelection runs, boolean dryRun, Consumer<RunBatch> progress) {
    return retryAll(runs, null, dryRun, progress);
  }

  /**
   * As {@link #retryAll(RunSelection, boolean, Consumer)}, with the reason of {@link #retry(long,
   * String)}.
   */
  default long retryAll(
      RunSelection runs, @Nullable String reason, boolean dryRun, Consumer<RunBatch> progress) {
    return runBatches(cursor -> retryBatch(runs, reason, dryRun, cursor), progress);
  }

  /** Settles the selected runs as {@link #settle} does. Otherwise it is as {@link #retryAll}. */
  default long settleAll(
      RunSelection runs,
      Outcome outcome,
      @Nullable String note,
      boolean dryRun,
      Consumer<RunBatch> progress) {
    return runBatches(cursor -> settleBatch(runs, outcome, note, dryRun, cursor), progress);
  }

  /**
   * One batch of {@link #retryAll}. {@code cursor} is null, or the previous batch's {@code next}.
   */
  RunBatch retryBatch(
      RunSelection runs, @Nullable String reason, boolean dryRun, @Nullable String cursor);

  /** One batch of {@link #settleAll}. {@code cursor} is as for {@link #retryBatch}. */
  RunBatch settleBatch(
      RunSelection runs,
      Outcome outcome,
      @Nullable String note,
      boolean dryRun,
      @Nullable String cursor);

  private static long runBatches(
      Function<@Nullable String, RunBatch> step, Consumer<RunBatch> progress) {
    long changedCount = 0;
    String cursor = null;
    do {
      RunBatch batch = step.apply(cursor);
      progress.accept(batch);
      changedCount += batch.changed().size();
      cursor = batch.next();
    } while (cursor != null);
    return changedCount;
  }

  /**
   * Runs a trigger's past occurrences from {@code from} to {@code to}, both included, oldest first.
   * It omits those that succeeded, are in progress or await an operator.
   *
   * @param force proceed even if the retained history starts after {@code from}
   * @return how many will run
   */
  int backfill(Key trigger, Instant from, Instant to, boolean force);
}
