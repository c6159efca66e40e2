package dev.belfry.examples;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.embedded.JavaProcess;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.examples.Payouts.Payout;
import dev.belfry.examples.Payouts.Transfer;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One node is killed while it holds a payout in each step. A payout's id is also its wallet's. */
class PayoutsTest {
  private static final long IN_RESERVE = 1;
  private static final long IN_TRANSFER = 2;
  private static final long SNOOZING = 3;
  private static final long AWAITING_CALLBACK = 4;
  private static final long IN_RECORD = 5;

  @RegisterExtension final TestCluster cluster = new TestCluster();

  /** The node that is killed. Its arguments are the database's URL and the cluster's name. */
  static final class DoomedNode {
    public static void main(String[] arguments) throws Exception {
      DataSource database = ConnectionPool.open(arguments[0], null, null, 8);
      Belfry node =
          BelfrySchedulerFactory.builder(database)
              .cluster(arguments[1])
              .settings(new NodeSettings().workers(5))
              .build();
      new Payouts(
          database,
          node,
          payout -> {
            if (payout.id() == SNOOZING) {
              return new Transfer(true, "");
            }
            System.out.println("Transferred " + payout.id());
            new Semaphore(0).acquireUninterruptibly(payout.id() == IN_TRANSFER ? 1 : 0);
            return new Transfer(false, "first");
          });
      node.start();
    }
  }

  @Test
  void eachPayoutIsReservedSentAndRecordedOnceThoughItsNodeIsKilledInAStep() throws Exception {
    TestCluster.sql(Payouts.SCHEMA + "; INSERT INTO wallet SELECT generate_series(1, 5), 1000");
    List<Long> survivorTransfers = new CopyOnWriteArrayList<>();
    Belfry survivor = cluster.scheduler();
    Payouts payouts =
        new Payouts(
            TestCluster.dataSource(),
            survivor,
            payout -> {
              survivorTransfers.add(payout.id());
              return new Transfer(false, "second");
            });
    for (long id = 1; id <= 5; id++) {
      payouts.schedule(new Payout(id, id, 300), Instant.now());
    }
    payouts.onConfirmation(IN_RECORD, true);

    try (Connection locks = Jdbc.begin(TestCluster.dataSource())) {
      Jdbc.update(locks, "UPDATE wallet SET cents = cents WHERE id = ?", IN_RESERVE);
      Jdbc.update(locks, "INSERT INTO payout VALUES (?, '', false)", IN_RECORD);
      try (JavaProcess doomed =
          JavaProcess.start(DoomedNode.class, TestDatabase.shared().url(), cluster.name())) {
        doomed.awaitLine("Transferred " + IN_TRANSFER);
        waitUntilAsserted(() -> {
          assertThat(survivor.runs().list(RunQuery.ALL.withOutcome(Outcome.SUSPENDED))).hasSize(2);
          assertThat(
                  Rows.of(
                      "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query ~ '^(UPDATE wallet|INSERT INTO payout)'"))
              .hasSize(2);
        });
      }
      locks.rollback();
    }
    survivor.start();
    cluster.store().advanceClock(Duration.ofSeconds(30));
    for (long id = 1; id <= 4; id++) {
      payouts.onConfirmation(id, id != AWAITING_CALLBACK);
    }

    RunQuery awaiting = RunQuery.ALL.onlyAwaitingOperator();
    waitUntilAsserted(() ->
        assertThat(survivor.runs().list(awaiting))
            .extracting(Run::outcome)
            .containsExactly(Outcome.UNKNOWN));
    long run = survivor.runs().list(awaiting).getFirst().id();
    survivor
        .steps()
        .settle(run, "transfer", "{\"reference\": \"settled\"}", "It is on the statement");

    waitUntilAsserted(() ->
        assertThat(
                Rows.of(
                    "SELECT concat_ws(' ', id, reference, paid, cents) FROM payout JOIN wallet USING (id) ORDER BY id"))
            .containsExactly(
                "1 second t 700",
                "2 settled t 700",
                "3 second t 700",
                "4 first f 1000",
                "5 first t 700"));
    assertThat(survivorTransfers).containsExactlyInAnyOrder(IN_RESERVE, SNOOZING);
  }
}
