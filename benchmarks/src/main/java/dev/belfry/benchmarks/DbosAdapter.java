package dev.belfry.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import dev.dbos.transact.DBOS;
import dev.dbos.transact.DBOSClient;
import dev.dbos.transact.config.DBOSConfig;
import dev.dbos.transact.migrations.MigrationManager;
import dev.dbos.transact.workflow.Queue;
import dev.dbos.transact.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * DBOS Transact, for the scenario with steps only. Each job is a workflow in one queue. Its admin
 * server and its hosted Conductor stay off.
 */
public record DbosAdapter() implements StepAdapter {
  private static final String QUEUE = "jobs";
  private static final String WORKFLOW = "execute";
  private static final String VERSION = "1";

  /** A queue starts workflows only when it polls, so its default of 1 s would bound the rate. */
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  /** As many workflows for each worker as db-scheduler prefetches. They run on virtual threads. */
  private static final int WORKFLOWS_PER_WORKER = 20;

  private static final int ENQUEUE_THREAD_COUNT = 8;

  @Override
  public String name() {
    return "dbos";
  }

  @Override
  public double jobCountFactor() {
    return 0.25;
  }

  @Override
  public boolean supportsJobsWithoutSteps() {
    return false;
  }

  @Override
  public Deployment deploy(
      Database database, WorkloadParameters workload, ExecutionRecorder recorder) {
    throw new UnsupportedOperationException("DBOS is measured only with steps");
  }

  @Override
  public String getStoredResultsQuery() {
    return "SELECT output FROM dbos.operation_outputs";
  }

  @Override
  public Deployment deployWithSteps(
      Database database,
      WorkloadParameters workload,
      ExecutionRecorder recorder,
      ThreeStepJob job) {
    // With this variable, DBOS ignores its configuration and connects to the hosted service.
    if (System.getenv("DBOS__CLOUD") != null) {
      throw new IllegalStateException("Unset DBOS__CLOUD to measure DBOS");
    }
    return new Nodes(database, workload, job);
  }

  /** DBOS calls a workflow through a proxy of its interface. */
  public interface Workflows {
    void execute(int id, String payload) throws Exception;
  }

  /** Runs the jobs of one node. */
  public static final class NodeWorkflows implements Workflows {
    private final DBOS dbos;
    private final int node;
    private final ThreeStepJob job;

    NodeWorkflows(DBOS dbos, int node, ThreeStepJob job) {
      this.dbos = dbos;
      this.node = node;
      this.job = job;
    }

    @Override
    @Workflow(name = WORKFLOW)
    public void execute(int id, String payload) throws Exception {
      job.execute(
          id, node, payload, (name, body) -> dbos.<String, Exception>runStep(body::call, name));
    }
  }

  private static final class Nodes implements Deployment {
    private final Database database;
    private final WorkloadParameters workload;
    private final ThreeStepJob job;
    private final String payload;
    private final DBOSClient client;
    private final List<HikariDataSource> pools = new ArrayList<>();
    private final List<DBOS> nodes = new ArrayList<>();

    Nodes(Database database, WorkloadParameters workload, ThreeStepJob job) {
      this.database = database;
      this.workload = workload;
      this.job = job;
      this.payload = workload.generatePayload();
      HikariDataSource pool = openPool(ENQUEUE_THREAD_COUNT);
      MigrationManager.runMigrations(createConfig(pool, "client"));
      this.client = new DBOSClient(pool);
    }

    private static DBOSConfig createConfig(HikariDataSource pool, String executorId) {
      return DBOSConfig.defaults("benchmark")
          .withDataSource(pool)
          .withAppVersion(VERSION)
          .withExecutorId(executorId);
    }

    @Override
    public void add(int id) {
      client.enqueueWorkflow(
          new DBOSClient.EnqueueOptions(WORKFLOW, NodeWorkflows.class.getName(), QUEUE)
              .withAppVersion(VERSION),
          new Object[] {id, payload});
    }

    /** DBOS has no bulk add. Every job is due at once. */
    @Override
    public void addAll(List<Integer> ids, IntFunction<Instant> due) {
      Threads.runConcurrently(
          ENQUEUE_THREAD_COUNT,
          thread ->
              ids.stream().filter(id -> id % ENQUEUE_THREAD_COUNT == thread).forEach(this::add));
    }

    @Override
    public void addDaily(List<Integer> ids, Instant first, boolean asCron) {
      throw new UnsupportedOperationException("DBOS is measured only with one-shot jobs");
    }

    @Override
    public void start() {
      for (int i = 0; i < workload.nodeCount(); i++) {
        DBOS node = new DBOS(createConfig(openPool(workload.getPeerPoolSize()), "node-" + i));
        nodes.add(node);
        node.registerProxy(Workflows.class, new NodeWorkflows(node, i, job));
        node.registerQueue(
            new Queue(QUEUE)
                .withWorkerConcurrency(WORKFLOWS_PER_WORKER * workload.workerCount())
                .withPollingInterval(POLL_INTERVAL));
      }
      Threads.runConcurrently(nodes.size(), i -> nodes.get(i).launch());
    }

    @Override
    public void close() {
      Threads.runConcurrently(nodes.size(), i -> nodes.get(i).shutdown());
      nodes.clear();
      client.close();
      pools.forEach(HikariDataSource::close);
    }

    private HikariDataSource openPool(int size) {
      pools.add(database.openPool(size));
      return pools.getLast();
    }
  }
}
