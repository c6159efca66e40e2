package dev.belfry.server.cli.run;

import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.model.Waiting;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.server.document.Dates;
import dev.belfry.store.Catalog;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Run a trigger's past occurrences, oldest first, leaving out those that succeeded.")
public final class BackfillCommand extends RemoteCommand {
  @Parameters(paramLabel = "NAME", description = "A trigger, or a job that has just one.")
  private String name = "";

  @Option(
      names = "--from",
      required = true,
      paramLabel = "TIME",
      description = "With no offset, in the trigger's zone.")
  private String from = "";

  @Option(
      names = "--to",
      required = true,
      paramLabel = "TIME",
      description = "Included; a date alone includes that day.")
  private String to = "";

  @Option(
      names = "--force",
      description = "Go ahead though history does not reach back so far. A run may repeat.")
  private boolean force;

  @Option(
      names = "--wait",
      description = "Show progress until none of them is left to start or running.")
  private boolean await;

  @Override
  public Integer call() throws InterruptedException {
    TriggerDefinition trigger = resolveTrigger();
    ZoneId zone = trigger.timing().plan().zone();
    Instant first = parseOption("--from", from, text -> Dates.instant(text, zone));
    Instant last = parseOption("--to", to, text -> Dates.end(text, zone));
    int count = store().runs().backfill(trigger.key(), first, last, force);
    printResult(
        Map.of("occurrences", count),
        "Occurrences of trigger " + trigger.key() + " that will run: " + count);
    if (await) {
      printProgressUntilDone(trigger.job(), first, last);
    }
    return OK;
  }

  private TriggerDefinition resolveTrigger() {
    Catalog catalog = store().catalog();
    Optional<StoredTrigger> named = getNames().find(Kind.TRIGGER, name).flatMap(catalog::trigger);
    if (named.isPresent()) {
      return named.get().definition();
    }
    List<StoredTrigger> triggers =
        catalog.triggers(KeyQuery.ALL.ofJob(getNames().requireJob(name)).page(null, 2));
    if (triggers.size() != 1) {
      throw BelfryException.invalid(
          "Job "
              + name
              + (triggers.isEmpty()
                  ? " has no trigger"
                  : " has several triggers; name one (see belfry jobs " + name + ")"));
    }
    return triggers.get(0).definition();
  }

  private void printProgressUntilDone(Key job, Instant first, Instant last)
      throws InterruptedException {
    Predicate<Instant> inRange = time -> !time.isBefore(first) && !time.isAfter(last);
    RunQuery running =
        RunQuery.ALL.withJob(job).withOutcome(Outcome.RUNNING).page(null, Limits.MAX_PAGE_SIZE);
    String shown = "";
    // One empty poll can fall between the end of an attempt and its retry.
    for (int emptyPolls = 0; emptyPolls < 2; sleepPollInterval()) {
      List<Waiting> waiting = store().runs().waiting(job);
      long left =
          Stream.concat(
                  waiting.stream().map(Waiting::scheduled),
                  store().runs().list(running).stream().map(Run::scheduled))
              .filter(inRange)
              .count();
      emptyPolls = left == 0 ? emptyPolls + 1 : 0;
      String line = "Left: " + (waiting.size() == Limits.MAX_PAGE_SIZE ? "at least " : "") + left;
      if (!line.equals(shown)) {
        printNotice(line);
        shown = line;
      }
    }
  }
}
