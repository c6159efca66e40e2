package dev.belfry.jdbc;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.model.Outcome;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.quartz.simpl.SimpleThreadPool;

/** Jobs on the user's own ThreadPool or Executor. */
class CustomExecutorTest extends FactoryFixture {
  public static class RecordingPool extends SimpleThreadPool {
    static final Map<String, String> STATES = new ConcurrentHashMap<>();
    private String schedulerName;

    @Override
    public void setInstanceName(String name) {
      super.setInstanceName(name);
      schedulerName = name;
      STATES.put(name, "created");
    }

    @Override
    public void shutdown(boolean waitForJobsToComplete) {
      super.shutdown(waitForJobsToComplete);
      STATES.put(schedulerName, "shut down");
    }
  }

  @Test
  void jobsRunOnTheUsersThreadPoolWhichEndsWithTheScheduler() throws Exception {
    Belfry node =
        createScheduler(
            "org.quartz.threadPool.threadCount = 2\norg.quartz.threadPool.class = "
                + RecordingPool.class.getName());

    assertThat(runProbe(node).result()).contains(cluster.name() + "_Worker-");
    assertThat(node.getMetaData().getThreadPoolSize()).isEqualTo(2);
    assertThat(RecordingPool.STATES).containsEntry(cluster.name(), "created");
    node.close();
    assertThat(RecordingPool.STATES).containsEntry(cluster.name(), "shut down");
  }

  @Test
  void aZeroSizeThreadPoolRunsNothing() throws Exception {
    Belfry client =
        createScheduler("org.quartz.threadPool.class = org.quartz.simpl.ZeroSizeThreadPool");

    client.start();

    assertThat(client.cluster().nodes().getFirst().info().workers()).isEmpty();
  }

  @Test
  void aRejectedRunIsReleasedAndRunsLaterAsItsFirstAttempt() throws Exception {
    AtomicInteger calls = new AtomicInteger();
    Executor executor =
        task -> {
          if (calls.incrementAndGet() == 1) {
            throw new RejectedExecutionException("The queue is full");
          }
          Thread.ofPlatform().name("custom").start(task);
        };

    var run = runProbe(cluster.scheduler(new NodeSettings().executor(executor)));

    assertThat(run.result()).contains("custom");
    assertThat(run.attempt()).isOne();
  }

  @Test
  void aRunThatASaturatedExecutorHoldsGoesToAnotherNode() throws Exception {
    BlockingQueue<Runnable> queuedTasks = new LinkedBlockingQueue<>();
    Belfry saturated =
        cluster.scheduler(
            new NodeSettings().name("saturated").workers(1).executor(queuedTasks::add));
    saturated.scheduleJob(
        newJob(ThreadProbe.class).withIdentity("j").build(), newTrigger().build());
    saturated.start();
    Runnable task = queuedTasks.poll(1, TimeUnit.MINUTES);

    cluster.scheduler(new NodeSettings().name("idle")).start();

    assertThat(cluster.awaitOutcomes("j", Outcome.SUCCEEDED).getFirst().node()).isEqualTo("idle");
    saturated.close();
    task.run();
    assertThat(saturated.getMetaData().getNumberOfJobsExecuted()).isZero();
  }

  @Test
  void anExecutorThatAlwaysStartsTasksLateStillRunsJobs() throws Exception {
    // Each task starts only after the run that it was submitted for has been released.
    Executor executor =
        task ->
            Thread.ofPlatform()
                .name("late")
                .start(() -> {
                  waitUntilAsserted(() ->
                      assertThat(cluster.runs("probe"))
                          .noneMatch(run -> run.outcome() == Outcome.RUNNING));
                  task.run();
                });

    var run = runProbe(cluster.scheduler(new NodeSettings().workers(1).executor(executor)));

    assertThat(run.result()).contains("late");
  }
}
