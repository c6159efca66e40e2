package dev.belfry.jdbc.internal.quartz;

import static dev.belfry.internal.config.QuartzConfiguration.DEFAULT_QUARTZ_NAME;

import dev.belfry.jdbc.internal.quartz.table.QuartzTables;
import javax.sql.DataSource;
import org.quartz.SchedulerConfigException;

/**
 * Quartz's default scheduler name differs from Belfry's default cluster name, so a scheduler
 * without {@code instanceName} would not find the triggers that it had on Quartz.
 */
public final class DefaultNameGuard {
  private static final String ANY_TRIGGER =
      "SELECT 1 FROM {q}triggers WHERE sched_name = ? LIMIT 1";

  private DefaultNameGuard() {}

  /** Refuses if Quartz's tables hold triggers under Quartz's default name. */
  public static void check(DataSource source, String prefix) throws SchedulerConfigException {
    try (QuartzTables tables = QuartzTables.open(source, prefix)) {
      if (tables.isReadable("triggers") && tables.hasRow(ANY_TRIGGER, DEFAULT_QUARTZ_NAME)) {
        throw new SchedulerConfigException(
            "%1$sTRIGGERS holds triggers under Quartz's default name, which a scheduler without a name would never run. Set org.quartz.scheduler.instanceName=%2$s to take them over, or another name to start without them."
                .formatted(prefix, DEFAULT_QUARTZ_NAME));
      }
    }
  }
}
