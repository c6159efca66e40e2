package dev.belfry.server.importer;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.jdbc.internal.quartz.export.QuartzExport;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * {@code belfry export-quartz}. Results and losses go to standard output; errors to standard error.
 */
@Command(
    name = "export-quartz",
    description = "Write stopped clusters into Quartz's tables, all or nothing.")
public final class ExportQuartzCommand extends QuartzCommand implements QuartzExport.Listener {
  @Option(
      names = "--db",
      paramLabel = "JDBC_URL",
      description = "Belfry's database. Default: BELFRY_DB_URL.")
  private @Nullable String belfryUrl;

  @Option(
      names = "--to",
      paramLabel = "JDBC_URL",
      description =
          "The database with Quartz's tables, which may be the same one. Default: BELFRY_QUARTZ_URL.")
  private @Nullable String quartzUrl;

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      description = "A cluster to export. Repeatable. Default: all.")
  private List<String> clusters = new ArrayList<>();

  @Option(names = "--allow-loss", description = "Export even if Quartz cannot express something.")
  private boolean allowLoss;

  @Option(
      names = "--use-properties",
      description =
          "Write job data for Quartz's useProperties. Default: as the scheduler's existing rows.")
  private boolean useProperties;

  @Option(names = "--dry-run", description = "Change nothing, and list what Quartz cannot express.")
  private boolean dryRun;

  @Mixin private DataClassOptions dataClasses = new DataClassOptions();

  private int lossCount;

  @Override
  public Integer call() {
    QuartzExport operation =
        new QuartzExport(
            prefix,
            parseZone(),
            clusters,
            dryRun,
            allowLoss,
            useProperties,
            dataClasses.toDataClasses());
    try (HikariDataSource belfry = connectToBelfry(belfryUrl);
        HikariDataSource quartz = connectToQuartz("--to", quartzUrl)) {
      for (QuartzExport.Summary written : operation.run(belfry, quartz, this)) {
        printLine(
            "%s scheduler %s: jobs %d, triggers %d, calendars %d, paused groups %d"
                .formatted(
                    dryRun ? "Would write" : "Wrote",
                    written.cluster(),
                    written.jobs(),
                    written.triggers(),
                    written.calendars(),
                    written.pausedGroups()));
      }
    }
    printLine(
        "Items that Quartz cannot express: %d. %s"
            .formatted(
                lossCount,
                dryRun
                    ? "Nothing was changed."
                    : "Belfry does not start again until 'belfry import-quartz --replace'."));
    return OK;
  }

  @Override
  public void onWarning(String message) {
    printNotice(message);
  }

  @Override
  public void onLoss(String message) {
    lossCount++;
    printLine(message);
  }

  @Override
  public void onConversionError(String message) {
    printNotice("Cannot convert " + message);
  }
}
