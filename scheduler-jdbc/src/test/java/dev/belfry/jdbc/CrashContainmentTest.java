package dev.belfry.jdbc;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.jdbc.contract.Contract;
import dev.belfry.jdbc.contract.Gate;
import dev.belfry.model.Alert;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.Lane;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.quartz.JobDetail;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;

/** Recoveries back off and stop, and the job that crashes nodes is told from those beside it. */
class CrashContainmentTest extends Contract {
  /** Claims all due work as a node that then dies, and returns the jobs that it had. */
  private List<String> crashWhileRunning(int workerCount) throws InterruptedException {
    Dispatch dispatch = cluster.store().dispatch();
    long node =
        dispatch.join(
            new NodeInfo("victim", Map.of("default", workerCount), Duration.ofMinutes(1), true));
    List<Long> lanes =
        dispatch.awaitDue("default", Set.of(), Duration.ofMinutes(1)).stream()
            .map(Lane::id)
            .toList();
    List<Claims.Claim> runs =
        dispatch
            .claim(
                new ClaimRequest(
                    node, "default", lanes, Set.of(), workerCount, 0, Duration.ofDays(1)))
            .runs();
    dispatch.leave(node);
    return runs.stream().map(run -> run.attempt().job().key().name()).toList();
  }

  private void crashOnceDue(int expectedRunCount) {
    cluster.store().advanceClock(Duration.ofSeconds(30));
    waitUntilAsserted(() -> assertThat(crashWhileRunning(10)).hasSize(expectedRunCount));
  }

  @Test
  void theFifthLossAwaitsAnOperatorAndStopsARecurringTrigger() throws Exception {
    Belfry client = scheduler();
    Map<JobDetail, Set<? extends Trigger>> declaration =
        Map.of(
            job("j", JobOptions.NONE),
            Set.of(
                trigger("t", "j")
                    .withSchedule(SimpleScheduleBuilder.repeatHourlyForever())
                    .build()));
    client.declare("app", declaration);
    List<Duration> delays = new ArrayList<>();
    for (int loss = 1; loss < 5; loss++) {
      crashOnceDue(1);
      delays.add(
          Duration.between(
              cluster.runs("j").getLast().ended(),
              client.runs().waiting(Key.of("j")).getFirst().due()));
    }
    assertThat(delays.getFirst()).isNegative();
    assertThat(delays.subList(1, 4))
        .containsExactly(Duration.ofSeconds(1), Duration.ofSeconds(5), Duration.ofSeconds(25));

    crashOnceDue(1);

    Run last =
        cluster
            .awaitOutcomes(
                "j", Outcome.LOST, Outcome.LOST, Outcome.LOST, Outcome.LOST, Outcome.UNKNOWN)
            .getLast();
    assertThat(last.awaitsOperator()).isTrue();
    assertThat(client.runs().waiting(Key.of("j"))).isEmpty();
    client.declare("app", declaration);
    assertThat(getTriggerState(client, "t")).isEqualTo(Trigger.TriggerState.ERROR);
    assertThat(client.cluster().alerts(null, 10))
        .extracting(Alert::type)
        .contains(Alert.Type.OUTCOME_UNKNOWN, Alert.Type.TRIGGER_ERROR);
  }

  @Test
  void aNodeRecoversSuspectsOneAtATimeBesideItsOtherWork() throws Exception {
    Belfry node = scheduler();
    Gate gate = gate("j");
    node.addJob(job("j", JobOptions.NONE), false);
    node.addTimers(
        Stream.of("a", "b", "c").map(key -> Timer.forJob(key, jobKey("j"), now())).toList());
    crashOnceDue(3);
    crashOnceDue(3);
    cluster.store().advanceClock(Duration.ofSeconds(30));

    node.start();
    gate.awaitRunning(1);
    awaitDueWork();
    gate.open();

    awaitStarts("j", 3);
    assertThat(gate.getMaxConcurrency()).isOne();
  }

  @Test
  void aRunThatIsLostAfterItsJobBecameAtMostOnceIsNotRecovered() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    node.scheduleJob(job("j", JobOptions.NONE), trigger("t", "j").build());
    gate.awaitRunning(1);
    node.addJob(job("j"), true);

    node.drain(Duration.ZERO);

    cluster.awaitOutcomes("j", Outcome.UNKNOWN);
  }
}
