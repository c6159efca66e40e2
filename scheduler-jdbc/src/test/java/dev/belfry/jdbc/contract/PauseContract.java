package dev.belfry.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.Trigger.TriggerState.NORMAL;
import static org.quartz.Trigger.TriggerState.PAUSED;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.model.Outcome;
import dev.belfry.time.Misfire;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.quartz.Trigger;
import org.quartz.impl.matchers.GroupMatcher;

/** Pausing and resuming triggers, jobs and groups. */
public abstract class PauseContract extends Contract {
  @Test
  void aPausedTriggerWaitsThroughARestartUntilItIsResumed() throws Exception {
    Belfry first = scheduler();
    first.scheduleJob(job("j"), trigger("t", "j").build());
    first.pauseTrigger(triggerKey("t"));
    first.close();

    Belfry second = node();
    awaitDueWork();
    assertThat(getTriggerState(second, "t")).isEqualTo(PAUSED);
    assertThat(cluster.runs("j")).isEmpty();

    scheduler().resumeTrigger(triggerKey("t"));
    awaitSuccesses("j", 1);
  }

  @Test
  void pausingAJobPausesItsTriggersButNotARunByHand() throws Exception {
    Belfry node = node();
    node.scheduleJob(
        job("j"), Set.of(tomorrow("t1", "j").build(), tomorrow("t2", "j").build()), false);

    node.pauseJob(jobKey("j"));
    node.triggerJob(jobKey("j"));

    awaitSuccesses("j", 1);
    assertThat(List.of(getTriggerState(node, "t1"), getTriggerState(node, "t2")))
        .containsOnly(PAUSED);
    node.resumeJob(jobKey("j"));
    assertThat(List.of(getTriggerState(node, "t1"), getTriggerState(node, "t2")))
        .containsOnly(NORMAL);
  }

  @Test
  void anEmptyPausedGroupCatchesNewTriggers() throws Exception {
    Belfry node = node();
    node.pauseTriggers(GroupMatcher.triggerGroupEquals("g"));

    scheduler().scheduleJob(job("j"), trigger("t", "j").withIdentity("t", "g").build());

    assertThat(node.getPausedTriggerGroups()).containsExactly("g");
    assertThat(node.getTriggerState(triggerKey("t", "g"))).isEqualTo(PAUSED);
    node.resumeTriggers(GroupMatcher.triggerGroupStartsWith("g"));
    awaitSuccesses("j", 1);
    assertThat(node.getPausedTriggerGroups()).isEmpty();
  }

  @Test
  void aPausedJobGroupCatchesNewTriggers() throws Exception {
    Belfry scheduler = scheduler();
    scheduler.pauseJobs(GroupMatcher.jobGroupEquals("DEFAULT"));

    scheduler.scheduleJob(job("j"), tomorrow("t", "j").build());

    assertThat(getTriggerState(scheduler, "t")).isEqualTo(PAUSED);
    scheduler.resumeJobs(GroupMatcher.anyJobGroup());
    assertThat(getTriggerState(scheduler, "t")).isEqualTo(NORMAL);
  }

  @Test
  void afterPauseAllNewGroupsStartPaused() throws Exception {
    Belfry scheduler = scheduler();
    scheduler.scheduleJob(job("j"), tomorrow("old", "j").build());

    scheduler.pauseAll();
    scheduler.scheduleJob(tomorrow("new", "j").withIdentity("new", "g").build());

    assertThat(getTriggerState(scheduler, "old")).isEqualTo(PAUSED);
    assertThat(scheduler.getTriggerState(triggerKey("new", "g"))).isEqualTo(PAUSED);
    assertThat(scheduler.getPausedTriggerGroups()).containsExactlyInAnyOrder("DEFAULT", "g");
  }

  @Test
  void resumeAllAlsoResumesEmptyGroups() throws Exception {
    Belfry scheduler = scheduler();
    scheduler.pauseTriggers(GroupMatcher.triggerGroupEquals("DEFAULT"));
    scheduler.pauseAll();

    scheduler.resumeAll();

    assertThat(scheduler.getPausedTriggerGroups()).isEmpty();
    scheduler.scheduleJob(job("j"), tomorrow("t", "j").build());
    assertThat(getTriggerState(scheduler, "t")).isEqualTo(NORMAL);
  }

  @Test
  void aTriggerAddedAsItsGroupIsPausedEndsUpPaused() throws Exception {
    Belfry a = scheduler();
    Belfry b = scheduler();
    a.addJob(job("j"), false);
    for (int i = 0; i < 10; i++) {
      String group = "g" + i;
      Trigger trigger = tomorrow("t", "j").withIdentity("t", group).build();
      Callable<Object> pause =
          () -> {
            b.pauseTriggers(GroupMatcher.triggerGroupEquals(group));
            return group;
          };

      callConcurrently(List.of(() -> a.scheduleJob(trigger), pause));

      assertThat(a.getTriggerState(trigger.getKey())).isEqualTo(PAUSED);
    }
  }

  @Test
  void aResumedTriggerFollowsItsMisfirePolicy() throws Exception {
    setClock("2026-05-04T08:50Z");
    Belfry node = node();
    node.scheduleJob(
        job("j"), trigger("t", "j").withSchedule(cron("0 * * * *", Misfire.SKIP)).build());
    node.pauseJob(jobKey("j"));
    setClock("2026-05-04T10:15Z");

    node.resumeJob(jobKey("j"));

    assertThat(cluster.awaitOutcomes("j", Outcome.SKIPPED).get(0).skippedCount()).isEqualTo(2);
    assertThat(getNextFireTime(node, "t")).isEqualTo(at("2026-05-04T11:00Z"));
  }

  @Test
  void resumingEveryGroupLiftsPauseAll() throws Exception {
    Belfry scheduler = scheduler();
    scheduler.pauseAll();

    scheduler.resumeTriggers(GroupMatcher.anyTriggerGroup());

    scheduler.scheduleJob(job("j"), tomorrow("t", "j").build());
    assertThat(getTriggerState(scheduler, "t")).isEqualTo(NORMAL);
  }
}
