package dev.belfry.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jobrunr.jobs.lambdas.JobRequest;
import org.jobrunr.jobs.lambdas.JobRequestHandler;
import org.jobrunr.jobs.mappers.JobMapper;
import org.jobrunr.scheduling.JobRequestScheduler;
import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.server.BackgroundJobServerConfiguration;
import org.jobrunr.server.JobActivator;
import org.jobrunr.server.runner.ThreadLocalJobContext;
import org.jobrunr.storage.StorageProvider;
import org.jobrunr.storage.sql.postgres.PostgresStorageProvider;
import org.jobrunr.utils.mapper.JsonMapper;
import org.jobrunr.utils.mapper.jackson3.Jackson3JsonMapper;

/**
 * JobRunr's open-source edition. It polls every 5 s at best, so the latency and recurring rows
 * exclude it.
 */
public record JobRunrAdapter() implements StepAdapter {
  private static final JsonMapper JSON = new Jackson3JsonMapper();

  @Override
  public String name() {
    return "jobrunr";
  }

  @Override
  public double jobCountFactor() {
    return 0.03;
  }

  @Override
  public boolean supportsPreciseTiming() {
    return false;
  }

  @Override
  public Deployment deploy(
      Database database, WorkloadParameters workload, ExecutionRecorder recorder) {
    return new Nodes(
        database,
        workload,
        node -> request -> recorder.executeJob("" + request.id(), node, request.payload()));
  }

  /**
   * Its steps are entries of the job's metadata, which it saves at each poll and when the job ends.
   */
  @Override
  public String getStoredResultsQuery() {
    return "SELECT jobasjson FROM jobrunr_jobs WHERE state = 'PROCESSING'";
  }

  @Override
  public Deployment deployWithSteps(
      Database database,
      WorkloadParameters workload,
      ExecutionRecorder recorder,
      ThreeStepJob job) {
    return new Nodes(
        database,
        workload,
        node ->
            request ->
                job.execute(
                    request.id(),
                    node,
                    request.payload(),
                    (name, body) ->
                        ThreadLocalJobContext.getJobContext()
                            .<String>runStepOnce(name, body::call)));
  }

  /** What JobRunr stores for one job. */
  public record Request(int id, String payload) implements JobRequest {
    @Override
    public Class<Handler> getJobRequestHandler() {
      return Handler.class;
    }
  }

  /** Runs the jobs of one node. */
  public static final class Handler implements JobRequestHandler<Request>, JobActivator {
    private final JobRequestHandler<Request> body;

    Handler(JobRequestHandler<Request> body) {
      this.body = body;
    }

    @Override
    public void run(Request request) throws Exception {
      body.run(request);
    }

    @Override
    public <T> T activateJob(Class<T> type) {
      return type.cast(this);
    }
  }

  private static final class Nodes implements Deployment {
    private final Database database;
    private final WorkloadParameters workload;
    private final IntFunction<JobRequestHandler<Request>> bodyByNode;
    private final String payload;
    private final JobRequestScheduler client;
    private final List<HikariDataSource> pools = new ArrayList<>();
    private final List<StorageProvider> stores = new ArrayList<>();
    private final List<BackgroundJobServer> nodes = new ArrayList<>();

    Nodes(
        Database database,
        WorkloadParameters workload,
        IntFunction<JobRequestHandler<Request>> bodyByNode) {
      this.database = database.withParameters("reWriteBatchedInserts=true");
      this.workload = workload;
      this.bodyByNode = bodyByNode;
      this.payload = workload.generatePayload();
      this.client = new JobRequestScheduler(openStore(workload.callerCount() + 1));
    }

    @Override
    public void add(int id) {
      client.enqueue(new Request(id, payload));
    }

    @Override
    public void addAll(List<Integer> ids, IntFunction<Instant> due) {
      if (ids.stream().anyMatch(id -> due.apply(id).isAfter(Instant.now()))) {
        throw new UnsupportedOperationException("JobRunr adds in bulk only what is due now");
      }
      client.enqueue(ids.stream().map(id -> new Request(id, payload)));
    }

    @Override
    public void addDaily(List<Integer> ids, Instant first, boolean asCron) {
      throw new UnsupportedOperationException("JobRunr cannot make recurring jobs due in the past");
    }

    @Override
    public void start() {
      for (int i = 0; i < workload.nodeCount(); i++) {
        BackgroundJobServerConfiguration settings =
            BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration()
                .andName("node-" + i)
                .andWorkerCount(workload.workerCount())
                .andPollIntervalInSeconds(5);
        nodes.add(
            new BackgroundJobServer(
                openStore(workload.getPeerPoolSize()),
                JSON,
                new Handler(bodyByNode.apply(i)),
                settings));
      }
      Threads.runConcurrently(nodes.size(), i -> nodes.get(i).start());
    }

    @Override
    public void close() {
      Threads.runConcurrently(nodes.size(), i -> nodes.get(i).stop());
      nodes.clear();
      stores.forEach(StorageProvider::close);
      pools.forEach(HikariDataSource::close);
    }

    private StorageProvider openStore(int connections) {
      HikariDataSource pool = database.openPool(connections);
      pools.add(pool);
      StorageProvider store = new PostgresStorageProvider(pool);
      store.setJobMapper(new JobMapper(JSON));
      stores.add(store);
      return store;
    }
  }
}
