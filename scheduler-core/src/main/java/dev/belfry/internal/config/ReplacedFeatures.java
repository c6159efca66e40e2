package dev.belfry.internal.config;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The keys for the parts of Quartz that Belfry replaces: each is either harmless or refused. */
final class ReplacedFeatures {
  static final String SCHEDULER = "org.quartz.scheduler.";
  static final String JOB_STORE = "org.quartz.jobStore.";

  private static final Logger LOG = LoggerFactory.getLogger(ReplacedFeatures.class);
  private static final String RAM_JOB_STORE = "org.quartz.simpl.RAMJobStore";
  private static final String SPRING_JOB_STORE =
      "org.springframework.scheduling.quartz.LocalDataSourceJobStore";
  private static final Set<String> STOCK_JOB_STORES =
      Set.of(
          RAM_JOB_STORE,
          SPRING_JOB_STORE,
          "org.quartz.impl.jdbcjobstore.JobStoreTX",
          "org.quartz.impl.jdbcjobstore.JobStoreCMT");

  private static final List<String> HARMLESS_SCHEDULER_KEYS =
      List.of(
          "batchTriggerAcquisitionMaxCount",
          "batchTriggerAcquisitionFireAheadTimeWindow",
          "idleWaitTime",
          "dbFailureRetryInterval",
          "skipUpdateCheck",
          "threadName",
          "threadsInheritContextClassLoaderOfInitializer",
          "jmx.objectName",
          "userTransactionURL");

  private static final List<String> HARMLESS_JOB_STORE_KEYS =
      List.of(
          "driverDelegateClass",
          "driverDelegateInitString",
          "isClustered",
          "clusterCheckinInterval",
          "tablePrefix", // The store's start-up checks read it, but a remote worker has none.
          "useProperties",
          "maxMisfiresToHandleAtATime",
          "acquireTriggersWithinLock",
          "dontSetAutoCommitFalse",
          "dontSetNonManagedTXConnectionAutoCommitFalse",
          "selectWithLockSQL",
          "txIsolationLevelSerializable",
          "txIsolationLevelReadCommitted",
          "useDBLocks",
          "lockOnInsert",
          "dbRetryInterval",
          "doubleCheckLockMisfireHandler",
          "makeThreadsDaemons",
          "useEnhancedStatements",
          "threadsInheritInitializersClassLoadContext",
          "instanceId",
          "instanceName",
          "threadPoolSize");

  private static final List<String> HARMLESS_GROUPS =
      List.of(
          SCHEDULER + "rmi.",
          SCHEDULER + "jmx.proxy.",
          JOB_STORE + "lockHandler.",
          "org.quartz.managementRESTService."); // Quartz 2.5 reads it, and starts no service.

  private ReplacedFeatures() {}

  static void check(QuartzProperties properties) {
    properties.refuse(SCHEDULER + "rmi.export", "RMI; use its HTTP client");
    properties.refuse(SCHEDULER + "rmi.proxy", "RMI; use its HTTP client");
    properties.refuse(SCHEDULER + "jmx.export", "JMX beans; use its metrics");
    properties.refuse(SCHEDULER + "jmx.proxy", "JMX beans; use its HTTP client");
    String jta = "JTA; use Belfry.within and RunContext.completeIn";
    properties.refuse(SCHEDULER + "wrapJobExecutionInUserTransaction", jta);
    properties.refuse(JOB_STORE + "nonManagedTXDataSource", jta);
    String threadExecutor = "org.quartz.threadExecutor.class";
    if (!"org.quartz.impl.DefaultThreadExecutor".equals(properties.getString(threadExecutor))) {
      properties.refuse(threadExecutor, "thread executors; use org.quartz.threadPool.class");
    }
    HARMLESS_SCHEDULER_KEYS.forEach(name -> properties.accept(SCHEDULER + name));
    HARMLESS_JOB_STORE_KEYS.forEach(name -> properties.accept(JOB_STORE + name));
    for (String prefix : HARMLESS_GROUPS) {
      properties.listNames(prefix).forEach(name -> properties.accept(prefix + name));
    }
  }

  /** Refuses a job store that keeps jobs somewhere other than in memory or in Quartz's tables. */
  static JobStoreKind readJobStoreKind(QuartzProperties properties, BeanLoader beans) {
    String key = JOB_STORE + "class";
    String className = properties.getString(key);
    if (className == null || STOCK_JOB_STORES.contains(className)) {
      return toKind(className);
    }
    String stockSuperclass =
        Stream.<Class<?>>iterate(beans.loadClass(key), Objects::nonNull, Class::getSuperclass)
            .map(Class::getName)
            .filter(STOCK_JOB_STORES::contains)
            .findFirst()
            .orElseThrow(() ->
                new IllegalArgumentException(
                    "%s is not supported: Belfry stores jobs in PostgreSQL, and cannot use %s"
                        .formatted(key, className)));
    LOG.warn(
        "{}: {} is treated as {}; the methods that it overrides are not called",
        key,
        className,
        stockSuperclass);
    return toKind(stockSuperclass);
  }

  private static JobStoreKind toKind(@Nullable String stockClassName) {
    return switch (stockClassName) {
      case RAM_JOB_STORE -> JobStoreKind.RAM;
      case SPRING_JOB_STORE -> JobStoreKind.SPRING_DATA_SOURCE;
      case null, default -> JobStoreKind.QUARTZ_DATA_SOURCE;
    };
  }
}
