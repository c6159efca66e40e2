package dev.belfry.server.faults;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.model.BelfryException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.PersistJobDataAfterExecution;
import org.quartz.SchedulerException;

/** Every job of the load. It does what its {@link Kind} says, and writes that in the ledger. */
public class LedgerJob implements Job {
  /** The first attempt for a trigger whose name starts so lasts until the ledger's gate opens. */
  static final String HELD = "held";

  /** The entry of a stateful job's data that counts its edits. */
  static final String EDIT = "edit";

  @DisallowConcurrentExecution
  public static final class Exclusive extends LedgerJob {}

  @DisallowConcurrentExecution
  @PersistJobDataAfterExecution
  public static final class Stateful extends LedgerJob {}

  public static final class Blue extends LedgerJob {}

  public static final class Green extends LedgerJob {}

  @Override
  public void execute(JobExecutionContext context) throws JobExecutionException {
    long startNanos = System.nanoTime();
    JobEnvironment environment;
    try {
      environment = JobEnvironment.of(context.getScheduler());
    } catch (SchedulerException e) {
      throw new JobExecutionException(e);
    }
    RunContext run = RunContext.of(context);
    Kind kind = Kind.valueOf(context.getJobDetail().getKey().getGroup());
    String trigger =
        kind == Kind.DOWNSTREAM || kind == Kind.REDECLARED
            ? ""
            : context.getTrigger().getKey().getName();
    if (kind.options().isSharded()) {
      trigger = Kind.formatShardTrigger(trigger, run.shardIndex(), run.shardCount());
    }
    environment
        .starts()
        .write(
            run.runId(),
            run.occurrenceId(),
            kind,
            context.getJobDetail().getKey().getName(),
            trigger,
            run.scheduledTime().toEpochMilli(),
            run.attempt(),
            environment.name(),
            environment.ledger().toMicros(startNanos));
    if (kind == Kind.CRASHING) {
      Runtime.getRuntime().halt(1);
    } else if (kind == Kind.STATEFUL) {
      environment.reads().write(run.runId(), context.getMergedJobDataMap().getInt(EDIT));
      context.getJobDetail().getJobDataMap().put("lastRun", run.runId());
    }
    String status = "failed";
    try {
      boolean whole =
          work(environment.ledger(), kind, trigger.startsWith(HELD) && run.attempt() == 1);
      Workflow workflow = new Workflow(environment, run);
      switch (kind) {
        // Even if it was told to stop: only the fence may keep it from paying.
        case PAYMENT -> pay(environment, run);
        case RETRIED -> {
          if (run.attempt() <= 2) {
            throw new JobExecutionException("A planned failure");
          }
        }
        case RATE_LIMITED, CONCURRENCY_LIMITED -> workflow.failThenSnooze();
        case WORKFLOW, WORKFLOW_PAYMENT -> workflow.execute(kind == Kind.WORKFLOW_PAYMENT);
        case SHARDED_WORKFLOW, ORDERED, ORDERED_SHARDED ->
            workflow.executeWithRetry(kind == Kind.SHARDED_WORKFLOW);
        case SIGNAL_SENDER -> workflow.sendSignal((Belfry) context.getScheduler(), trigger);
        default -> {}
      }
      status = whole || kind == Kind.PAYMENT ? "done" : "interrupted";
    } catch (SQLException | BelfryException e) {
      if (e instanceof BelfryException own && own.reason() == BelfryException.Reason.FENCED) {
        status = "fenced";
      }
      throw new JobExecutionException(e);
    } finally {
      environment.ends().write(run.runId(), environment.ledger().micros(), status);
    }
  }

  /** Returns false if it was interrupted. */
  private static boolean work(Ledger ledger, Kind kind, boolean held) {
    try {
      while (held && !ledger.isGateOpen()) {
        Thread.sleep(20);
      }
      if (!held && kind.millis > 0) {
        Thread.sleep(kind.millis);
      }
      return true;
    } catch (InterruptedException e) {
      return false;
    }
  }

  private static void pay(JobEnvironment environment, RunContext run) throws SQLException {
    try (Connection connection = environment.pool().getConnection();
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO payment (occurrence, run) VALUES (?, ?)")) {
      connection.setAutoCommit(false);
      insert.setObject(1, run.occurrenceId());
      insert.setLong(2, run.runId());
      insert.execute();
      run.completeIn(connection);
      connection.commit();
    }
  }
}
