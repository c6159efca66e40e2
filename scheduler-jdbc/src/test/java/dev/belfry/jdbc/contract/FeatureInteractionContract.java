package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.Outcome.CANCELLED;
import static dev.belfry.model.Outcome.FAILED;
import static dev.belfry.model.Outcome.SUCCEEDED;
import static dev.belfry.model.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.TimerType;
import dev.belfry.jdbc.internal.store.StoreClock;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Overlap;
import dev.belfry.model.RateLimit;
import dev.belfry.model.Run;
import dev.belfry.model.SignalReceipt;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerState;
import dev.belfry.time.Misfire;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.JobExecutionContext;
import org.quartz.SchedulerException;

/** Combinations of steps, shards, limits, ordered jobs, backfills and timers. */
public abstract class FeatureInteractionContract extends ShardFixture {

  private static final Key TRIGGER = Key.of("t");
  private static final JobOptions THREE_SHARDS = JobOptions.NONE.withShards(3);
  private static final TimerType<Long> PAYOUT = TimerType.atLeastOnce("payout", Long.class);
  private static final Instant FIRST_FIRING = Instant.parse("2031-03-01T12:00:00Z");

  private final AtomicInteger transferCount = new AtomicInteger();

  /** Starts a node, and advances the clock to the first firing of a daily job. */
  private Belfry startDailyJob(JobOptions options) throws SchedulerException {
    setClock("2031-03-01T11:59:00Z");
    Belfry node = node();
    node.scheduleJob(
        job("j", options),
        trigger("t", "j").withSchedule(cron("0 12 * * *", Misfire.FIRE_ALL)).build());
    setClock(FIRST_FIRING.toString());
    return node;
  }

  private void failFirstAttemptAfterTransfer() {
    scripts.put(
        "j",
        context -> {
          RunContext run = RunContext.of(context);
          run.executeStepAtMostOnce("transfer", Integer.class, transferCount::incrementAndGet);
          if (run.attempt() == 1) {
            Scripted.FAILING.execute(context);
          }
        });
  }

  private static StoredTimer awaitTimer(Belfry node, String key, TimerState expected) {
    waitUntilAsserted(() -> assertThat(node.findTimer(PAYOUT, key).state()).isEqualTo(expected));
    return node.findTimer(PAYOUT, key).details().orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(strings = {"t", "renamed"})
  void aBackfillSkipsFinishedStepsAfterItsTriggerIsReplaced(String name) throws Exception {
    failFirstAttemptAfterTransfer();
    Belfry node = startDailyJob(JobOptions.NONE);
    Run failed = awaitParents(FAILED).getFirst();
    node.rescheduleJob(
        triggerKey("t"),
        tomorrow(name, "j").withSchedule(cron("0 12 * 1-11 *", Misfire.SKIP)).build());

    node.runs().backfill(Key.of(name), FIRST_FIRING, FIRST_FIRING, true);

    assertThat(awaitParents(FAILED, SUCCEEDED).getLast().occurrence())
        .isEqualTo(failed.occurrence());
    assertThat(transferCount).hasValue(1);
  }

  @Test
  void aRetrySkipsFinishedStepsAfterShardsAreAdded() throws Exception {
    failFirstAttemptAfterTransfer();
    Belfry node = node();
    addAndRun(node, JobOptions.NONE);
    Run failed = awaitParents(FAILED).getFirst();
    node.addJob(job("j", THREE_SHARDS), true);

    node.runs().retry(failed.id());

    assertThat(awaitParents(FAILED, SUCCEEDED).getLast().shardCount()).isNull();
    assertThat(transferCount).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRerunSkipsSucceededShardsAfterShardsAreRemoved(boolean isBackfill) throws Exception {
    Set<Integer> failing = failShards(2);
    Belfry node = startDailyJob(THREE_SHARDS);
    awaitParents(FAILED);
    failing.clear();
    node.addJob(job("j", JobOptions.NONE), true);

    if (isBackfill) {
      node.runs().backfill(TRIGGER, FIRST_FIRING, FIRST_FIRING, true);
    } else {
      node.runs().runForDate(JOB, LocalDate.of(2031, 3, 1), false);
    }

    awaitParents(FAILED, SUCCEEDED);
    assertThat(getStartedIndexes()).containsExactly(0, 1, 2, 2);
  }

  private void failTransferOfShard0AndFirstAttemptOfShard1() {
    scripts.put(
        "j",
        context -> {
          RunContext run = RunContext.of(context);
          if (run.shardIndex() == 0) {
            run.executeStepAtMostOnce(
                "transfer",
                Integer.class,
                () -> {
                  throw new IllegalStateException("Timeout " + transferCount.incrementAndGet());
                });
          } else if (run.shardIndex() == 1 && run.attempt() == 1) {
            Scripted.FAILING.execute(context);
          }
        });
  }

  @Test
  void aRetryOfAParentDoesNotRepeatTheUnknownStepOfASettledShard() throws Exception {
    failTransferOfShard0AndFirstAttemptOfShard1();
    Belfry node = startDailyJob(THREE_SHARDS);
    Run parent = awaitParents(UNKNOWN).getFirst();
    long shard = node.runs().shards(JOB, parent.occurrence()).getFirst().run();
    node.runs().settle(shard, CANCELLED, "Finished manually");

    node.runs().retry(parent.id(), "Shard 1 failed");

    awaitParents(UNKNOWN, UNKNOWN);
    assertThat(getOutcomes(parent.occurrence())).containsExactly(UNKNOWN, SUCCEEDED, SUCCEEDED);
    assertThat(transferCount).hasValue(1);
  }

  @Test
  void aBackfillLeavesAShardWithAnUnknownOutcomeToTheOperator() throws Exception {
    failTransferOfShard0AndFirstAttemptOfShard1();
    Belfry node = startDailyJob(THREE_SHARDS);
    UUID parent = awaitParents(UNKNOWN).getFirst().occurrence();
    node.cluster().setQueuePaused("default", true);
    node.runs().retry(node.runs().shards(JOB, parent).get(1).run());
    node.runs().cancelWaiting(parent);
    node.cluster().setQueuePaused("default", false);

    node.runs().backfill(TRIGGER, FIRST_FIRING, FIRST_FIRING, true);

    awaitParents(UNKNOWN, CANCELLED, UNKNOWN);
    assertThat(getOutcomes(parent)).containsExactly(UNKNOWN, SUCCEEDED, SUCCEEDED);
    assertThat(transferCount).hasValue(1);
  }

  @Test
  void aRetriedTimerWhoseShardsHaveRunIsNotCancelled() throws Exception {
    Belfry node = node();
    node.handle(
        PAYOUT.withOptions(THREE_SHARDS),
        (_, run) -> {
          if (run.shardIndex() == 1 && run.attempt() == 1) {
            Scripted.FAILING.execute((JobExecutionContext) run);
          }
        });
    node.addTimer(PAYOUT.newTimer("a", 1L, now()));
    long failed = awaitTimer(node, "a", TimerState.FINISHED).run();
    node.cluster().setQueuePaused("default", true);
    node.runs().retry(failed);

    assertThat(node.cancelTimer(PAYOUT, "a").changed()).isFalse();

    node.cluster().setQueuePaused("default", false);
    assertThat(awaitTimer(node, "a", TimerState.FINISHED).outcome()).isEqualTo(SUCCEEDED);
  }

  @Test
  void aHeldTimerThatIsPostponedHoldsNoTimerThatIsNowEarlier() throws Exception {
    Gate gate = new Gate();
    List<Long> payloads = new CopyOnWriteArrayList<>();
    Belfry node = node();
    node.handle(
        PAYOUT.withOptions(JobOptions.NONE.withOverlap(Overlap.ORDERED)),
        (payload, run) -> {
          payloads.add(payload);
          gate.execute((JobExecutionContext) run);
        });
    Instant start = now();
    node.addTimers(
        List.of(
            PAYOUT.newTimer("a", 1L, start.minusSeconds(3)),
            PAYOUT.newTimer("b", 2L, start.minusSeconds(2)),
            PAYOUT.newTimer("c", 3L, start.minusSeconds(1))));
    waitUntilAsserted(
        () -> assertThat(node.runs().waiting(new Key("timers", "payout"))).hasSize(2));
    UUID occurrence = awaitTimer(node, "b", TimerState.PENDING).occurrence();
    Instant due = start.plus(Duration.ofDays(1));

    assertThat(node.rescheduleTimer(PAYOUT, "b", due).due()).contains(due);

    gate.open();
    awaitTimer(node, "c", TimerState.FINISHED);
    cluster.store().advanceClock(Duration.ofDays(1));
    assertThat(awaitTimer(node, "b", TimerState.FINISHED).occurrence()).isEqualTo(occurrence);
    assertThat(payloads).containsExactly(1L, 3L, 2L);
  }

  @Test
  void aHeldOccurrenceSurvivesAReplacementOfItsTriggerUnderAnotherKey() throws Exception {
    failFirstAttemptAfterTransfer();
    Belfry node = startDailyJob(JobOptions.NONE.withOverlap(Overlap.ORDERED));
    Run failed = awaitParents(FAILED).getFirst();
    scripts.remove("j");
    setClock("2031-03-02T12:30:00Z");
    waitUntilAsserted(() -> assertThat(getNextFireTime(node, "t")).isAfter(now()));
    node.rescheduleJob(
        triggerKey("t"),
        trigger("renamed", "j").withSchedule(cron("0 1 * * *", Misfire.SKIP)).build());

    node.runs().retry(failed.id());

    awaitParents(FAILED, SUCCEEDED, SUCCEEDED);
  }

  @Test
  void aRateLimitedBackfillOfANonConcurrentJobIsIdleBetweenRunsAndStaysInOrder() throws Exception {
    Belfry node =
        startDailyJob(
            JobOptions.NONE.withOverlap(Overlap.WAIT).withRateLimit(RateLimit.perHour(1)));
    awaitSuccesses("j", 1);
    Instant from = FIRST_FIRING.minus(Duration.ofDays(5));
    StoreClock clock = new StoreClock(cluster.store());
    Gate gate = gate("j");
    cluster.store().advanceClock(Duration.ofMinutes(61));
    node.runs().backfill(TRIGGER, from, FIRST_FIRING, true);
    gate.awaitRunning(1);
    awaitDueWork();
    gate.open();

    for (int runCount = 2; runCount <= 6; runCount++) {
      awaitSuccesses("j", runCount);
      waitUntilAsserted(() -> assertThat(clock.getActivity().isIdle()).isTrue());
      cluster.store().advanceClock(Duration.ofMinutes(61));
    }

    assertThat(cluster.runs("j").subList(1, 6)).extracting(Run::scheduled).isSorted();
  }

  @Test
  void aSignalToAShardedOccurrenceIsRefusedBeforeItsShardsStart() throws Exception {
    Belfry client = scheduler();
    UUID parent = addAndRun(client, THREE_SHARDS);

    assertRefused(
        BelfryException.Reason.CONFLICT,
        "runs as shards",
        () -> client.steps().sendSignal(parent, "approved", "true"));
  }

  @Test
  void aPendingRetryThatStaysUnshardedAcceptsASignal() throws Exception {
    failFirstAttemptAfterTransfer();
    Belfry node = node();
    UUID occurrence = addAndRun(node, JobOptions.NONE);
    long failed = awaitParents(FAILED).getFirst().id();
    node.addJob(job("j", THREE_SHARDS), true);
    node.cluster().setQueuePaused("default", true);
    node.runs().retry(failed);

    assertThat(node.sendSignal(occurrence, "approved", true))
        .isEqualTo(SignalReceipt.Status.ACCEPTED);
  }

  @Test
  void aPendingBackfillThatStaysShardedRefusesASignal() throws Exception {
    failShards(2);
    Belfry node = startDailyJob(THREE_SHARDS);
    UUID parent = awaitParents(FAILED).getFirst().occurrence();
    node.addJob(job("j", JobOptions.NONE), true);
    node.cluster().setQueuePaused("default", true);
    node.runs().backfill(TRIGGER, FIRST_FIRING, FIRST_FIRING, true);

    assertRefused(
        BelfryException.Reason.CONFLICT,
        "runs as shards",
        () -> node.steps().sendSignal(parent, "approved", "true"));
  }

  @Test
  void aSuspendedTimerGetsItsSignalAfterShardsAreAdded() throws Exception {
    TimerType.Handler<Long> handler =
        (_, run) -> run.awaitSignal("approved", Boolean.class, Duration.ofDays(1));
    Belfry node = node();
    node.handle(PAYOUT, handler);
    node.addTimer(PAYOUT.newTimer("a", 1L, now()));
    awaitTimer(node, "a", TimerState.SUSPENDED);
    node().handle(PAYOUT.withOptions(THREE_SHARDS), handler);

    node.sendSignal(PAYOUT, "a", "approved", true);

    assertThat(awaitTimer(node, "a", TimerState.FINISHED).outcome()).isEqualTo(SUCCEEDED);
  }
}
