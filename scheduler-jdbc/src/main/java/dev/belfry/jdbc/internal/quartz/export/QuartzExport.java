package dev.belfry.jdbc.internal.quartz.export;

import dev.belfry.jdbc.internal.importer.CutoverRecord;
import dev.belfry.jdbc.internal.importer.ImportTransaction;
import dev.belfry.jdbc.internal.importer.LockedCluster;
import dev.belfry.jdbc.internal.quartz.table.DataClasses;
import dev.belfry.jdbc.internal.quartz.table.QuartzDigests;
import dev.belfry.jdbc.internal.quartz.table.QuartzTables;
import dev.belfry.model.BelfryException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the rows of each cluster's scheduler in Quartz's tables with the cluster's state.
 *
 * <p>The two databases cannot share a transaction, so there are three commits: Belfry records
 * EXPORTING, which keeps nodes from joining; Quartz's rows commit; Belfry records EXPORTED. After a
 * failure in between, Belfry neither starts nor imports until the export has been repeated.
 *
 * @param prefix Quartz's {@code tablePrefix}
 * @param zone the default zone of the JVMs that run Quartz; null for the one given to the import
 * @param clusters the clusters to export; empty for all
 * @param allowLoss export even if Quartz cannot express something
 * @param useProperties write job data as properties even if the existing rows are not
 */
public record QuartzExport(
    String prefix,
    @Nullable ZoneId zone,
    List<String> clusters,
    boolean dryRun,
    boolean allowLoss,
    boolean useProperties,
    DataClasses dataClasses) {

  /** Receives the events of an export. Each message is one line. */
  public interface Listener {
    void onWarning(String message);

    /** Something that Quartz cannot express, and what the export writes instead. */
    void onLoss(String message);

    /** A row that cannot be written at all. The export names the others, and then fails. */
    void onConversionError(String message);
  }

  /** What was written for a cluster. {@code triggers} includes those for pending attempts. */
  public record Summary(String cluster, int jobs, int triggers, int calendars, int pausedGroups) {}

  /**
   * Runs the export.
   *
   * @throws BelfryException CONFLICT if either scheduler is running, unless this is a dry run;
   *     INVALID for a conversion error, or for a loss without {@code allowLoss} or {@code dryRun}
   */
  public List<Summary> run(DataSource belfry, DataSource quartz, Listener listener) {
    try (QuartzTables tables =
        dryRun ? QuartzTables.open(quartz, prefix) : QuartzTables.openForWriting(quartz, prefix)) {
      String source = tables.readSourceId();
      Map<String, String> fingerprints = new HashMap<>();
      List<Summary> summaries =
          ImportTransaction.run(
              belfry, !dryRun, transaction -> exportClusters(transaction, tables, listener));
      if (!dryRun) {
        for (Summary summary : summaries) {
          fingerprints.put(
              summary.cluster(), QuartzDigests.computeFingerprint(tables, summary.cluster()));
        }
        tables.commit();
        ImportTransaction.run(
            belfry,
            true,
            transaction -> {
              fingerprints.forEach((name, fingerprint) ->
                  transaction
                      .lockCluster(name)
                      .cutover()
                      .saveRecord(CutoverRecord.State.EXPORTED, source, fingerprint, zone));
              return true;
            });
      }
      return summaries;
    }
  }

  private List<Summary> exportClusters(
      ImportTransaction transaction, QuartzTables tables, Listener listener) {
    ExportReport report = new ExportReport(listener);
    List<Summary> summaries = new ArrayList<>();
    for (String name : selectClusters(transaction.listClusters())) {
      LockedCluster cluster = transaction.lockCluster(name);
      report.setCluster(name);
      requireUnlessDryRun(listener, () -> cluster.requireStopped("An export"));
      requireUnlessDryRun(listener, () -> requireQuartzStopped(tables, name));
      CutoverRecord previous = cluster.cutover().findRecord().orElse(null);
      String fingerprint = QuartzDigests.computeFingerprint(tables, name);
      checkOverwrite(name, previous, fingerprint, tables.readSourceId(), report::addLoss);
      ZoneId quartzZone = zone != null || previous == null ? zone : previous.zone();
      summaries.add(new ClusterExporter(this, cluster, tables, quartzZone, report).run());
      cluster
          .cutover()
          .saveRecord(CutoverRecord.State.EXPORTING, tables.readSourceId(), fingerprint, zone);
    }
    report.throwIfIncomplete(allowLoss || dryRun);
    return summaries;
  }

  private List<String> selectClusters(List<String> existing) {
    if (existing.isEmpty()) {
      throw BelfryException.invalid("Belfry's database has no cluster; check --db");
    }
    for (String name : clusters) {
      if (!existing.contains(name)) {
        throw BelfryException.invalid(
            "--cluster must be one of " + existing + ", but was '" + name + "'");
      }
    }
    return existing.stream().filter(name -> clusters.isEmpty() || clusters.contains(name)).toList();
  }

  private void requireUnlessDryRun(Listener listener, Runnable check) {
    try {
      check.run();
    } catch (BelfryException e) {
      if (!dryRun || e.reason() != BelfryException.Reason.CONFLICT) {
        throw e;
      }
      listener.onWarning("A real export would be refused. " + e.getMessage());
    }
  }

  private static void requireQuartzStopped(QuartzTables tables, String scheduler) {
    List<String> instances = tables.listLiveInstances(scheduler);
    if (!instances.isEmpty()) {
      throw BelfryException.conflict(
          "Quartz is still checking in: %s. Stop every instance, wait two check-in intervals and 8 s, and try again."
              .formatted(String.join(", ", instances)));
    }
  }

  /** Quartz's rows may be overwritten only if they hold nothing that the cluster has not seen. */
  private static void checkOverwrite(
      String name,
      @Nullable CutoverRecord previous,
      String fingerprint,
      String source,
      Consumer<String> onLoss) {
    boolean isOtherSource = previous == null || !previous.source().equals(source);
    if ((previous != null && previous.fingerprint().equals(fingerprint))
        || (isOtherSource && fingerprint.equals(QuartzDigests.EMPTY_FINGERPRINT))) {
      return;
    }
    if (previous != null && previous.state() == CutoverRecord.State.EXPORTED) {
      throw BelfryException.conflict(
          "Nothing was exported: Quartz has run since the export of cluster %s at %s, so the cluster's state is stale."
              .formatted(name, previous.recordedAt()));
    }
    onLoss.accept("Quartz's tables hold changes that were not imported; they are overwritten");
  }
}
