package dev.belfry.server.importer;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.jdbc.internal.quartz.QuartzImport;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * {@code belfry import-quartz}. Results go to standard output; progress and errors to standard
 * error.
 */
@Command(
    name = "import-quartz",
    description = "Copy the jobs, triggers and calendars in Quartz's tables, all or nothing.")
public final class ImportQuartzCommand extends QuartzCommand implements QuartzImport.Listener {
  @Option(
      names = "--from",
      paramLabel = "JDBC_URL",
      description =
          "The database with Quartz's tables, which are only read. Default: BELFRY_QUARTZ_URL.")
  private @Nullable String quartzUrl;

  @Option(
      names = "--db",
      paramLabel = "JDBC_URL",
      description = "Belfry's database, which may be the same one. Default: BELFRY_DB_URL.")
  private @Nullable String belfryUrl;

  @Option(
      names = "--replace",
      description =
          "First remove each cluster's jobs, triggers and calendars, so that it mirrors Quartz.")
  private boolean replace;

  @Option(
      names = "--dry-run",
      description = "Change nothing, and list the triggers that would fire differently.")
  private boolean dryRun;

  @Mixin private DataClassOptions dataClasses = new DataClassOptions();

  private int differenceCount;

  @Override
  public Integer call() {
    QuartzImport operation =
        new QuartzImport(prefix, parseZone(), dryRun, replace, dataClasses.toDataClasses());
    try (HikariDataSource quartz = connectToQuartz("--from", quartzUrl);
        HikariDataSource belfry = connectToBelfry(belfryUrl)) {
      printSummaries(operation.run(quartz, belfry, this));
    }
    return OK;
  }

  @Override
  public void onProgress(String message) {
    printNotice(message);
  }

  @Override
  public void onConversionError(String message) {
    printNotice("Cannot convert " + message);
  }

  @Override
  public void onDifference(String message) {
    differenceCount++;
    printLine(message);
  }

  private void printSummaries(List<QuartzImport.Summary> summaries) {
    for (QuartzImport.Summary added : summaries) {
      printLine(
          "%s cluster %s: jobs %d, triggers %d, calendars %d, paused groups %d, recoveries %d, runs with unknown outcome %d; triggers skipped %d"
              .formatted(
                  dryRun ? "Would add to" : "Added to",
                  added.cluster(),
                  added.jobs(),
                  added.triggers(),
                  added.calendars(),
                  added.pausedGroups(),
                  added.recoveries(),
                  added.unknown(),
                  added.skippedTriggers()));
    }
    if (summaries.isEmpty()) {
      printLine("Quartz's tables are empty.");
    }
    if (dryRun) {
      printLine(
          "Triggers that would fire differently: " + differenceCount + ". Nothing was changed.");
    }
  }
}
