package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.Outcome.FAILED;
import static dev.belfry.model.Outcome.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.repeatHourlyForever;

import dev.belfry.Belfry;
import dev.belfry.NonRetryableException;
import dev.belfry.Timer;
import dev.belfry.model.Alert;
import dev.belfry.model.Key;
import dev.belfry.model.Run;
import dev.belfry.time.Misfire;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.Trigger;
import org.quartz.listeners.TriggerListenerSupport;

/** Under default settings, no failure is silent and none stalls a node. */
public abstract class FailureContract extends Contract {
  private List<Alert.Type> getAlertTypes() {
    return cluster.store().cluster().alerts(null, 100).reversed().stream()
        .map(Alert::type)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"timer", "nonRetryable", "triggerJob", "runNow"})
  void aOneOffOccurrenceThatFailsAwaitsAnOperator(String kind) throws Exception {
    Belfry node = node();
    scripts.put(
        "j",
        kind.equals("nonRetryable")
            ? _ -> {
              throw new NonRetryableException("No such order");
            }
            : Scripted.FAILING);
    node.addJob(job("j"), false);

    switch (kind) {
      case "triggerJob" -> node.triggerJob(jobKey("j"));
      case "runNow" -> node.runs().runNow(Key.of("j"), "{}");
      default -> node.addTimer(Timer.forJob("t", jobKey("j"), now()));
    }

    assertThat(cluster.awaitOutcomes("j", FAILED)).allMatch(Run::awaitsOperator);
    assertThat(node.runs().waiting(Key.of("j"))).isEmpty();
    waitUntilAsserted(
        () -> assertThat(getAlertTypes()).containsExactly(Alert.Type.OUT_OF_ATTEMPTS));
  }

  @Test
  void aRecurringJobAlertsWhenItStartsFailingAndWhenItRecovers() throws Exception {
    Belfry node = node();
    scripts.put("j", Scripted.FAILING);
    node.scheduleJob(
        job("j"),
        trigger("t", "j")
            .withSchedule(repeatHourlyForever().withMisfireHandlingInstructionIgnoreMisfires())
            .build());
    cluster.awaitOutcomes("j", FAILED);
    cluster.store().advanceClock(Duration.ofHours(1));
    assertThat(cluster.awaitOutcomes("j", FAILED, FAILED)).noneMatch(Run::awaitsOperator);

    scripts.remove("j");
    cluster.store().advanceClock(Duration.ofHours(2));

    cluster.awaitOutcomes("j", FAILED, FAILED, SUCCEEDED, SUCCEEDED);
    waitUntilAsserted(() ->
        assertThat(getAlertTypes())
            .containsExactly(Alert.Type.JOB_FAILING, Alert.Type.JOB_RECOVERED));
  }

  @ParameterizedTest
  @CsvSource({"FIRE_ONCE, 2 occurrences", "SKIP, 3 occurrences"})
  void occurrencesThatAMisfirePolicyDropsRaiseAnAlert(Misfire policy, String expected)
      throws Exception {
    setClock("2026-05-01T12:00Z");
    Belfry node = scheduler();
    node.scheduleJob(job("j"), trigger("t", "j").withSchedule(cron("@daily", policy)).build());
    setClock("2026-05-04T12:00Z");

    node.start();

    waitUntilAsserted(
        () -> assertThat(getAlertTypes()).containsExactly(Alert.Type.OCCURRENCES_MISSED));
    assertThat(node.cluster().alerts(null, 1).getFirst().message()).contains(expected);
  }

  @Test
  void aBlockedMisfireListenerDelaysNoClaim() throws Exception {
    Belfry node = scheduler();
    Semaphore listenerExit = new Semaphore(0);
    node.getListenerManager()
        .addTriggerListener(
            new TriggerListenerSupport() {
              @Override
              public String getName() {
                return "blocked";
              }

              @Override
              public void triggerMisfired(Trigger trigger) {
                listenerExit.acquireUninterruptibly();
              }
            });
    // At one timeout for each claim of four, these would outlast the wait below.
    int count = 280;
    Set<Trigger> triggers =
        IntStream.range(0, count)
            .mapToObj(i -> trigger("t" + i, "j").build())
            .collect(Collectors.toSet());
    node.scheduleJob(job("j"), triggers, false);
    cluster.store().advanceClock(Duration.ofHours(1));

    node.start();

    try {
      awaitSuccesses("j", count);
    } finally {
      listenerExit.release(count);
    }
  }
}
