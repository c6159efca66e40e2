package dev.belfry.server.cli.run;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.server.document.Dates;
import dev.belfry.server.document.Document;
import dev.belfry.server.jobsfile.JobData;
import dev.belfry.store.Runs;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Run a job once, now, even if it is paused.")
public final class RunCommand extends RemoteCommand {
  @Parameters(paramLabel = "JOB", description = "NAME or GROUP/NAME.")
  private String job = "";

  @Option(
      names = "--data",
      paramLabel = "JSON",
      description = "An object, in JSON or YAML, to lay over the job's data.")
  private String data = JobDefinition.NO_DATA;

  @Option(
      names = "--wait",
      description = "Follow it through its retries, and fail unless it succeeds.")
  private boolean await;

  @Option(
      names = "--for",
      paramLabel = "DATE",
      description =
          "Run the job's own occurrence of this business date, unless that has succeeded.")
  private @Nullable String date;

  @Option(
      names = "--force",
      description =
          "With --for: run it even if it has succeeded, is older than history, or its upstream jobs have not succeeded.")
  private boolean force;

  @Override
  public Integer call() throws InterruptedException {
    if (date != null) {
      return runForDate(parseOption("--for", date, Dates::date));
    }
    if (force) {
      throw usageError("--force needs --for");
    }
    String overlay = JobData.read(Document.parse("--data", data));
    Key key = getNames().requireJob(job);
    UUID occurrence = store().runs().runNow(key, overlay);
    if (!await) {
      return printResult(
          Map.of("occurrence", occurrence),
          "Job " + key + " will run now, as occurrence " + occurrence);
    }
    return followOccurrences(key, List.of(occurrence));
  }

  private int runForDate(LocalDate businessDate) throws InterruptedException {
    if (!data.equals(JobDefinition.NO_DATA)) {
      throw usageError(
          "--data cannot be used with --for: a date's occurrence has its trigger's data");
    }
    Key key = getNames().requireJob(job);
    List<UUID> occurrences = store().runs().runForDate(key, businessDate, force);
    return await
        ? followOccurrences(key, occurrences)
        : printResult(
            Map.of("occurrences", occurrences),
            "Job %s will run for %s, as occurrence %s"
                .formatted(
                    key,
                    businessDate,
                    occurrences.stream().map(UUID::toString).collect(Collectors.joining(", "))));
  }

  /** Prints the last attempt of the first occurrence that does not succeed, or else of the last. */
  private int followOccurrences(Key key, List<UUID> occurrences) throws InterruptedException {
    printNotice("Waiting for a node to start job " + key + "...");
    Iterator<UUID> remaining = occurrences.iterator();
    Run last;
    do {
      last = followOccurrence(key, remaining.next());
    } while (last.outcome() == Outcome.SUCCEEDED && remaining.hasNext());
    printResult(last, TextNormalizer.formatConstant(last.outcome()));
    return last.outcome() == Outcome.SUCCEEDED ? OK : FAILED;
  }

  private Run followOccurrence(Key key, UUID occurrence) throws InterruptedException {
    Runs runs = store().runs();
    RunQuery newest = RunQuery.ALL.withJob(key).withOccurrence(occurrence).page(null, 1);
    LogTail tail =
        new LogTail(
            runs, line -> LogTail.formatLine(line).forEach(this::printNotice), this::printNotice);
    Run last = null;
    while (true) {
      // An attempt can start, or be handed back, between two reads, so the pending list is read
      // twice.
      boolean waited = isWaiting(runs, key, occurrence);
      List<Run> found = runs.list(newest);
      if (!found.isEmpty() && (last == null || found.get(0).id() != last.id())) {
        last = tail.print(found.get(0), true).orElse(last);
      } else if (last != null && !waited && !isWaiting(runs, key, occurrence)) {
        return last;
      } else {
        sleepPollInterval();
      }
    }
  }

  private static boolean isWaiting(Runs runs, Key job, UUID occurrence) {
    return runs.waiting(job).stream().anyMatch(next -> next.occurrence().equals(occurrence));
  }
}
