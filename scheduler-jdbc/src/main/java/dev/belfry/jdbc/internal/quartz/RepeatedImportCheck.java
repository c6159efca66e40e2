package dev.belfry.jdbc.internal.quartz;

import dev.belfry.jdbc.internal.importer.CutoverRecord;
import dev.belfry.jdbc.internal.importer.CutoverTable;
import dev.belfry.jdbc.internal.importer.LockedCluster;
import dev.belfry.jdbc.internal.quartz.table.QuartzDigests;
import dev.belfry.jdbc.internal.quartz.table.QuartzTables;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Outcome;
import dev.belfry.model.RunQuery;
import java.util.ArrayList;
import java.util.List;

/** Decides whether an import may follow a cluster's earlier import or export, and records it. */
record RepeatedImportCheck(
    QuartzImport options,
    QuartzTables tables,
    LockedCluster cluster,
    QuartzImport.Listener listener) {
  private static final int BATCH_SIZE = 5_000;

  /** Throws CONFLICT if the cluster would keep stale state. With replace, clears the cluster. */
  void prepareCluster() {
    CutoverTable cutover = cluster.cutover();
    CutoverRecord previous = cutover.findRecord().orElse(null);
    if (previous != null) {
      checkState(previous);
    } else if (!options.replace() && cutover.hasImportedItems()) {
      listener.onProgress(
          cluster.name()
              + ": warning: Belfry 0.1.0 made the previous import, so changes in Quartz since then cannot be detected. If Quartz has run since, use --replace.");
    }
    if (options.replace()) {
      if (!options.dryRun()) {
        cluster.requireStopped("--replace");
      }
      cluster.clear();
    }
    saveDigests(cutover);
    requireNoStaleItems(cutover.findStaleItems());
    cutover.saveRecord(
        CutoverRecord.State.IMPORTED,
        tables.readSourceId(),
        QuartzDigests.computeFingerprint(tables, cluster.name()),
        options.zone());
  }

  private void checkState(CutoverRecord previous) {
    switch (previous.state()) {
      case EXPORTING ->
          throw BelfryException.conflict(
              "Nothing was imported: the export of cluster %s did not finish, so Quartz's tables may be stale. Run 'belfry export-quartz' again."
                  .formatted(cluster.name()));
      case EXPORTED -> {
        if (!options.replace()) {
          throw BelfryException.conflict(
              "Nothing was imported: cluster %s was exported to Quartz at %s, so its state is stale. Use --replace to mirror Quartz."
                  .formatted(cluster.name(), previous.recordedAt()));
        }
      }
      case IMPORTED -> {
        RunQuery successes =
            RunQuery.ALL.withOutcome(Outcome.SUCCEEDED).between(previous.recordedAt(), null);
        if (options.replace() && !cluster.runs().list(successes.page(null, 1)).isEmpty()) {
          listener.onProgress(
              "%s: warning: Belfry has run jobs since the import at %s, and was not exported. An occurrence that is still due in Quartz's tables runs again."
                  .formatted(cluster.name(), previous.recordedAt()));
        }
      }
    }
  }

  private void saveDigests(CutoverTable cutover) {
    cutover.clearCurrentDigests();
    List<CutoverTable.ItemDigest> batch = new ArrayList<>();
    QuartzDigests.forEachDigest(
        tables,
        cluster.name(),
        digest -> {
          batch.add(digest);
          if (batch.size() == BATCH_SIZE) {
            cutover.saveDigests(batch);
            batch.clear();
          }
        });
    cutover.saveDigests(batch);
  }

  private void requireNoStaleItems(CutoverTable.StaleItems stale) {
    if (stale.count() > 0) {
      long omitted = stale.count() - stale.sample().size();
      throw BelfryException.conflict(
          "Nothing was imported: Quartz has run again since the previous import, so these are stale in cluster %s: %s%s. Use --replace to mirror Quartz."
              .formatted(
                  cluster.name(),
                  String.join(", ", stale.sample()),
                  omitted == 0 ? "" : " and " + omitted + " more"));
    }
  }
}
