package dev.belfry.server.faults;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belfry.model.NodeStatus;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ProcessFaultsTest extends FaultTestBase {
  @Test
  void threeNodesRunThousandsOfJobsWhileTwoAreKilled() throws Exception {
    List<NodeProcess> nodes =
        List.of(
            NodeProcess.node(fixture, "a", SHORT),
            NodeProcess.node(fixture, "b", SHORT),
            NodeProcess.node(fixture, "c", SHORT));
    NodeProcess.startAll(nodes);
    Random random = new Random(3);
    fixture.load.addMixed(random, 2_000);
    awaitStarts(Kind.ONE_SHOT, 100);
    nodes.get(0).process().kill();

    fixture.load.addMixed(random, 2_000);
    awaitStarts(Kind.RECURRING, 1_500);
    nodes.get(1).process().kill();
    fixture.load.addMixed(random, 1_000);

    assertNoViolations();
    assertThat(fixture.queryLong("SELECT count(*) FROM belfry.history")).isGreaterThan(4_900);
  }

  @Test
  void aKilledNodesJobRecoversWithoutItsLeaseUnlessItMustNotOverlapOrRepeat() throws Exception {
    NodeProcess victim = NodeProcess.node(fixture, "victim", Duration.ofHours(1)).start();
    hold(Kind.ONE_SHOT);
    hold(Kind.EXCLUSIVE);
    hold(Kind.AT_MOST_ONCE);
    fixture.node("survivor", LONG, fixture.pool());

    victim.process().kill();
    assertThat(awaitStarts(Kind.ONE_SHOT, 2).get(1).node()).isEqualTo("survivor");
    assertThat(fixture.getOutcomes(Kind.EXCLUSIVE)).isEmpty();
    assertThat(fixture.getOutcomes(Kind.AT_MOST_ONCE)).isEmpty();

    fixture.execute("UPDATE belfry.node SET lease = 2000 WHERE name = 'victim'");
    assertNoViolations();
    assertThat(fixture.getOutcomes(Kind.EXCLUSIVE)).containsExactly("LOST", "SUCCEEDED");
    assertThat(fixture.getOutcomes(Kind.AT_MOST_ONCE)).containsExactly("UNKNOWN");
  }

  @Test
  void aJobThatCrashesItsNodeStopsAtTheFifthLossAndHarmsNoOtherRun() throws Exception {
    fixture.node("rescuer", LONG, fixture.pool()).standby();
    NodeProcess member = NodeProcess.node(fixture, "victim", SHORT).start();
    hold(Kind.ONE_SHOT);
    fixture.load.batch().once(Kind.CRASHING, "a", 0).add();

    for (int loss = 1; loss <= 5; loss++) {
      member.process().awaitExit();
      // These two statements spare the test the failover time and the backoff.
      fixture.execute("UPDATE belfry.node SET state = 'LOST' WHERE name = 'victim'");
      int lossCount = loss;
      waitUntilAsserted(() -> assertThat(fixture.getOutcomes(Kind.CRASHING)).hasSize(lossCount));
      fixture.execute(
          "UPDATE belfry.trigger SET due_at = least(due_at, belfry.real_ms()) WHERE kind = 'ATTEMPT'");
      member.close();
      member.launch();
    }

    assertNoViolations();
    assertThat(fixture.getOutcomes(Kind.CRASHING))
        .containsExactly("LOST", "LOST", "LOST", "LOST", "UNKNOWN");
    assertThat(fixture.getOutcomes(Kind.ONE_SHOT)).endsWith("SUCCEEDED");
  }

  @Test
  void aNodeFrozenPastItsLeaseInterruptsItsJobsAndIsFenced() throws Exception {
    NodeProcess sleeper = NodeProcess.node(fixture, "sleeper", SHORT).start();
    Ledger.Start plain = hold(Kind.ONE_SHOT);
    Ledger.Start payment = hold(Kind.PAYMENT);
    sleeper.process().freeze();
    fixture.node("peer", LONG, fixture.pool());
    fixture.awaitIdle();

    sleeper.process().thaw();

    assertThat(awaitEnd(plain).status()).isEqualTo("interrupted");
    assertThat(awaitEnd(payment).status()).isEqualTo("fenced");
    waitUntilAsserted(() -> assertThat(statesOf("sleeper")).contains(NodeStatus.State.ACTIVE));
    assertNoViolations();
    assertThat(fixture.getOutcomes(Kind.ONE_SHOT)).containsExactly("LOST", "SUCCEEDED");
    assertThat(fixture.queryLong("SELECT count(*) FROM payment")).isOne();
  }

  @Test
  void aClockThatIsAheadOrStepsBackMakesNothingEarlyLateOrLost() throws Exception {
    assumeTrue(SkewedClock.isAvailable(), SkewedClock.MISSING);
    NodeProcess skewed = NodeProcess.node(fixture, "skewed", LONG).withClock();
    skewed.clock().set(Duration.ofSeconds(60));
    skewed.start();
    hold(Kind.EXCLUSIVE);
    // It claims nothing, and would be the first to be declared lost, or to declare the other so.
    fixture.node("peer", LONG, fixture.pool()).standby();

    int started = 0;
    for (Duration offset : List.of(Duration.ofSeconds(60), Duration.ofMinutes(-10))) {
      skewed.clock().set(offset);
      waitUntilAsserted(() ->
          assertThat(
                  Duration.ofMillis(
                      skewed.getStatistics().wallMillis() - System.currentTimeMillis()))
              .isCloseTo(offset, Duration.ofSeconds(10)));
      fixture.load.batch().repeat(Kind.RECURRING, 500, 300, 5).add();
      started += 5;
      awaitStarts(Kind.RECURRING, started);
    }

    fixture.ledger.openGate();
    assertNoViolations();
    assertThat(
            fixture.queryColumn("SELECT DISTINCT outcome || ' ' || node_name FROM belfry.history"))
        .containsExactly("SUCCEEDED skewed");
    assertThat(fixture.queryLong("SELECT max(abs(started_at - scheduled_at)) FROM belfry.history"))
        .as("history keeps to the database's time")
        .isLessThan(50_000);
    assertThat(fixture.client.cluster().alerts(null, 10)).isEmpty();
  }

  @Test
  void sigtermLetsALongJobEndOnceAndLeavesAllElseToThePeer() throws Exception {
    Duration lease = Duration.ofSeconds(5);
    NodeProcess leaver = NodeProcess.node(fixture, "leaver", lease).start();
    // Quick jobs make it claim ahead. Then it gets more long ones than it has workers.
    fixture.load.batch().repeat(Kind.RECURRING, 0, 1, 300).add();
    fixture.awaitIdle();
    Workload.Batch batch = fixture.load.batch();
    for (int i = 0; i < 30; i++) {
      batch.held(Kind.ONE_SHOT);
    }
    batch.add();
    awaitStarts(Kind.ONE_SHOT, 20);

    leaver.process().terminate();
    fixture.node("peer", LONG, fixture.pool());

    assertThat(awaitStarts(Kind.ONE_SHOT, 30)).filteredOn(s -> s.node().equals("peer")).hasSize(10);
    long outlasted = fixture.queryLong("SELECT belfry.real_ms()") + lease.toMillis();
    waitUntilAsserted(() ->
        assertThat(fixture.queryLong("SELECT renewed_at FROM belfry.node WHERE name = 'leaver'"))
            .isGreaterThan(outlasted));
    fixture.ledger.openGate();
    leaver.process().awaitExit();
    assertNoViolations();
    assertThat(fixture.getOutcomes(Kind.ONE_SHOT)).hasSize(30).containsOnly("SUCCEEDED");
    assertThat(statesOf("leaver")).isEmpty();
  }

  private List<NodeStatus.State> statesOf(String name) {
    return fixture.client.cluster().nodes().stream()
        .filter(node -> node.info().name().equals(name))
        .map(NodeStatus::state)
        .toList();
  }
}
