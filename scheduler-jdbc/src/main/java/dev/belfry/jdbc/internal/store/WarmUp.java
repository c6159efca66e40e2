package dev.belfry.jdbc.internal.store;

import dev.belfry.BelfryJob;
import dev.belfry.NodeSettings;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.NodeInfo;
import dev.belfry.spi.ClaimRequest;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.SchedulerException;
import org.quartz.TriggerBuilder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds, claims, runs and completes one job in a transaction that is rolled back. That path loads
 * about 600 classes, which would otherwise delay the first jobs of a JVM by a third of a second.
 */
public final class WarmUp {
  private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);
  private static final AtomicBoolean ATTEMPTED = new AtomicBoolean();

  /** Public, because Quartz's job factory instantiates it. */
  public static final class EmptyJob implements Job {
    @Override
    public void execute(JobExecutionContext context) {}
  }

  private WarmUp() {}

  static void runOncePerJvm(Database pooled, StoredKeys keys) {
    if (ATTEMPTED.compareAndSet(false, true)) {
      try {
        run(pooled, keys);
      } catch (RuntimeException e) {
        LOG.debug("The warm-up failed, so the first jobs may start late", e);
      }
    }
  }

  /** Returns the number of runs that it completed, which is 0 if the cluster is paused. */
  static int run(Database pooled, StoredKeys keys) {
    String name = "warm-up-" + UUID.randomUUID();
    NodeSettings settings = new NodeSettings().classLoader(WarmUp.class.getClassLoader());
    JobOptions options = JobOptions.NONE.withQueue(name);
    return pooled.inPipeline(connection -> {
      Database database = pooled.on(connection);
      database.execute(Tx::setRollbackOnly);
      PostgresStore store = PostgresStore.create(name, database, database, keys, () -> {});
      BelfryScheduler scheduler = new BelfryScheduler(store, settings, false);
      try {
        scheduler.scheduleJob(
            BelfryJob.of(EmptyJob.class, options)
                .withIdentity(name)
                .requestRecovery()
                .usingJobData("index", 0)
                .build(),
            TriggerBuilder.newTrigger()
                .withIdentity(name)
                .startAt(Date.from(store.cluster().now()))
                .build());
      } catch (SchedulerException e) {
        throw new IllegalStateException(e);
      }
      long node =
          PostgresDispatch.insertNode(
              database, new NodeInfo(name, Map.of(name, 1), settings.lease(), false));
      long lane =
          store.tables().lanes().getId(JobSpec.of(EmptyJob.class.getName(), true, options), false);
      return scheduler.runOnCallingThread(
          new ClaimRequest(node, name, List.of(lane), Set.of(), 1, 0, settings.misfireThreshold()));
    });
  }
}
