package dev.belfry.server.faults;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.jdbc.ConnectionPool;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StandbyFaultsTest {
  private static final String WAITING_BACKENDS =
      """
      SELECT count(*) FROM pg_stat_activity
      WHERE datname = current_database() AND (wait_event = 'SyncRep' OR wait_event_type = 'Lock')
      """;

  /** One test, because the two servers take longer to create than either fault takes. */
  @Test
  void nodesSurviveAnAbsentSynchronousStandbyAndThenItsPromotion(@TempDir Path directory)
      throws Exception {
    try (ReplicatedServer servers = ReplicatedServer.start(directory)) {
      servers.awaitSynchronousReplication();
      try (ClusterFixture fixture =
          new ClusterFixture(directory.resolve("ledger"), servers.primary(), servers.standby())) {
        Belfry node = fixture.node("a", FaultTestBase.LONG, fixture.pool());
        assertStalledCommitsDoNotAccumulate(servers, fixture, node);
        fixture.node("b", FaultTestBase.LONG, fixture.pool());
        assertPromotionLosesAndRepeatsNothing(servers, fixture);
      }
    }
  }

  private static void assertStalledCommitsDoNotAccumulate(
      ReplicatedServer servers, ClusterFixture fixture, Belfry node) throws Exception {
    servers.standby().crash();
    try {
      waitUntilAsserted(() -> assertThat(node.isHealthy()).isFalse());
      Timer timer = Timer.of("refused", "h", Instant.EPOCH);
      for (int attempt = 0; attempt < 2 * ConnectionPool.DEFAULT_SIZE; attempt++) {
        assertThatThrownBy(() -> node.addTimer(timer)).hasMessageContaining("synchronous standby");
      }
      assertThat(fixture.queryLong(WAITING_BACKENDS))
          .isBetween(1L, (long) ConnectionPool.DEFAULT_SIZE);
    } finally {
      servers.standby().restart();
    }
    servers.awaitSynchronousReplication();
    waitUntilAsserted(() -> assertThat(node.isHealthy()).isTrue());
  }

  private static void assertPromotionLosesAndRepeatsNothing(
      ReplicatedServer servers, ClusterFixture fixture) throws Exception {
    fixture.load.batch().held(Kind.EXCLUSIVE_AT_MOST_ONCE).add();
    SteadyLoad load = new SteadyLoad(fixture, 1, 200, Duration.ofMinutes(2));
    try {
      waitUntilAsserted(
          () -> assertThat(fixture.ledger.starts(Kind.PAYMENT)).hasSizeGreaterThan(3));
      servers.failOver();
    } finally {
      load.stop();
    }
    waitUntilAsserted(
        () -> assertThat(fixture.load.batch().once(Kind.AT_MOST_ONCE, "a", 0).tryAdd()).isTrue());
    fixture.ledger.openGate();

    assertThat(fixture.client.cluster().isPausedAfterRestore()).isFalse();
    assertThat(fixture.check()).isEmpty();
    assertThat(fixture.getOutcomes(Kind.EXCLUSIVE_AT_MOST_ONCE)).containsOnly("SUCCEEDED");
  }
}
