package dev.belfry;

import dev.belfry.model.BelfryException;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.UUID;
import javax.sql.DataSource;
import org.quartz.JobExecutionContext;

/** What a running job can ask and report beyond Quartz's context. It is thread-safe. */
public interface RunContext {
  /** The run behind a context that Belfry passed to a job or a listener. */
  static RunContext of(JobExecutionContext context) {
    if (context instanceof RunContext run) {
      return run;
    }
    throw new IllegalArgumentException("This job is not being run by Belfry");
  }

  /** This attempt's id in history. */
  long runId();

  /** The same across retries and recoveries, so it serves as an idempotency key. */
  UUID occurrenceId();

  /** The time that this run stands for, before jitter, moves and misfires. */
  Instant scheduledTime();

  /**
   * The date that this run stands for: that of {@link #scheduledTime} in its trigger's zone. It is
   * the same for every attempt, and a dependent job inherits it.
   */
  LocalDate businessDate();

  /**
   * The latest date before {@link #businessDate} that the trigger's calendars include, or on which
   * the trigger has an occurrence that they move. Without calendars it is the day before.
   *
   * @throws IllegalStateException if the calendars do not cover that date
   */
  LocalDate previousBusinessDate();

  /** From 1, counting retries and recoveries. */
  int attempt();

  /** Which shard this is, from 0 to {@code shardCount() - 1}; 0 for a job without shards. */
  int shardIndex();

  /** The number of this occurrence's shards or broadcast nodes; 1 for a job without shards. */
  int shardCount();

  /** The store's time. */
  Instant now();

  /** Whether the run was cancelled, has timed out, or was lost by this node. */
  boolean shouldStop();

  /** Adds to the run's log, which can be read while it runs. The newest 64,000 characters stay. */
  void log(String line);

  /** Reports progress, from 0 to 1. */
  void progress(double fraction);

  /**
   * Records this run as succeeded inside the job's own transaction, so that the job's writes take
   * effect exactly once. Call it last, then commit. If the transaction does not commit, the run
   * fails.
   *
   * @param connection to the cluster's database, with auto-commit off
   * @throws BelfryException FENCED if this node has lost the run, and CONFLICT if it was cancelled
   *     or has timed out: roll back
   */
  void completeIn(Connection connection);

  /**
   * Runs a durable step, and stores its result as JSON before it returns. A retry, recovery or
   * resumption of this occurrence returns the stored result and does not run the step. A step that
   * throws, or is cut off by a crash, runs again. While the store is unavailable, this waits.
   *
   * @param name unique within the occurrence
   * @return the result as read from its JSON, so that a replay gets an equal value
   * @throws BelfryException FENCED if this node has lost the run, and CONFLICT if it was told to
   *     stop
   * @throws IllegalStateException if this run has finished a step of that name already
   * @throws IllegalArgumentException if the result is too large, or not convertible to JSON and
   *     back
   */
  <T, E extends Exception> T executeStep(
      String name, Class<T> type, StepBody.Call<? extends T, E> body) throws E;

  /** As {@link #executeStep(String, Class, StepBody.Call)}, for a step without a result. */
  default <E extends Exception> void executeStep(String name, StepBody.Action<E> body) throws E {
    executeStep(
        name,
        Object.class,
        () -> {
          body.run();
          return null;
        });
  }

  /**
   * As {@code executeStep}, but the step never starts twice by itself. If it throws, or its node is
   * lost, the run ends with an unknown outcome whatever the job does next, and an operator settles
   * the step. So return a refusal as a result. Call {@link #snooze} in it only if it had no effect.
   */
  <T, E extends Exception> T executeStepAtMostOnce(
      String name, Class<T> type, StepBody.Call<? extends T, E> body) throws E;

  /**
   * As {@code executeStep}, in a transaction that commits the step's writes and its result
   * together, exactly once. Not available on a remote worker.
   *
   * @param source reaches the cluster's database
   */
  <T, E extends Exception> T executeStepIn(
      DataSource source, String name, Class<T> type, StepBody.Transaction<? extends T, E> body)
      throws E;

  /**
   * As {@link #executeStepIn(DataSource, String, Class, StepBody.Transaction)}, without a result.
   */
  default <E extends Exception> void executeStepIn(
      DataSource source, String name, StepBody.TransactionAction<E> body) throws E {
    executeStepIn(
        source,
        name,
        Object.class,
        connection -> {
          body.run(connection);
          return null;
        });
  }

  /**
   * As {@link #executeStepIn(DataSource, String, Class, StepBody.Transaction)}, in the caller's
   * transaction. Commit that next, or roll it back if this throws.
   *
   * @param connection to the cluster's database, with auto-commit off
   */
  <T, E extends Exception> T executeStepIn(
      Connection connection, String name, Class<T> type, StepBody.Call<? extends T, E> body)
      throws E;

  /**
   * Gives the worker back, and runs the job again from its start after {@code delay}, as the same
   * attempt. It suspends the run each time that it is called, so call it on a condition.
   *
   * @throws RunSuspendedError always
   */
  void snooze(Duration delay);

  /**
   * As {@link #snooze}, but once for each name: when the job gets here again after the delay, this
   * returns.
   */
  void snoozeOnce(String name, Duration delay);

  /**
   * Returns the payload of a signal, which is null if it was sent without one. Until the signal has
   * arrived, this suspends the run as {@link #snooze} does. A replay gets the same payload or
   * timeout.
   *
   * @param timeout counts from the first time that the occurrence gets here
   * @throws SignalTimeoutException if the timeout has passed without the signal
   */
  <T> T awaitSignal(String name, Class<T> type, Duration timeout);

  /**
   * Whether the job has snoozed or waits for a signal. For listeners, which get no exception then.
   */
  boolean isSuspended();
}
