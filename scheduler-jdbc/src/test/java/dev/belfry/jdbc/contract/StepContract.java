package dev.belfry.jdbc.contract;

import static dev.belfry.model.Outcome.FAILED;
import static dev.belfry.model.Outcome.LOST;
import static dev.belfry.model.Outcome.SUCCEEDED;
import static dev.belfry.model.Outcome.SUSPENDED;
import static dev.belfry.model.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.quartz.JobKey.jobKey;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.Timer;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.Run;
import dev.belfry.model.RunStep;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.quartz.JobExecutionException;

/** Plain and at-most-once steps. */
public abstract class StepContract extends StepFixture {
  private static final Receipt RECEIPT = new Receipt("r\0\"😀", new BigDecimal("10.10"));

  @Test
  void retryAndRefireSkipFinishedStepsAndGetTheirResults() throws Exception {
    AtomicInteger calls = new AtomicInteger();
    Belfry node =
        startJob(run -> {
          int call = calls.incrementAndGet();
          Receipt receipt = run.executeStep("charge", Receipt.class, () -> record(RECEIPT));
          if (call == 1) {
            throw new JobExecutionException(true);
          }
          run.executeStep("mail", () -> assertThat(record(call)).isEqualTo(3));
          record(receipt);
        });

    Run last = awaitLastRun(FAILED, SUCCEEDED);

    assertThat(events).containsExactly(RECEIPT, 2, 3, RECEIPT);
    assertThat(node.steps().list(last.occurrence()))
        .extracting(RunStep::name, RunStep::state, RunStep::run, step -> step.result() == null)
        .containsExactly(
            tuple("charge", RunStep.State.FINISHED, cluster.runs("job").getFirst().id(), false),
            tuple("mail", RunStep.State.FINISHED, last.id(), true));
  }

  @Test
  void recoverySkipsFinishedStepsAndTheFormerOwnerIsFenced() throws Exception {
    Semaphore zombie = new Semaphore(0);
    Belfry node =
        startJob(run -> {
          run.executeStep("first", () -> record("first"));
          try {
            run.executeStep(
                "second",
                Integer.class,
                () -> {
                  record("second");
                  zombie.acquireUninterruptibly(run.attempt() == 1 ? 1 : 0);
                  return run.attempt();
                });
          } catch (BelfryException e) {
            record(e.reason());
          }
          try {
            run.executeStep("third", () -> record("third"));
          } catch (BelfryException e) {
            record(e.reason());
          }
        });
    awaitEvents("first", "second");

    revokeRun();
    Run last = awaitLastRun(LOST, SUCCEEDED);
    zombie.release();

    awaitEvents(
        "first",
        "second",
        "second",
        "third",
        BelfryException.Reason.FENCED,
        BelfryException.Reason.FENCED);
    assertThat(node.steps().list(last.occurrence()))
        .extracting(RunStep::result)
        .containsExactly(null, "2", null);
  }

  @Test
  void crashInAtMostOnceStepAwaitsAnOperatorWhoseResultTheJobGoesOnWith() throws Exception {
    CountDownLatch end = new CountDownLatch(1);
    Belfry node =
        startJob(
            job("job", JobOptions.NONE),
            run -> {
              run.executeStep("reserve", () -> record("reserve"));
              record(
                  run.executeStepAtMostOnce(
                      "pay",
                      Receipt.class,
                      () -> {
                        record("pay");
                        end.await();
                        return RECEIPT;
                      }));
            });
    awaitEvents("reserve", "pay");

    revokeRun();
    Run unknown = awaitLastRun(UNKNOWN);
    end.countDown();

    assertThat(unknown.awaitsOperator()).isTrue();
    assertThat(unknown.error()).startsWith("The outcome of step \"pay\" is unknown");
    assertThat(node.steps().list(unknown.occurrence()))
        .extracting(RunStep::state)
        .containsExactly(RunStep.State.FINISHED, RunStep.State.UNKNOWN);
    assertRefused(
        BelfryException.Reason.CONFLICT,
        "no step \"reserve\"",
        () -> node.steps().settle(unknown.id(), "reserve", null, "x"));
    assertThatThrownBy(() -> node.steps().settle(unknown.id(), "pay", "{", "x"))
        .hasMessageContaining("valid JSON");

    // A result that the job cannot read can be corrected.
    node.steps().settle(unknown.id(), "pay", "[1]", "A mistake");
    Run unreadable = awaitLastRun(UNKNOWN, FAILED);
    assertThat(unreadable.error()).contains("The result of step \"pay\" is unreadable");
    assertThat(
            node.steps()
                .settle(unreadable.id(), "pay", "{\"id\":\"b\",\"amount\":1.50}", "Statement 7"))
        .isEqualTo(Key.of("job"));

    awaitLastRun(UNKNOWN, FAILED, SUCCEEDED);
    assertThat(events).containsExactly("reserve", "pay", new Receipt("b", new BigDecimal("1.50")));
    assertThat(node.steps().list(unknown.occurrence()).getLast().settlement())
        .isEqualTo("Statement 7");
    assertRefused(
        BelfryException.Reason.CONFLICT,
        "does not await",
        () -> node.steps().settle(unknown.id(), "pay", null, "x"));
  }

  @Test
  void failedAtMostOnceStepIsUnknownEvenIfCaughtAndOnlyAnOperatorRepeatsIt() throws Exception {
    Belfry node =
        startJob(run -> {
          for (String step : List.of("pay", "pay", "refund")) {
            try {
              run.executeStepAtMostOnce(
                  step,
                  String.class,
                  () -> {
                    record(step);
                    if (run.attempt() == 1) {
                      throw new IOException("Read timed out");
                    }
                    return "paid";
                  });
              return;
            } catch (Exception e) {
              record(e.getClass());
            }
          }
        });

    Run unknown = awaitLastRun(UNKNOWN);
    assertThat(unknown.error()).contains("Read timed out");
    assertThat(events)
        .containsExactly(
            "pay", IOException.class, IllegalStateException.class, IllegalStateException.class);

    node.runs().retry(unknown.id(), "It is not on the statement");
    awaitLastRun(UNKNOWN, SUCCEEDED);
    assertThat(events).hasSize(5).endsWith("pay");
  }

  @Test
  void crashBetweenStepsRecoversOnlyAJobThatRequestsIt() throws Exception {
    Semaphore crashed = new Semaphore(0);
    Belfry node =
        startJob(
            job("job"),
            run -> {
              run.executeStepAtMostOnce("pay", String.class, () -> record("pay"));
              run.snoozeOnce("delay", Duration.ofMillis(1));
              record(run.attempt());
              crashed.acquire(run.attempt() == 1 ? 1 : 0);
            });
    awaitEvents("pay", 1);

    revokeRun();
    node.runs().retry(awaitLastRun(SUSPENDED, UNKNOWN).id(), "Its process has ended");

    awaitLastRun(SUSPENDED, UNKNOWN, SUCCEEDED);
    assertThat(events).containsExactly("pay", 1, 2);
    crashed.release();
  }

  @Test
  void misuseIsRefusedBeforeAStepStarts() throws Exception {
    startJob(
        job("job"),
        run -> {
          run.executeStep("a", () -> record("a"));
          assertThatThrownBy(() -> run.executeStep("a", () -> record("repeated")))
              .hasMessageContaining("reached step \"a\" already");
          assertThatThrownBy(() -> run.executeStep(" ", () -> record("blank")))
              .hasMessageContaining("name is empty");
          assertThatThrownBy(() -> run.snooze(Duration.ZERO)).hasMessageContaining("from 1 ms");
          assertThatThrownBy(() ->
                  run.executeStep(
                      "b", String.class, () -> "x".repeat(Limits.MAX_STEP_RESULT_LENGTH)))
              .hasMessageContaining("result of step \"b\" has 64002 characters");
          run.executeStepAtMostOnce(
              "b",
              String.class,
              () -> {
                assertThatThrownBy(() -> run.awaitSignal("s", String.class, HOUR))
                    .hasMessageContaining("before or after");
                return record("b");
              });
        });

    assertThat(awaitLastRun(SUCCEEDED).error()).isNull();
    assertThat(events).containsExactly("a", "b");
    assertThatThrownBy(() ->
            RunContext.of(getStarts("job").getFirst()).executeStep("late", () -> record("late")))
        .hasMessageContaining("while the job executes");
  }

  @Test
  void concurrentRunsEachStoreTheirOwnResults() throws Exception {
    setScript(run -> {
      for (int i = 0; i < 3; i++) {
        String expected = run.occurrenceId() + "/" + i;
        assertThat(run.executeStep("step-" + i, String.class, () -> expected)).isEqualTo(expected);
      }
    });
    Belfry node = node(settings().workers(8));
    node.addJob(job("job", JobOptions.NONE), false);
    node.addTimers(
        IntStream.range(0, 24)
            .mapToObj(i -> Timer.forJob("t" + i, jobKey("job"), Instant.EPOCH))
            .toList());

    for (Run run : awaitSuccesses("job", 24)) {
      assertThat(cluster.store().steps().list(run.occurrence()))
          .extracting(RunStep::run)
          .containsExactly(run.id(), run.id(), run.id());
    }
  }
}
