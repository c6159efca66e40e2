package dev.belfry.jdbc.internal.config;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.config.QuartzProperties;
import dev.belfry.jdbc.internal.quartz.CutoverGuard;
import dev.belfry.jdbc.internal.quartz.DefaultNameGuard;
import dev.belfry.jdbc.internal.quartz.TablePrefixBinding;
import javax.sql.DataSource;
import org.quartz.SchedulerConfigException;
import org.quartz.impl.StdSchedulerFactory;

/** What a scheduler that Quartz's properties configure verifies before it joins its cluster. */
public final class StartupChecks {
  /** The cluster of a scheduler that has no name. */
  public static final String DEFAULT_CLUSTER = "belfry";

  private final String tablePrefix;
  private final String skipImportSetting;
  private final boolean isNamed;
  private final boolean skipImport;
  private final boolean ignoreTablePrefix;

  public StartupChecks(QuartzProperties properties) {
    this(properties, "belfry.skipImport");
  }

  /** Messages name {@code skipImportSetting} as the way to skip the import. */
  public StartupChecks(QuartzProperties properties, String skipImportSetting) {
    this.skipImportSetting = skipImportSetting;
    tablePrefix =
        requireNonNullElse(
            properties.getString("org.quartz.jobStore.tablePrefix"), CutoverGuard.DEFAULT_PREFIX);
    isNamed = properties.getString(StdSchedulerFactory.PROP_SCHED_INSTANCE_NAME) != null;
    skipImport = properties.getBoolean("belfry.skipImport");
    ignoreTablePrefix = properties.getBoolean("belfry.ignoreTablePrefix");
  }

  /** Call it after the cluster's store has been opened. */
  public void run(DataSource source, String cluster) throws SchedulerConfigException {
    new CutoverGuard(tablePrefix, skipImport, skipImportSetting).check(source, cluster);
    // Spring derives a name from its bean, and so it does not use Quartz's default name.
    if (!isNamed && cluster.equals(DEFAULT_CLUSTER)) {
      DefaultNameGuard.check(source, tablePrefix);
    }
    if (!ignoreTablePrefix) {
      TablePrefixBinding.bindOrVerify(source, cluster, tablePrefix);
    }
  }
}
