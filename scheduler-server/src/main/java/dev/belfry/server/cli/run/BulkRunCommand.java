package dev.belfry.server.cli.run;

import dev.belfry.model.BelfryException;
import dev.belfry.model.RunBatch;
import dev.belfry.model.RunQuery;
import dev.belfry.model.RunSelection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** What retry and settle share: selecting many runs, showing progress, and the summary. */
abstract class BulkRunCommand extends RunFilterCommand {
  private static final int MAX_LISTED_JOBS = 20;
  private static final int MAX_LISTED_SKIPS = 20;
  private static final int PROGRESS_INTERVAL = 1_000;

  @Option(names = "--dry-run", description = "Count what would change, and change nothing.")
  boolean dryRun;

  private long changedCount;
  private long skippedCount;
  private final Map<String, Long> countsByJob = new TreeMap<>();

  /** One named run keeps the single call, whose refusal is the command's error. */
  final boolean isSingleRun(List<Long> ids) {
    return ids.size() == 1 && !hasFilter() && !dryRun;
  }

  /**
   * Runs {@code action} on the listed runs or the filter's.
   *
   * @param participle "retried" or "settled"
   * @return FAILED if a selected run was skipped
   */
  final int execute(
      List<Long> ids, String participle, BiConsumer<RunSelection, Consumer<RunBatch>> action) {
    if (ids.isEmpty() != hasFilter()) {
      throw usageError(
          "Give either run ids, or a filter: --job, --from, --to, --outcome or --awaiting");
    }
    RunSelection selection = ids.isEmpty() ? toSelection(parseFilter()) : RunSelection.of(ids);
    String verb = dryRun ? "would be " + participle : participle;
    if (ids.isEmpty() && selection.to() == null && !dryRun) {
      Instant now = store().cluster().now().truncatedTo(ChronoUnit.MILLIS).plusMillis(1);
      selection = selection.between(selection.from(), now);
      printNotice("If this is interrupted, repeat it with --to " + now);
    }
    try {
      action.accept(selection, batch -> recordBatch(batch, verb));
    } catch (BelfryException e) {
      if (changedCount > 0) {
        printNotice("Stopped after at least " + changedCount + " runs " + verb);
      }
      throw e;
    }
    printSummary(participle, verb);
    return skippedCount == 0 ? OK : FAILED;
  }

  private static RunSelection toSelection(RunQuery filter) {
    return new RunSelection(
        null,
        filter.job(),
        filter.from(),
        filter.to(),
        filter.outcome(),
        filter.awaitingOperator());
  }

  private void recordBatch(RunBatch batch, String verb) {
    long previousCount = changedCount;
    changedCount += batch.changed().size();
    for (RunBatch.Changed run : batch.changed()) {
      String job = run.job().toString();
      if (countsByJob.size() < MAX_LISTED_JOBS || countsByJob.containsKey(job)) {
        countsByJob.merge(job, 1L, Long::sum);
      }
    }
    for (RunBatch.Skipped run : batch.skipped()) {
      if (++skippedCount <= MAX_LISTED_SKIPS) {
        printNotice("Skipped: run " + run.id() + " " + run.reason());
      }
    }
    if (batch.next() != null
        && changedCount / PROGRESS_INTERVAL > previousCount / PROGRESS_INTERVAL) {
      printNotice(changedCount + " runs " + verb + " so far");
    }
  }

  private void printSummary(String participle, String verb) {
    if (json) {
      Map<String, Object> summary = new LinkedHashMap<>();
      summary.put("dryRun", dryRun);
      summary.put(participle + "Count", changedCount);
      summary.put("skippedCount", skippedCount);
      summary.put("jobs", countsByJob);
      printJson(summary);
      return;
    }
    countsByJob.forEach((job, count) -> printLine(job + ": " + count));
    long unlistedCount =
        changedCount - countsByJob.values().stream().mapToLong(Long::longValue).sum();
    if (unlistedCount > 0) {
      printLine("Other jobs: " + unlistedCount);
    }
    printLine(
        (changedCount == 1 ? "1 run " : changedCount + " runs ")
            + verb
            + (skippedCount == 0 ? "." : ", " + skippedCount + " skipped.")
            + (dryRun ? " This was a dry run: nothing was changed." : ""));
  }
}
