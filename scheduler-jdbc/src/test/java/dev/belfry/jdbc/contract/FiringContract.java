package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.jdbc.contract.Scripted.script;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.Trigger.TriggerState.BLOCKED;
import static org.quartz.Trigger.TriggerState.COMPLETE;
import static org.quartz.Trigger.TriggerState.NORMAL;
import static org.quartz.Trigger.TriggerState.PAUSED;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.RunContext;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.trigger.BelfrySchedule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.SimpleTrigger;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;

/** How plain Quartz jobs run. */
public abstract class FiringContract extends Contract {
  private static SimpleScheduleBuilder quickly(int times) {
    return simpleSchedule().withIntervalInMilliseconds(20).withRepeatCount(times - 1);
  }

  @Test
  void nodesShareTheWorkAndRunEachOccurrenceOnceAndNeverEarly() throws Exception {
    Belfry first = node();
    node();
    Date soon = Date.from(now().plusMillis(300));
    Set<Trigger> triggers = new HashSet<>();
    for (int i = 0; i < 40; i++) {
      triggers.add(
          newTrigger().withIdentity("t" + i).startAt(soon).withSchedule(quickly(5)).build());
    }
    Gate gate = gate("j");

    first.scheduleJob(nonDurable("j"), triggers, false);
    gate.awaitRunning(8);
    gate.open();

    List<Run> runs = awaitSuccesses("j", 200);
    assertThat(runs).extracting(Run::occurrence).doesNotHaveDuplicates();
    assertThat(runs).allMatch(run -> !run.started().isBefore(run.scheduled()));
    assertThat(runs).extracting(Run::node).contains("node-1", "node-2");
    assertThat(getStarts("j")).hasSize(200);
    assertThat(first.checkExists(jobKey("j"))).isFalse();
  }

  @Test
  void theContextHoldsWhatQuartzPutsThere() throws Exception {
    Belfry node = node();
    JobDetail job =
        job("j").getJobBuilder().usingJobData("a", "job").usingJobData("b", "job").build();
    Trigger trigger =
        trigger("t", "j").usingJobData("b", "trigger").withSchedule(quickly(3)).build();
    long start = trigger.getStartTime().getTime();

    node.scheduleJob(job, trigger);

    Run second = awaitSuccesses("j", 3).get(1);
    JobExecutionContext context =
        getStarts("j").stream()
            .filter(c -> RunContext.of(c).runId() == second.id())
            .findAny()
            .orElseThrow();
    assertThat(context.getMergedJobDataMap().getWrappedMap())
        .isEqualTo(Map.of("a", "job", "b", "trigger"));
    assertThat(context.getPreviousFireTime()).hasTime(start);
    assertThat(context.getScheduledFireTime()).hasTime(start + 20);
    assertThat(context.getNextFireTime()).hasTime(start + 40);
    assertThat(((SimpleTrigger) context.getTrigger()).getTimesTriggered()).isEqualTo(2);
    assertThat(context.getFireInstanceId()).isEqualTo(Long.toString(second.id()));
    assertThat(context.getScheduler()).isSameAs(node);
    assertThat(context.isRecovering()).isFalse();
  }

  @Test
  void triggerJobLaysItsDataOverTheJobs() throws Exception {
    node();
    Belfry client = scheduler();
    client.addJob(job("j"), false);

    client.triggerJob(jobKey("j"), new JobDataMap(Map.of("order", 42)));

    awaitSuccesses("j", 1);
    assertThat(getStarts("j").get(0).getMergedJobDataMap().getInt("order")).isEqualTo(42);
    assertThat(client.getTriggersOfJob(jobKey("j"))).isEmpty();
  }

  @Test
  void priorityOnlyBreaksTies() throws Exception {
    Belfry node = scheduler(settings().workers(1));
    Date early = Date.from(now().minusSeconds(2));
    Date late = Date.from(now().minusSeconds(1));
    node.addJob(job("j"), false);
    node.scheduleJob(trigger("last", "j").startAt(late).withPriority(1).build());
    node.scheduleJob(trigger("second", "j").startAt(late).withPriority(9).build());
    node.scheduleJob(trigger("first", "j").startAt(early).withPriority(0).build());

    node.start();

    assertThat(awaitStarts("j", 3))
        .extracting(context -> context.getTrigger().getKey().getName())
        .containsExactly("first", "second", "last");
  }

  @Test
  void aTriggerStaysCompleteDuringItsLastRun() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    node.scheduleJob(nonDurable("j"), trigger("t", "j").build());
    gate.awaitRunning(1);

    assertThat(getTriggerState(node, "t")).isEqualTo(COMPLETE);
    assertThat(node.getTrigger(triggerKey("t")).getNextFireTime()).isNull();
    assertThat(node.getCurrentlyExecutingJobs()).isEqualTo(getStarts("j"));
    assertThatThrownBy(() -> node.scheduleJob(tomorrow("t", "j").build()))
        .isInstanceOf(ObjectAlreadyExistsException.class);

    gate.open();
    awaitSuccesses("j", 1);
    assertThat(node.checkExists(triggerKey("t"))).isFalse();
    assertThat(node.checkExists(jobKey("j"))).isFalse();
  }

  @Test
  void aJobReschedulesItselfThroughItsLastRun() throws Exception {
    Belfry node = node();
    node();
    scripts.put(
        "j",
        script(context -> {
          TriggerBuilder<Trigger> next =
              getStarts("j").size() < 5 ? trigger("t", "j") : tomorrow("t", "j");
          context.getScheduler().rescheduleJob(triggerKey("t"), next.build());
        }));

    node.scheduleJob(nonDurable("j"), trigger("t", "j").build());

    assertThat(awaitSuccesses("j", 5)).extracting(Run::occurrence).doesNotHaveDuplicates();
    assertThat(getTriggerState(node, "t")).isEqualTo(NORMAL);
    assertThat(node.checkExists(jobKey("j"))).isTrue();
  }

  @Test
  void theEndOfARunLeavesAJobAloneThatHasTakenItsKey() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    node.scheduleJob(nonDurable("j"), trigger("t", "j").build());
    gate.awaitRunning(1);

    node.unscheduleJob(triggerKey("t"));
    assertThat(node.checkExists(jobKey("j"))).isFalse();
    node.scheduleJob(nonDurable("j"), tomorrow("t", "j").build());
    gate.open();

    awaitSuccesses("j", 1);
    assertThat(getTriggerState(node, "t")).isEqualTo(NORMAL);
    assertThat(node.checkExists(jobKey("j"))).isTrue();
  }

  @Test
  void theEndOfARunLeavesANewJobAloneThatAwaitsItsTrigger() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    node.scheduleJob(nonDurable("j"), trigger("t", "j").build());
    gate.awaitRunning(1);

    node.deleteJob(jobKey("j"));
    node.addJob(nonDurable("j"), false, true);
    gate.open();

    awaitSuccesses("j", 1);
    assertThat(node.checkExists(jobKey("j"))).isTrue();
  }

  @Test
  void aNonConcurrentJobRunsItsTriggersInTurnAcrossNodes() throws Exception {
    Belfry node = node();
    node();
    node();
    Gate gate = gate("j");
    Set<Trigger> triggers =
        Stream.of("t1", "t2", "t3")
            .map(name -> trigger(name, "j").build())
            .collect(Collectors.toSet());
    node.scheduleJob(job("j", Scripted.NonConcurrent.class), triggers, false);

    for (int i = 1; i <= 3; i++) {
      awaitStarts("j", i);
      awaitDueWork();
      gate.releaseOne();
    }

    awaitSuccesses("j", 3);
    assertThat(gate.getMaxConcurrency()).isOne();
  }

  @Test
  void onlyTheTriggersOfTheRunningNonConcurrentJobReadBlocked() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    node.scheduleJob(job("j", Scripted.NonConcurrent.class), tomorrow("blocked", "j").build());
    node.scheduleJob(tomorrow("paused", "j").build());
    node.pauseTrigger(triggerKey("paused"));
    node.triggerJob(jobKey("j"));
    gate.awaitRunning(1);

    node.scheduleJob(job("twin", Scripted.NonConcurrent.class), trigger("twin", "twin").build());
    awaitSuccesses("twin", 1);
    assertThat(getTriggerState(node, "blocked")).isEqualTo(BLOCKED);
    assertThat(getTriggerState(node, "paused")).isEqualTo(PAUSED);

    gate.open();
    awaitSuccesses("j", 1);
    assertThat(getTriggerState(node, "blocked")).isEqualTo(NORMAL);
    assertThat(getTriggerState(node, "paused")).isEqualTo(PAUSED);
  }

  /** The job is stored without either flag, as by an older version of its class. */
  @Test
  void eachRunSeesTheDataThatTheLastOneSavedEvenIfItFailed() throws Exception {
    Belfry node = node();
    node();
    scripts.put(
        "j",
        context -> {
          JobDataMap data = context.getJobDetail().getJobDataMap();
          data.put("count", (Integer) data.getOrDefault("count", 0) + 1);
          if (data.getInt("count") % 2 == 0) {
            throw new JobExecutionException("even");
          }
        });
    JobDetail job =
        BelfryJob.of(Scripted.Stateful.class.getName(), JobOptions.NONE)
            .withIdentity("j")
            .storeDurably()
            .build();

    node.scheduleJob(job, trigger("t", "j").withSchedule(quickly(10)).build());

    waitUntilAsserted(() -> assertThat(node.checkExists(triggerKey("t"))).isFalse());
    assertThat(node.getJobDetail(jobKey("j")).getJobDataMap().getInt("count")).isEqualTo(10);
  }

  @Test
  void aJobWithoutTheAnnotationSavesNothing() throws Exception {
    Belfry node = node();
    scripts.put("j", context -> context.getJobDetail().getJobDataMap().put("count", 1));

    node.scheduleJob(job("j"), trigger("t", "j").build());

    awaitSuccesses("j", 1);
    assertThat(node.getJobDetail(jobKey("j")).getJobDataMap()).isEmpty();
  }

  @Test
  void dataThatCannotBeSavedFailsTheRunAndReleasesTheJob() throws Exception {
    Belfry node = node();
    scripts.put("j", context -> context.getJobDetail().getJobDataMap().put("bad", new Object()));

    node.scheduleJob(
        job("j", Scripted.Stateful.class), trigger("t", "j").withSchedule(quickly(2)).build());

    assertThat(cluster.awaitOutcomes("j", Outcome.FAILED, Outcome.FAILED).get(0).error())
        .contains("could not be saved");
  }

  @Test
  void aJobCanAskToBeRefiredAtOnce() throws Exception {
    scripts.put(
        "j",
        context -> {
          if (context.getRefireCount() < 2) {
            throw new JobExecutionException(true);
          }
        });

    node().scheduleJob(job("j"), trigger("t", "j").build());

    awaitSuccesses("j", 1);
    assertThat(getStarts("j")).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aJobCanUnscheduleItsTriggersWhichStayAsComplete(boolean all) throws Exception {
    Belfry node = node();
    JobExecutionException stop = new JobExecutionException("enough");
    stop.setUnscheduleAllTriggers(all);
    stop.setUnscheduleFiringTrigger(!all);
    scripts.put(
        "j",
        context -> {
          throw stop;
        });
    node.scheduleJob(job("j"), tomorrow("other", "j").build());

    node.scheduleJob(
        trigger("t", "j").withSchedule(SimpleScheduleBuilder.repeatHourlyForever()).build());

    cluster.awaitOutcomes("j", Outcome.FAILED);
    assertThat(getTriggerState(node, "t")).isEqualTo(COMPLETE);
    assertThat(getTriggerState(node, "other")).isEqualTo(all ? COMPLETE : NORMAL);
  }

  @Test
  void theWorkerAndTheScheduleOutliveAnErrorAndALeftOverInterrupt() throws Exception {
    List<Boolean> interruptedAtStart = new CopyOnWriteArrayList<>();
    scripts.put(
        "j",
        context -> {
          interruptedAtStart.add(Thread.currentThread().isInterrupted());
          Thread.currentThread().interrupt();
          if (interruptedAtStart.size() == 1) {
            throw new StackOverflowError("with \0 in it");
          }
        });

    node(settings().workers(1))
        .scheduleJob(job("j"), trigger("t", "j").withSchedule(quickly(3)).build());

    Run failed =
        cluster.awaitOutcomes("j", Outcome.FAILED, Outcome.SUCCEEDED, Outcome.SUCCEEDED).get(0);
    assertThat(failed.error()).contains("StackOverflowError");
    assertThat(failed.awaitsOperator()).isFalse();
    assertThat(interruptedAtStart).containsOnly(false);
  }

  @Test
  void aFixedDelayCountsFromTheEndOfEachRun() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    node.scheduleJob(
        job("j"),
        trigger("t", "j").withSchedule(BelfrySchedule.fixedDelay(Duration.ofHours(1))).build());
    gate.awaitRunning(1);
    assertThat(getTriggerState(node, "t")).isEqualTo(NORMAL);

    gate.open();

    Instant ended = awaitSuccesses("j", 1).get(0).ended();
    assertThat(getNextFireTime(node, "t"))
        .isBetween(ended.plusSeconds(3600), ended.plusSeconds(3600).plusMillis(1));
  }

  @Test
  void aNodeLeavesAJobThatItCannotRunToOneThatCan() throws Exception {
    Belfry old = node();
    old.scheduleJob(
        BelfryJob.of("com.example.New", JobOptions.NONE).withIdentity("j").build(),
        trigger("t", "j").build());

    awaitDueWork();
    waitUntilAsserted(() ->
        assertThat(old.cluster().queues().get(0).unserved()).containsExactly("com.example.New"));
    assertThat(getTriggerState(old, "t")).isEqualTo(NORMAL);

    cluster.node(settings(), Map.of("com.example.New", context -> {}));
    assertThat(awaitSuccesses("j", 1).get(0).node()).isEqualTo("node-2");
  }

  @Test
  void aJobThatItsFactoryCannotMakeAwaitsAnOperator() throws Exception {
    Belfry node = node();
    node.setJobFactory((bundle, scheduler) -> {
      throw new SchedulerException("No such bean");
    });
    node.scheduleJob(
        job("j"),
        trigger("t", "j").withSchedule(SimpleScheduleBuilder.repeatHourlyForever()).build());

    Run failed = cluster.awaitOutcomes("j", Outcome.FAILED).get(0);
    assertThat(failed.error()).contains("No such bean");
    assertThat(failed.awaitsOperator()).isTrue();
    assertThat(getTriggerState(node, "t")).isEqualTo(NORMAL);

    node.setJobFactory((bundle, scheduler) -> new Scripted());
    node.runs().retry(failed.id());
    cluster.awaitOutcomes("j", Outcome.FAILED, Outcome.SUCCEEDED);
  }

  @Test
  void editingAFixedDelayDuringItsRunStartsNoSecondRun() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    node.scheduleJob(
        job("j"),
        trigger("t", "j").withSchedule(BelfrySchedule.fixedDelay(Duration.ofHours(1))).build());
    gate.awaitRunning(1);

    Trigger edited =
        node.getTrigger(triggerKey("t")).getTriggerBuilder().withDescription("new").build();
    node.scheduleJob(job("j"), Set.of(edited), true);

    awaitDueWork();
    gate.open();
    Instant ended = awaitSuccesses("j", 1).get(0).ended();
    assertThat(getNextFireTime(node, "t")).isAfter(ended.plusSeconds(3599));
  }

  @Test
  void persistedDataThatIsChangedInPlaceIsSaved() throws Exception {
    Belfry node = node();
    JobDetail job = job("j", Scripted.Stateful.class);
    job.getJobDataMap().put("list", new ArrayList<>(List.of("a", "b", "c")));
    scripts.put(
        "j", context -> ((List<?>) context.getJobDetail().getJobDataMap().get("list")).remove(0));

    node.scheduleJob(job, trigger("t", "j").withSchedule(quickly(2)).build());

    awaitSuccesses("j", 2);
    assertThat(node.getJobDetail(jobKey("j")).getJobDataMap().get("list")).isEqualTo(List.of("c"));
  }
}
