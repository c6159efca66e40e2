package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.Outcome.CANCELLED;
import static dev.belfry.model.Outcome.FAILED;
import static dev.belfry.model.Outcome.RUNNING;
import static dev.belfry.model.Outcome.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.repeatHourlyForever;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.RunContext;
import dev.belfry.Timer;
import dev.belfry.jdbc.internal.admin.AuditTable;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cancellation;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.Waiting;
import dev.belfry.spi.Dispatch;
import dev.belfry.time.Misfire;
import dev.belfry.trigger.BelfrySchedule;
import dev.belfry.trigger.BusinessCalendar;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.JobKey;
import org.quartz.Trigger;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.listeners.TriggerListenerSupport;

/** Edits, pauses and cancellations that meet claimed and running jobs. */
public abstract class ConcurrentEditContract extends Contract {
  private static final JobOptions RETRY_HOURLY =
      JobOptions.NONE.withRetry(Retry.of(2, Duration.ofHours(1)));

  private static JobDetail createStatefulJob(String url) {
    return job("j", Scripted.Stateful.class).getJobBuilder().usingJobData("url", url).build();
  }

  private Trigger createFixedDelay(String name, int hours) {
    return trigger(name, "j")
        .withSchedule(BelfrySchedule.fixedDelay(Duration.ofHours(hours)))
        .build();
  }

  @ParameterizedTest
  @ValueSource(strings = {"updateJob", "addJob", "declare", "deleteAndAdd"})
  void aRunDoesNotRevertAnEditOfItsData(String call) throws Exception {
    Belfry node = node();
    Gate gate = new Gate();
    scripts.put(
        "j",
        context -> {
          gate.execute(context);
          context.getJobDetail().getJobDataMap().put("cursor", 5);
        });
    node.addJob(createStatefulJob("old"), false);
    node.triggerJob(jobKey("j"));
    gate.awaitRunning(1);

    JobDetail edited = createStatefulJob("new");
    switch (call) {
      case "updateJob" -> node.updateJob(edited, getJobVersion("j"));
      case "addJob" -> node.addJob(edited, true);
      case "declare" -> node.declare("app", Map.of(edited, Set.of()));
      default -> {
        node.deleteJob(jobKey("j"));
        node.addJob(edited, false);
      }
    }
    gate.open();

    Run run = awaitSuccesses("j", 1).getFirst();
    assertThat(node.getJobDetail(jobKey("j")).getJobDataMap().getWrappedMap())
        .isEqualTo(Map.of("url", "new"));
    assertThat(node.runs().log(run.id(), 0))
        .singleElement()
        .satisfies(line -> assertThat(line.text()).contains("was not saved"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRunDoesNotUnscheduleWhatWasEditedMeanwhile(boolean allTriggers) throws Exception {
    Belfry node = node();
    Gate gate = new Gate();
    scripts.put(
        "j",
        context -> {
          gate.execute(context);
          JobExecutionException failure = new JobExecutionException("The settings are wrong");
          failure.setUnscheduleFiringTrigger(!allTriggers);
          failure.setUnscheduleAllTriggers(allTriggers);
          throw failure;
        });
    Trigger hourly = trigger("t", "j").withSchedule(repeatHourlyForever()).build();
    node.declare("app", Map.of(job("j"), Set.of(hourly)));
    gate.awaitRunning(1);

    node.declare(
        "app",
        Map.of(
            job("j").getJobBuilder().usingJobData("fixed", true).build(),
            Set.of(hourly.getTriggerBuilder().usingJobData("fixed", true).build())));
    gate.open();

    cluster.awaitOutcomes("j", FAILED);
    assertThat(getTriggerState(node, "t")).isEqualTo(Trigger.TriggerState.NORMAL);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"pauseJob", "pauseAll", "pauseTriggers", "unscheduleJobs", "cancelTimers"})
  void prefetchedClaimsDoNotStartAfter(String call) throws Exception {
    int instantCount = 200;
    int startedCount = instantCount + 4;
    Belfry node = node();
    Gate gate = new Gate();
    AtomicInteger starts = new AtomicInteger();
    scripts.put(
        "j",
        context -> {
          if (starts.incrementAndGet() > instantCount) {
            gate.execute(context);
          }
        });
    node.addJob(job("j", JobOptions.NONE), false);
    List<String> keys = IntStream.range(0, 500).mapToObj(i -> "t" + i).toList();
    Instant due = now();
    node.addTimers(keys.stream().map(key -> Timer.forJob(key, jobKey("j"), due)).toList());
    gate.awaitRunning(4);

    switch (call) {
      case "pauseJob" -> node.pauseJob(jobKey("j"));
      case "pauseAll" -> node.pauseAll();
      case "pauseTriggers" -> node.pauseTriggers(GroupMatcher.triggerGroupEquals(Timer.GROUP));
      case "unscheduleJobs" ->
          node.unscheduleJobs(keys.stream().map(key -> triggerKey(key, Timer.GROUP)).toList());
      default ->
          assertThat(Collections.frequency(node.cancelTimers(keys), Cancellation.CANCELLED))
              .isEqualTo(keys.size() - startedCount);
    }
    waitUntilAsserted(
        () -> assertThat(cluster.runs("j")).filteredOn(run -> run.outcome() == RUNNING).hasSize(4));
    gate.open();
    awaitDueWork();
    assertThat(starts).hasValue(startedCount);

    node.resumeAll();
    int expectedStarts = call.startsWith("pause") ? keys.size() : startedCount;
    waitUntilAsserted(() ->
        assertThat(cluster.runs("j"))
            .hasSize(keys.size())
            .filteredOn(run -> run.outcome() == SUCCEEDED)
            .hasSize(expectedStarts));
    assertThat(starts).hasValue(expectedStarts);
  }

  @Test
  void aRunThatASlowListenerDelaysIsPendingAgainAfterAPause() throws Exception {
    Belfry node = node();
    CountDownLatch paused = new CountDownLatch(1);
    node.getListenerManager()
        .addTriggerListener(
            new TriggerListenerSupport() {
              @Override
              public String getName() {
                return "slow";
              }

              @Override
              public void triggerFired(Trigger trigger, JobExecutionContext context) {
                RunContext run = RunContext.of(context);
                Instant windowEnd = run.now().plus(Dispatch.START_WINDOW).plusMillis(1);
                waitUntilAsserted(() ->
                    assertThat(paused.getCount() == 0 && run.now().isAfter(windowEnd)).isTrue());
              }
            });
    Trigger trigger = trigger("t", "j").build();
    node.scheduleJob(job("j"), trigger);
    cluster.awaitOutcomes("j", RUNNING);

    node.pauseJob(jobKey("j"));
    paused.countDown();

    waitUntilAsserted(
        () -> assertThat(getTriggerState(node, "t")).isEqualTo(Trigger.TriggerState.PAUSED));
    assertThat(getNextFireTime(node, "t")).isEqualTo(trigger.getStartTime().toInstant());
    assertThat(getStarts("j")).isEmpty();
    node.resumeJob(jobKey("j"));
    awaitSuccesses("j", 1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aJobThatTimersShareKeepsItsGuaranteeAfterItsLastTimer(boolean namedByHandler)
      throws Exception {
    Belfry node = node();
    node.handle("payout", _ -> {});
    JobKey key = namedByHandler ? Timer.jobKey("payout") : jobKey("j");
    node.declare(
        "app", Map.of(BelfryJob.of("payout", RETRY_HOURLY).withIdentity(key).build(), Set.of()));
    for (String timer : List.of("first", "second")) {
      node.addTimer(
          namedByHandler ? Timer.of(timer, "payout", now()) : Timer.forJob(timer, key, now()));
      waitUntilAsserted(
          () -> assertThat(node.checkExists(triggerKey(timer, Timer.GROUP))).isFalse());
    }

    assertThat(
            node.catalog()
                .job(new Key(key.getGroup(), key.getName()))
                .orElseThrow()
                .definition()
                .spec())
        .isEqualTo(JobSpec.of("payout", false, RETRY_HOURLY));
  }

  @ParameterizedTest
  @ValueSource(strings = {"scheduleJob", "rescheduleJob", "resumeTrigger"})
  void aJobsPauseHoldsItsRetryThrough(String call) throws Exception {
    Belfry node = node();
    scripts.put("j", Scripted.FAILING);
    node.scheduleJob(
        job("j", RETRY_HOURLY),
        Set.of(trigger("now", "j").build(), tomorrow("t", "j").build()),
        false);
    cluster.awaitOutcomes("j", FAILED);
    scripts.remove("j");
    node.pauseJob(jobKey("j"));

    switch (call) {
      case "scheduleJob" -> node.scheduleJob(tomorrow("other", "j").build());
      case "rescheduleJob" -> node.rescheduleJob(triggerKey("t"), tomorrow("t", "j").build());
      default -> node.resumeTrigger(triggerKey("now"));
    }
    cluster.store().advanceClock(Duration.ofHours(2));

    waitUntilAsserted(() ->
        assertThat(node.runs().waiting(Key.of("j"))).singleElement().matches(Waiting::paused));
    assertThat(node.catalog().job(Key.of("j")).orElseThrow().paused()).isTrue();
    node.resumeJob(jobKey("j"));
    cluster.awaitOutcomes("j", FAILED, SUCCEEDED);
  }

  @Test
  void aTriggersPauseHoldsItsRetryUntilItIsResumed() throws Exception {
    Belfry node = node();
    scripts.put("j", Scripted.FAILING);
    node.scheduleJob(job("j", RETRY_HOURLY), trigger("t", "j").build());
    cluster.awaitOutcomes("j", FAILED);
    scripts.remove("j");

    node.pauseTrigger(triggerKey("t"));
    cluster.store().advanceClock(Duration.ofHours(2));

    waitUntilAsserted(() ->
        assertThat(node.runs().waiting(Key.of("j"))).singleElement().matches(Waiting::paused));
    node.resumeTrigger(triggerKey("t"));
    cluster.awaitOutcomes("j", FAILED, SUCCEEDED);
  }

  @Test
  void aTimerThatWaitsForARetryIsCancelled() throws Exception {
    Belfry node = node();
    scripts.put("j", Scripted.FAILING);
    node.addJob(job("j", RETRY_HOURLY), false);
    node.addTimer(Timer.forJob("t", jobKey("j"), now()));
    cluster.awaitOutcomes("j", FAILED);

    assertThat(node.cancelTimers(List.of("t", "t")))
        .containsExactly(Cancellation.CANCELLED, Cancellation.ABSENT);

    cluster.awaitOutcomes("j", FAILED, CANCELLED);
    assertThat(node.runs().waiting(Key.of("j"))).isEmpty();
    assertThat(node.checkExists(triggerKey("t", Timer.GROUP))).isFalse();
  }

  @Test
  void aRunningFixedDelayRefusesAnUnknownCalendar() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    node.declare("app", Map.of(job("j"), Set.of(createFixedDelay("t", 1))));
    gate.awaitRunning(1);
    Trigger edited =
        trigger("t", "j")
            .withSchedule(BelfrySchedule.fixedDelay(Duration.ofHours(1)).calendars("absent"))
            .build();

    assertRefused(
        BelfryException.Reason.INVALID,
        "absent",
        () -> node.declare("app", Map.of(job("j"), Set.of(edited))));
    gate.open();
  }

  @Test
  void aFixedDelayThatIsRenamedInMidRunCountsFromTheEndOfThatRun() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    node.declare("app", Map.of(job("j"), Set.of(createFixedDelay("old", 1))));
    gate.awaitRunning(1);

    node.declare("app", Map.of(job("j"), Set.of(createFixedDelay("new", 2))));
    cluster.store().advanceClock(Duration.ofHours(3));
    awaitDueWork();

    assertThat(getStarts("j")).hasSize(1);
    gate.open();
    waitUntilAsserted(
        () -> assertThat(node.getTrigger(triggerKey("new")).getNextFireTime()).isNotNull());
    assertThat(node.checkExists(triggerKey("old"))).isFalse();
  }

  @Test
  void runsInProgressCountAgainstANewOverlapPolicy() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    node.scheduleJob(
        job("j", JobOptions.NONE),
        Set.of(trigger("a", "j").build(), trigger("b", "j").build()),
        false);
    gate.awaitRunning(2);

    node.addJob(job("j", JobOptions.NONE.withOverlap(Overlap.WAIT)), true);
    node.scheduleJob(trigger("c", "j").build());
    awaitDueWork();
    gate.releaseOne();
    waitUntilAsserted(
        () -> assertThat(cluster.runs("j")).extracting(Run::outcome).contains(SUCCEEDED));
    awaitDueWork();

    assertThat(getStarts("j")).hasSize(2);
    gate.open();
    awaitSuccesses("j", 3);
  }

  @Test
  void anInterruptOfAJobThatDoesNotSupportItChangesNothing() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    node.addJob(job("j"), false);
    node.addJob(job("dependent", JobOptions.NONE.withAfter(Key.of("j"))), false);
    node.triggerJob(jobKey("j"));
    gate.awaitRunning(1);

    node.runs().interrupt(cluster.runs("j").getFirst().id());
    Instant afterTwoHeartbeats = node.cluster().nodes().getFirst().renewed().plusMillis(1_000);
    waitUntilAsserted(
        () -> assertThat(node.cluster().nodes().getFirst().renewed()).isAfter(afterTwoHeartbeats));
    gate.open();

    awaitSuccesses("j", 1);
    awaitSuccesses("dependent", 1);
  }

  @Test
  void declaringTheSameAgainLeavesAnOperatorsEditsAlone() throws Exception {
    Belfry client = scheduler();
    BusinessCalendar weekdays = new BusinessCalendar(ZoneOffset.UTC).weekend(DayOfWeek.SUNDAY);
    BusinessCalendar edited = new BusinessCalendar(ZoneOffset.UTC).weekend(DayOfWeek.MONDAY);
    Trigger daily = trigger("t", "j").withSchedule(cron("@daily", Misfire.FIRE_ALL)).build();
    client.addCalendar("bank", weekdays, true, true);
    client.declare("app", Map.of(createStatefulJob("declared"), Set.of(daily)));
    client.updateCalendar(
        "bank", edited, client.catalog().calendar("bank").orElseThrow().version());
    client.updateJob(createStatefulJob("edited"), getJobVersion("j"));
    client.updateTrigger(
        trigger("t", "j").withSchedule(cron("@hourly", Misfire.FIRE_ALL)).build(),
        client.catalog().trigger(Key.of("t")).orElseThrow().version());
    Supplier<List<Object>> definitions =
        () ->
            List.of(
                client.catalog().calendar("bank"),
                client.catalog().job(Key.of("j")),
                client.catalog().trigger(Key.of("t")));
    List<Object> afterEdits = definitions.get();

    client.addCalendar("bank", weekdays, true, true);
    assertThat(client.declare("app", Map.of(createStatefulJob("declared"), Set.of(daily))).diffs())
        .isEmpty();
    assertThat(definitions.get()).isEqualTo(afterEdits);

    client.addCalendar(
        "bank", new BusinessCalendar(ZoneOffset.UTC).weekend(DayOfWeek.FRIDAY), true, true);
    client.declare(
        "app",
        Map.of(
            createStatefulJob("changed"),
            Set.of(daily.getTriggerBuilder().withDescription("changed").build())));
    assertThat(definitions.get()).doesNotContainAnyElementsOf(afterEdits);
    assertThat(new AuditTable(cluster.store()).list(null, 100))
        .anySatisfy(entry ->
            assertThat(entry.subject() + " " + entry.after())
                .startsWith("Calendar bank")
                .containsIgnoringCase("FRIDAY"));
  }

  @Test
  void jobsWithTheLongestKeysCanRunAfterEachOther() throws Exception {
    Random random = new Random(1);
    Supplier<String> name =
        () ->
            random
                .ints(Limits.MAX_NAME_LENGTH, 0x4E00, 0x9FA5)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    Key first = new Key(name.get(), name.get());
    Key second = new Key(name.get(), name.get());
    Belfry node = node();
    node.addJob(job("j").getJobBuilder().withIdentity(first.name(), first.group()).build(), false);
    node.addJob(
        job("j", JobOptions.NONE.withAfter(first))
            .getJobBuilder()
            .withIdentity(second.name(), second.group())
            .build(),
        false);

    node.runs().runNow(first, "{}");

    waitUntilAsserted(() ->
        assertThat(node.runs().list(RunQuery.ALL.withJob(second)))
            .extracting(Run::outcome)
            .containsExactly(SUCCEEDED));
  }
}
