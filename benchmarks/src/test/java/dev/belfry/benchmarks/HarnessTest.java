package dev.belfry.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HarnessTest {
  private final ResultTable table =
      new ResultTable(
          List.of(new BelfryAdapter(), new DbSchedulerAdapter(), new QuartzAdapter(false)));

  @Test
  void aLostOrDuplicateOrUnexpectedRunFailsTheCheck() {
    ExecutionRecorder recorder = new ExecutionRecorder(WorkloadParameters.of(2));
    recorder.executeJob("0", 0, null);
    assertThatIllegalStateException()
        .isThrownBy(recorder::requireExactlyOnce)
        .withMessageContaining("1 never ran");

    recorder.executeJob("1", 1, null);
    recorder.requireExactlyOnce();

    recorder.executeJob("1", 0, null);
    recorder.executeJob("paused", 0, null);
    assertThatIllegalStateException()
        .isThrownBy(recorder::requireExactlyOnce)
        .withMessageContainingAll(
            "0 never ran", "1 ran more than once", "1 runs were of a wrong job");
  }

  @Test
  void onlyAFailureOfBelfryFailsTheCommand() {
    Results results = new Results();
    results.add("belfry", Map.of(Scenario.RATE, 900.0));
    results.add("db-scheduler", Map.of(Scenario.RATE, 300.0));
    results.markFailed("quartz");

    assertThat(table.formatRow(Row.rate("Cron", null), results))
        .isEqualTo("| Cron | 900/s | 300/s | FAILED | 3x |  |  |");
    assertThat(table.hasBelfryFailed(results)).isFalse();

    results.markFailed("belfry");
    assertThat(table.hasBelfryFailed(results)).isTrue();
  }

  @Test
  void theTableComparesMediansWithTheBestPeer() {
    Results results = new Results();
    for (double rate : List.of(90_000.0, 21_000.0, 100.0)) {
      results.add(
          "belfry",
          Map.of(
              Scenario.RATE, rate, WriteCounters.COMMITS, 0.0125, WriteCounters.WAL_BYTES, 812.4));
    }
    results.add("db-scheduler", Map.of(Scenario.RATE, 5000.0));
    results.add("quartz", Map.of(Scenario.RATE, 300.0));

    assertThat(table.formatRow(Row.rate("Backlog", Target.timesBestPeer(4)), results))
        .isEqualTo("| Backlog | 21,000/s | 5,000/s | 300/s | 4.2x | at least 4x best peer | yes |");
    assertThat(table.formatRow(Row.rate("Backlog", Target.times(80, "quartz")), results))
        .endsWith("| 70x | at least 80x quartz | NO |");
    assertThat(table.formatRow(Row.lower("Idle", Scenario.RATE, "/s", Target.of(3)), results))
        .endsWith("| 70x | at most 3/s | NO |");
    assertThat(table.formatWriteCountersRow("backlog", results))
        .contains("| backlog | 0.0125 / 812 |  |  |");

    results.markFailed("belfry");
    assertThat(table.formatRow(Row.rate("Backlog", Target.timesBestPeer(4)), results))
        .isEqualTo("| Backlog | FAILED | 5,000/s | 300/s |  | at least 4x best peer |  |");
  }
}
