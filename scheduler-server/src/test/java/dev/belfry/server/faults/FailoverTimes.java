package dev.belfry.server.faults;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.embedded.JavaProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** Times a failover under default settings, from the signal to the first line of the recovery. */
final class FailoverTimes {
  private static final Duration LEASE = new NodeSettings().lease();

  private final ClusterFixture fixture;
  private final Belfry survivor;
  private final Random random;

  private FailoverTimes(ClusterFixture fixture, Random random) throws Exception {
    this.fixture = fixture;
    this.random = random;
    survivor = fixture.node("survivor", LEASE, fixture.pool());
  }

  /** Prints the times, and returns whether all were within their limits. */
  static boolean measure(Path directory, int times, Random random) throws Exception {
    try (ClusterFixture fixture = new ClusterFixture(directory)) {
      FailoverTimes failovers = new FailoverTimes(fixture, random);
      boolean kills = failovers.report("kill -9", JavaProcess::kill, times, 3_000);
      boolean freezes = failovers.report("SIGSTOP", JavaProcess::freeze, times, 11_000);
      return kills && freezes;
    }
  }

  private boolean report(String name, Consumer<JavaProcess> signal, int times, long limit)
      throws Exception {
    List<Long> millis = new ArrayList<>();
    for (int i = 0; i < times; i++) {
      millis.add(time(signal));
      System.out.printf("Failover after %s: %d ms, of at most %d%n", name, millis.get(i), limit);
    }
    return millis.stream().allMatch(each -> each <= limit);
  }

  private long time(Consumer<JavaProcess> signal) throws Exception {
    survivor.standby();
    int before = fixture.ledger.starts(Kind.ONE_SHOT).size();
    try (NodeProcess victim = NodeProcess.node(fixture, "victim", LEASE).start()) {
      fixture.load.batch().held(Kind.ONE_SHOT).add();
      waitUntilAsserted(() -> assertThat(fixture.ledger.starts(Kind.ONE_SHOT)).hasSize(before + 1));
      survivor.start();
      // The time depends on where between two heartbeats the signal falls.
      Thread.sleep(1_000 + random.nextInt(700));
      long signalled = fixture.ledger.micros();
      signal.accept(victim.process());
      waitUntilAsserted(() -> assertThat(fixture.ledger.starts(Kind.ONE_SHOT)).hasSize(before + 2));
      return (fixture.ledger.starts(Kind.ONE_SHOT).get(before + 1).micros() - signalled) / 1_000;
    }
  }
}
