package dev.belfry.jdbc.format;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.jdbc.format.SpecimenHandlers.ACTIONS;
import static dev.belfry.jdbc.format.SpecimenHandlers.Action.BLOCK;
import static dev.belfry.jdbc.format.SpecimenHandlers.Action.FAIL;
import static dev.belfry.jdbc.format.SpecimenHandlers.Action.SUCCEED;
import static dev.belfry.jdbc.format.SpecimenHandlers.PAYOUT;
import static dev.belfry.jdbc.format.Specimens.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.AddInvocation;
import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.ExecutionInvocation;
import dev.belfry.JobInterceptor;
import dev.belfry.Timer;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.format.SpecimenHandlers.Action;
import dev.belfry.jdbc.format.SpecimenHandlers.Payout;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.store.StoreClock;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.QueueDefinition;
import dev.belfry.model.RateLimit;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.RunStep;
import dev.belfry.spi.Change;
import dev.belfry.spi.Completion;
import dev.belfry.spi.StepWrite;
import dev.belfry.time.Misfire;
import dev.belfry.trigger.BelfrySchedule;
import dev.belfry.trigger.BusinessCalendar;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;

/**
 * Fills a cluster with each kind of work that format 2 added. A real node runs it, and some jobs
 * block until {@link #close}, so a dump that is taken before then is that of a crashed node.
 */
final class LifecycleSpecimens implements AutoCloseable {
  static final String CLUSTER = "lifecycle";

  private static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");
  private static final RateLimit HOURLY = RateLimit.perHour(1);

  private final PostgresStore store;
  private final Belfry belfry;
  private final Semaphore blockedJobs = new Semaphore(0);

  LifecycleSpecimens(PostgresStore store, DataSource source) {
    this.store = store;
    new StoreClock(store).set(NOW);
    belfry =
        new BelfryScheduler(
            store,
            Specimens.settings().name("blocked").workers(30).lease(Duration.ofMinutes(5)),
            false);
    var _ = new SpecimenHandlers(belfry, source, this::perform);
    belfry.addInterceptor(
        new JobInterceptor() {
          @Override
          public void interceptAdd(AddInvocation add) {
            add.metadata().put("request", "42");
            add.proceed();
          }

          @Override
          public void interceptExecution(ExecutionInvocation execution) {
            execution.setTraceId("0af7651916cd43dd8448eb211c80319c");
            execution.proceed();
          }
        });
  }

  private void perform(Action action) {
    switch (action) {
      case SUCCEED -> {}
      case FAIL -> throw new IllegalStateException("The action is FAIL");
      case BLOCK -> blockedJobs.acquireUninterruptibly();
    }
  }

  /** Takes 61 minutes of the store's time: a snooze, and one window of the rate limits. */
  void fill() throws Exception {
    crashInsideSteps();
    belfry.start();
    addPayouts();
    addOrderedJobs();
    addEndedShards();
    addLimitedJobs();
    advanceBy(Duration.ofMinutes(31));
    for (String key : List.of("finished", "failed", "resumed")) {
      belfry.sendSignal(PAYOUT, key, "confirmed", "yes");
    }
    advanceBy(Duration.ofMinutes(30));
    belfry
        .steps()
        .settle(
            belfry.findTimer(PAYOUT, "settled").details().orElseThrow().run(),
            "send",
            "\"by hand\"",
            "Checked");
    addPayout("snoozed", SUCCEED, SUCCEED, belfry.cluster().now());
    addUnfinishedShards();
    addEdits();
    waitUntilIdle();
    store.applyRetention();
    addBroadcast();
    addRemoteRuns();
  }

  @Override
  public void close() {
    blockedJobs.release(1_000);
    belfry.close();
  }

  private void waitUntilIdle() {
    await()
        .atMost(Duration.ofMinutes(1))
        .during(Duration.ofSeconds(3))
        .until(() -> {
          StoreClock.Activity activity = new StoreClock(store).getActivity();
          long runningCount =
              belfry.runs().list(RunQuery.ALL.withOutcome(Outcome.RUNNING)).stream()
                  .filter(run -> run.node() != null)
                  .count();
          return runningCount == blockedJobs.getQueueLength()
              && (activity.nextDue() == null || activity.nextDue().isAfter(activity.now()));
        });
  }

  private void advanceBy(Duration span) {
    waitUntilIdle();
    store.advanceClock(span);
    waitUntilIdle();
  }

  private long joinNode(String name, String queue) {
    return store.dispatch().join(new NodeInfo(name, Map.of(queue, 2), Duration.ofHours(1), true));
  }

  private static JobDetail buildJob(String name, JobOptions options, String actions) {
    return BelfryJob.of(Specimens.HANDLER, options)
        .withIdentity(name)
        .usingJobData(ACTIONS, actions)
        .requestRecovery()
        .storeDurably()
        .build();
  }

  private void runJob(String name, JobOptions options, String actions) throws SchedulerException {
    belfry.addJob(buildJob(name, options, actions), true);
    belfry.runs().runNow(Key.of(name), "{}");
  }

  private void addPayout(String key, Action whileSending, Action afterSignal, Instant due) {
    Payout payout = new Payout(key, whileSending, afterSignal, Duration.ofMinutes(90));
    belfry.addTimer(PAYOUT.newTimer(key, payout, due));
  }

  private void crashInsideSteps() throws InterruptedException {
    long node = joinNode("lost", "default");
    for (String key : List.of("unknown", "settled")) {
      addPayout(key, SUCCEED, SUCCEED, NOW);
      long run = Specimens.claim(store, node, "default", 1, 0).getFirst().id();
      store
          .stepJournal()
          .write(
              node,
              new StepWrite(
                  run,
                  RunStep.Kind.AT_MOST_ONCE,
                  "send",
                  0,
                  RunStep.State.RUNNING,
                  NOW,
                  null,
                  null,
                  null));
    }
    store.dispatch().leave(node);
  }

  private void addPayouts() {
    addPayout("finished", SUCCEED, SUCCEED, NOW);
    addPayout("failed", SUCCEED, FAIL, NOW);
    addPayout("resumed", SUCCEED, BLOCK, NOW);
    addPayout("awaiting", SUCCEED, SUCCEED, NOW);
    addPayout("sending", BLOCK, SUCCEED, NOW);
    Payout timedOut = new Payout("timed-out", SUCCEED, FAIL, Duration.ofMinutes(1));
    belfry.addTimer(PAYOUT.newTimer("timed-out", timedOut, NOW));
    Instant later = NOW.plus(Duration.ofHours(2));
    addPayout("signalled", SUCCEED, SUCCEED, later);
    belfry.sendSignal(PAYOUT, "signalled", "confirmed", "early");
    addPayout("cancelled", SUCCEED, SUCCEED, later);
    belfry.cancelTimer(PAYOUT, "cancelled");
  }

  /** Each is due for 5, 6 and 7 January, at midnight in {@link #ZONE}. */
  private void addOrderedJobs() throws SchedulerException {
    BusinessCalendar calendar =
        new BusinessCalendar(ZONE).weekend().lastCoveredDate(LocalDate.of(2030, 1, 7));
    belfry.addCalendar("covered", calendar, false, false);
    JobOptions ordered = JobOptions.NONE.withOverlap(Overlap.ORDERED);
    belfry.addJob(buildJob("ordered-failed", ordered, "FAIL"), false);
    belfry.addJob(buildJob("ordered-running", ordered, "BLOCK"), false);
    belfry.addJob(
        buildJob("downstream", ordered.withAfter(Key.of("ordered-failed")), "SUCCEED"), false);
    for (String job : List.of("ordered-failed", "ordered-running")) {
      belfry.scheduleJob(
          newTrigger()
              .withIdentity(job)
              .forJob(job)
              .startAt(Date.from(NOW.minus(Duration.ofDays(3))))
              .withSchedule(
                  BelfrySchedule.cron("@daily")
                      .inZone(ZONE.getId())
                      .calendars("covered")
                      .misfire(Misfire.FIRE_ALL))
              .build());
    }
  }

  private void addEndedShards() throws SchedulerException {
    runJob("shard-failed", JobOptions.NONE.withShards(2), "SUCCEED,FAIL");
    runJob(
        "shard-retried", JobOptions.NONE.withShards(2).withOverlap(Overlap.WAIT), "SUCCEED,FAIL");
    runJob("broadcast-succeeded", JobOptions.NONE.withBroadcast(true), "SUCCEED");
    runJob("broadcast-failed", JobOptions.NONE.withBroadcast(true), "FAIL");
  }

  private void addUnfinishedShards() throws SchedulerException {
    Retry retry = Retry.of(2, Duration.ofHours(1));
    runJob("shards", JobOptions.NONE.withShards(3).withRetry(retry), "SUCCEED,FAIL,BLOCK");
    belfry.addJob(
        BelfryJob.of(Specimens.Counter.class, JobOptions.NONE.withShards(2).withRateLimit(HOURLY))
            .withIdentity("shard-counter")
            .usingJobData("count", 0)
            .storeDurably()
            .build(),
        false);
    belfry.runs().runNow(Key.of("shard-counter"), "{}");

    // The retried shard waits for its parent, and that for the occurrence which blocks.
    belfry.runs().runNow(Key.of("shard-retried"), "{\"actions\":\"SUCCEED,BLOCK\"}");
    waitUntilIdle();
    belfry
        .runs()
        .list(RunQuery.ALL.withJob(Key.of("shard-retried")).onlyAwaitingOperator())
        .stream()
        .filter(run -> run.shard() != null)
        .map(Run::id)
        .forEach(belfry.runs()::retry);
  }

  /**
   * Each tenant's first timer takes the permit, its second is delayed, and its third still waits.
   */
  private void addLimitedJobs() throws SchedulerException {
    JobOptions options =
        JobOptions.NONE.withRateLimit(HOURLY).withConcurrencyLimit(1).withLimitKey("tenant");
    belfry.addJob(buildJob("limited", options, "SUCCEED"), false);
    for (Action second : Action.values()) {
      for (int index = 0; index < 3; index++) {
        belfry.addTimer(
            Timer.forJob(second + "-" + index, JobKey.jobKey("limited"), NOW.plusMillis(index))
                .with("tenant", second.name())
                .with(ACTIONS, (index == 1 ? second : SUCCEED).name()));
      }
    }
    store
        .definitions()
        .apply(
            Change.of(Change.Mode.DECLARE, List.of(), List.of())
                .withQueues(List.of(new QueueDefinition("night", HOURLY, 2)))
                .from("file:queues.yaml", false));
    for (int index = 0; index < 2; index++) {
      runJob("queued", JobOptions.NONE.withQueue("night"), "SUCCEED");
    }
    belfry.scheduleJob(
        buildJob("limited-recurring", JobOptions.NONE.withRateLimit(HOURLY), "SUCCEED"),
        newTrigger()
            .withIdentity("limited-recurring")
            .startAt(Date.from(NOW))
            .withSchedule(SimpleScheduleBuilder.repeatMinutelyForTotalCount(3, 10))
            .build());
  }

  private void addEdits() throws SchedulerException {
    JobOptions retained = JobOptions.NONE.withRetention(Duration.ofDays(400));
    JobDetail job = buildJob("edited", retained, "SUCCEED");
    var daily =
        newTrigger()
            .forJob(job)
            .startAt(Date.from(belfry.cluster().now()))
            .withSchedule(BelfrySchedule.every(Duration.ofDays(1)));
    belfry.declare(
        "file:jobs.yaml",
        Map.of(
            job,
            Set.of(daily.withIdentity("edited").build(), daily.withIdentity("removed").build())));
    runJob("adopted", JobOptions.NONE, "BLOCK");
    waitUntilIdle();
    belfry.unscheduleJob(triggerKey("removed"));
    belfry.updateTrigger(
        belfry.getTrigger(triggerKey("edited")).getTriggerBuilder().withPriority(9).build(),
        belfry.catalog().trigger(Key.of("edited")).orElseThrow().version());
    belfry.updateJob(
        job.getJobBuilder().withDescription("An operator's edit").build(),
        belfry.catalog().job(Key.of("edited")).orElseThrow().version());
    belfry.addCalendar("edited", new BusinessCalendar(ZONE), false, false);
    belfry.updateCalendar(
        "edited",
        new BusinessCalendar(ZONE).holidays(LocalDate.of(2030, 5, 1)),
        belfry.catalog().calendar("edited").orElseThrow().version());
    belfry.addJob(buildJob("adopted", JobOptions.NONE.withOverlap(Overlap.WAIT), "BLOCK"), true);
  }

  /** One node runs its shard, and the shard of a second node stays pending. */
  private void addBroadcast() throws SchedulerException {
    joinNode("unresponsive", "default");
    runJob("broadcast", JobOptions.NONE.withBroadcast(true), "BLOCK");
    waitUntilAsserted(
        () -> assertThat(belfry.runs().list(RunQuery.ALL.withJob(Key.of("broadcast")))).hasSize(2));
  }

  /** The queues of these jobs have no real node, so the calls are those of a remote worker. */
  private void addRemoteRuns() throws Exception {
    long node = joinNode("remote", "reserved");
    for (int index = 0; index < 2; index++) {
      runJob("crashing", JobOptions.NONE.withQueue("crashing"), "SUCCEED");
    }
    // Each occurrence is lost twice, which isolates it. One runs again, and then the queue reaches
    // a limit.
    for (int lossCount = 0; lossCount < 4; lossCount++) {
      long run = Specimens.claim(store, node, "crashing", 1, 0).getFirst().id();
      store.dispatch().complete(List.of(Completion.lost(node, run, "Its node crashed")));
    }
    var _ = Specimens.claim(store, node, "crashing", 1, 0);
    belfry.cluster().setQueueLimit("crashing", 2);
    for (int index = 0; index < 2; index++) {
      runJob("queue-limited", JobOptions.NONE.withQueue("crashing"), "SUCCEED");
    }
    var _ = Specimens.claim(store, node, "crashing", 2, 0);

    JobDetail job = buildJob("reserved", JobOptions.NONE.withQueue("reserved"), "SUCCEED");
    belfry.addJob(
        job.getJobBuilder().requestRecovery(false).storeDurably(false).build(), false, true);
    for (String key : List.of("reserved-1", "reserved-2")) {
      belfry.addTimer(Timer.forJob(key, job.getKey(), NOW));
    }
    long started = Specimens.claim(store, node, "reserved", 0, 2).getFirst().id();
    store.dispatch().markStarted(node, List.of(started));
  }
}
