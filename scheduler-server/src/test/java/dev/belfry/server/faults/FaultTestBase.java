package dev.belfry.server.faults;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a rig. The ledger and the logs of a test that fails are kept. */
abstract class FaultTestBase {
  /** For a node that is meant to lose its lease. */
  static final Duration SHORT = Duration.ofSeconds(3);

  /** For a node that must keep it, however busy the machine. */
  static final Duration LONG = Duration.ofSeconds(30);

  ClusterFixture fixture;

  @BeforeEach
  void createFixture(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
    fixture = new ClusterFixture(directory);
  }

  @AfterEach
  void closeFixture() throws Exception {
    fixture.close();
  }

  /** Waits until jobs of a kind have started this many times, and returns the starts. */
  List<Ledger.Start> awaitStarts(Kind kind, int count) throws IOException {
    waitUntilAsserted(
        () -> assertThat(fixture.ledger.starts(kind)).hasSizeGreaterThanOrEqualTo(count));
    return fixture.ledger.starts(kind);
  }

  Ledger.End awaitEnd(Ledger.Start start) throws IOException {
    waitUntilAsserted(
        () -> assertThat(fixture.ledger.ends()).anyMatch(end -> end.run() == start.run()));
    return fixture.ledger.ends().stream().filter(end -> end.run() == start.run()).findAny().get();
  }

  /** Starts a job that lasts until the gate opens. */
  Ledger.Start hold(Kind kind) throws IOException {
    fixture.load.batch().held(kind).add();
    return awaitStarts(kind, 1).get(0);
  }

  void assertNoViolations() throws Exception {
    assertThat(fixture.check()).isEmpty();
  }
}
