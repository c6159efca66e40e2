package dev.belfry.jdbc.internal.quartz;

import dev.belfry.jdbc.TestCluster;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger.CompletedExecutionInstruction;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.impl.jdbcjobstore.JobStoreTX;
import org.quartz.impl.jdbcjobstore.PostgreSQLDelegate;
import org.quartz.spi.OperableTrigger;
import org.quartz.spi.TriggerFiredBundle;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;

/** Quartz's own tables, in a schema for each test, and Quartz's own schedulers to fill them. */
public final class StockQuartz implements BeforeEachCallback, AfterEachCallback {
  /** Quartz's store, with the steps of its scheduler thread left to the test. */
  @SuppressWarnings("unchecked") // JobStoreTX itself overrides a generic method with a raw one.
  public static final class ManualJobStore extends JobStoreTX {
    private static final Map<String, ManualJobStore> BY_NAME = new ConcurrentHashMap<>();

    @Override
    public void setInstanceName(String name) {
      super.setInstanceName(name);
      BY_NAME.put(name, this);
    }

    /** Acquires all that is due within this time. */
    List<OperableTrigger> acquire(Duration within) throws SchedulerException {
      return acquireNextTriggers(
          System.currentTimeMillis() + within.toMillis(), 100, within.toMillis());
    }

    /** Starts all that is due within this time. Unless it is completed, that is a crash. */
    List<TriggerFiredBundle> fire(Duration within) throws SchedulerException {
      return triggersFired(acquire(within)).stream()
          .map(fired -> fired.getTriggerFiredBundle())
          .toList();
    }

    /** Starts and completes all that is due within this time. */
    void fireAndComplete(Duration within) throws SchedulerException {
      for (TriggerFiredBundle fired : fire(within)) {
        triggeredJobComplete(
            fired.getTrigger(),
            fired.getJobDetail(),
            fired.getNextFireTime() == null
                ? CompletedExecutionInstruction.DELETE_TRIGGER
                : CompletedExecutionInstruction.NOOP);
      }
    }

    /** What Quartz does when it starts after a crash. */
    void recover() throws SchedulerException {
      recoverJobs();
    }
  }

  private final String schema = "quartz_" + UUID.randomUUID().toString().replace("-", "");
  private final List<Scheduler> schedulers = new ArrayList<>();

  public String prefix() {
    return schema + ".JOBS_";
  }

  @Override
  public void beforeEach(ExtensionContext context) throws Exception {
    try (InputStream script = JobStoreTX.class.getResourceAsStream("tables_postgres.sql")) {
      String tables = new String(script.readAllBytes(), StandardCharsets.UTF_8);
      sql(
          "CREATE SCHEMA "
              + schema
              + ";\n"
              + tables.replaceAll("\\bQRTZ_", "{q}").replace("COMMIT;", ""));
    }
    DBConnectionManager.getInstance()
        .addConnectionProvider(
            schema,
            new ConnectionProvider() {
              @Override
              public Connection getConnection() throws SQLException {
                return TestCluster.dataSource().getConnection();
              }

              @Override
              public void initialize() {}

              @Override
              public void shutdown() {}
            });
  }

  public Scheduler scheduler(String name) throws SchedulerException {
    return scheduler(name, Map.of());
  }

  /** Not started. The settings are those below {@code org.quartz.jobStore}. */
  Scheduler scheduler(String name, Map<String, String> storeSettings) throws SchedulerException {
    Properties properties = new Properties();
    properties.put("org.quartz.scheduler.instanceName", name);
    properties.put("org.quartz.threadPool.threadCount", "1");
    properties.put("org.quartz.jobStore.class", ManualJobStore.class.getName());
    properties.put("org.quartz.jobStore.driverDelegateClass", PostgreSQLDelegate.class.getName());
    properties.put("org.quartz.jobStore.dataSource", schema);
    properties.put("org.quartz.jobStore.tablePrefix", prefix());
    storeSettings.forEach((key, value) -> properties.put("org.quartz.jobStore." + key, value));
    Scheduler scheduler = new StdSchedulerFactory(properties).getScheduler();
    schedulers.add(scheduler);
    return scheduler;
  }

  static ManualJobStore getJobStore(Scheduler scheduler) throws SchedulerException {
    return ManualJobStore.BY_NAME.get(scheduler.getSchedulerName());
  }

  /** Runs a statement in which {@code {q}} is the prefix. */
  public void sql(String statement, Object... values) throws SQLException {
    TestCluster.sql(statement.replace("{q}", prefix()), values);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    // An idle worker takes half a second to notice a shutdown.
    schedulers.parallelStream()
        .forEach(scheduler -> {
          try {
            scheduler.shutdown(false);
          } catch (SchedulerException e) {
            throw new IllegalStateException(e);
          }
        });
  }
}
