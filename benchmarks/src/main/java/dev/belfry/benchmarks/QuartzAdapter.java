package dev.belfry.benchmarks;

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.impl.SchedulerRepository;
import org.quartz.impl.StdSchedulerFactory;

/** Quartz's clustered JDBC store, acquiring one trigger at a time or in batches. */
record QuartzAdapter(boolean batched) implements SchedulerAdapter {
  private static final String SCHEMA_RESOURCE = "/org/quartz/impl/jdbcjobstore/tables_postgres.sql";

  @Override
  public String name() {
    return batched ? "quartz-batched" : "quartz";
  }

  @Override
  public double jobCountFactor() {
    return batched ? 0.01 : 0.007;
  }

  @Override
  public Deployment deploy(
      Database database, WorkloadParameters workload, ExecutionRecorder recorder) throws Exception {
    // The script drops existing tables.
    if (!database.hasTable("qrtz_locks")) {
      try (InputStream script =
          Objects.requireNonNull(Scheduler.class.getResourceAsStream(SCHEMA_RESOURCE))) {
        database.execute(new String(script.readAllBytes(), StandardCharsets.UTF_8));
      }
    }
    return new SchedulerDeployment(
        workload,
        recorder,
        createScheduler(database, workload, 1, workload.callerCount() + 1),
        () ->
            createScheduler(
                database, workload, workload.workerCount(), workload.getPeerPoolSize()));
  }

  private Scheduler createScheduler(
      Database database, WorkloadParameters workload, int workers, int connections)
      throws SchedulerException {
    // Quartz keeps pools and schedulers in JVM-wide maps, by name.
    String id = "n" + UUID.randomUUID().toString().replace("-", "");
    Properties properties = SchedulerDeployment.createProperties(database, id, workers);
    Map<String, String> settings = new HashMap<>();
    settings.put("scheduler.instanceId", id);
    settings.put("jobStore.class", "org.quartz.impl.jdbcjobstore.JobStoreTX");
    settings.put("jobStore.driverDelegateClass", "org.quartz.impl.jdbcjobstore.PostgreSQLDelegate");
    settings.put("jobStore.isClustered", "true");
    settings.put("dataSource." + id + ".provider", "hikaricp");
    settings.put("dataSource." + id + ".driver", "org.postgresql.Driver");
    settings.put("dataSource." + id + ".maxConnections", "" + connections);
    // The minimum that Quartz allows. With the default, work from another process waits up to 30 s.
    settings.put("scheduler.idleWaitTime", "1000");
    if (batched) {
      settings.put("scheduler.batchTriggerAcquisitionMaxCount", "" + workers);
      settings.put("jobStore.acquireTriggersWithinLock", "true");
      settings.put("jobStore.lockOnInsert", "false");
      // useProperties rejects job data that is not a string, such as a fresh workload's int.
      settings.put("jobStore.useProperties", String.valueOf(!workload.fresh()));
    }
    settings.forEach((key, value) -> properties.setProperty("org.quartz." + key, value));
    Scheduler scheduler = new StdSchedulerFactory(properties).getScheduler();
    SchedulerRepository.getInstance().remove(scheduler.getSchedulerName());
    return scheduler;
  }
}
