package dev.belfry.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The short form of {@code .ci/faults}. */
class SeededFaultsTest {
  @Test
  void aNodeAServerAndARemoteWorkerKeepThePromisesThroughEachKindOfFault(
      @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
    FaultRun.Size size =
        new FaultRun.Size(Fault.values().length, 3_000, 1, Duration.ofSeconds(1), Duration.ZERO);

    FaultRun.Report report = FaultRun.perform(directory, 1, size);

    assertThat(report.broken()).as("broken rules; the ledger is in %s", directory).isEmpty();
    assertThat(report.faultCount()).isGreaterThanOrEqualTo(size.faults());
    assertThat(report.runs()).isGreaterThan(size.runs() / 2);
  }
}
