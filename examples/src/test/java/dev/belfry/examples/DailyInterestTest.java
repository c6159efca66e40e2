package dev.belfry.examples;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.embedded.JavaProcess;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DailyInterestTest {
  @RegisterExtension final TestCluster cluster = new TestCluster();

  private JavaProcess node(String name) {
    return JavaProcess.start(
        DailyInterest.class, TestDatabase.shared().url(), cluster.name(), name);
  }

  private void advanceTo(String shanghaiTime) {
    Instant time = ZonedDateTime.parse(shanghaiTime + "+08:00").toInstant();
    cluster.store().advanceClock(Duration.between(cluster.store().cluster().now(), time));
  }

  private static void awaitReconciled(String... days) {
    waitUntilAsserted(
        () -> assertThat(Rows.of("SELECT day FROM reconciled ORDER BY day")).containsExactly(days));
  }

  /** The runs of shards, or else those of whole occurrences. */
  private List<Run> listAccruals(Outcome outcome, boolean shards) {
    return cluster.runs("accrue").stream()
        .filter(run -> run.outcome() == outcome && (run.shard() != null) == shards)
        .toList();
  }

  @Test
  void eachDayIsAccruedOnceAndReconciledThoughANodeIsKilledMidRun() throws Exception {
    TestCluster.sql(DailyInterest.SCHEMA);
    TestCluster.sql("INSERT INTO account VALUES (1, 1000000, 1000000), (2, 500, 500)");
    advanceTo("2026-10-08T12:00");
    try (JavaProcess east = node("east");
        JavaProcess west = node("west")) {
      east.awaitLine("is running");
      west.awaitLine("is running");

      // Friday and the Saturday that is worked are posted. Sunday waits for Monday.
      advanceTo("2026-10-11T12:00");
      awaitReconciled("2026-10-09", "2026-10-10");

      // One of Sunday's shards blocks on a locked account, and its node is killed.
      try (Connection teller = Jdbc.begin(TestCluster.dataSource())) {
        Jdbc.update(teller, "UPDATE account SET balance = balance WHERE id = 2");
        advanceTo("2026-10-12T00:05");
        String stuck =
            "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE 'WITH earned%'";
        waitUntilAsserted(() -> assertThat(Rows.of(stuck)).hasSize(1));
        waitUntilAsserted(() -> assertThat(listAccruals(Outcome.SUCCEEDED, true)).hasSize(11));
        assertThat(Rows.of("SELECT max(day) FROM accrual")).containsExactly("2026-10-11");
        String victim = listAccruals(Outcome.RUNNING, true).getFirst().node();
        (victim.equals("east") ? east : west).kill();
        // This spares the test most of the dead node's lease.
        TestCluster.sql("UPDATE belfry.node SET lease = 2000 WHERE name = ?", victim);
      }

      awaitReconciled("2026-10-09", "2026-10-10", "2026-10-11", "2026-10-12");
    }

    assertThat(listAccruals(Outcome.SUCCEEDED, false))
        .extracting(run -> run.businessDate().getDayOfMonth())
        .containsExactly(9, 10, 11, 12);
    assertThat(listAccruals(Outcome.SUCCEEDED, true)).hasSize(16);
    assertThat(listAccruals(Outcome.LOST, true))
        .extracting(run -> run.shard().index())
        .containsExactly(2);
    assertThat(Rows.of("SELECT amount FROM accrual WHERE account = 1 ORDER BY day"))
        .containsExactly("100.00", "100.01", "100.02", "100.03");
    assertThat(Rows.of("SELECT balance FROM account ORDER BY id"))
        .containsExactly("1000400.06", "500.20");
  }
}
