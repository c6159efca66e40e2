package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.Outcome.CANCELLED;
import static dev.belfry.model.Outcome.FAILED;
import static dev.belfry.model.Outcome.SUCCEEDED;
import static dev.belfry.model.Outcome.SUSPENDED;
import static dev.belfry.model.SignalReceipt.Status.ACCEPTED;
import static dev.belfry.model.SignalReceipt.Status.DUPLICATE;
import static dev.belfry.model.SignalReceipt.Status.TOO_LATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.ExecutionInvocation;
import dev.belfry.JobInterceptor;
import dev.belfry.RunContext;
import dev.belfry.RunSuspendedError;
import dev.belfry.SignalTimeoutException;
import dev.belfry.Timer;
import dev.belfry.TimerType;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cancellation;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.TimerState;
import dev.belfry.model.WaitReason;
import dev.belfry.model.Waiting;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.listeners.JobListenerSupport;

/** Snoozes and signals. */
public abstract class SuspensionContract extends StepFixture {
  private static final Receipt RECEIPT = new Receipt("r", new BigDecimal("0.10"));

  private void awaitApproval(RunContext run) {
    record(run.awaitSignal("approved", Receipt.class, HOUR));
  }

  @Test
  void snoozeKeepsTheOccurrenceAndAttemptAndHoldsBackWhatFollowsItsEnd() throws Exception {
    AtomicInteger calls = new AtomicInteger();
    setScript(run -> {
      run.executeStepAtMostOnce(
          "pay",
          String.class,
          () -> {
            if (calls.incrementAndGet() < 3) {
              run.snooze(HOUR);
            }
            return record("paid");
          });
      run.snoozeOnce("delay", HOUR);
    });
    Belfry node = node();
    node.addJob(job("job"), false);
    node.addJob(job("next", JobOptions.NONE.withAfter(Key.of("job"))), false);
    node.addTimer(Timer.forJob("t", jobKey("job"), now()));

    Run first = awaitLastRun(SUSPENDED);
    assertThat(first.error()).startsWith("It waits for its snooze to end");
    assertThat(node.runs().waiting(Key.of("job")))
        .singleElement()
        .satisfies(waiting ->
            assertThat(waiting.reason()).isEqualTo(new WaitReason.Snooze(waiting.due())));
    advanceClock(HOUR);
    awaitLastRun(SUSPENDED, SUSPENDED);
    advanceClock(HOUR);
    awaitLastRun(SUSPENDED, SUSPENDED, SUSPENDED);
    assertThat(cluster.runs("next")).isEmpty();
    assertThat(node.checkExists(triggerKey("t", Timer.GROUP))).isTrue();
    advanceClock(HOUR);

    awaitLastRun(SUSPENDED, SUSPENDED, SUSPENDED, SUCCEEDED);
    awaitSuccesses("next", 1);
    assertThat(events).containsExactly("paid");
    assertThat(node.runs().list(RunQuery.ALL.withOccurrence(first.occurrence())))
        .extracting(Run::attempt)
        .containsExactly(1, 1, 1, 1);
    assertThat(node.checkExists(triggerKey("t", Timer.GROUP))).isFalse();
    assertThat(node.cluster().alerts(null, 10)).isEmpty();
  }

  @Test
  void signalResumesTheRunAndCountsOnce() throws Exception {
    Belfry node = startJob(this::awaitApproval);
    UUID occurrence = awaitLastRun(SUSPENDED).occurrence();

    assertThat(node.sendSignal(occurrence, "other", null)).isEqualTo(ACCEPTED);
    Waiting waiting = node.runs().waiting(Key.of("job")).getFirst();
    assertThat(waiting.reason()).isEqualTo(new WaitReason.Signal("approved", waiting.due()));
    assertThat(node.sendSignal(occurrence, "approved", RECEIPT)).isEqualTo(ACCEPTED);
    assertThat(node.sendSignal(occurrence, "approved", "again")).isEqualTo(DUPLICATE);

    awaitLastRun(SUSPENDED, SUCCEEDED);
    assertThat(events).containsExactly(RECEIPT);
    assertThat(node.sendSignal(occurrence, "approved", RECEIPT)).isEqualTo(DUPLICATE);
    assertThat(node.sendSignal(occurrence, "late", null)).isEqualTo(TOO_LATE);
    assertRefused(
        BelfryException.Reason.NOT_FOUND,
        "not in progress",
        () -> node.sendSignal(UUID.randomUUID(), "approved", null));
  }

  @Test
  void signalToATimerThatHasNotFiredIsKept() throws Exception {
    TimerType<String> type = TimerType.atMostOnce("payout", String.class);
    Belfry node = scheduler();
    node.handle(type, (_, run) -> awaitApproval(run));
    node.start();
    node.addTimer(type.newTimer("p", "payload", now().plus(HOUR)));

    assertThat(node.sendSignal(type, "p", "approved", RECEIPT)).isEqualTo(ACCEPTED);
    assertThat(node.sendSignal(type, "p", "approved", null)).isEqualTo(DUPLICATE);
    assertRefused(
        BelfryException.Reason.NOT_FOUND, "Timer p", () -> node.sendSignal("p", "approved", null));
    node.rescheduleTimer(type, "p", now());

    awaitEvents(RECEIPT);
    waitUntilAsserted(
        () -> assertThat(node.findTimer(type, "p").state()).isEqualTo(TimerState.FINISHED));
    assertThat(node.sendSignal(type, "p", "approved", RECEIPT)).isEqualTo(DUPLICATE);
    assertThat(node.sendSignal(type, "p", "late", null)).isEqualTo(TOO_LATE);
  }

  @Test
  void cancelByKeyEndsASuspendedTimerUnlessItHasFinishedAStep() throws Exception {
    setScript(run -> {
      if (run.scheduledTime().equals(Instant.EPOCH)) {
        run.executeStep("reserve", () -> {});
      }
      awaitApproval(run);
    });
    Belfry node = node();
    node.addJob(job("job"), false);
    node.addTimers(
        List.of(
            Timer.forJob("reserved", jobKey("job"), Instant.EPOCH),
            Timer.forJob("waiting", jobKey("job"), now())));
    awaitLastRun(SUSPENDED, SUSPENDED);

    assertThat(node.cancelTimers(List.of("reserved", "waiting")))
        .containsExactly(Cancellation.ALREADY_STARTED, Cancellation.CANCELLED);
    assertThat(node.sendSignal("waiting", "approved", RECEIPT)).isEqualTo(TOO_LATE);
    assertThat(node.sendSignal("reserved", "approved", RECEIPT)).isEqualTo(ACCEPTED);

    awaitLastRun(SUSPENDED, SUSPENDED, CANCELLED, SUCCEEDED);
  }

  @Test
  void eachShardHasItsOwnStepsAndSignals() throws Exception {
    Belfry node =
        startJob(
            job("job", JobOptions.NONE.withShards(2)),
            run -> {
              run.executeStep("first", () -> record("first"));
              record(run.awaitSignal("index", Integer.class, HOUR) == run.shardIndex());
            });
    RunQuery suspended = RunQuery.ALL.withOutcome(SUSPENDED);
    waitUntilAsserted(() -> assertThat(node.runs().list(suspended)).hasSize(2));

    for (Run run : node.runs().list(suspended)) {
      assertRefused(
          BelfryException.Reason.CONFLICT,
          "runs as shards",
          () -> node.sendSignal(run.shard().parent(), "index", 0));
      node.sendSignal(run.occurrence(), "index", run.shard().index());
    }

    awaitLastRun(SUCCEEDED, SUSPENDED, SUSPENDED, SUCCEEDED, SUCCEEDED);
    assertThat(events).containsExactly("first", "first", true, true);
  }

  @Test
  void suspendedOccurrenceHoldsALaterOneOfAnOrderedJob() throws Exception {
    setScript(run ->
        run.snoozeOnce(
            "delay",
            record(run.scheduledTime()).equals(Instant.EPOCH) ? HOUR : Duration.ofMillis(1)));
    Belfry node = node();
    node.addJob(job("job", JobOptions.NONE.withOverlap(Overlap.ORDERED)), false);
    Instant later = Instant.EPOCH.plusSeconds(1);
    node.addTimers(
        List.of(
            Timer.forJob("first", jobKey("job"), Instant.EPOCH),
            Timer.forJob("second", jobKey("job"), later)));
    awaitLastRun(SUSPENDED);
    awaitDueWork();

    advanceClock(HOUR);

    waitUntilAsserted(() -> assertThat(events).startsWith(Instant.EPOCH, Instant.EPOCH, later));
  }

  @Test
  void signalBetweenTheWaitAndTheSuspensionIsNotLostAndCatchingChangesNothing() throws Exception {
    Semaphore sent = new Semaphore(0);
    Belfry node =
        startJob(run -> {
          try {
            awaitApproval(run);
          } catch (Throwable e) {
            record("caught");
            sent.acquire();
            assertThatThrownBy(() -> run.executeStep("next", () -> record("next"))).isSameAs(e);
            throw new IllegalStateException("Unrelated");
          }
        });
    awaitEvents("caught");

    assertThat(node.sendSignal(cluster.runs("job").getFirst().occurrence(), "approved", RECEIPT))
        .isEqualTo(ACCEPTED);
    sent.release();

    awaitLastRun(SUSPENDED, SUCCEEDED);
    assertThat(events).containsExactly("caught", RECEIPT);
  }

  @Test
  void handledTimeoutIsReplayed() throws Exception {
    Belfry node =
        startJob(run -> {
          try {
            awaitApproval(run);
          } catch (SignalTimeoutException e) {
            record("timeout");
          }
          run.awaitSignal("released", Void.class, HOUR);
        });
    UUID occurrence = awaitLastRun(SUSPENDED).occurrence();
    advanceClock(HOUR);
    awaitLastRun(SUSPENDED, SUSPENDED);

    assertThat(node.sendSignal(occurrence, "approved", RECEIPT)).isEqualTo(TOO_LATE);
    node.sendSignal(occurrence, "released", null);

    awaitLastRun(SUSPENDED, SUSPENDED, SUCCEEDED);
    assertThat(events).containsExactly("timeout", "timeout");
  }

  @Test
  void unhandledTimeoutAwaitsAnOperatorWhoseRetryGetsALateSignal() throws Exception {
    Belfry node = startJob(this::awaitApproval);
    awaitLastRun(SUSPENDED);
    advanceClock(HOUR);
    Run failed = awaitLastRun(SUSPENDED, FAILED);

    assertThat(failed.awaitsOperator()).isTrue();
    assertThat(failed.error()).contains("The signal \"approved\" did not arrive");
    assertThat(node.sendSignal(failed.occurrence(), "approved", RECEIPT)).isEqualTo(ACCEPTED);
    node.runs().retry(failed.id());

    awaitLastRun(SUSPENDED, FAILED, SUCCEEDED);
    assertThat(events).containsExactly(RECEIPT);
  }

  @Test
  void listenersAndInterceptorsSeeASuspensionAndNoFailure() throws Exception {
    setScript(run -> {
      try {
        run.snooze(HOUR);
      } catch (RunSuspendedError e) {
        throw new JobExecutionException(e, true);
      }
    });
    Belfry node = node();
    node.getListenerManager()
        .addJobListener(
            new JobListenerSupport() {
              @Override
              public String getName() {
                return "listener";
              }

              @Override
              public void jobWasExecuted(
                  JobExecutionContext context, JobExecutionException exception) {
                record(exception == null && RunContext.of(context).isSuspended());
              }
            });
    node.addInterceptor(
        new JobInterceptor() {
          @Override
          public void interceptExecution(ExecutionInvocation execution) {
            record(execution.proceed().orElseThrow());
            record(execution.failure());
          }
        });
    node.scheduleJob(job("job"), trigger("once", "job").build());

    awaitLastRun(SUSPENDED);
    assertThat(events).containsExactly(true, SUSPENDED, Optional.empty());
  }

  @Test
  void pauseHoldsASignalledRunAndRemovingItsTriggerDoesNotEndIt() throws Exception {
    Belfry node = startJob(this::awaitApproval);
    UUID occurrence = awaitLastRun(SUSPENDED).occurrence();
    node.unscheduleJob(triggerKey("once"));
    node.pauseJob(jobKey("job"));

    node.sendSignal(occurrence, "approved", RECEIPT);
    waitUntilAsserted(() ->
        assertThat(node.runs().waiting(Key.of("job")))
            .extracting(Waiting::paused)
            .containsExactly(true));
    assertThat(events).isEmpty();
    node.resumeJob(jobKey("job"));

    awaitLastRun(SUSPENDED, SUCCEEDED);
  }

  @Test
  void cancelEndsARunThatIsSuspendedOrAboutToBe() throws Exception {
    Belfry node = startJob(this::awaitApproval);
    UUID occurrence = awaitLastRun(SUSPENDED).occurrence();
    assertThat(node.runs().cancelWaiting(occurrence)).isTrue();
    assertThat(node.sendSignal(occurrence, "approved", RECEIPT)).isEqualTo(TOO_LATE);

    setScript(run -> {
      node.runs().cancel(run.runId());
      run.snooze(HOUR);
    });
    node.triggerJob(jobKey("job"));

    awaitLastRun(SUSPENDED, CANCELLED, CANCELLED);
    assertThat(node.runs().waiting(Key.of("job"))).isEmpty();
  }

  @Test
  void resumptionWaitsForARunThatItMayNotOverlapAndIsNeverSkipped() throws Exception {
    Belfry node =
        startJob(job("job", JobOptions.NONE.withOverlap(Overlap.SKIP)), run -> run.snooze(HOUR));
    awaitLastRun(SUSPENDED);
    Gate gate = gate("job");
    node.triggerJob(jobKey("job"));
    gate.awaitRunning(1);

    advanceClock(HOUR);
    awaitDueWork();
    gate.open();

    awaitLastRun(SUSPENDED, SUCCEEDED, SUCCEEDED);
    assertThat(gate.getMaxConcurrency()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOccurrenceThatItsJobsDeletionLeavesUnfinishedAwaitsAnOperator(boolean deletedWhileRunning)
      throws Exception {
    Semaphore deletion = new Semaphore(deletedWhileRunning ? 0 : 1);
    Belfry node =
        startJob(run -> {
          run.executeStep(
              "debit",
              () -> {
                record("debit");
                deletion.acquire();
              });
          run.snoozeOnce("delay", HOUR);
          run.executeStep("transfer", () -> record("transfer"));
        });
    awaitEvents("debit");
    awaitLastRun(deletedWhileRunning ? Outcome.RUNNING : SUSPENDED);

    node.deleteJob(jobKey("job"));
    deletion.release();

    waitUntilAsserted(() ->
        assertThat(node.cluster().alerts(null, 10))
            .singleElement()
            .satisfies(alert -> assertThat(alert.message()).contains("its job was deleted")));
    List<Run> awaiting = node.runs().list(RunQuery.ALL.onlyAwaitingOperator());
    assertThat(awaiting).extracting(Run::outcome).containsExactly(Outcome.CANCELLED);
    advanceClock(HOUR);
    node.runs().retry(awaiting.getFirst().id());
    awaitEvents("debit", "transfer");
  }
}
