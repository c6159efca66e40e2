package dev.belfry.jdbc.differential;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.contract.Events;
import dev.belfry.jdbc.contract.Scripted;
import dev.belfry.jdbc.differential.RandomCallGenerator.Call;
import dev.belfry.jdbc.internal.quartz.StockQuartz;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.quartz.Job;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.JobKey;
import org.quartz.JobListener;
import org.quartz.ListenerManager;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.SimpleTrigger;
import org.quartz.Trigger;
import org.quartz.TriggerListener;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.impl.matchers.KeyMatcher;

/**
 * Applies the same random calls to Belfry and to Quartz's JDBC store, and compares their results,
 * events and contents. {@code -Dbelfry.test.seeds=50} tries more seeds.
 */
class AgreementWithQuartzTest {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  @RegisterExtension final StockQuartz stock = new StockQuartz();

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("belfry.test.seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomCallsReturnTheSameResults(long seed) throws Exception {
    Scheduler quartz = stock.scheduler(cluster.name());
    Scheduler belfry = cluster.scheduler();
    Events quartzEvents = Events.of(quartz);
    Events belfryEvents = Events.of(belfry);
    IntendedDifferences differences = new IntendedDifferences(quartz);
    RandomCallGenerator calls = new RandomCallGenerator(seed);

    for (int step = 0; step < 200; step++) {
      Call call = calls.next();
      if (!differences.beforeCall(call)) {
        continue;
      }
      String description = "step " + step + ": " + call;
      Object expected = invokeCall(call, quartz, differences);
      assertThat(invokeCall(call, belfry, differences)).as(description).isEqualTo(expected);
      assertThat(differences.normalizeEvents(call, belfryEvents.take()))
          .as(description)
          .isEqualTo(differences.normalizeEvents(call, quartzEvents.take()));
      if ("done".equals(expected) || expected instanceof Date) {
        differences.afterCall(call);
        quartzEvents.take();
      }
      assertThat(dumpContents(belfry))
          .as(description)
          .containsExactlyElementsOf(dumpContents(quartz));
    }
  }

  private static Object invokeCall(
      Call call, Scheduler scheduler, IntendedDifferences differences) {
    try {
      return call.body().invoke(scheduler);
    } catch (SchedulerException e) {
      return differences.classifyFailure(e);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomJobsRunTheSameWay(long seed) throws Exception {
    Date start = Date.from(Instant.now().minusSeconds(1));
    Scheduler quartz = stock.scheduler(cluster.name());
    Scheduler belfry = cluster.scheduler();

    Map<String, List<String>> expected = runJobs(quartz, seed, start);
    Map<String, List<String>> actual = runJobs(belfry, seed, start);

    waitUntilAsserted(() -> assertThat(actual).isEqualTo(expected));
    // A job can be deleted between two reads, while the last completions are being stored.
    org.awaitility.Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .untilAsserted(
            () -> assertThat(dumpContents(belfry)).containsExactlyElementsOf(dumpContents(quartz)));
  }

  /** Runs jobs that end in every way, and returns what each of them and its listeners saw. */
  private static Map<String, List<String>> runJobs(Scheduler scheduler, long seed, Date start)
      throws Exception {
    Random random = new Random(seed);
    Map<String, List<String>> observations = new TreeMap<>();
    scheduler
        .getContext()
        .put(Scripted.SCRIPT, (Job) context -> executeScript(context, observations));
    for (int i = 0; i < 12; i++) {
      String name = "j" + i;
      JobDetail job =
          newJob(random.nextBoolean() ? Scripted.NonConcurrent.class : Scripted.Stateful.class)
              .withIdentity(name)
              .storeDurably(random.nextBoolean())
              .usingJobData("runs", 0)
              .usingJobData("ending", i % 6)
              .build();
      SimpleScheduleBuilder schedule =
          simpleSchedule()
              .withIntervalInMilliseconds(5)
              .withRepeatCount(random.nextInt(3))
              .withMisfireHandlingInstructionIgnoreMisfires();
      Events events = new Events();
      events.veto = random.nextInt(8) == 0;
      observations.put(name, new CopyOnWriteArrayList<>());
      events.hook = event -> observations.get(name).addAll(events.take());
      ListenerManager listeners = scheduler.getListenerManager();
      listeners.addJobListener(events.as(JobListener.class), KeyMatcher.keyEquals(jobKey(name)));
      listeners.addTriggerListener(
          events.as(TriggerListener.class), KeyMatcher.keyEquals(triggerKey(name)));
      scheduler.scheduleJob(
          job, newTrigger().withIdentity(name).startAt(start).withSchedule(schedule).build());
    }
    scheduler.start();
    waitUntilAsserted(() -> {
      for (String name : observations.keySet()) {
        assertThat(scheduler.getTriggerState(triggerKey(name)))
            .isIn(Trigger.TriggerState.NONE, Trigger.TriggerState.COMPLETE);
      }
    });
    return observations;
  }

  private static void executeScript(
      JobExecutionContext context, Map<String, List<String>> observations)
      throws JobExecutionException {
    JobDataMap data = context.getJobDetail().getJobDataMap();
    observations
        .get(context.getJobDetail().getKey().getName())
        .add(
            formatLine(
                context.getScheduledFireTime(),
                context.getPreviousFireTime(),
                context.getNextFireTime(),
                context.getRefireCount(),
                ((SimpleTrigger) context.getTrigger()).getTimesTriggered(),
                context.getMergedJobDataMap(),
                context.isRecovering()));
    data.put("runs", data.getInt("runs") + 1);
    int ending = data.getInt("ending");
    if (ending == 1) {
      throw new IllegalStateException();
    } else if (ending > 1) {
      JobExecutionException failure =
          new JobExecutionException(ending == 2 && context.getRefireCount() == 0);
      failure.setUnscheduleFiringTrigger(ending == 3);
      failure.setUnscheduleAllTriggers(ending == 4);
      throw failure;
    }
  }

  private static List<String> dumpContents(Scheduler scheduler) throws SchedulerException {
    List<String> lines = new ArrayList<>();
    lines.add(formatLine("job groups", new TreeSet<>(scheduler.getJobGroupNames())));
    lines.add(formatLine("trigger groups", new TreeSet<>(scheduler.getTriggerGroupNames())));
    lines.add(formatLine("paused", IntendedDifferences.getPausedGroups(scheduler)));
    for (String name : scheduler.getCalendarNames()) {
      lines.add(formatLine(name, scheduler.getCalendar(name).getDescription()));
    }
    for (JobKey key : scheduler.getJobKeys(GroupMatcher.anyGroup())) {
      JobDetail job = scheduler.getJobDetail(key);
      lines.add(formatLine(job, job.getDescription(), job.getJobDataMap()));
      for (Trigger t : scheduler.getTriggersOfJob(key)) {
        lines.add(
            formatLine(
                t.getKey(),
                t.getJobKey(),
                scheduler.getTriggerState(t.getKey()),
                t.getDescription(),
                t.getPriority(),
                t.getCalendarName(),
                t.getMisfireInstruction(),
                t.getJobDataMap(),
                t.getStartTime(),
                t.getEndTime(),
                t.getPreviousFireTime(),
                scheduler.getTriggerState(t.getKey()) == Trigger.TriggerState.COMPLETE
                    ? null
                    : t.getNextFireTime()));
      }
    }
    Collections.sort(lines);
    return lines;
  }

  private static String formatLine(Object... parts) {
    return Stream.of(parts)
        .map(part -> part instanceof Date date ? date.toInstant() : part)
        .map(part -> part instanceof JobDataMap data ? new TreeMap<>(data) : part)
        .map(String::valueOf)
        .collect(Collectors.joining(" | "));
  }
}
