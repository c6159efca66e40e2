package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.time.Misfire;
import dev.belfry.trigger.BelfrySchedule;
import java.time.Duration;
import java.util.Date;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.quartz.JobListener;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.impl.matchers.KeyMatcher;
import org.quartz.listeners.TriggerListenerSupport;

/** What Quartz's listeners hear, and what they can do to a run. */
public abstract class ListenerContract extends Contract {
  @Test
  void listenersHearARunInQuartzsOrder() throws Exception {
    Belfry node = scheduler();
    node.scheduleJob(job("j"), trigger("t", "j").build());
    Events events = Events.of(node);

    node.start();
    awaitSuccesses("j", 1);
    node.close();

    assertThat(events.heard())
        .filteredOn(event -> !event.startsWith("scheduler"))
        .containsExactly(
            "triggerFired t",
            "jobToBeExecuted",
            "jobWasExecuted",
            "triggerComplete t DELETE_TRIGGER",
            "triggerFinalized t");
    assertThat(events.heard())
        .filteredOn(event -> event.startsWith("scheduler"))
        .containsExactly(
            "schedulerStarting",
            "schedulerStarted",
            "schedulerInStandbyMode",
            "schedulerShuttingdown",
            "schedulerShutdown");
  }

  @Test
  void aSchedulerListenerHearsTheEditsMadeThroughItsScheduler() throws Exception {
    Belfry scheduler = scheduler();
    Events events = Events.of(scheduler);

    scheduler.scheduleJob(job("j"), tomorrow("t", "j").build());
    scheduler.pauseJob(jobKey("j"));
    scheduler.resumeTriggers(GroupMatcher.triggerGroupEquals("DEFAULT"));
    scheduler.rescheduleJob(triggerKey("t"), tomorrow("u", "j").build());
    scheduler.deleteJob(jobKey("j"));
    scheduler.clear();
    scheduler().addJob(job("elsewhere"), false);

    assertThat(events.heard())
        .containsExactly(
            "jobAdded j",
            "jobScheduled t",
            "jobPaused j",
            "triggersResumed DEFAULT",
            "jobUnscheduled t",
            "jobScheduled u",
            "jobUnscheduled u",
            "jobDeleted j",
            "schedulingDataCleared");
  }

  @Test
  void aVetoIsRecordedAndTheScheduleGoesOn() throws Exception {
    Belfry node = node();
    Events events = Events.of(node);
    events.veto = true;
    Trigger hourly =
        trigger("t", "j").withSchedule(SimpleScheduleBuilder.repeatHourlyForever()).build();

    node.scheduleJob(job("j", Scripted.NonConcurrent.class), hourly);
    cluster.awaitOutcomes("j", Outcome.VETOED);
    assertThat(events.heard()).contains("jobExecutionVetoed").doesNotContain("jobToBeExecuted");
    assertThat(getStarts("j")).isEmpty();

    events.veto = false;
    cluster.store().advanceClock(Duration.ofHours(1));
    cluster.awaitOutcomes("j", Outcome.VETOED, Outcome.SUCCEEDED);
  }

  @Test
  void listenersThatThrowBlockNeitherTheRunNorItsJob() throws Exception {
    Belfry node = node(settings().workers(1));
    Events.of(node).hook =
        event -> {
          throw new AssertionError("Broken in " + event);
        };
    node.addJob(job("j", Scripted.NonConcurrent.class), false);

    node.triggerJob(jobKey("j"));
    node.triggerJob(jobKey("j"));

    Run run = awaitSuccesses("j", 2).get(0);
    assertThat(node.runs().log(run.id(), 0))
        .anyMatch(line -> line.text().contains("Broken in jobWasExecuted"));
  }

  @Test
  void aListenerHearsOnlyTheJobsThatItMatchesAndTheirFailures() throws Exception {
    Belfry node = node();
    Events events = new Events();
    node.getListenerManager()
        .addJobListener(events.as(JobListener.class), KeyMatcher.keyEquals(jobKey("j")));
    scripts.put(
        "j",
        context -> {
          throw new IllegalStateException("no");
        });

    node.scheduleJob(job("j"), trigger("t", "j").build());
    awaitDueWork();

    cluster.awaitOutcomes("j", Outcome.FAILED);
    assertThat(events.heard())
        .containsExactly("jobToBeExecuted", "jobWasExecuted JobExecutionException");
  }

  @Test
  void aTriggerListenerHearsAMisfire() throws Exception {
    Belfry node = node();
    Events events = Events.of(node);

    node.scheduleJob(
        job("j"),
        trigger("t", "j")
            .startAt(Date.from(now().minusSeconds(600)))
            .withSchedule(BelfrySchedule.once().misfire(Misfire.SKIP))
            .build());

    waitUntilAsserted(() ->
        assertThat(events.heard()).containsSubsequence("triggerMisfired t", "triggerFinalized t"));
  }

  @Test
  void anObserverSeesEachAttemptEnd() throws Exception {
    Belfry node = node();
    List<String> seen = new CopyOnWriteArrayList<>();
    node.addRunObserver(
        (work, outcome, lateness, duration) -> seen.add(work.job().key() + " " + outcome));

    node.scheduleJob(job("j"), trigger("t", "j").build());

    waitUntilAsserted(() -> assertThat(seen).containsExactly("j SUCCEEDED"));
  }

  @Test
  void aFixedDelayIsNotAnnouncedAsEnding() throws Exception {
    Belfry node = node();
    Events events = Events.of(node);

    node.scheduleJob(
        job("j"),
        trigger("t", "j").withSchedule(BelfrySchedule.fixedDelay(Duration.ofHours(1))).build());

    awaitSuccesses("j", 1);
    assertThat(events.heard())
        .contains("triggerComplete t NOOP")
        .doesNotContain("triggerFinalized t");
  }

  @Test
  void aMisfireShowsTheMissedTimeAndItsTriggerEndsOnlyAfterTheRun() throws Exception {
    Belfry node = scheduler();
    Date missed = Date.from(now().minusSeconds(600));
    node.scheduleJob(job("j"), trigger("t", "j").startAt(missed).build());
    CompletableFuture<Date> heard = new CompletableFuture<>();
    Events events = Events.of(node);
    node.getListenerManager()
        .addTriggerListener(
            new TriggerListenerSupport() {
              @Override
              public String getName() {
                return "misfires";
              }

              @Override
              public void triggerMisfired(Trigger trigger) {
                heard.complete(trigger.getNextFireTime());
              }
            });

    node.start();

    awaitSuccesses("j", 1);
    assertThat(heard.get(1, TimeUnit.MINUTES)).isEqualTo(missed);
    assertThat(events.heard())
        .containsOnlyOnce("triggerFinalized t")
        .containsSubsequence("jobWasExecuted", "triggerFinalized t");
  }

  /** A listener that vetoes a job which is executing already must not find its own run. */
  @Test
  void aRunIsListedAsExecutingOnlyAsLongAsInQuartz() throws Exception {
    Belfry node = scheduler();
    node.scheduleJob(job("j"), trigger("t", "j").build());
    List<String> listedIn = new CopyOnWriteArrayList<>();
    Events.of(node).hook =
        event -> {
          try {
            if (!node.getCurrentlyExecutingJobs().isEmpty()) {
              listedIn.add(event);
            }
          } catch (SchedulerException e) {
            throw new IllegalStateException(e);
          }
        };

    node.start();

    awaitSuccesses("j", 1);
    assertThat(listedIn)
        .filteredOn(event -> !event.startsWith("scheduler"))
        .containsExactly("jobWasExecuted");
  }

  @Test
  void aListenerThatIsAddedInMidRunHearsItsEnd() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    node.scheduleJob(job("j"), trigger("t", "j").build());
    gate.awaitRunning(1);

    Events events = Events.of(node);
    gate.open();

    awaitSuccesses("j", 1);
    assertThat(events.heard()).startsWith("jobWasExecuted", "triggerComplete t DELETE_TRIGGER");
  }
}
