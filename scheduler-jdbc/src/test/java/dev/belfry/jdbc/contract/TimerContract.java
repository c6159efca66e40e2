package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.Cancellation.ABSENT;
import static dev.belfry.model.Cancellation.ALREADY_STARTED;
import static dev.belfry.model.Cancellation.CANCELLED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Retry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.quartz.Trigger;

/** One-shot timers. */
public abstract class TimerContract extends Contract {
  private static final String JOB = Timer.jobKey(Scripted.class.getName()).getName();

  private static Timer timer(String key, Instant due) {
    return Timer.of(key, Scripted.class, due);
  }

  private List<String> firedKeys(int count) {
    return awaitStarts(JOB, count).stream().map(c -> c.getTrigger().getKey().getName()).toList();
  }

  @Test
  void timersThatAreNotCancelledFireOnceHoweverLateAfterARestart() throws Exception {
    Belfry first = node();
    Instant due = now().plusSeconds(900);
    List<String> keys = IntStream.range(0, 300).mapToObj(i -> "order-" + i).toList();
    first.addTimers(keys.stream().map(key -> timer(key, due).with("key", key)).toList());
    assertThat(scheduler().cancelTimers(keys.subList(100, 300))).containsOnly(CANCELLED);
    first.close();
    cluster.store().advanceClock(Duration.ofDays(3));

    node();
    Belfry last = node();

    waitUntilAsserted(() -> assertThat(last.getTriggerGroupNames()).isEmpty());
    assertThat(firedKeys(100)).containsExactlyInAnyOrderElementsOf(keys.subList(0, 100));
    assertThat(getStarts(JOB))
        .allMatch(
            c -> c.getMergedJobDataMap().get("key").equals(c.getTrigger().getKey().getName()));
  }

  @Test
  void cancelAnswersCancelledAlreadyStartedOrAbsent() throws Exception {
    Belfry node = node();
    Gate gate = gate(JOB);
    node.addTimers(List.of(timer("started", now()), timer("waiting", now().plusSeconds(900))));
    gate.awaitRunning(1);

    assertThat(scheduler().cancelTimers(List.of("started", "waiting", "waiting", "never")))
        .containsExactly(ALREADY_STARTED, CANCELLED, ABSENT, ABSENT);

    gate.open();
    waitUntilAsserted(() -> assertThat(node.cancelTimer("started")).isEqualTo(ABSENT));
  }

  @Test
  void aTimerThatRacesItsCancelEitherRunsOrIsCancelled() throws Exception {
    node();
    node();
    Belfry client = scheduler();
    List<String> tooLate = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      client.addTimer(timer("t" + i, now().plusMillis(i % 8)));
      if (client.cancelTimer("t" + i) != CANCELLED) {
        tooLate.add("t" + i);
      }
    }

    waitUntilAsserted(() -> assertThat(client.getTriggerGroupNames()).isEmpty());
    assertThat(firedKeys(tooLate.size())).containsExactlyInAnyOrderElementsOf(tooLate);
  }

  @Test
  void aTakenKeyRefusesAllTheTimersAndReplaceMovesIt() throws Exception {
    Belfry node = node();
    node.addTimer(timer("taken", now().plusSeconds(900)));

    assertRefused(
        BelfryException.Reason.EXISTS,
        "taken",
        () -> node.addTimers(List.of(timer("free", now()), timer("taken", now()))));
    scheduler().replaceTimer(timer("taken", now()).with("second", true));

    assertThat(firedKeys(1)).containsExactly("taken");
    assertThat(getStarts(JOB).get(0).getMergedJobDataMap()).containsEntry("second", true);
  }

  @Test
  void aTimerRecoversByDefault() throws Exception {
    Belfry first = node();
    Gate gate = gate(JOB);
    first.addTimer(timer("t", now()));
    gate.awaitRunning(1);
    node();

    first.drain(Duration.ofMillis(1));

    assertThat(awaitStarts(JOB, 2).get(1).isRecovering()).isTrue();
  }

  @Test
  void aTimerTakesTheOptionsAndThePauseOfItsJob() throws Exception {
    Belfry node = node();
    scripts.put("j", Scripted.FAILING);
    node.addJob(job("j", JobOptions.NONE.withRetry(Retry.of(2, Duration.ofHours(1)))), false);
    node.pauseJob(jobKey("j"));

    node.addTimer(Timer.forJob("t", jobKey("j"), now()));
    assertThat(node.getTriggerState(triggerKey("t", Timer.GROUP)))
        .isEqualTo(Trigger.TriggerState.PAUSED);
    node.resumeJob(jobKey("j"));

    cluster.awaitOutcomes("j", Outcome.FAILED);
    assertThat(node.runs().waiting(Key.of("j"))).hasSize(1);
    assertRefused(
        BelfryException.Reason.NOT_FOUND,
        "absent",
        () -> node.addTimer(Timer.forJob("u", jobKey("absent"), now())));
  }
}
