package dev.belfry.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class NextCommandTest {
  private static CliResult runCli(String... args) {
    return CliResult.run(Map.of(), "", args);
  }

  @Test
  void printsOnlyTimesAndExplainsOnTheSide() {
    CliResult next =
        runCli(
            "next",
            "0 30 2 * * ?",
            "--zone",
            "America/New_York",
            "--after",
            "2026-03-07T02:30",
            "--count",
            "2");
    assertThat(next.assertSuccess())
        .isEqualTo("2026-03-08T03:00:00-04:00\n2026-03-09T02:30:00-04:00\n");
    assertThat(next.err()).startsWith("Quartz dialect: at 02:30");
  }

  @Test
  void theZoneIsUtcOnEveryMachineAndAMacroIsNotAFileName() {
    assertThat(runCli("next", "@daily", "--after", "2026-01-01T00:00:00Z").assertSuccess().lines())
        .hasSize(5)
        .startsWith("2026-01-02T00:00:00Z");
  }

  @Test
  void theDialectCanBeChosen() {
    assertThat(
            runCli("next", "0 0 9 ? * 1", "--dialect", "Spring", "--after", "2026-01-01")
                .assertSuccess())
        .startsWith("2026-01-05T09");
  }

  @Test
  void saysWhenTheTimesRunOut() {
    CliResult next = runCli("next", "0 0 9 1 1 ? 2027", "--after", "2026-01-01");
    assertThat(next.assertSuccess()).isEqualTo("2027-01-01T09:00:00Z\n");
    assertThat(next.err()).contains("no later time");
  }

  @Test
  void refusalsNameTheirCause() {
    assertThat(runCli("next", "0 0 25 * * ?").assertFailure()).contains("hour", "25");
    assertThat(runCli("next", "0 0 0 30 2 ?").assertFailure()).contains("never fire");
    assertThat(runCli("next", "@daily", "--zone", "America/NewYork").assertFailure())
        .contains("America/New_York");
    assertThat(runCli("next", "@daily", "--count", "0").assertFailure()).contains("--count");
    assertThat(runCli("next", "0", "9", "a.txt").assertFailure()).contains("in quotes");
    assertThat(runCli("nxet").assertFailure()).contains("nxet");
    assertThat(runCli().assertFailure()).contains("serve");
  }

  @Test
  void helpAndCompletionCoverEveryCommand() {
    assertThat(runCli("--help").assertSuccess()).contains("backfill", "import-quartz");
    assertThat(runCli("token", "create", "--help").assertSuccess()).contains("--role");
    assertThat(runCli("completion").assertSuccess())
        .contains("complete -F", "--dry-run", "--follow");
  }
}
