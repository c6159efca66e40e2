package dev.belfry.jdbc;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.jdbc.contract.Scripted.script;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.RunContext;
import dev.belfry.Timer;
import dev.belfry.TimerType;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.contract.Contract;
import dev.belfry.jdbc.contract.Events;
import dev.belfry.jdbc.contract.Gate;
import dev.belfry.jdbc.contract.Scripted;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cancellation;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Outcome;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.model.StoredTrigger;
import dev.belfry.trigger.BelfrySchedule;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.Trigger;
import org.quartz.impl.matchers.GroupMatcher;

/** Work on the caller's connection, and jobs that complete in their own transaction. */
class TransactionTest extends Contract {
  private static final String PLANNER =
      "SELECT current_setting('enable_seqscan') || current_setting('enable_bitmapscan')"
          + " || current_setting('plan_cache_mode') || current_setting('jit') || current_setting('lock_timeout')";

  private final String ledger = "ledger_" + UUID.randomUUID().toString().replace("-", "");

  private static Connection begin() throws SQLException {
    Connection connection = TestCluster.dataSource().getConnection();
    connection.setAutoCommit(false);
    return connection;
  }

  private static String ask(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      rows.next();
      return rows.getString(1);
    }
  }

  private Timer timer(String key, long seconds) {
    return Timer.forJob(key, jobKey("j"), now().plusSeconds(seconds));
  }

  /** A job that writes to a ledger and completes in the same transaction, between two hooks. */
  private void payOnce(Job beforeCompleting, Predicate<JobExecutionContext> commit)
      throws SQLException {
    TestDatabase.shared()
        .execute(
            "CREATE TABLE %1$s (attempt integer); GRANT ALL ON %1$s TO PUBLIC".formatted(ledger));
    scripts.put(
        "j",
        script(context -> {
          try (Connection connection = begin()) {
            ask(
                connection,
                "INSERT INTO "
                    + ledger
                    + " VALUES ("
                    + RunContext.of(context).attempt()
                    + ") RETURNING 1");
            beforeCompleting.execute(context);
            String planner = ask(connection, PLANNER);
            RunContext.of(context).completeIn(connection);
            assertThat(ask(connection, PLANNER)).isEqualTo(planner);
            if (commit.test(context)) {
              connection.commit();
            }
          }
        }));
  }

  private String paidAttempts() throws SQLException {
    try (Connection connection = begin()) {
      return ask(connection, "SELECT string_agg(attempt::text, ',') FROM " + ledger);
    }
  }

  @Test
  void shardsCompleteInConcurrentTransactionsAndTheirParentEndsAfterTheCommits() throws Exception {
    Gate gate = new Gate();
    payOnce(
        _ -> {},
        context -> {
          assertThatCode(() -> gate.execute(context)).doesNotThrowAnyException();
          return true;
        });
    node().scheduleJob(job("j", JobOptions.NONE.withShards(3)), trigger("t", "j").build());
    gate.awaitRunning(3);
    assertThat(cluster.runs("j")).hasSize(4).extracting(Run::outcome).containsOnly(Outcome.RUNNING);

    gate.open();

    awaitSuccesses("j", 4);
    assertThat(paidAttempts()).isEqualTo("1,1,1");
  }

  @Test
  void aJobAddedInATransactionStartsAfterALateCommitAndHoldsUpNoOther() throws Exception {
    Belfry first = node();
    node();
    try (Connection connection = begin()) {
      first.within(connection).scheduleJob(job("j"), trigger("t", "j").build());
      assertThat(first.within(connection).checkExists(jobKey("j"))).isTrue();
      first.close();
      cluster.store().advanceClock(Duration.ofSeconds(30));
      awaitDueWork();
      assertThat(getStarts("j")).isEmpty();

      connection.commit();
    }

    assertThat(awaitSuccesses("j", 1).get(0).node()).isEqualTo("node-2");
  }

  @Test
  void aRollbackUndoesAddReplaceAndCancel() throws Exception {
    Belfry node = node();
    node.addJob(job("j"), false);
    node.addTimers(List.of(timer("replaced", 900), timer("cancelled", 900)));
    List<StoredTrigger> before = node.catalog().triggers(KeyQuery.ALL);

    try (Connection connection = begin();
        Belfry view = node.within(connection)) {
      view.addTimer(timer("added", 0));
      view.replaceTimer(timer("replaced", 0));
      assertThat(view.cancelTimer("cancelled")).isEqualTo(Cancellation.CANCELLED);
      connection.rollback();
    }

    assertThat(node.isShutdown()).as("after closing a view").isFalse();
    awaitDueWork();
    assertThat(node.catalog().triggers(KeyQuery.ALL)).isEqualTo(before);
    assertThat(cluster.runs("j")).isEmpty();
  }

  @Test
  void aRefusalLeavesTheCallersTransactionAndSettingsAsTheyWere() throws Exception {
    Belfry node = node();
    node.addJob(job("j"), false);
    try (Connection connection = begin()) {
      ask(connection, "SELECT set_config('plan_cache_mode', 'force_custom_plan', true)");
      String planner = ask(connection, PLANNER);
      Belfry view = node.within(connection);
      view.addTimer(timer("taken", 900));
      assertThat(ask(connection, PLANNER)).isEqualTo(planner);

      assertRefused(
          BelfryException.Reason.EXISTS,
          "taken",
          () -> view.addTimers(List.of(timer("half", 0), timer("taken", 0))));
      assertThatThrownBy(() -> view.addJob(job("j"), false))
          .isInstanceOf(ObjectAlreadyExistsException.class);

      assertThat(ask(connection, PLANNER)).isEqualTo(planner);
      view.pauseTriggers(GroupMatcher.triggerGroupEquals("other"));
      assertThat(ask(connection, PLANNER)).isEqualTo(planner);
      connection.commit();
    }
    assertThat(node.getTriggerKeys(GroupMatcher.anyGroup()))
        .containsExactly(triggerKey("taken", Timer.GROUP));
  }

  @Test
  void aTimerThatAnOpenTransactionHasCancelledWaitsForItsEnd() throws Exception {
    Belfry node = node();
    node.addJob(job("j"), false);
    node.addTimer(timer("t", 900));
    awaitDueWork();
    try (Connection connection = begin()) {
      node.within(connection).cancelTimer("t");
      cluster.store().advanceClock(Duration.ofMinutes(15));
      awaitDueWork();
      assertThat(getStarts("j")).isEmpty();

      connection.rollback();
    }

    awaitSuccesses("j", 1);
  }

  @Test
  void aCompletionThatIsNotCommittedFailsTheRunAndItsWrites() throws Exception {
    payOnce(context -> {}, context -> RunContext.of(context).attempt() > 1);
    JobOptions options = JobOptions.NONE.withRetry(Retry.of(3, Duration.ofMillis(1)));

    node().scheduleJob(job("j", options), trigger("t", "j").build());

    assertThat(cluster.awaitOutcomes("j", Outcome.FAILED, Outcome.SUCCEEDED).get(0).error())
        .contains("did not commit");
    assertThat(paidAttempts()).isEqualTo("2");
  }

  @Test
  void aFailureAfterTheCommitChangesNothing() throws Exception {
    payOnce(context -> {}, context -> true);
    Job pay = scripts.get("j");
    scripts.put(
        "j",
        context -> {
          pay.execute(context);
          Scripted.FAILING.execute(context);
        });
    Belfry node = node();

    node.scheduleJob(
        job("j", JobOptions.NONE.withRetry(Retry.of(3, Duration.ofMillis(1)))),
        trigger("t", "j").build());

    awaitSuccesses("j", 1);
    node.close();
    awaitSuccesses("j", 1);
    assertThat(cluster.store().runs().waiting(Key.of("j"))).isEmpty();
    assertThat(paidAttempts()).isEqualTo("1");
  }

  @Test
  void aRunThatWasTakenFromItsNodeCannotCommit() throws Exception {
    Gate gate = new Gate().ignoringInterrupts();
    payOnce(
        context -> {
          if (!context.isRecovering()) {
            gate.execute(context);
          }
        },
        context -> true);
    Belfry first = node();
    Events events = Events.of(first);
    first.scheduleJob(job("j", JobOptions.NONE), trigger("t", "j").build());
    gate.awaitRunning(1);
    first.standby();
    node();

    // By a statement that waits for the row, which a heartbeat may hold. The peer does the rest.
    TestCluster.sql(
        "UPDATE belfry.node SET state = 'LOST' WHERE id = ?", first.cluster().nodes().get(0).id());
    cluster.awaitOutcomes("j", Outcome.LOST, Outcome.SUCCEEDED);
    gate.open();

    waitUntilAsserted(
        () -> assertThat(events.heard()).contains("jobWasExecuted JobExecutionException"));
    assertThat(paidAttempts()).isEqualTo("2");
  }

  @Test
  void completingNeedsATransaction() throws Exception {
    scripts.put(
        "j",
        script(context -> {
          try (Connection connection = TestCluster.dataSource().getConnection()) {
            RunContext.of(context).completeIn(connection);
          }
        }));

    node().scheduleJob(job("j"), trigger("t", "j").build());

    assertThat(cluster.awaitOutcomes("j", Outcome.FAILED).get(0).error()).contains("auto-commit");
  }

  @Test
  void removingATriggerDoesNotWaitForOneThatIsBeingAddedToItsJob() throws Exception {
    Belfry belfry = scheduler();
    belfry.scheduleJob(
        nonDurable("j"), Set.of(tomorrow("a", "j").build(), tomorrow("b", "j").build()), false);
    try (Connection first = begin();
        Connection second = begin()) {
      ask(first, "SELECT set_config('lock_timeout', '5s', true)");
      belfry.within(first).scheduleJob(tomorrow("c", "j").build());
      belfry.within(second).scheduleJob(tomorrow("d", "j").build());
      belfry.within(first).unscheduleJob(triggerKey("a"));
      first.commit();
      belfry.within(second).unscheduleJob(triggerKey("b"));
      second.commit();
    }
    assertThat(belfry.getTriggersOfJob(jobKey("j")))
        .extracting(Trigger::getKey)
        .containsExactly(triggerKey("c"), triggerKey("d"));
  }

  @Test
  void aCancelThatCameTooLateDoesNotHoldUpTheJobsOwnCommit() throws Exception {
    Belfry node = node();
    Gate gate = new Gate();
    payOnce(gate, context -> true);
    node.addJob(job("j"), false);
    node.addTimer(timer("order", 0));
    gate.awaitRunning(1);

    try (Connection connection = begin()) {
      assertThat(node.within(connection).cancelTimer("order"))
          .isEqualTo(Cancellation.ALREADY_STARTED);
      gate.open();
      awaitSuccesses("j", 1);
    }
  }

  @Test
  void aTimerThatIsClaimedWhileAnEditLocksItIsNotLeftLocked() throws Exception {
    Belfry scheduler = scheduler();
    TimerType<String> type = TimerType.atLeastOnce("order", String.class);
    scheduler.addTimer(type.newTimer(ledger, "payload", now().plusSeconds(60)));
    String timerRow = "key LIKE '%" + ledger + "'";
    try (Connection claim = begin();
        Connection edit = begin();
        ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
      ask(
          claim,
          "UPDATE belfry.trigger SET state = 'FINISHING', watermark = nominal_at, nominal_at = NULL,"
              + " due_at = NULL WHERE "
              + timerRow
              + " RETURNING 1");
      String editPid = ask(edit, "SELECT pg_backend_pid()");
      Future<?> reschedule =
          executor.submit(() -> scheduler.within(edit).rescheduleTimer(type, ledger, now()));
      try {
        waitUntilAsserted(() ->
            assertThat(ask(claim, "SELECT cardinality(pg_blocking_pids(" + editPid + "))"))
                .isEqualTo("1"));
      } finally {
        claim.commit();
      }
      reschedule.get();

      assertThat(
              ask(
                  claim,
                  "SELECT state FROM belfry.trigger WHERE " + timerRow + " FOR UPDATE NOWAIT"))
          .isEqualTo("FINISHING");
    }
  }

  @Test
  void aJobThatIgnoresItsCancellationCannotCommit() throws Exception {
    Belfry node = node();
    Gate gate = new Gate().ignoringInterrupts();
    payOnce(gate, context -> true);
    node.scheduleJob(job("j"), trigger("t", "j").build());
    gate.awaitRunning(1);
    RunContext run = RunContext.of(getStarts("j").get(0));

    node.runs().cancel(run.runId());
    waitUntilAsserted(() -> assertThat(run.shouldStop()).isTrue());
    gate.open();

    cluster.awaitOutcomes("j", Outcome.CANCELLED);
    assertThat(paidAttempts()).isNull();
  }

  @Test
  void aRecoveryDoesNotWaitForAnEditOfItsJobAndThenFollowsIt() throws Exception {
    Belfry old = node();
    Gate gate = gate("j");
    old.scheduleJob(
        job("j", JobOptions.NONE),
        trigger("t", "j").withSchedule(BelfrySchedule.every(Duration.ofDays(1))).build());
    gate.awaitRunning(1);

    try (Connection connection = begin()) {
      scheduler().within(connection).addJob(job("j", JobOptions.NONE.withQueue("other")), true);
      old.drain(Duration.ofMillis(1));
      cluster.awaitOutcomes("j", Outcome.LOST);
      connection.commit();
    }
    gate.open();
    node(new NodeSettings().workers(0).queue("other", 1));

    cluster.awaitOutcomes("j", Outcome.LOST, Outcome.SUCCEEDED);
  }
}
