package dev.belfry.benchmarks;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.task.CompletionHandler;
import com.github.kagkarlsson.scheduler.task.SchedulableInstance;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.TaskInstanceId;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.Schedule;
import com.github.kagkarlsson.scheduler.task.schedule.Schedules;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * db-scheduler with lock-and-fetch, prefetching up to 20 jobs per worker and polling every 100 ms.
 */
record DbSchedulerAdapter() implements SchedulerAdapter {
  /** Without the index for priorities, which are not used. */
  private static final String SCHEMA_SQL =
      """
      CREATE TABLE scheduled_tasks (
        task_name text NOT NULL, task_instance text NOT NULL, task_data bytea,
        execution_time timestamptz NOT NULL, picked boolean NOT NULL, picked_by text,
        last_success timestamptz, last_failure timestamptz, consecutive_failures int,
        last_heartbeat timestamptz, version bigint NOT NULL, priority smallint,
        PRIMARY KEY (task_name, task_instance));
      CREATE INDEX ON scheduled_tasks (execution_time);
      CREATE INDEX ON scheduled_tasks (last_heartbeat);
      """;

  private static final String ONCE = "once";
  private static final String DAILY = "daily";
  private static final String CRON = "cron";

  @Override
  public String name() {
    return "db-scheduler";
  }

  @Override
  public double jobCountFactor() {
    return 0.25;
  }

  @Override
  public Deployment deploy(
      Database database, WorkloadParameters workload, ExecutionRecorder recorder)
      throws SQLException {
    if (!database.hasTable("scheduled_tasks")) {
      database.execute(SCHEMA_SQL);
    }
    return new Nodes(database.withParameters("reWriteBatchedInserts=true"), workload, recorder);
  }

  private static final class Nodes implements Deployment, TimerClient {
    private final Database database;
    private final WorkloadParameters workload;
    private final ExecutionRecorder recorder;
    private final @Nullable String payload;
    private final SchedulerClient client;
    private final List<HikariDataSource> pools = new ArrayList<>();
    private final List<Scheduler> nodes = new ArrayList<>();

    Nodes(Database database, WorkloadParameters workload, ExecutionRecorder recorder)
        throws SQLException {
      this.database = database;
      this.workload = workload;
      this.recorder = recorder;
      this.payload = workload.dataBytes() == 0 ? null : workload.generatePayload();
      HikariDataSource clientPool =
          new TransactionAwareDataSource(database, workload.callerCount());
      pools.add(clientPool);
      this.client = SchedulerClient.Builder.create(clientPool).build();
    }

    @Override
    public void add(int id) {
      client.scheduleIfNotExists(createInstance(ONCE, id, Instant.now()));
    }

    @Override
    public void addAll(List<Integer> ids, IntFunction<Instant> due) {
      addBatch(ONCE, ids, due);
    }

    @Override
    public void addDaily(List<Integer> ids, Instant first, boolean asCron) {
      addBatch(asCron ? CRON : DAILY, ids, id -> first);
    }

    @Override
    public void addTimer(Connection connection, String key, Instant due) {
      TransactionAwareDataSource.runInTransaction(
          connection, () -> client.scheduleIfNotExists(newTimer(key, due)));
    }

    @Override
    public void cancelTimer(String key) {
      client.cancel(TaskInstanceId.of(ONCE, key));
    }

    @Override
    public void storeTimers(Database target, int count, Instant firstDue) throws SQLException {
      client.scheduleIfNotExists(newTimer("stored", firstDue));
      target.replicateRow(
          "scheduled_tasks",
          count - 1,
          Map.of(
              "task_instance", "task_instance || '-' || lpad(i::text, 10, '0')",
              "execution_time", "execution_time + i * interval '1 ms'"));
    }

    @Override
    public void start() throws SQLException {
      Schedule fixedDelay = Schedules.fixedDelay(Duration.ofDays(1));
      // The current second has begun, so the next fire time is a day away.
      Schedule cron = Schedules.cron(Deployment.formatDailyCron(Instant.now()), ZoneOffset.UTC);
      for (int i = 0; i < workload.nodeCount(); i++) {
        List<Task<?>> tasks =
            List.of(
                createTask(ONCE, i, new CompletionHandler.OnCompleteRemove<>()),
                createTask(DAILY, i, new CompletionHandler.OnCompleteReschedule<>(fixedDelay)),
                createTask(CRON, i, new CompletionHandler.OnCompleteReschedule<>(cron)));
        nodes.add(
            Scheduler.create(openPool(workload.getPeerPoolSize()), tasks)
                .schedulerName(new SchedulerName.Fixed("node-" + i))
                .threads(workload.workerCount())
                .pollingInterval(Duration.ofMillis(100))
                .pollUsingLockAndFetch(4, 20)
                .build());
      }
      Threads.runConcurrently(nodes.size(), i -> nodes.get(i).start());
    }

    @Override
    public void close() {
      Threads.runConcurrently(nodes.size(), i -> nodes.get(i).stop());
      nodes.clear();
      pools.forEach(HikariDataSource::close);
    }

    private Task<Object> createTask(
        String name, int node, CompletionHandler<Object> completionHandler) {
      return Tasks.custom(name, Object.class)
          .execute((instance, context) -> {
            switch (instance.getData()) {
              case null -> recorder.executeJob(instance.getId(), node, null);
              case Integer id -> recorder.executeJob("" + id, node, null);
              case Object[] both -> recorder.executeJob("" + both[0], node, (String) both[1]);
              case Object text -> recorder.executeJob(instance.getId(), node, (String) text);
            }
            return completionHandler;
          });
    }

    private void addBatch(String task, List<Integer> ids, IntFunction<Instant> due) {
      client.scheduleBatch(
          ids.stream()
              .<SchedulableInstance<?>>map(id -> createInstance(task, id, due.apply(id)))
              .toList());
    }

    private SchedulableInstance<Object> createInstance(String task, int id, Instant due) {
      Object data = payload;
      if (workload.fresh()) {
        data = payload == null ? Integer.valueOf(id) : new Object[] {id, payload};
      }
      return SchedulableInstance.of(new TaskInstance<>(task, "" + id, data), due);
    }

    private SchedulableInstance<Object> newTimer(String key, Instant due) {
      return SchedulableInstance.of(new TaskInstance<Object>(ONCE, key, payload), due);
    }

    private HikariDataSource openPool(int size) throws SQLException {
      HikariDataSource pool = database.openPool(size);
      pools.add(pool);
      pool.getConnection().close();
      return pool;
    }
  }
}
