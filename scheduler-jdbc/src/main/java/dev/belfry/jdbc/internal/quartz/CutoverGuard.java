package dev.belfry.jdbc.internal.quartz;

import dev.belfry.jdbc.internal.importer.CutoverRecord;
import dev.belfry.jdbc.internal.importer.CutoverTable;
import dev.belfry.jdbc.internal.quartz.table.QuartzDigests;
import dev.belfry.jdbc.internal.quartz.table.QuartzTables;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.quartz.SchedulerConfigException;

/**
 * Refuses to start a scheduler that would run jobs twice or never because of Quartz's tables in the
 * same database. Tables that are absent, or that the role may not read, are not checked.
 *
 * @param prefix Quartz's {@code tablePrefix}
 * @param skipImport start even if Quartz's tables hold state that the cluster lacks
 * @param skipImportSetting the name of that setting, for messages
 */
public record CutoverGuard(String prefix, boolean skipImport, String skipImportSetting) {
  public static final String DEFAULT_PREFIX = "QRTZ_";

  private static final String ANY_TRIGGER =
      "SELECT 1 FROM {q}triggers WHERE sched_name = ? LIMIT 1";

  /**
   * Checks a database that has Belfry's schema.
   *
   * @param cluster the name of both the cluster and the Quartz scheduler
   */
  public void check(DataSource source, String cluster) throws SchedulerConfigException {
    Optional<CutoverTable> table = CutoverTable.open(source, cluster);
    Optional<CutoverRecord> record = table.flatMap(CutoverTable::findRecord);
    boolean hasImportedItems = table.filter(CutoverTable::hasImportedItems).isPresent();
    try (QuartzTables tables = QuartzTables.open(source, prefix)) {
      List<String> liveInstances =
          tables.isReadable("scheduler_state") ? tables.listLiveInstances(cluster) : List.of();
      if (!liveInstances.isEmpty()) {
        throw new SchedulerConfigException(
            "Quartz is still checking in (%s), so jobs would run twice. Stop every Quartz instance, wait two check-in intervals and 8 s, run 'belfry import-quartz', and start again."
                .formatted(String.join(", ", liveInstances)));
      }
      if (record.isPresent() && record.get().state() != CutoverRecord.State.IMPORTED) {
        throw new SchedulerConfigException(
            "Cluster '%s' was exported to Quartz at %s, so its state is stale. Stop Quartz, run 'belfry import-quartz --replace', and start again."
                .formatted(cluster, record.get().recordedAt()));
      }
      if (skipImport || !tables.isReadable("triggers")) {
        return;
      }
      if (record.isPresent()) {
        requireUnchanged(tables, cluster, record.get());
      } else if (!hasImportedItems && tables.hasRow(ANY_TRIGGER, cluster)) {
        throw new SchedulerConfigException(
            "%sTRIGGERS holds triggers of the scheduler '%s' that were never imported, so their missed runs would be lost. Stop Quartz and run 'belfry import-quartz', or set %s=true to go on without them."
                .formatted(prefix, cluster, skipImportSetting));
      }
    }
  }

  private void requireUnchanged(QuartzTables tables, String cluster, CutoverRecord record)
      throws SchedulerConfigException {
    String fingerprint = QuartzDigests.computeFingerprint(tables, cluster);
    // Empty tables mean that Quartz ran its last trigger, unless the import read other tables.
    if (fingerprint.equals(record.fingerprint())
        || (fingerprint.equals(QuartzDigests.EMPTY_FINGERPRINT)
            && !tables.readSourceId().equals(record.source()))) {
      return;
    }
    throw new SchedulerConfigException(
        "Quartz has run again since the import at %s: the rows of the scheduler '%s' in the %s tables have changed, so jobs could run twice. Stop Quartz and run 'belfry import-quartz --replace', or set %s=true to keep Belfry's state."
            .formatted(record.recordedAt(), cluster, prefix, skipImportSetting));
  }
}
