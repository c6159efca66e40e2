package dev.belfry.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A deployed scheduler, with the recorder that its jobs report to. */
final class Run implements AutoCloseable {
  private static final int BATCH_SIZE = 1000;

  private final Trial trial;
  private final Database database;
  private final boolean ownsDatabase;
  private final @Nullable DatabaseProxy proxy;
  private final ExecutionRecorder recorder;
  private final Deployment deployment;

  private Run(Trial trial, Database database, boolean ownsDatabase, @Nullable Duration proxyDelay)
      throws Exception {
    this.trial = trial;
    this.database = database;
    this.ownsDatabase = ownsDatabase;
    this.proxy = proxyDelay == null ? null : new DatabaseProxy(database, proxyDelay);
    this.recorder = new ExecutionRecorder(trial.workload());
    try {
      deployment =
          trial
              .adapter()
              .deploy(proxy == null ? database : proxy.database(), trial.workload(), recorder);
    } catch (Exception e) {
      releaseResources();
      throw e;
    }
  }

  /**
   * With a {@code proxyDelay}, the scheduler reaches the database through a {@link DatabaseProxy}.
   */
  static Run onNewDatabase(Trial trial, @Nullable Duration proxyDelay) throws Exception {
    return new Run(trial, trial.server().create(), true, proxyDelay);
  }

  /** Closing the run does not drop the database. */
  static Run on(Database database, Trial trial) throws Exception {
    return new Run(trial, database, false, null);
  }

  Database database() {
    return database;
  }

  DatabaseProxy proxy() {
    return Objects.requireNonNull(proxy);
  }

  ExecutionRecorder recorder() {
    return recorder;
  }

  /** For the scenarios that support only Belfry. */
  BelfryDeployment belfry() {
    return (BelfryDeployment) deployment;
  }

  Deployment deployment() {
    return deployment;
  }

  WorkloadParameters workload() {
    return trial.workload();
  }

  int jobCount() {
    return trial.workload().jobCount();
  }

  /** An operation on a batch of job ids. */
  interface BatchStep {
    void accept(List<Integer> ids) throws Exception;
  }

  /** Passes this run's job ids to {@code step} in batches, and returns ids per second. */
  double forEachBatch(BatchStep step) throws Exception {
    return forEachBatch(jobCount(), step);
  }

  static double forEachBatch(int count, BatchStep step) throws Exception {
    long start = System.nanoTime();
    for (int from = 0; from < count; from += BATCH_SIZE) {
      step.accept(IntStream.range(from, Math.min(count, from + BATCH_SIZE)).boxed().toList());
    }
    return computeRateSince(start, count);
  }

  static double computeRateSince(long nanoTime, int count) {
    return count * 1e9 / (System.nanoTime() - nanoTime);
  }

  /** Adds all of this run's jobs, due now. */
  void addBacklog() throws Exception {
    Instant now = Instant.now();
    forEachBatch(ids -> deployment.addAll(ids, id -> now));
  }

  /** Starts the nodes, runs the stored jobs, and returns commits and WAL bytes per job. */
  Map<String, Double> drain() throws Exception {
    // Only peers get planner statistics; Belfry's query plans must not depend on them.
    if (trial.adapter().isPeer()) {
      database.execute("ANALYZE");
    }
    checkpointIfFresh();
    WriteCounters before = WriteCounters.read(database);
    deployment.start();
    awaitAndVerify();
    return before.getDeltaPerJob(database, jobCount());
  }

  /** After a checkpoint, the first change to each page writes the whole page to the WAL. */
  void checkpointIfFresh() throws SQLException {
    if (workload().fresh()) {
      database.execute("CHECKPOINT");
    }
  }

  /** Waits for the jobs, stops the nodes, and fails unless each job ran exactly once. */
  void awaitAndVerify() throws InterruptedException {
    recorder.awaitCompletion();
    deployment.close();
    recorder.requireExactlyOnce();
  }

  @Override
  public void close() throws IOException, SQLException {
    try {
      deployment.close();
    } finally {
      releaseResources();
    }
  }

  private void releaseResources() throws IOException, SQLException {
    if (proxy != null) {
      proxy.close();
    }
    if (ownsDatabase) {
      trial.server().drop(database);
    }
  }
}
