package dev.belfry.server.faults;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.model.SignalReceipt;
import dev.belfry.model.TimerKey;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.quartz.JobExecutionException;

/**
 * The code of the jobs with steps and signals. The ledger gets a line when a step's code begins,
 * and one when the step returns. A result or payload is the id of the run that made it.
 */
record Workflow(JobEnvironment environment, RunContext run) {
  private static final String SIGNAL = "confirmed";
  private static final Duration STEP_DURATION = Duration.ofMillis(40);

  void execute(boolean pays) throws SQLException {
    executeStep("reserve");
    if (pays) {
      recordResult("pay", run.executeStepIn(environment.pool(), "pay", Long.class, this::pay));
    } else {
      executeTransfer();
    }
    recordResult(SIGNAL, run.awaitSignal(SIGNAL, Long.class, Duration.ofDays(1)));
    snooze();
    executeStep("record");
  }

  /** A retry and a snooze between two steps, of which the first may be at most once. */
  void executeWithRetry(boolean transfers) throws JobExecutionException {
    if (transfers) {
      executeTransfer();
    } else {
      executeStep("reserve");
    }
    failThenSnooze();
    executeStep("record");
  }

  /** Fails the first attempt, and suspends a later one once. */
  void failThenSnooze() throws JobExecutionException {
    if (run.attempt() == 1) {
      throw new JobExecutionException("A planned failure");
    }
    snooze();
  }

  private void snooze() {
    run.snoozeOnce("delay", Duration.ofMillis(100));
  }

  private void executeStep(String name) {
    recordResult(name, run.executeStep(name, Long.class, () -> beginStep(name)));
  }

  private void executeTransfer() {
    recordResult(
        "transfer", run.executeStepAtMostOnce("transfer", Long.class, () -> beginStep("transfer")));
  }

  void sendSignal(Belfry scheduler, String timer) {
    SignalReceipt receipt =
        scheduler.steps().sendSignal(new TimerKey(null, timer), SIGNAL, Long.toString(run.runId()));
    environment
        .steps()
        .write(run.runId(), receipt.occurrence(), SIGNAL, receipt.status(), run.runId());
  }

  private long beginStep(String name) {
    environment.steps().write(run.runId(), run.occurrenceId(), name, "began", run.runId());
    LockSupport.parkNanos(STEP_DURATION.toNanos());
    return run.runId();
  }

  private long pay(Connection connection) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO step_payment (occurrence, run) VALUES (?, ?)")) {
      insert.setObject(1, run.occurrenceId());
      insert.setLong(2, run.runId());
      insert.execute();
    }
    return beginStep("pay");
  }

  private void recordResult(String name, long result) {
    environment.steps().write(run.runId(), run.occurrenceId(), name, "returned", result);
  }
}
