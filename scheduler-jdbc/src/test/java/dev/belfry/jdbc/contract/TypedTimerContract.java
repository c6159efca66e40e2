package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.BelfryException.Reason.EXISTS;
import static dev.belfry.model.TimerState.ABSENT;
import static dev.belfry.model.TimerState.CANCELLED;
import static dev.belfry.model.TimerState.FINISHED;
import static dev.belfry.model.TimerState.PENDING;
import static dev.belfry.model.TimerState.RETRYING;
import static dev.belfry.model.TimerState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.Timer;
import dev.belfry.TimerStatus;
import dev.belfry.TimerType;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Retry;
import dev.belfry.model.RunQuery;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerChange;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TimerQuery;
import dev.belfry.model.TimerState;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.quartz.JobExecutionContext;

/** Timers with a type, and the calls that find, reschedule and cancel a timer by its key. */
public abstract class TypedTimerContract extends Contract {
  record Payout(long id, BigDecimal amount) {}

  private static final Payout PAYLOAD = new Payout(1L << 40, new BigDecimal("10.10"));
  private static final TimerType<Payout> PAYOUT = TimerType.atMostOnce("payout", Payout.class);
  private static final TimerType<Payout> UNIQUE_PAYOUT = PAYOUT.withUniqueKeys();
  private static final TimerType<Long> EXPIRY = TimerType.atLeastOnce("expiry", Long.class);
  private static final Key PAYOUT_JOB = new Key(Timer.GROUP, "payout");
  private static final Instant LATER = Instant.parse("2090-01-01T00:00:00Z");

  private final List<Object> payloads = new CopyOnWriteArrayList<>();

  private static TimerStatus<Payout> awaitState(Belfry belfry, String key, TimerState expected) {
    waitUntilAsserted(() -> assertThat(belfry.findTimer(PAYOUT, key).state()).isEqualTo(expected));
    return belfry.findTimer(PAYOUT, key);
  }

  private static void assertStatus(TimerStatus<Payout> status, boolean changed, TimerState state) {
    assertThat(status.state()).isEqualTo(state);
    assertThat(status.changed()).isEqualTo(changed);
    assertThat(status.payload()).contains(PAYLOAD);
  }

  /** Returns the gate at which each run of {@code type} waits. */
  private Gate handleWithGate(Belfry node, TimerType<Payout> type) {
    Gate gate = new Gate();
    node.handle(type, (_, run) -> gate.execute((JobExecutionContext) run));
    return gate;
  }

  @Test
  void eachTypeHasItsOwnKeysAndItsHandlerGetsThePayload() throws Exception {
    Belfry node = node();
    node.handle(PAYOUT, (payout, _) -> payloads.add(payout));
    node.handle(EXPIRY, (order, _) -> payloads.add(order));
    node.handle("plain", _ -> payloads.add("plain"));

    scheduler()
        .addTimers(
            List.of(
                PAYOUT.newTimer("17", PAYLOAD, now()),
                EXPIRY.newTimer("17", 17L, now()),
                Timer.of("17", "plain", now()).with("order", "o-1")));

    waitUntilAsserted(() ->
        assertThat(node.timers().search(TimerQuery.ALL))
            .extracting(StoredTimer::type, StoredTimer::outcome, StoredTimer::data)
            .containsExactly(
                tuple(null, Outcome.SUCCEEDED, "{\"order\":\"o-1\"}"),
                tuple("expiry", Outcome.SUCCEEDED, "{\"@value\":17}"),
                tuple("payout", Outcome.SUCCEEDED, "{\"id\":1099511627776,\"amount\":10.10}")));
    assertThat(payloads).containsExactlyInAnyOrder(PAYLOAD, 17L, "plain");
  }

  @Test
  void aRescheduledTimerKeepsItsOccurrenceAndIsFoundUntilRetentionDeletesIt() throws Exception {
    Belfry node = node();
    Gate gate = handleWithGate(node, PAYOUT);
    assertThat(node.findTimer(PAYOUT, "a/b?").state()).isEqualTo(ABSENT);
    assertThat(node.rescheduleTimer(PAYOUT, "a/b?", LATER).state()).isEqualTo(ABSENT);
    node.addTimer(PAYOUT.newTimer("a/b?", PAYLOAD, LATER));
    TimerStatus<Payout> added = node.findTimer(PAYOUT, "a/b?");
    assertStatus(added, false, PENDING);
    assertThat(added.due()).contains(LATER);

    Instant due = now();
    TimerStatus<Payout> moved = node.rescheduleTimer(PAYOUT, "a/b?", due);
    assertStatus(moved, true, PENDING);
    assertThat(moved.due()).contains(due);
    gate.awaitRunning(1);
    assertStatus(node.rescheduleTimer(PAYOUT, "a/b?", LATER), false, RUNNING);
    assertStatus(node.cancelTimer(PAYOUT, "a/b?"), false, RUNNING);
    gate.open();

    assertThat(awaitState(node, "a/b?", FINISHED).outcome()).contains(Outcome.SUCCEEDED);
    assertStatus(node.cancelTimer(PAYOUT, "a/b?"), false, FINISHED);
    assertStatus(node.rescheduleTimer(PAYOUT, "a/b?", LATER), false, FINISHED);
    assertThat(node.runs().list(RunQuery.ALL))
        .singleElement()
        .matches(run -> run.occurrence().equals(added.details().orElseThrow().occurrence()));

    cluster.store().advanceClock(Duration.ofDays(31));
    cluster.store().applyRetention();
    assertThat(node.findTimer(PAYOUT, "a/b?").state()).isEqualTo(ABSENT);
  }

  @Test
  void aCancelledTimerIsFoundWithItsPayloadAndItsKeyNamesTheLatestTimer() throws Exception {
    Belfry client = scheduler();
    client.addTimer(PAYOUT.newTimer("a", PAYLOAD, LATER));
    UUID occurrence = client.findTimer(PAYOUT, "a").details().orElseThrow().occurrence();

    TimerStatus<Payout> cancelled = client.cancelTimer(PAYOUT, "a");

    assertStatus(cancelled, true, CANCELLED);
    assertThat(cancelled.details().orElseThrow().occurrence()).isEqualTo(occurrence);
    assertThat(client.findTimer(PAYOUT, "a").details()).isEqualTo(cancelled.details());
    assertStatus(client.cancelTimer(PAYOUT, "a"), false, CANCELLED);
    assertThat(client.cancelTimer(EXPIRY, "a").state()).isEqualTo(ABSENT);

    client.addTimer(PAYOUT.newTimer("a", new Payout(2, BigDecimal.ONE), LATER));
    client.pauseJob(PAYOUT.jobKey());
    StoredTimer second = client.rescheduleTimer(PAYOUT, "a", now()).details().orElseThrow();
    assertThat(second.paused()).isTrue();
    assertThat(second.run()).isNull();
    assertThat(
            client
                .timers()
                .cancel(List.of(PAYOUT.timerKey("a"), PAYOUT.timerKey("a"), PAYOUT.timerKey("b"))))
        .extracting(TimerChange::changed, TimerChange::state)
        .containsExactly(tuple(true, CANCELLED), tuple(false, CANCELLED), tuple(false, ABSENT));
    assertThat(client.findTimer(PAYOUT, "a").payload()).contains(new Payout(2, BigDecimal.ONE));
  }

  @Test
  void aRetryingTimerCanBeRescheduledAndCancelledAlsoAfterAnOperatorsRetry() throws Exception {
    Belfry node = node();
    node.handle(
        PAYOUT.withOptions(JobOptions.NONE.withRetry(Retry.of(2, Duration.ofHours(1)))),
        (_, _) -> {
          throw new IOException("The bank is down");
        });
    node.addTimers(
        List.of(PAYOUT.newTimer("a", PAYLOAD, now()), PAYOUT.newTimer("b", PAYLOAD, now())));
    assertStatus(awaitState(node, "a", RETRYING), false, RETRYING);
    awaitState(node, "b", RETRYING);

    assertStatus(node.cancelTimer(PAYOUT, "b"), true, CANCELLED);
    assertStatus(node.rescheduleTimer(PAYOUT, "a", now()), true, RETRYING);
    StoredTimer failed = awaitState(node, "a", FINISHED).details().orElseThrow();
    assertThat(failed)
        .extracting(StoredTimer::outcome, StoredTimer::attempt, StoredTimer::awaitsOperator)
        .containsExactly(Outcome.FAILED, 2, true);

    node.runs().retry(failed.run());
    waitUntilAsserted(() ->
        assertThat(node.findTimer(PAYOUT, "a").details().orElseThrow().attempt()).isEqualTo(4));
    assertStatus(node.rescheduleTimer(PAYOUT, "a", LATER), true, RETRYING);
    assertStatus(node.cancelTimer(PAYOUT, "a"), true, CANCELLED);
    assertThat(node.runs().waiting(PAYOUT_JOB)).isEmpty();
  }

  @Test
  void anAtMostOnceTimerWhoseNodeIsLostAwaitsAnOperatorBeyondRetention() throws Exception {
    Belfry node = node();
    Gate gate = handleWithGate(node, UNIQUE_PAYOUT);
    node.addTimer(UNIQUE_PAYOUT.newTimer("a", PAYLOAD, now()));
    gate.awaitRunning(1);
    node.drain(Duration.ofMillis(1));
    Belfry client = scheduler();
    assertThat(awaitState(client, "a", FINISHED).outcome()).contains(Outcome.UNKNOWN);

    cluster.store().advanceClock(Duration.ofDays(31));
    cluster.store().applyRetention();

    TimerStatus<Payout> unknown = client.findTimer(PAYOUT, "a");
    assertStatus(unknown, false, FINISHED);
    assertThat(client.timers().search(TimerQuery.ALL))
        .containsExactly(unknown.details().orElseThrow());
    assertRefused(
        EXISTS, "unique", () -> client.addTimer(UNIQUE_PAYOUT.newTimer("a", PAYLOAD, LATER)));
    client
        .runs()
        .settle(unknown.details().orElseThrow().run(), Outcome.SUCCEEDED, "The bank has it");
    assertThat(client.findTimer(PAYOUT, "a").outcome()).contains(Outcome.SUCCEEDED);
  }

  @Test
  void searchPagesThroughPendingAndEndedTimersByThePrefixOfTheirKeys() throws Exception {
    Belfry client = scheduler();
    List<Timer> timers = new ArrayList<>();
    for (String key : List.of("a", "order%1", "order%2", "order-3", "z")) {
      timers.add(Timer.of(key, "plain", LATER));
      timers.add(EXPIRY.newTimer(key, 1L, LATER));
    }
    timers.add(PAYOUT.newTimer("order%", PAYLOAD, LATER));
    client.addTimers(timers);
    client.scheduleJob(
        job("j"), tomorrow("t", "j").withIdentity("order%", "timers-of-mine").build());
    client.cancelTimer("order%2");
    client.cancelTimer(EXPIRY, "order%1");

    TimerQuery query = TimerQuery.ALL.withPrefix("order%");
    List<StoredTimer> all = client.timers().search(query);

    assertThat(all)
        .extracting(StoredTimer::type, StoredTimer::key, StoredTimer::state)
        .containsExactly(
            tuple(null, "order%1", PENDING),
            tuple(null, "order%2", CANCELLED),
            tuple("expiry", "order%1", CANCELLED),
            tuple("expiry", "order%2", PENDING),
            tuple("payout", "order%", PENDING));
    assertThat(client.timers().search(query.page(new TimerKey(null, "order%1"), 2)))
        .isEqualTo(all.subList(1, 3));
    assertThat(client.timers().search(query.withType("expiry"))).isEqualTo(all.subList(2, 4));
    assertThat(client.timers().search(TimerQuery.ALL)).hasSize(timers.size());
  }

  @Test
  void aUniqueKeyIsRefusedInEveryStateUntilRetentionDeletesItsHistory() throws Exception {
    Belfry node = node();
    Gate gate = handleWithGate(node, UNIQUE_PAYOUT);
    List<String> keys = List.of("running", "unscheduled", "cancelled");
    node.addTimers(
        keys.stream()
            .map(key -> PAYOUT.newTimer(key, PAYLOAD, key.equals("cancelled") ? LATER : now()))
            .toList());
    node.replaceTimer(PAYOUT.newTimer("cancelled", PAYLOAD, LATER.plusSeconds(1)));
    node.cancelTimer(PAYOUT, "cancelled");
    gate.awaitRunning(2);
    node.unscheduleJob(triggerKey("unscheduled", "timers:payout"));
    assertStatus(node.findTimer(PAYOUT, "unscheduled"), false, RUNNING);
    Runnable assertAllRefused =
        () -> {
          for (String key : keys) {
            // The stored job asks for unique keys, though this caller's type does not.
            Timer again = PAYOUT.newTimer(key, PAYLOAD, LATER);
            assertRefused(
                EXISTS,
                key,
                () -> node.addTimers(List.of(PAYOUT.newTimer("free", PAYLOAD, LATER), again)));
            assertRefused(EXISTS, key, () -> node.replaceTimer(again));
          }
        };

    assertAllRefused.run();
    gate.open();
    awaitState(node, "running", FINISHED);
    awaitState(node, "unscheduled", FINISHED);
    assertAllRefused.run();

    assertThat(node.findTimer(PAYOUT, "free").state()).isEqualTo(ABSENT);
    cluster.store().advanceClock(Duration.ofDays(31));
    cluster.store().applyRetention();
    node.addTimers(keys.stream().map(key -> PAYOUT.newTimer(key, PAYLOAD, LATER)).toList());
  }

  @Test
  void addsThatRaceTheRunOfAUniqueKeyNeverRunItAgain() throws Exception {
    Belfry node = node();
    node.handle(UNIQUE_PAYOUT, (payout, _) -> payloads.add(payout.id()));
    Callable<Integer> addUntilEachHasRun =
        () -> {
          int addedCount = 0;
          for (long id = 0; id < 5; id++) {
            do {
              try {
                node.addTimer(
                    UNIQUE_PAYOUT.newTimer(
                        "p" + id, new Payout(id, BigDecimal.ONE), Instant.EPOCH));
                addedCount++;
              } catch (BelfryException e) {
                assertThat(e.reason()).isEqualTo(EXISTS);
              }
            } while (node.findTimer(PAYOUT, "p" + id).state() != FINISHED);
          }
          return addedCount;
        };

    List<Integer> addedCounts = callConcurrently(Collections.nCopies(3, addUntilEachHasRun));

    assertThat(addedCounts.stream().mapToInt(count -> count).sum()).isEqualTo(5);
    assertThat(payloads).containsExactly(0L, 1L, 2L, 3L, 4L);
  }

  @Test
  void aDeclarationThatDiffersChangesATypesOptionsButOnlyAnEditTurnsRecoveryOn() throws Exception {
    Belfry client = scheduler();
    TimerType<Payout> next =
        TimerType.atLeastOnce("payout", Payout.class)
            .withOptions(JobOptions.NONE.withQueue("bank"));
    Callable<JobSpec> stored =
        () -> client.catalog().job(PAYOUT_JOB).orElseThrow().definition().spec();
    client.addTimer(PAYOUT.newTimer("a", PAYLOAD, now()));

    client.addTimer(next.newTimer("b", PAYLOAD, now()));
    assertThat(stored.call()).isEqualTo(PAYOUT.spec());
    client.declareTimerType(next);
    client.addTimer(PAYOUT.newTimer("c", PAYLOAD, now()));
    assertThat(stored.call()).isEqualTo(PAYOUT.withOptions(next.spec().options()).spec());

    JobOptions edited = JobOptions.NONE.withQueue("bank").withTimeout(Duration.ofMinutes(5));
    client.addJob(
        BelfryJob.of("payout", edited).withIdentity(PAYOUT.jobKey()).storeDurably().build(), true);
    Belfry restarted = node(settings().workers(0).queue("bank", 1));
    restarted.handle(next, (payout, _) -> payloads.add(payout));
    assertThat(stored.call().options()).isEqualTo(edited);
    waitUntilAsserted(() -> assertThat(payloads).hasSize(3));
    assertThat(stored.call().recover()).isFalse();

    client.addJob(
        BelfryJob.of("payout", edited)
            .withIdentity(PAYOUT.jobKey())
            .storeDurably()
            .requestRecovery()
            .build(),
        true);
    client.declareTimerType(next);
    assertThat(stored.call().recover()).isTrue();
    client.declareTimerType(PAYOUT);
    assertThat(stored.call()).isEqualTo(PAYOUT.spec());

    client.addTimer(UNIQUE_PAYOUT.newTimer("d", PAYLOAD, LATER));
    client.cancelTimer(PAYOUT, "d");
    assertRefused(
        EXISTS, "unique", () -> client.addTimer(UNIQUE_PAYOUT.newTimer("d", PAYLOAD, LATER)));
  }

  @Test
  void aManualRunWithoutAPayloadFailsWithoutCallingTheHandler() throws Exception {
    Belfry node = node();
    node.handle(PAYOUT, (payout, _) -> payloads.add(payout));

    node.runs().runNow(PAYOUT_JOB, "{}");

    waitUntilAsserted(() ->
        assertThat(node.runs().list(RunQuery.ALL.withOutcome(Outcome.FAILED)))
            .singleElement()
            .matches(run -> run.error().contains("needs a payload")));
    assertThat(payloads).isEmpty();
  }
}
