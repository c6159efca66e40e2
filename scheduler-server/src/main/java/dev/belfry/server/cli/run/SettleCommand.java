package dev.belfry.server.cli.run;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Record what became of runs that await an operator.")
public final class SettleCommand extends BulkRunCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "[RUN...] OUTCOME",
      hideParamSyntax = true,
      description =
          "Run ids, unless a filter is given. Then succeeded (which releases the jobs after them), failed or cancelled.")
  private List<String> arguments = new ArrayList<>();

  @Option(
      names = "--note",
      paramLabel = "TEXT",
      description = "Kept in history and the audit log. Required for an unknown outcome.")
  private @Nullable String note;

  @Option(
      names = "--step",
      paramLabel = "NAME",
      description =
          "Record that this step of one RUN took effect, and continue its job. It takes no OUTCOME.")
  private @Nullable String step;

  @Option(names = "--result", paramLabel = "JSON", description = "The result of that step.")
  private @Nullable String result;

  @Override
  public Integer call() {
    if (step != null) {
      return settleStep(step);
    }
    if (result != null) {
      throw usageError("--result needs --step");
    }
    Outcome outcome = parseOutcome("OUTCOME", arguments.getLast());
    List<Long> ids =
        arguments.subList(0, arguments.size() - 1).stream().map(this::parseRunId).toList();
    if (isSingleRun(ids)) {
      long id = ids.getFirst();
      store().runs().settle(id, outcome, note);
      return printResult(
          Map.of("settled", Long.toString(id)),
          "Run " + id + " is settled as " + TextNormalizer.formatConstant(outcome));
    }
    return execute(
        ids,
        "settled",
        (runs, progress) -> store().runs().settleAll(runs, outcome, note, dryRun, progress));
  }

  private int settleStep(String name) {
    if (arguments.size() != 1 || hasFilter() || dryRun) {
      throw usageError("--step takes one run's id, and no OUTCOME, filter or --dry-run");
    }
    long id = parseRunId(arguments.getFirst());
    store().steps().settle(id, name, result, note);
    return printResult(
        Map.of("settled", Long.toString(id), "step", name),
        "Step " + TextNormalizer.quote(name) + " of run " + id + " is settled");
  }

  private long parseRunId(String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw usageError("RUN must be a run's id, but is " + TextNormalizer.quote(text));
    }
  }
}
