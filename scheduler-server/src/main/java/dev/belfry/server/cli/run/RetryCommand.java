package dev.belfry.server.cli.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Give runs that did not succeed a new attempt, with the same occurrence id.")
public final class RetryCommand extends BulkRunCommand {
  @Parameters(
      paramLabel = "RUN",
      description = "The ids of their latest attempts, or else a filter.")
  private List<Long> ids = new ArrayList<>();

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      description = "Kept in history and the audit log. Required for an unknown outcome.")
  private @Nullable String reason;

  @Override
  public Integer call() {
    if (isSingleRun(ids)) {
      long id = ids.getFirst();
      store().runs().retry(id, reason);
      return printResult(
          Map.of("retried", Long.toString(id)), "Run " + id + " will be tried again");
    }
    return execute(
        ids,
        "retried",
        (runs, progress) -> store().runs().retryAll(runs, reason, dryRun, progress));
  }
}
