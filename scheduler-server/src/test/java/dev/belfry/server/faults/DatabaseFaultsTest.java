package dev.belfry.server.faults;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.Belfry;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class DatabaseFaultsTest extends FaultTestBase {
  @Test
  void nodesRideOutACrashOfTheDatabase() throws Exception {
    rideOut(fixture::crashDatabase, fixture::restartDatabase);
  }

  @Test
  void nodesRideOutAReadOnlyDatabase() throws Exception {
    rideOut(() -> fixture.setReadOnly(true), () -> fixture.setReadOnly(false));
  }

  private void rideOut(Threads.Task begin, Threads.Task end) throws Exception {
    // One pool, since two could reconnect further apart than this short lease allows.
    DataSource pool = fixture.pool();
    List<Belfry> nodes = List.of(fixture.node("a", SHORT, pool), fixture.node("b", SHORT, pool));
    hold(Kind.AT_MOST_ONCE);
    fixture.load.batch().repeat(Kind.RECURRING, 0, 200, 20).repeat(Kind.SKIPPING, 0, 200, 20).add();

    begin.run();
    try {
      waitUntilAsserted(() -> assertThat(nodes).noneMatch(Belfry::isHealthy));
      Thread.sleep(SHORT.toMillis()); // The outage outlasts the lease and the misfire threshold.
    } finally {
      end.run();
    }

    waitUntilAsserted(() -> assertThat(nodes).allMatch(Belfry::isHealthy));
    fixture.ledger.openGate();
    assertNoViolations();
    assertThat(fixture.getOutcomes(Kind.AT_MOST_ONCE)).containsExactly("SUCCEEDED");
    assertThat(fixture.getOutcomes(Kind.RECURRING)).hasSize(20).containsOnly("SUCCEEDED");
    assertThat(fixture.getOutcomes(Kind.SKIPPING)).contains("SKIPPED");
    assertThat(fixture.queryColumn("SELECT type FROM belfry.alert"))
        .containsOnly("OCCURRENCES_MISSED");
  }

  @Test
  void aNodeKeepsItsLeaseWhileItsPoolIsExhausted() throws Exception {
    HikariDataSource pool = fixture.pool();
    Belfry node = fixture.node("starved", SHORT, pool);
    hold(Kind.EXCLUSIVE);
    List<Connection> hoard = new ArrayList<>();
    while (hoard.size() < pool.getMaximumPoolSize() - 1) {
      hoard.add(fixture.register(pool.getConnection()));
    }

    long outlasted = fixture.queryLong("SELECT belfry.real_ms()") + SHORT.toMillis();
    waitUntilAsserted(() ->
        assertThat(fixture.queryLong("SELECT renewed_at FROM belfry.node"))
            .isGreaterThan(outlasted));
    assertThat(node.isHealthy()).isTrue();

    fixture.ledger.openGate();
    hoard.get(0).close();
    assertNoViolations();
    assertThat(fixture.getOutcomes(Kind.EXCLUSIVE)).containsExactly("SUCCEEDED");
  }

  @Test
  void tenNodesStartTogetherOnAnEmptyDatabase() throws Exception {
    fixture.execute("DROP SCHEMA belfry CASCADE");
    CyclicBarrier together = new CyclicBarrier(10);
    List<CompletableFuture<Void>> starts = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      String name = "node-" + i;
      DataSource pool = fixture.pool();
      starts.add(
          Threads.fork(
              name,
              () -> {
                together.await();
                fixture.node(name, LONG, pool);
              }));
    }

    starts.forEach(CompletableFuture::join);

    assertThat(fixture.queryColumn("SELECT state FROM belfry.node"))
        .hasSize(10)
        .containsOnly("ACTIVE");
    assertThat(fixture.queryLong("SELECT count(DISTINCT cluster) FROM belfry.node")).isOne();
  }
}
