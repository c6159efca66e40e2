package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.NodeSettings;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.spi.Change;
import dev.belfry.time.Misfire;
import dev.belfry.trigger.BelfrySchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.quartz.CronTrigger;
import org.quartz.Job;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;

/**
 * The base of the contract suite. Each test has a cluster of its own, so all run in parallel. Its
 * jobs do what the test has put in {@link #scripts} under the job's name, or else nothing.
 */
@Execution(ExecutionMode.CONCURRENT)
public abstract class Contract {
  @RegisterExtension protected final TestCluster cluster = newCluster();

  protected final Map<String, Job> scripts = new ConcurrentHashMap<>();
  private final List<JobExecutionContext> getStarts = new CopyOnWriteArrayList<>();
  private final AtomicInteger nodes = new AtomicInteger();

  /**
   * Override it to reach the store another way. It is called before a subclass's fields are set.
   */
  protected TestCluster newCluster() {
    return new TestCluster();
  }

  /** Settings for one more node, named node-1, node-2 and so on. */
  protected NodeSettings settings() {
    return new NodeSettings().name("node-" + nodes.incrementAndGet()).workers(4);
  }

  /** A scheduler that is not started. */
  protected Belfry scheduler() throws SchedulerException {
    return scheduler(settings());
  }

  protected Belfry scheduler(NodeSettings settings) throws SchedulerException {
    Belfry scheduler = cluster.scheduler(settings);
    Job script =
        context -> {
          getStarts.add(context);
          scripts
              .getOrDefault(context.getJobDetail().getKey().getName(), nothing -> {})
              .execute(context);
        };
    scheduler.getContext().put(Scripted.SCRIPT, script);
    return scheduler;
  }

  protected Belfry node() throws SchedulerException {
    return node(settings());
  }

  protected Belfry node(NodeSettings settings) throws SchedulerException {
    Belfry node = scheduler(settings);
    node.start();
    return node;
  }

  /** A plain Quartz job, which is durable. */
  protected static JobDetail job(String name) {
    return job(name, Scripted.class);
  }

  protected static JobDetail job(String name, Class<? extends Job> type) {
    return newJob(type).withIdentity(name).storeDurably().build();
  }

  /** A durable job that recovers. */
  protected static JobDetail job(String name, JobOptions options) {
    return BelfryJob.of(Scripted.class, options)
        .withIdentity(name)
        .storeDurably()
        .requestRecovery()
        .build();
  }

  protected static JobDetail nonDurable(String name) {
    return newJob(Scripted.class).withIdentity(name).build();
  }

  /** A trigger that starts now, by the store's clock. */
  protected TriggerBuilder<Trigger> trigger(String name, String job) {
    return newTrigger().withIdentity(name).forJob(job).startAt(Date.from(now()));
  }

  /** A trigger that does not fall due during a test. */
  protected TriggerBuilder<Trigger> tomorrow(String name, String job) {
    return trigger(name, job).startAt(Date.from(now().plus(Duration.ofDays(1))));
  }

  protected static BelfrySchedule<CronTrigger> cron(String expression, Misfire policy) {
    return BelfrySchedule.cron(expression).inZone(ZoneOffset.UTC).misfire(policy);
  }

  protected static Instant at(String time) {
    return java.time.OffsetDateTime.parse(time).toInstant();
  }

  protected Instant now() {
    return cluster.store().cluster().now();
  }

  /** Sets the store's clock, which goes on from there. */
  protected void setClock(String time) {
    cluster.store().advanceClock(Duration.between(now(), at(time)).plusMillis(1));
  }

  /** The contexts that a job has been started with, in order. */
  protected List<JobExecutionContext> getStarts(String job) {
    return getStarts.stream().filter(c -> c.getJobDetail().getKey().getName().equals(job)).toList();
  }

  /** Waits until a job has been started exactly so many times. */
  protected List<JobExecutionContext> awaitStarts(String job, int count) {
    waitUntilAsserted(() -> assertThat(getStarts(job)).hasSizeGreaterThanOrEqualTo(count));
    List<JobExecutionContext> contexts = getStarts(job);
    assertThat(contexts).hasSize(count);
    return contexts;
  }

  protected List<Run> awaitSuccesses(String job, int count) {
    return cluster.awaitOutcomes(
        job, Collections.nCopies(count, Outcome.SUCCEEDED).toArray(Outcome[]::new));
  }

  /** Makes a job wait inside each run until the test lets it go. */
  protected Gate gate(String job) {
    Gate gate = new Gate();
    scripts.put(job, gate);
    return gate;
  }

  /** Runs a job to its end. The oldest work is claimed first, so what was due has had its turn. */
  protected void awaitDueWork() throws SchedulerException {
    String name = "marker-" + UUID.randomUUID();
    JobSpec spec = JobSpec.of(Scripted.class.getName(), false, JobOptions.NONE);
    JobDefinition marker = new JobDefinition(Key.of(name), spec, true, null, "{}");
    cluster.store().definitions().apply(Change.of(Change.Mode.ADD, List.of(marker), List.of()));
    cluster.store().runs().runNow(marker.key(), "{}");
    awaitSuccesses(name, 1);
    cluster.store().definitions().remove(Kind.JOB, List.of(marker.key()));
  }

  protected static Instant getNextFireTime(Scheduler scheduler, String trigger)
      throws SchedulerException {
    return scheduler.getTrigger(triggerKey(trigger)).getNextFireTime().toInstant();
  }

  protected long getJobVersion(String job) {
    return cluster.store().catalog().job(Key.of(job)).orElseThrow().version();
  }

  protected static Trigger.TriggerState getTriggerState(Scheduler scheduler, String trigger)
      throws SchedulerException {
    return scheduler.getTriggerState(triggerKey(trigger));
  }

  protected static void assertRefused(
      BelfryException.Reason reason, String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            BelfryException.class, e -> assertThat(e.reason()).isEqualTo(reason));
  }

  /** Starts the calls together, each on its own thread, and returns their answers in order. */
  protected static <T> List<T> callConcurrently(List<Callable<T>> calls) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      CyclicBarrier line = new CyclicBarrier(calls.size());
      List<Future<T>> futures = new ArrayList<>();
      for (Callable<T> call : calls) {
        futures.add(
            threads.submit(() -> {
              line.await();
              return call.call();
            }));
      }
      List<T> answers = new ArrayList<>();
      for (Future<T> future : futures) {
        answers.add(future.get(2, TimeUnit.MINUTES));
      }
      return answers;
    } finally {
      threads.shutdownNow();
    }
  }
}
