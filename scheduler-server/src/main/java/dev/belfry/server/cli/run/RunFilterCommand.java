package dev.belfry.server.cli.run;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.RunQuery;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.server.document.Dates;
import dev.belfry.server.document.KeyNames;
import dev.belfry.time.Zones;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The filter options that runs, retry and settle share, so that each selects the same runs. */
abstract class RunFilterCommand extends RemoteCommand {
  @Option(names = "--job", paramLabel = "JOB", description = "NAME or GROUP/NAME.")
  private @Nullable String job;

  @Option(
      names = "--outcome",
      paramLabel = "OUTCOME",
      description = "Only runs with this outcome, such as failed, timed-out or unknown.")
  private @Nullable String outcome;

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Only from this time on; UTC if it has no offset.")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "TIME", description = "Only before this time.")
  private @Nullable String to;

  @Option(names = "--awaiting", description = "Only runs that wait to be retried or settled.")
  private boolean awaiting;

  final boolean hasFilter() {
    return job != null || outcome != null || from != null || to != null || awaiting;
  }

  final RunQuery parseFilter() {
    RunQuery query =
        RunQuery.ALL
            .withOutcome(outcome == null ? null : parseOutcome("--outcome", outcome))
            .between(parseTime("--from", from), parseTime("--to", to))
            .withJob(job == null ? null : resolveJobWithHistory(job));
    return awaiting ? query.onlyAwaitingOperator() : query;
  }

  final Outcome parseOutcome(String name, String text) {
    return parseOption(name, text, input -> TextNormalizer.parseConstant(Outcome.class, input));
  }

  private @Nullable Instant parseTime(String name, @Nullable String text) {
    return text == null ? null : parseOption(name, text, input -> Dates.instant(input, Zones.UTC));
  }

  /** History outlives its job, and so does a run that awaits an operator. */
  private Key resolveJobWithHistory(String text) {
    return KeyNames.parseCandidates(text).stream()
        .filter(key ->
            hasRuns(RunQuery.ALL.withJob(key))
                || hasRuns(RunQuery.ALL.withJob(key).onlyAwaitingOperator()))
        .findFirst()
        .orElseGet(() -> getNames().requireJob(text));
  }

  private boolean hasRuns(RunQuery query) {
    return !store().runs().list(query.page(null, 1)).isEmpty();
  }
}
