package dev.belfry.jdbc.internal.quartz;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;

/** Stock Quartz, an aborted cutover, Belfry, and stock Quartz again, each stopped mid-load. */
class RoundTripTest extends ExportTestBase {
  private static final int REPEATING_TRIGGERS = 4;
  private static final int INTERVAL_MILLIS = 200;
  private static final int PAYOUTS_PER_PHASE = 30;
  private static final int RUNS_PER_PHASE = 25;

  private final List<String> expectedPayouts = new ArrayList<>();

  @Test
  void noOccurrenceIsLostOrRunsTwice() throws Exception {
    Scheduler quartz = tables.scheduler(cluster.name());
    long start = System.currentTimeMillis();
    for (int i = 0; i < REPEATING_TRIGGERS; i++) {
      quartz.scheduleJob(
          newRecordedJob("accrue" + i).build(),
          newTrigger()
              .withIdentity("accrue" + i)
              .startAt(new Date(start))
              .withSchedule(
                  simpleSchedule()
                      .withIntervalInMilliseconds(INTERVAL_MILLIS)
                      .repeatForever()
                      .withMisfireHandlingInstructionIgnoreMisfires())
              .build());
    }
    quartz.scheduleJob(
        newRecordedJob("cancelled").build(),
        newTriggerAt("cancelled", "2090-01-01T00:00:00Z").build());
    runPhase(quartz, "first");
    runImport();

    quartz = tables.scheduler(cluster.name());
    quartz.unscheduleJob(triggerKey("cancelled"));
    runPhase(quartz, "aborted");
    assertThatThrownBy(() -> checkGuard(false)).hasMessageContaining("Quartz has run again");
    assertThatThrownBy(this::runImport).hasMessageContaining("trigger DEFAULT/cancelled (removed)");
    runReplacingImport();
    checkGuard(false);

    runPhase(cluster.scheduler(), "belfry");
    runExport();
    assertThatThrownBy(() -> checkGuard(false)).hasMessageContaining("was exported");

    quartz = tables.scheduler(cluster.name());
    assertThat(quartz.checkExists(triggerKey("cancelled"))).isFalse();
    long end = System.currentTimeMillis();
    quartz.start();
    waitUntilAsserted(() -> {
      assertThat(listPayouts()).containsAll(expectedPayouts);
      for (int i = 0; i < REPEATING_TRIGGERS; i++) {
        assertThat(listScheduledTimes("accrue" + i)).anyMatch(time -> time > end);
      }
    });
    quartz.shutdown(true);

    assertThat(listPayouts()).containsExactlyInAnyOrderElementsOf(expectedPayouts);
    for (int i = 0; i < REPEATING_TRIGGERS; i++) {
      List<Long> times = listScheduledTimes("accrue" + i);
      for (int n = 0; n < times.size(); n++) {
        assertThat(times.get(n))
            .as("occurrence %d of accrue%d", n, i)
            .isEqualTo(start + (long) n * INTERVAL_MILLIS);
      }
    }
  }

  /** Adds payouts while jobs run, and stops the scheduler while some are still to come. */
  private void runPhase(Scheduler scheduler, String phase) throws SchedulerException {
    int target = getExecutions(cluster.name()).size() + RUNS_PER_PHASE;
    scheduler.start();
    for (int i = 0; i < PAYOUTS_PER_PHASE; i++) {
      String name = "payout-" + phase + i;
      Trigger trigger =
          newTrigger()
              .withIdentity(name)
              .startAt(new Date(System.currentTimeMillis() + i * 50L))
              .build();
      scheduler.scheduleJob(newRecordedJob(name).build(), trigger);
      expectedPayouts.add(name);
    }
    waitUntilAsserted(
        () -> assertThat(getExecutions(cluster.name())).hasSizeGreaterThanOrEqualTo(target));
    scheduler.shutdown(true);
  }

  private List<String> listPayouts() {
    return getExecutions(cluster.name()).stream()
        .map(run -> run.getJobDetail().getKey().getName())
        .filter(name -> name.startsWith("payout"))
        .toList();
  }

  private List<Long> listScheduledTimes(String job) {
    return getExecutions(cluster.name()).stream()
        .filter(run -> run.getJobDetail().getKey().getName().equals(job))
        .map(run -> run.getScheduledFireTime().getTime())
        .sorted()
        .toList();
  }
}
