package dev.belfry.jdbc;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.Outcome.FAILED;
import static dev.belfry.model.Outcome.LOST;
import static dev.belfry.model.Outcome.SUCCEEDED;
import static dev.belfry.model.Outcome.SUSPENDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.ExecutionInvocation;
import dev.belfry.JobInterceptor;
import dev.belfry.RunContext;
import dev.belfry.RunSuspendedError;
import dev.belfry.Timer;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.contract.Scripted;
import dev.belfry.jdbc.contract.StepFixture;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.Alert;
import dev.belfry.model.Attempt;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Limits;
import dev.belfry.model.Run;
import dev.belfry.model.SignalReceipt;
import dev.belfry.model.TimerKey;
import dev.belfry.spi.StepJournal;
import dev.belfry.spi.Store;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Steps and signals in the application's transactions, with lost replies, and under retention. */
class StepTransactionTest extends StepFixture {
  private final DataSource source = TestCluster.dataSource();

  @BeforeAll
  static void createTable() throws SQLException {
    TestCluster.sql(
        "CREATE TABLE IF NOT EXISTS step_write (occurrence uuid NOT NULL, attempt int NOT NULL)");
  }

  private static int insertRow(Connection connection, RunContext run) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO step_write VALUES (?, ?)")) {
      insert.setObject(1, run.occurrenceId());
      insert.setInt(2, run.attempt());
      insert.execute();
      return run.attempt();
    }
  }

  private List<Integer> listWritingAttempts(Run run) throws SQLException {
    List<Integer> attempts = new ArrayList<>();
    try (Connection connection = source.getConnection();
        PreparedStatement select =
            connection.prepareStatement("SELECT attempt FROM step_write WHERE occurrence = ?")) {
      select.setObject(1, run.occurrence());
      try (ResultSet rows = select.executeQuery()) {
        while (rows.next()) {
          attempts.add(rows.getInt(1));
        }
      }
    }
    return attempts;
  }

  @Test
  void writesCommitOnceThroughAFailureAFormerOwnerAndARetry() throws Exception {
    Semaphore zombie = new Semaphore(0);
    startJob(run -> {
      try {
        record(
            run.executeStepIn(
                source,
                "write",
                Integer.class,
                connection -> {
                  int attempt = insertRow(connection, run);
                  if (attempt == 1) {
                    throw new SQLException("Failing on purpose");
                  } else if (attempt == 2) {
                    record("held");
                    zombie.acquireUninterruptibly();
                  }
                  return attempt;
                }));
      } catch (BelfryException e) {
        record(e.reason());
      }
      assertThat(run.attempt()).isEqualTo(4);
    });
    awaitEvents("held");

    revokeRun();
    Run last = awaitLastRun(FAILED, LOST, FAILED, SUCCEEDED);
    zombie.release();

    awaitEvents("held", 3, 3, BelfryException.Reason.FENCED);
    assertThat(listWritingAttempts(last)).containsExactly(3);
  }

  @Test
  void stepInTheCallersTransactionRollsBackWithIt() throws Exception {
    startJob(run -> {
      try (Connection connection = source.getConnection()) {
        assertRefused(
            BelfryException.Reason.INVALID,
            "auto-commit",
            () ->
                run.executeStepIn(
                    connection, "write", Integer.class, () -> insertRow(connection, run)));
        connection.setAutoCommit(false);
        record(
            run.executeStepIn(
                connection, "write", Integer.class, () -> insertRow(connection, run)));
        if (run.attempt() == 2) {
          connection.commit();
        }
      }
      assertThat(run.attempt()).isEqualTo(3);
    });

    assertThat(listWritingAttempts(awaitLastRun(FAILED, FAILED, SUCCEEDED))).containsExactly(2);
    assertThat(events).containsExactly(1, 2, 2);
  }

  @Test
  void lostRepliesNeitherRepeatAStepNorFailItsRun() throws Exception {
    AtomicInteger writeCount = new AtomicInteger();
    DataSource losesCommitReplies =
        intercept(
            DataSource.class,
            source,
            (method, connection) ->
                intercept(
                    Connection.class,
                    (Connection) connection,
                    (name, result) -> {
                      if (name.equals("commit")) {
                        throw new SQLException("The reply was lost", "08006");
                      }
                      return result;
                    }));
    Store store = PostgresStore.open(source, cluster.name());
    StepJournal journal =
        intercept(
            StepJournal.class,
            store.stepJournal(),
            (method, result) -> {
              if (method.equals("write") && writeCount.incrementAndGet() % 2 == 1) {
                throw new BelfryException(BelfryException.Reason.UNAVAILABLE, "The reply was lost");
              }
              return result;
            });
    try (Belfry node =
        new BelfryScheduler(
            intercept(
                Store.class,
                store,
                (method, result) -> method.equals("stepJournal") ? journal : result),
            settings(),
            false)) {
      node.handle(
          "handler",
          Scripted.script(context -> {
            RunContext run = RunContext.of(context);
            run.executeStep("plain", () -> record("plain"));
            run.executeStepAtMostOnce("once", String.class, () -> record("once"));
            record(
                run.executeStepIn(
                    losesCommitReplies,
                    "write",
                    Integer.class,
                    connection -> insertRow(connection, run)));
          }));
      node.start();
      node.scheduleJob(
          BelfryJob.of("handler", JobOptions.NONE).withIdentity("job").build(),
          trigger("once", "job").build());

      assertThat(listWritingAttempts(awaitLastRun(SUCCEEDED))).containsExactly(1);
      assertThat(events).containsExactly("plain", "once", 1);
      assertThat(writeCount).hasValue(6);
    }
  }

  @Test
  void signalCommitsWithItsTransactionAlsoIfTheRunSuspendsMeanwhile() throws Exception {
    Semaphore sent = new Semaphore(0);
    Belfry node =
        startJob(run -> {
          try {
            record(run.awaitSignal("approved", String.class, HOUR));
          } catch (RunSuspendedError e) {
            record("suspending");
            sent.acquire();
            assertThatThrownBy(() -> run.completeIn(null)).isSameAs(e);
            record("suspended");
          }
        });
    awaitEvents("suspending");
    UUID occurrence = cluster.runs("job").getFirst().occurrence();

    try (Connection connection = source.getConnection()) {
      connection.setAutoCommit(false);
      node.within(connection).sendSignal(occurrence, "approved", "rolled back");
      connection.rollback();
      node.within(connection).sendSignal(occurrence, "approved", "committed");
      sent.release();
      awaitEvents("suspending", "suspended");
      awaitDueWork();
      connection.commit();
    }

    awaitLastRun(SUSPENDED, SUCCEEDED);
    assertThat(events).endsWith("committed");
  }

  @Test
  void suspensionKeepsTheCountOfFailuresResetsThatOfCrashesAndDoesNotStopTheDeadline()
      throws Exception {
    Semaphore zombie = new Semaphore(0);
    setScript(run -> {
      assertThat(run.attempt()).isGreaterThan(1);
      zombie.acquire(run.attempt() == 2 ? 1 : 0);
      run.snoozeOnce("delay", HOUR);
    });
    Belfry node = node();
    node.addInterceptor(
        new JobInterceptor() {
          @Override
          public void interceptExecution(ExecutionInvocation execution) {
            Attempt attempt = execution.attempt();
            record(List.of(attempt.number(), attempt.failures(), attempt.crashes()));
            execution.proceed();
          }
        });
    node.scheduleJob(
        job("job", RETRIED.withDeadline(Duration.ofMinutes(30))), trigger("once", "job").build());
    waitUntilAsserted(() -> assertThat(zombie.hasQueuedThreads()).isTrue());

    revokeRun();
    awaitLastRun(FAILED, LOST, SUSPENDED);
    advanceClock(HOUR);

    awaitLastRun(FAILED, LOST, SUSPENDED, SUCCEEDED);
    zombie.release();
    assertThat(events)
        .containsExactly(List.of(1, 0, 0), List.of(2, 1, 0), List.of(3, 1, 1), List.of(3, 1, 0));
    waitUntilAsserted(() ->
        assertThat(node.cluster().alerts(null, 10))
            .extracting(Alert::type)
            .containsExactly(Alert.Type.DEADLINE_MISSED));
  }

  @Test
  void limitsRefuseFurtherStepsAndEarlySignals() throws Exception {
    Belfry node =
        startJob(
            job("job"),
            run -> {
              run.snoozeOnce("delay", HOUR);
              run.executeStep("last", () -> record("last"));
              run.executeStep("excess", () -> record("excess"));
            });
    UUID occurrence = awaitLastRun(SUSPENDED).occurrence();
    TestCluster.sql(
        """
        INSERT INTO belfry.step (occurrence, cluster, is_signal, name, job_key, kind, state, started_at, run)
        SELECT occurrence, cluster, i < 0, i::text, job_key, CASE WHEN i < 0 THEN 'SIGNAL' ELSE 'PLAIN' END, 'FINISHED', 0, CASE WHEN i > 0 THEN run END
        FROM belfry.step, generate_series(?, ?) i WHERE occurrence = ? AND i <> 0
        """,
        1 - Limits.MAX_EARLY_SIGNAL_COUNT,
        Limits.MAX_STEP_COUNT - 2,
        occurrence);

    assertThat(node.sendSignal(occurrence, "last", null)).isEqualTo(SignalReceipt.Status.ACCEPTED);
    assertThat(node.sendSignal(occurrence, "last", null)).isEqualTo(SignalReceipt.Status.DUPLICATE);
    assertRefused(
        BelfryException.Reason.INVALID,
        "100 signals",
        () -> node.sendSignal(occurrence, "excess", null));
    advanceClock(HOUR);

    assertThat(awaitLastRun(SUSPENDED, FAILED).error()).contains("has 1000 steps");
    assertThat(events).containsExactly("last");
  }

  @Test
  void stepsGoWithTheLastRunOfTheirOccurrenceAndSignalsWithTheirTimer() throws Exception {
    Duration year = Duration.ofDays(365);
    Belfry node =
        startJob(
            job("job", JobOptions.NONE.withRetention(Duration.ofDays(60))),
            run -> {
              run.executeStep("first", () -> record("first"));
              run.awaitSignal("approved", Void.class, year);
            });
    UUID suspended = awaitLastRun(SUSPENDED).occurrence();
    scripts.put("plain", context -> RunContext.of(context).executeStep("only", () -> {}));
    node.scheduleJob(job("plain"), trigger("plain", "plain").build());
    UUID plain = awaitSuccesses("plain", 1).getFirst().occurrence();
    List<UUID> timers = new ArrayList<>();
    for (String key : List.of("kept", "removed")) {
      node.addTimer(Timer.forJob(key, jobKey("plain"), now().plus(year)));
      timers.add(node.steps().sendSignal(new TimerKey(null, key), "early", null).occurrence());
    }
    node.unscheduleJob(triggerKey("removed", Timer.GROUP));

    applyRetentionAfter(Duration.ofDays(61));
    assertThat(cluster.runs("job")).isEmpty();
    assertThat(
            Stream.of(suspended, plain, timers.get(0), timers.get(1))
                .map(id -> node.steps().list(id).size()))
        .containsExactly(2, 0, 1, 0);

    node.sendSignal(suspended, "approved", null);
    awaitLastRun(SUCCEEDED);
    applyRetentionAfter(Duration.ofDays(31));
    assertThat(node.steps().list(suspended)).hasSize(2);
    applyRetentionAfter(Duration.ofDays(31));
    assertThat(node.steps().list(suspended)).isEmpty();
    assertThat(events).containsExactly("first");
  }

  private void applyRetentionAfter(Duration time) {
    advanceClock(time);
    cluster.store().applyRetention();
  }

  private interface ResultFilter {
    Object apply(String method, Object result) throws Exception;
  }

  /** A proxy whose calls take effect, and whose results then pass through {@code filter}. */
  private static <T> T intercept(Class<T> type, T target, ResultFilter filter) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (_, method, arguments) -> {
              try {
                return filter.apply(method.getName(), method.invoke(target, arguments));
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
