package dev.belfry.server.cli.run;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.server.cli.support.TextTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "List running and finished attempts, newest first.")
public final class RunsCommand extends RunFilterCommand {
  @Option(names = "--node", paramLabel = "NAME", description = "Only runs on this node.")
  private @Nullable String node;

  @Option(names = "--limit", paramLabel = "N", description = "Default: 100.")
  private int limit = 100;

  @Override
  public Integer call() {

    RunQuery query = parseFilter().withNode(node);
    List<Run> runs =
        fetchPages(
            limit,
            "newest",
            (last, size) -> store().runs().list(query.page(last == null ? null : last.id(), size)));
    boolean hasTraces = runs.stream().anyMatch(run -> run.traceId() != null);
    return printList(
        runs,
        "RUN JOB DATE SCHEDULED ATTEMPT OUTCOME TOOK NODE %sDETAIL"
            .formatted(hasTraces ? "TRACE " : ""),
        run -> toRow(run, hasTraces));
  }

  private static List<?> toRow(Run run, boolean withTrace) {
    Duration took =
        run.started() == null || run.ended() == null
            ? null
            : Duration.between(run.started(), run.ended());
    String detail = requireNonNullElse(run.error(), requireNonNullElse(run.result(), ""));
    if (run.outcome() == Outcome.RUNNING && run.progress() != null) {
      detail = Math.round(run.progress() * 100) + "%";
    }
    if (detail.isEmpty() && run.delayedBy() != null) {
      detail = "waited for " + run.delayedBy();
    }
    if (run.shard() != null) {
      detail = run.shard().describe() + (detail.isEmpty() ? "" : ": " + detail);
    } else if (run.shardCount() != null && run.outcome() == Outcome.RUNNING) {
      detail += " of " + run.shardCount() + " shards";
    }

    String state =
        formatOutcome(run.outcome(), run.awaitsOperator())
            + (run.stopping() != null ? " (stopping)" : "");
    List<@Nullable Object> cells =
        new ArrayList<>(
            TextTable.row(
                run.id(),
                run.job(),
                run.businessDate(),
                run.scheduled(),
                run.attempt(),
                state,
                took,
                run.node()));
    if (withTrace) {
      cells.add(run.traceId());
    }
    cells.add(Limits.truncate(detail.lines().findFirst().orElse(""), 80));
    return cells;
  }

  static String formatOutcome(Outcome outcome, boolean awaitsOperator) {
    return TextNormalizer.formatConstant(outcome) + (awaitsOperator ? " (awaits you)" : "");
  }
}
