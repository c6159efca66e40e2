package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.QueueStatus;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.quartz.Job;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.SchedulerException;
import org.quartz.Trigger;

/** The order in which one worker takes a flood and the work beside it. All jobs have one class. */
public abstract class FairnessContract extends Contract {
  private static final int FLOOD_SIZE = 100;

  private final List<JobExecutionContext> starts = new CopyOnWriteArrayList<>();
  private final Gate gate = new Gate();

  /** A scheduler with one worker, whose jobs record their starts and wait at the gate. */
  private Belfry createScheduler() throws SchedulerException {
    Belfry scheduler = scheduler(settings().workers(1));
    // A queue limit turns off prefetching, so each claim takes exactly one run.
    scheduler.cluster().setQueueLimit("default", 1);
    Job script =
        context -> {
          starts.add(context);
          gate.execute(context);
        };
    scheduler.getContext().put(Scripted.SCRIPT, script);
    return scheduler;
  }

  private static void schedule(
      Belfry scheduler, String job, int count, int priority, IntFunction<Instant> dueAt)
      throws SchedulerException {
    Set<Trigger> triggers =
        IntStream.range(0, count)
            .mapToObj(i ->
                newTrigger()
                    .withIdentity(job + i)
                    .withPriority(priority)
                    .startAt(Date.from(dueAt.apply(i)))
                    .build())
            .collect(Collectors.toCollection(LinkedHashSet::new));
    scheduler.scheduleJob(job(job), triggers, false);
  }

  /** Lets runs end one at a time, and returns the jobs of the next {@code count} that start. */
  private List<String> startNext(int count) {
    int first = starts.size();
    for (int i = 1; i <= count; i++) {
      int expected = first + i;
      gate.releaseOne();
      waitUntilAsserted(() -> assertThat(starts).hasSize(expected));
    }
    return getJobNames().subList(first, first + count);
  }

  private List<String> getJobNames() {
    return starts.stream().map(start -> start.getJobDetail().getKey().getName()).toList();
  }

  @Test
  void aFloodStarvesNeitherAnotherJobNorAManualRunAndStaysOldestFirst() throws Exception {
    Belfry node = createScheduler();
    Instant start = now().minusSeconds(10);
    schedule(node, "flood", FLOOD_SIZE, 5, i -> start.plusMillis(i * 37L % FLOOD_SIZE));
    node.start();
    gate.awaitRunning(1);

    node.scheduleJob(job("other"), trigger("other", "other").build());
    assertThat(startNext(2)).contains("other");

    node.triggerJob(jobKey("flood"));
    node.runs().runNow(Key.of("flood"), "{}");
    startNext(4);
    assertThat(starts)
        .filteredOn(run -> !run.getTrigger().getKey().getName().matches("flood\\d+|other"))
        .hasSize(2);

    gate.open();
    waitUntilAsserted(() -> assertThat(starts).hasSize(FLOOD_SIZE + 3));
    assertThat(starts)
        .filteredOn(run -> run.getTrigger().getKey().getName().startsWith("flood"))
        .extracting(JobExecutionContext::getScheduledFireTime)
        .isSorted();
  }

  @Test
  void twoFloodsTakeTurnsUnlessTheyAreDueTogetherWithDifferentPriorities() throws Exception {
    Belfry node = createScheduler();
    Instant start = now().minusSeconds(10);
    schedule(node, "low", 50, 1, _ -> start);
    schedule(node, "high", 50, 9, _ -> start);
    schedule(node, "later", 50, 5, _ -> start.plusSeconds(1));
    gate.open();
    node.start();

    waitUntilAsserted(() -> assertThat(starts).hasSize(150));
    List<String> jobs = getJobNames();
    assertThat(jobs.lastIndexOf("high")).isLessThan(jobs.indexOf("low"));
    assertThat(jobs.indexOf("later")).isLessThan(jobs.lastIndexOf("high"));
  }

  @Test
  void aBacklogOfOneShotJobsSharesOneSubLaneAndDoesNotStarveAManualRun() throws Exception {
    Belfry node = createScheduler();
    Map<JobDetail, Set<? extends Trigger>> jobs = new HashMap<>();
    for (int i = 0; i < FLOOD_SIZE; i++) {
      jobs.put(
          nonDurable("job" + i),
          Set.of(newTrigger().startAt(Date.from(Instant.now().minusSeconds(10))).build()));
    }
    node.scheduleJobs(jobs, false);
    assertThat(
            cluster
                .store()
                .database()
                .query(
                    new Sql(
                            "SELECT belfry.list_sub_lanes(id) FROM belfry.lane WHERE cluster = :cluster")
                        .call(),
                    Row::getLong))
        .hasSize(1);
    node.addJob(job("manual"), false);
    node.start();
    gate.awaitRunning(1);

    node.runs().runNow(Key.of("manual"), "{}");
    assertThat(startNext(2)).contains("manual");
  }

  /** One row that fires again and again is a flood that no insert shows. */
  @Test
  void aTriggerThatCatchesUpDoesNotStarveAnotherJob() throws Exception {
    Belfry node = createScheduler();
    node.scheduleJob(
        job("flood"),
        trigger("flood", "flood")
            .startAt(Date.from(now().minusSeconds(100_000)))
            .withSchedule(
                simpleSchedule()
                    .withIntervalInSeconds(1)
                    .repeatForever()
                    .withMisfireHandlingInstructionIgnoreMisfires())
            .build());
    node.scheduleJob(job("other"), trigger("other", "other").build());
    node.start();
    gate.awaitRunning(1);

    assertThat(startNext(26)).contains("other");
  }

  @Test
  void aFloodFollowsItsJobToAnotherQueue() throws Exception {
    Belfry scheduler = createScheduler();
    Instant start = now();
    schedule(scheduler, "flood", FLOOD_SIZE, 5, _ -> start);
    scheduler.updateJob(job("flood", JobOptions.NONE.withQueue("batch")), getJobVersion("flood"));
    assertThat(scheduler.cluster().queues())
        .filteredOn(queue -> queue.due() > 0)
        .extracting(QueueStatus::name, QueueStatus::due)
        .containsExactly(tuple("batch", (long) FLOOD_SIZE));

    node(settings().queue("batch", 4));
    awaitSuccesses("flood", FLOOD_SIZE);
  }
}
