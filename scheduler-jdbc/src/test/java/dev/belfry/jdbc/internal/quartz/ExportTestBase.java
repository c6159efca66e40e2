package dev.belfry.jdbc.internal.quartz;

import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.quartz.export.QuartzExport;
import dev.belfry.jdbc.internal.quartz.table.DataClasses;
import java.util.ArrayList;
import java.util.List;

/** Adds the export of the test's cluster to the fixtures. */
abstract class ExportTestBase extends ImportTestBase implements QuartzExport.Listener {
  final List<String> losses = new ArrayList<>();

  QuartzExport createExport(boolean dryRun, boolean allowLoss) {
    return new QuartzExport(
        tables.prefix(), null, List.of(cluster.name()), dryRun, allowLoss, false, DataClasses.NONE);
  }

  QuartzExport.Summary runExport(boolean dryRun, boolean allowLoss) {
    losses.clear();
    return createExport(dryRun, allowLoss)
        .run(TestCluster.dataSource(), TestCluster.dataSource(), this)
        .getFirst();
  }

  QuartzExport.Summary runExport() {
    return runExport(false, false);
  }

  @Override
  public void onWarning(String message) {
    progress.add(message);
  }

  @Override
  public void onLoss(String message) {
    losses.add(message.substring(cluster.name().length() + 2));
  }
}
