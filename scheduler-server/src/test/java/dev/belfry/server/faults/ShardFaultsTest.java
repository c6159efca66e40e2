package dev.belfry.server.faults;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.server.faults.Checker.Rule;
import org.junit.jupiter.api.Test;

class ShardFaultsTest extends FaultTestBase {

  @Test
  void aLostNodesShardsRecoverAndTheCheckerCatchesAWrongHistory() throws Exception {
    FaultProxy link = fixture.link();
    fixture.node("lost", LONG, fixture.pool(link));
    fixture.load.batch().held(Kind.SHARDED).held(Kind.SHARDED_AT_MOST_ONCE).add();
    awaitStarts(Kind.SHARDED, Kind.SHARD_COUNT);
    awaitStarts(Kind.SHARDED_AT_MOST_ONCE, Kind.SHARD_COUNT);
    fixture.node("peer", LONG, fixture.pool());
    fixture.load.batch().held(Kind.BROADCAST).once(Kind.SHARDED, "a", 0).add();
    awaitStarts(Kind.BROADCAST, 2);

    link.cut();
    // This spares the test the failover time.
    fixture.execute("UPDATE belfry.node SET state = 'LOST' WHERE name = 'lost'");
    waitUntilAsserted(() -> assertThat(fixture.getOutcomes(Kind.BROADCAST)).contains("SKIPPED"));
    fixture.ledger.openGate();
    for (int i = 0; i < 2; i++) {
      fixture.awaitIdle();
      fixture.load.batch().once(Kind.BROADCAST, "a", 0).add();
    }

    assertNoViolations();
    assertThat(fixture.getOutcomes(Kind.SHARDED))
        .filteredOn("LOST"::equals)
        .hasSize(Kind.SHARD_COUNT);
    assertThat(fixture.getOutcomes(Kind.SHARDED_AT_MOST_ONCE)).containsOnly("UNKNOWN");
    link.heal();

    fixture.execute(
        """
        UPDATE belfry.history SET ended_at = id >> 20 WHERE parent IS NULL AND job_key LIKE '%SHARDED_a';
        UPDATE belfry.history SET outcome = 'SUCCEEDED' WHERE parent IS NULL AND outcome = 'UNKNOWN';
        DELETE FROM belfry.history WHERE outcome = 'SKIPPED';
        UPDATE belfry.history SET shard_node = 0, node_name = 'other'
        WHERE id = (SELECT min(id) FROM belfry.history WHERE shard_node IS NOT NULL AND shard_count = 1)
        """);
    assertThat(fixture.check())
        .containsOnlyKeys(
            Rule.PARENT_ENDED_BEFORE_ITS_SHARDS,
            Rule.PARENT_OUTCOME_DIFFERS_FROM_SHARDS,
            Rule.BROADCAST_SHARD_NOT_ENDED_ONCE,
            Rule.BROADCAST_ON_WRONG_NODE,
            Rule.BROADCAST_OMITTED_A_NODE);
  }
}
