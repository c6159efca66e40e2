package dev.belfry.jdbc;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.BelfryException.Reason.EXISTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.Timer;
import dev.belfry.TimerType;
import dev.belfry.jdbc.contract.Contract;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.RunQuery;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerQuery;
import dev.belfry.model.TimerState;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.impl.matchers.GroupMatcher;

/** Typed timers in a caller's transaction, where one add or cancel takes the fast path. */
class TimerTransactionTest extends Contract {
  private static final TimerType<Integer> PAYOUT =
      TimerType.atMostOnce("payout", Integer.class).withUniqueKeys();
  private static final Instant LATER = Instant.parse("2090-01-01T00:00:00Z");

  private static Connection begin() throws SQLException {
    Connection connection = TestCluster.dataSource().getConnection();
    connection.setAutoCommit(false);
    return connection;
  }

  private static void addInTransaction(Belfry belfry, String key, Instant due) throws SQLException {
    try (Connection connection = begin()) {
      belfry.within(connection).addTimer(PAYOUT.newTimer(key, 1, due));
      connection.commit();
    }
  }

  @ParameterizedTest
  @ValueSource(
      ints = {Connection.TRANSACTION_READ_COMMITTED, Connection.TRANSACTION_REPEATABLE_READ})
  void aKeyThatRanAfterTheCallersSnapshotIsRefusedAndTheTransactionStaysUsable(int isolation)
      throws Exception {
    Belfry node = node();
    node.handle(PAYOUT, (_, _) -> {});
    node.addTimer(PAYOUT.newTimer("pending", 1, LATER));
    try (Connection connection = begin()) {
      connection.setTransactionIsolation(isolation);
      Belfry view = node.within(connection);
      view.addTimer(PAYOUT.newTimer("cancelled", 1, LATER));
      assertThat(view.cancelTimer(PAYOUT, "cancelled").changed()).isTrue();
      node.addTimer(PAYOUT.newTimer("ran", 1, now()));
      waitUntilAsserted(
          () -> assertThat(node.findTimer(PAYOUT, "ran").state()).isEqualTo(TimerState.FINISHED));

      for (String key : List.of("ran", "cancelled", "pending")) {
        assertRefused(EXISTS, key, () -> view.addTimer(PAYOUT.newTimer(key, 2, LATER)));
      }
      view.addTimer(PAYOUT.newTimer("free", 1, LATER));
      connection.commit();
    }

    assertThat(node.timers().search(TimerQuery.ALL))
        .extracting(timer -> timer.key() + " " + timer.state())
        .containsExactly("cancelled CANCELLED", "free PENDING", "pending PENDING", "ran FINISHED");
  }

  @Test
  void theFastPathStoresWhatTheGeneralPathDoesAndFollowsPausesAndEdits() throws Exception {
    Belfry client = scheduler();
    client.addTimers(
        Stream.of("general", "other").map(key -> PAYOUT.newTimer(key, 1, LATER)).toList());
    addInTransaction(client, "fast", LATER);
    assertThat(client.catalog().trigger(PAYOUT.timerKey("fast").toTriggerKey()))
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*\\.(id|version|key\\.name)")
        .isEqualTo(client.catalog().trigger(PAYOUT.timerKey("general").toTriggerKey()));

    client.pauseTriggers(GroupMatcher.triggerGroupEquals("timers:payout"));
    addInTransaction(client, "group paused", LATER);
    assertThat(client.findTimer(PAYOUT, "group paused").details())
        .map(StoredTimer::paused)
        .contains(true);
    client.resumeAll();
    client.pauseJob(PAYOUT.jobKey());
    addInTransaction(client, "job paused", LATER);
    assertThat(client.findTimer(PAYOUT, "job paused").details())
        .map(StoredTimer::paused)
        .contains(true);
    client.resumeAll();

    client.addJob(
        BelfryJob.of("payout", JobOptions.NONE.withQueue("bank"))
            .withIdentity(PAYOUT.jobKey())
            .storeDurably()
            .build(),
        true);
    addInTransaction(client, "first after the edit", now());
    addInTransaction(client, "second after the edit", now());
    Belfry node = node(settings().workers(0).queue("bank", 1));
    node.handle("payout", _ -> {});
    waitUntilAsserted(() -> assertThat(node.runs().list(RunQuery.ALL)).hasSize(2));
  }

  @Test
  void declaringTheSameTypeAgainDoesNotWaitForAnOpenAdd() throws Exception {
    Belfry client = scheduler();
    client.declareTimerType(PAYOUT);
    long version = client.catalog().job(new Key(Timer.GROUP, "payout")).orElseThrow().version();
    try (Connection connection = begin()) {
      client.within(connection).addTimer(PAYOUT.newTimer("a", 1, LATER));
      callConcurrently(
          List.of(() -> {
            scheduler().handle(PAYOUT, (_, _) -> {});
            return true;
          }));
    }
    assertThat(client.catalog().job(new Key(Timer.GROUP, "payout")).orElseThrow().version())
        .isEqualTo(version);
  }

  @Test
  void ofConcurrentCancelsOfOneTimerExactlyOneChangesIt() throws Exception {
    Belfry client = scheduler();
    client.addTimer(PAYOUT.newTimer("a", 1, LATER));
    Callable<Boolean> cancel = () -> client.cancelTimer(PAYOUT, "a").changed();

    assertThat(callConcurrently(Collections.nCopies(6, cancel))).containsOnlyOnce(true);
    assertThat(client.runs().list(RunQuery.ALL)).hasSize(1);
  }

  @Test
  void theRetentionOfATypeThatAnAddCreatedKeepsItsKeysUnique() throws Exception {
    Belfry client = scheduler();
    TimerType<Integer> type =
        PAYOUT.withOptions(JobOptions.NONE.withRetention(Duration.ofDays(400)));
    client.addTimer(type.newTimer("a", 1, LATER));
    client.cancelTimer(type, "a");

    cluster.store().advanceClock(Duration.ofDays(399));
    cluster.store().applyRetention();

    assertRefused(EXISTS, "unique", () -> client.addTimer(type.newTimer("a", 1, LATER)));
  }
}
