package dev.belfry.benchmarks;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.Timer;
import dev.belfry.model.Cancellation;
import dev.belfry.model.JobOptions;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;

/** Belfry through any of its interfaces: Quartz's calls, and timers. */
final class BelfryDeployment extends SchedulerDeployment implements TimerClient {
  private static final String TIMER_HANDLER = RecordingJob.class.getName();
  private static final JobKey TIMER_JOB = Timer.jobKey(TIMER_HANDLER);

  private final Belfry client;
  private final Runnable afterClose;

  BelfryDeployment(
      WorkloadParameters workload,
      ExecutionRecorder recorder,
      Belfry client,
      Callable<Scheduler> newNode,
      Runnable afterClose)
      throws SchedulerException {
    super(workload, recorder, client, newNode);
    this.client = client;
    this.afterClose = afterClose;
  }

  @Override
  public void close() {
    try {
      super.close();
    } finally {
      afterClose.run();
    }
  }

  Belfry client() {
    return client;
  }

  @Override
  public void addTimers(List<Integer> ids, IntFunction<Instant> due) {
    addTimers("", ids, due);
  }

  /** With a prefix that is not empty, the recorder counts any run of these as unexpected. */
  void addTimers(String prefix, List<Integer> ids, IntFunction<Instant> due) {
    client.addTimers(ids.stream().map(id -> newTimer(prefix + id, due.apply(id))).toList());
  }

  @Override
  public void addTimer(Connection connection, String key, Instant due) {
    client.within(connection).addTimer(newTimer(key, due));
  }

  @Override
  public void cancelTimer(String key) {
    Cancellation result = client.cancelTimer(key);
    if (result != Cancellation.CANCELLED) {
      throw new IllegalStateException("Cancelling timer " + key + " returned " + result);
    }
  }

  @Override
  public void storeTimers(Database database, int count, Instant firstDue) throws SQLException {
    client.addTimer(newTimer("stored", firstDue));
    database.replicateRow(
        "belfry.trigger",
        count - 1,
        Map.of(
            "id", "gen_random_uuid()",
            "key", "key || '-' || lpad(i::text, 10, '0')",
            "due_at", "due_at + i",
            "nominal_at", "nominal_at + i",
            "start_at", "start_at + i"));
  }

  private Timer newTimer(String key, Instant due) {
    return new Timer(key, TIMER_JOB, TIMER_HANDLER, due, data());
  }

  /** Adds timers that are due now, for jobs that exist. */
  void addTimersFor(IntFunction<JobKey> job, String prefix, List<Integer> ids) {
    Instant now = Instant.now();
    client.addTimers(
        ids.stream().map(id -> new Timer(prefix + id, job.apply(id), null, now, data())).toList());
  }

  /** A durable job that reports to the recorder. */
  static JobBuilder newDurableJob(String name, JobOptions options) {
    return BelfryJob.of(RecordingJob.class, options)
        .withIdentity(name)
        .requestRecovery()
        .storeDurably();
  }

  JobKey addJob(JobBuilder builder) throws SchedulerException {
    JobDetail job = builder.build();
    client.addJob(job, false);
    return job.getKey();
  }
}
