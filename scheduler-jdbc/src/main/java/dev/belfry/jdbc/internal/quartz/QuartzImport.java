package dev.belfry.jdbc.internal.quartz;

import dev.belfry.jdbc.internal.importer.ImportTransaction;
import dev.belfry.jdbc.internal.importer.LockedCluster;
import dev.belfry.jdbc.internal.quartz.table.DataClasses;
import dev.belfry.jdbc.internal.quartz.table.QuartzTables;
import dev.belfry.model.BelfryException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Copies every scheduler in a set of Quartz tables to the cluster of its name. The tables are read
 * in one read-only snapshot, and the copy is one transaction.
 *
 * <p>Quartz's classes take the JVM's default zone wherever a row has none, so an import changes
 * that default temporarily. Run it in a process of its own.
 *
 * @param prefix Quartz's {@code tablePrefix}, which may begin with a schema
 * @param zone the default zone of the JVMs that ran Quartz; needed only if a row has no zone
 * @param dryRun roll back at the end, and report the triggers that would fire differently
 * @param replace first remove each cluster's definitions, so that it mirrors Quartz
 */
public record QuartzImport(
    String prefix,
    @Nullable ZoneId zone,
    boolean dryRun,
    boolean replace,
    DataClasses dataClasses) {

  /** Receives the events of an import. Each message is one line. */
  public interface Listener {
    void onProgress(String message);

    /** A row that cannot be converted. The import goes on to name the others, and then fails. */
    void onConversionError(String message);

    /** In a dry run, a trigger that would fire differently. */
    void onDifference(String message);
  }

  /**
   * What was added to a cluster.
   *
   * @param unknown runs that were interrupted and do not recover, and now await an operator
   * @param skippedTriggers triggers that the cluster has already, or had from an earlier import
   */
  public record Summary(
      String cluster,
      int jobs,
      int triggers,
      int calendars,
      int pausedGroups,
      int recoveries,
      int unknown,
      int skippedTriggers) {}

  /**
   * Runs the import.
   *
   * @throws BelfryException INVALID if the tables are not found or a row cannot be converted;
   *     CONFLICT if Quartz is still running, unless this is a dry run, or if a cluster is stale;
   *     UNAVAILABLE if a database fails
   */
  public List<Summary> run(DataSource from, DataSource to, Listener listener) {
    try (QuartzTables tables = QuartzTables.open(from, prefix)) {
      List<String> live = tables.listLiveInstances();
      if (!live.isEmpty()) {
        String message = "Quartz is still checking in: " + String.join(", ", live) + ". ";
        if (!dryRun) {
          throw BelfryException.conflict(
              message + "Stop every instance, wait two check-in intervals and 8 s, and try again.");
        }
        listener.onProgress(message + "A real import would be refused.");
      }
      List<String> schedulers = tables.listSchedulers();
      return ImportTransaction.run(
          to,
          !dryRun,
          transaction -> {
            ConversionErrors problems = new ConversionErrors(listener);
            List<Summary> summaries = new ArrayList<>();
            // A scheduler whose last trigger has run has no rows, but its cluster is stale.
            Set<String> names = new TreeSet<>(schedulers);
            names.addAll(transaction.listClustersOfSource(tables.readSourceId()));
            for (String name : names) {
              LockedCluster cluster = transaction.lockCluster(name);
              new RepeatedImportCheck(this, tables, cluster, listener).prepareCluster();
              summaries.add(new ClusterImporter(this, tables, cluster, problems, listener).run());
            }
            problems.throwIfAny();
            if (!dryRun && tables.hasChangedSinceSnapshot()) {
              throw BelfryException.conflict(
                  "Nothing was imported: Quartz ran during the import. Stop every instance, and try again.");
            }
            return summaries;
          });
    }
  }
}
