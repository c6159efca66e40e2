package dev.belfry.benchmarks;

import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The body of a job with three steps, each of which returns a short text. The first job also
 * checks, on a connection of its own, whether each result has been committed when its step returns.
 */
final class ThreeStepJob {
  private static final int STEP_COUNT = 3;

  /** A scheduler's call that runs one step and records its result. */
  interface StepExecutor {
    String executeStep(String name, Callable<String> body) throws Exception;
  }

  private final Database database;
  private final String storedResultsQuery;
  private final ExecutionRecorder recorder;
  private final AtomicInteger durableStepCount = new AtomicInteger();

  /** {@code storedResultsQuery} selects one column of text in which the stored results occur. */
  ThreeStepJob(Database database, String storedResultsQuery, ExecutionRecorder recorder) {
    this.database = database;
    this.storedResultsQuery = storedResultsQuery;
    this.recorder = recorder;
  }

  void execute(int id, int node, String payload, StepExecutor executor) throws Exception {
    for (int step = 1; step <= STEP_COUNT; step++) {
      String expected = "job-" + id + "-step-" + step;
      String result = executor.executeStep("step-" + step, () -> expected);
      if (!result.equals(expected)) {
        throw new IllegalStateException(
            "A step returned " + result + ", but " + expected + " was expected");
      }
      if (id == 0 && isCommitted(result)) {
        durableStepCount.incrementAndGet();
      }
    }
    recorder.executeJob("" + id, node, payload);
  }

  private boolean isCommitted(String result) throws SQLException {
    return database
        .queryString(
            "SELECT EXISTS (SELECT FROM (%s) stored(text) WHERE strpos(text, '%s') > 0)"
                .formatted(storedResultsQuery, result))
        .equals("t");
  }

  /** Whether each step of the first job was committed before it returned. */
  boolean hasDurableSteps() {
    return durableStepCount.get() == STEP_COUNT;
  }
}
