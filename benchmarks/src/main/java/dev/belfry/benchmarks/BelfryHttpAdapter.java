package dev.belfry.benchmarks;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.client.BelfryClient;
import java.util.concurrent.Callable;
import org.quartz.Scheduler;

/** Belfry's client and remote workers, which reach the database through one server. */
record BelfryHttpAdapter() implements SchedulerAdapter {
  @Override
  public String name() {
    return "belfry-http";
  }

  @Override
  public double jobCountFactor() {
    return 1;
  }

  @Override
  public boolean isPeer() {
    return false;
  }

  @Override
  public Deployment deploy(
      Database database, WorkloadParameters workload, ExecutionRecorder recorder) throws Exception {
    InProcessServer service = new InProcessServer(database);
    Callable<Scheduler> connect =
        () ->
            BelfryClient.connect(
                service.url(), service.token(), new NodeSettings().workers(workload.workerCount()));
    return new BelfryDeployment(
        workload, recorder, (Belfry) connect.call(), connect, service::close);
  }
}
