package dev.belfry.jdbc;

import static org.quartz.JobBuilder.newJob;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;

/** The base of the tests that create schedulers from Quartz's properties. */
abstract class FactoryFixture {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final List<Belfry> schedulers = new ArrayList<>();

  /** Reports the thread that it runs on. */
  public static class ThreadProbe implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      context.setResult(Thread.currentThread());
    }
  }

  @AfterEach
  void closeSchedulers() {
    schedulers.forEach(Belfry::close);
  }

  /** A typical file for a clustered Quartz, followed by {@code extraLines}. */
  String createFileText(String extraLines) {
    return """
    org.quartz.scheduler.instanceName = %s
    org.quartz.scheduler.instanceId = AUTO
    org.quartz.scheduler.rmi.export = false
    org.quartz.threadPool.class = org.quartz.simpl.SimpleThreadPool
    org.quartz.jobStore.class = org.quartz.impl.jdbcjobstore.JobStoreTX
    org.quartz.jobStore.driverDelegateClass = org.quartz.impl.jdbcjobstore.PostgreSQLDelegate
    org.quartz.jobStore.isClustered = true
    org.quartz.jobStore.dataSource = db
    org.quartz.dataSource.db.driver = org.postgresql.Driver
    org.quartz.dataSource.db.maxConnections = 4
    org.quartz.dataSource.db.URL = %s
    """
            .formatted(cluster.name(), TestDatabase.shared().url())
        + extraLines;
  }

  Properties createProperties(String extraLines) throws IOException {
    return parse(createFileText(extraLines));
  }

  static Properties parse(String text) throws IOException {
    Properties properties = new Properties();
    properties.load(new StringReader(text));
    return properties;
  }

  Belfry createScheduler(BelfrySchedulerFactory factory) throws SchedulerException {
    schedulers.add(factory.getScheduler());
    return schedulers.getLast();
  }

  Belfry createScheduler(String extraLines) throws Exception {
    return createScheduler(new BelfrySchedulerFactory(createProperties(extraLines)));
  }

  Run runProbe(Scheduler node) throws SchedulerException {
    node.scheduleJob(newJob(ThreadProbe.class).withIdentity("probe").build(), newTrigger().build());
    node.start();
    return cluster.awaitOutcomes("probe", Outcome.SUCCEEDED).getFirst();
  }
}
