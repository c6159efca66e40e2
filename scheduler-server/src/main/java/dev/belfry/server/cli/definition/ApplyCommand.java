package dev.belfry.server.cli.definition;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.Applied;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.server.document.Document;
import dev.belfry.server.jobsfile.JobsFile;
import dev.belfry.spi.Change;
import dev.belfry.time.Cursor;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Store a jobs file, all or nothing, and show what changed.")
public final class ApplyCommand extends RemoteCommand {
  private static final int MANY = 500;

  @Parameters(paramLabel = "FILE", description = "YAML or JSON; - for standard input.")
  private String file = "";

  @Option(names = "--dry-run", description = "Show what would change, and store nothing.")
  private boolean dryRun;

  @Option(
      names = "--prune",
      description = "Remove the jobs and calendars that the file's 'origin' no longer holds.")
  private boolean prune;

  @Override
  public Integer call() throws IOException {
    JobsFile jobs =
        file.equals("-")
            ? JobsFile.parse(
                Document.read("standard input", getContext().getStandardInput()), "-", Path::of)
            : JobsFile.read(Path.of(file));
    if (jobs.jobs().size() >= MANY) {
      printNotice("Comparing " + jobs.jobs().size() + " jobs with the cluster...");
    }
    Instant began = store().cluster().now().truncatedTo(ChronoUnit.MILLIS);
    Change change = jobs.change(store(), prune).withEnforce(true);
    Differences differences = new Differences(began, store().cluster().now());
    if (jobs.jobs().size() >= MANY) {
      printNotice(
          "Applying "
              + change.jobs().size()
              + " jobs and "
              + change.triggers().size()
              + " triggers...");
    }
    Applied applied = store().definitions().apply(dryRun ? change.asDryRun() : change);
    List<Differences.Entry> entries = differences.of(applied, jobs);
    if (json) {
      printJson(Map.of("dryRun", dryRun, "changes", entries));
    } else {
      entries.forEach(entry -> entry.lines().forEach(this::printLine));
      printLine(
          Differences.summary(entries)
              + (dryRun ? " This was a dry run: nothing was stored." : ""));
    }
    warnOfPastStarts(change, applied, began);
    return OK;
  }

  private void warnOfPastStarts(Change change, Applied applied, Instant now) {
    Set<Key> changed = new HashSet<>();
    applied.diffs().stream()
        .filter(diff -> diff.kind() == Kind.TRIGGER)
        .forEach(diff -> changed.add(diff.key()));
    for (int i = 0; i < change.triggers().size(); i++) {
      TriggerDefinition trigger = change.triggers().get(i);
      Cursor cursor = applied.cursors().get(i);
      Instant due = cursor.due();
      if (changed.contains(trigger.key())
          && cursor.count() == 0
          && due != null
          && due.isBefore(now)) {
        printNotice(
            "Trigger %s is first due at %s, which has passed. Its misfire policy is %s."
                .formatted(
                    trigger.key(),
                    due,
                    TextNormalizer.formatConstant(trigger.timing().plan().misfire())));
      }
    }
  }
}
