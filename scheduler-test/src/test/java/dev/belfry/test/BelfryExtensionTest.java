package dev.belfry.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.BelfryJob;
import dev.belfry.RunContext;
import dev.belfry.SignalTimeoutException;
import dev.belfry.Timer;
import dev.belfry.TimerType;
import dev.belfry.model.Alert;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.trigger.BelfrySchedule;
import dev.belfry.trigger.BusinessCalendar;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.JobDetail;
import org.quartz.JobExecutionException;
import org.quartz.Trigger;

class BelfryExtensionTest {
  private static final Instant START = Instant.parse("2101-06-01T00:00:00Z");
  private static final Duration HOUR = Duration.ofHours(1);

  private static JobDetail createJob(String name, JobOptions options) {
    return BelfryJob.of(name, options).withIdentity(name).storeDurably().build();
  }

  private static Trigger createHourlyTrigger() {
    return newTrigger()
        .startAt(Date.from(START.plus(HOUR)))
        .withSchedule(BelfrySchedule.cron("0 0 * * * ?").inZone("UTC"))
        .build();
  }

  @Nested
  class InTheFuture {
    @RegisterExtension final BelfryExtension belfry = new BelfryExtension().startingAt(START);

    private final Clock clock = belfry.clock();
    private final List<String> executions = new CopyOnWriteArrayList<>();

    private void registerRecordingHandler(String handler) {
      belfry
          .scheduler()
          .handle(
              handler,
              context -> executions.add(handler + " " + Duration.between(START, clock.instant())));
    }

    @Test
    void anOrderedJobRunsItsDatesInOrderAndItsCalendarAlerts() throws Exception {
      belfry
          .scheduler()
          .handle(
              "accrue",
              context -> {
                RunContext run = RunContext.of(context);
                executions.add(run.businessDate().toString());
                if (executions.size() == 1) {
                  throw new JobExecutionException("Failing on purpose");
                }
              });
      belfry
          .scheduler()
          .addCalendar(
              "bank",
              new BusinessCalendar(ZoneOffset.UTC)
                  .weekend()
                  .lastCoveredDate(LocalDate.of(2101, 6, 3)),
              false,
              false);

      belfry
          .scheduler()
          .scheduleJob(
              createJob(
                  "accrue",
                  JobOptions.NONE.withOverlap(Overlap.ORDERED).withRetry(Retry.of(2, HOUR))),
              newTrigger()
                  .startAt(Date.from(START.plus(HOUR)))
                  .withSchedule(
                      BelfrySchedule.cron("0 0,30 23 * * ?").inZone("UTC").calendars("bank"))
                  .build());

      belfry.advance(Duration.ofDays(5));

      assertThat(executions).hasSize(7).isSorted().endsWith("2101-06-03");
      assertThat(belfry.scheduler().cluster().alerts(null, 10))
          .extracting(Alert::type)
          .containsExactlyInAnyOrder(Alert.Type.CALENDAR_EXPIRING, Alert.Type.TRIGGER_ERROR);
    }

    @Test
    void stopsAtTheEndOfASnoozeAndAtASignalsTimeout() {
      TimerType<String> type = TimerType.atLeastOnce("reminder", String.class);
      belfry
          .scheduler()
          .handle(
              type,
              (name, run) -> {
                run.executeStep("ask", () -> executions.add("ask " + name));
                run.snoozeOnce("delay", HOUR);
                try {
                  executions.add(run.awaitSignal("reply", String.class, HOUR));
                } catch (SignalTimeoutException e) {
                  executions.add(
                      "timeout after " + Duration.between(START, clock.instant()).toHours());
                }
              });
      belfry.scheduler().addTimer(type.newTimer("a", "a", START));
      belfry.runDue();
      belfry.scheduler().addTimer(type.newTimer("b", "b", START));

      belfry.advance(Duration.ofMinutes(90));
      belfry.scheduler().sendSignal(type, "a", "reply", "yes");
      belfry.runDue();
      assertThat(executions).containsExactly("ask a", "ask b", "yes");

      belfry.advance(HOUR);
      assertThat(executions).hasSize(4).endsWith("timeout after 2");
    }

    @RepeatedTest(2)
    void stopsAtEachDueTimeUpToTheTargetInAFreshCluster() throws Exception {
      registerRecordingHandler("tick");
      registerRecordingHandler("timer");
      belfry.scheduler().scheduleJob(createJob("tick", JobOptions.NONE), createHourlyTrigger());
      belfry.scheduler().addTimer(Timer.of("t", "timer", START.plus(Duration.ofMinutes(90))));

      belfry.advance(Duration.ofMinutes(59));
      assertThat(executions).isEmpty();
      belfry.advance(Duration.ofMinutes(61));

      assertThat(executions).containsExactly("tick PT1H", "timer PT1H30M", "tick PT2H");
      assertThat(clock.instant()).isEqualTo(START.plus(HOUR.multipliedBy(2)));
      assertThat(belfry.runs()).extracting(Run::outcome).hasSize(3).containsOnly(Outcome.SUCCEEDED);
    }

    @Test
    void waitsForShardsThatAreRetriedLaterAndForTheEndOfTheirParent() throws Exception {
      belfry
          .scheduler()
          .handle(
              "split",
              context -> {
                RunContext run = RunContext.of(context);
                if (run.shardIndex() == 2 && run.attempt() == 1) {
                  throw new JobExecutionException("Not yet");
                }
              });
      registerRecordingHandler("refresh");
      Retry retry = Retry.of(2, Duration.ofMinutes(10)).withJitter(0);
      belfry
          .scheduler()
          .scheduleJob(
              createJob("split", JobOptions.NONE.withShards(3).withRetry(retry)),
              createHourlyTrigger());
      belfry
          .scheduler()
          .addJob(
              createJob("refresh", JobOptions.NONE.withBroadcast(true).withAfter(Key.of("split"))),
              false);

      belfry.advance(Duration.ofMinutes(65));
      assertThat(executions).isEmpty();

      belfry.advance(Duration.ofMinutes(10));
      assertThat(executions).singleElement().asString().startsWith("refresh PT1H10M");
      assertThat(belfry.runs())
          .filteredOn(run -> run.shardCount() != null)
          .extracting(Run::outcome)
          .containsExactly(Outcome.SUCCEEDED, Outcome.SUCCEEDED);
    }

    @Test
    void waitsForRetriesThatFallDueAndForDependentJobs() throws Exception {
      belfry
          .scheduler()
          .handle(
              "flaky",
              context -> {
                if (RunContext.of(context).attempt() < 3) {
                  throw new JobExecutionException("Not yet");
                }
              });
      registerRecordingHandler("after");
      Retry retry = Retry.of(3, Duration.ofMinutes(10));
      belfry
          .scheduler()
          .scheduleJob(createJob("flaky", JobOptions.NONE.withRetry(retry)), createHourlyTrigger());
      belfry
          .scheduler()
          .addJob(createJob("after", JobOptions.NONE.withAfter(Key.of("flaky"))), false);

      belfry.advance(Duration.ofMinutes(75));
      assertThat(belfry.runs())
          .extracting(Run::outcome)
          .containsExactly(Outcome.FAILED, Outcome.FAILED);
      belfry.advance(Duration.ofMinutes(30));

      assertThat(belfry.runs(jobKey("flaky")))
          .last()
          .extracting(Run::outcome)
          .isEqualTo(Outcome.SUCCEEDED);
      assertThat(executions).singleElement().asString().startsWith("after PT1H3");
    }

    @Test
    void waitsForNonConcurrentRuns() throws Exception {
      registerRecordingHandler("single");
      belfry
          .scheduler()
          .addJob(createJob("single", JobOptions.NONE.withOverlap(Overlap.WAIT)), false);
      for (int i = 0; i < 5; i++) {
        belfry.scheduler().triggerJob(jobKey("single"));
      }

      belfry.runDue();

      assertThat(executions).hasSize(5).containsOnly("single PT0S");
    }

    @Test
    void skipsPausedJobsAndQueues() throws Exception {
      registerRecordingHandler("tick");
      belfry.scheduler().scheduleJob(createJob("tick", JobOptions.NONE), createHourlyTrigger());
      belfry.scheduler().pauseJob(jobKey("tick"));
      belfry
          .scheduler()
          .scheduleJob(
              createJob("queued", JobOptions.NONE.withQueue("held")), createHourlyTrigger());
      belfry.scheduler().cluster().setQueuePaused("held", true);

      belfry.advance(Duration.ofDays(1));

      assertThat(belfry.runs()).isEmpty();
    }

    @Test
    void aJumpCausesMisfires() throws Exception {
      registerRecordingHandler("tick");
      belfry.scheduler().scheduleJob(createJob("tick", JobOptions.NONE), createHourlyTrigger());

      belfry.jump(Duration.ofMinutes(330));

      assertThat(executions).containsExactly("tick PT5H30M");
      assertThat(belfry.runs()).extracting(Run::skippedCount).containsExactlyInAnyOrder(null, 4L);
    }

    @Test
    void failsWhenNothingCanRunAJob() throws Exception {
      belfry.scheduler().scheduleJob(createJob("unknown", JobOptions.NONE), createHourlyTrigger());

      assertThatThrownBy(() -> belfry.advance(HOUR))
          .isInstanceOf(AssertionError.class)
          .hasMessageStartingWith(
              "At 2101-06-01T01:00:00Z, nothing can run unknown: it is neither");
    }

    @Test
    void refusesToGoBackOrOutOfRange() {
      assertThatThrownBy(() -> belfry.advance(HOUR.negated()))
          .hasMessageContaining("cannot go back");
      assertThatThrownBy(() -> belfry.advance(Duration.ofDays(40_000)))
          .hasMessageContaining("1971 to 2199");
      assertThatThrownBy(() -> belfry.startingAt(START))
          .hasMessageContaining("before the test starts");
      assertThatThrownBy(() -> new BelfryExtension().scheduler())
          .hasMessageContaining("@RegisterExtension");
    }
  }

  @Nested
  class WithShortTimeout {
    @RegisterExtension
    final BelfryExtension belfry =
        new BelfryExtension().startingAt(START).patience(Duration.ofMillis(500));

    @Test
    void failsWhenAJobNeverEnds() throws Exception {
      CountDownLatch started = new CountDownLatch(1);
      belfry
          .scheduler()
          .handle(
              "stuck",
              context -> {
                started.countDown();
                while (!RunContext.of(context).shouldStop()) {
                  LockSupport.parkNanos(10_000_000);
                }
              });
      belfry.scheduler().addTimer(Timer.of("t", "stuck", START));
      assertThat(started.await(60, TimeUnit.SECONDS)).isTrue();

      assertThatThrownBy(belfry::runDue)
          .hasMessageContaining("job timers/stuck is still running after 500 ms");
    }

    @Test
    void failsWhenAQueueHasNoWorkers() throws Exception {
      belfry
          .scheduler()
          .scheduleJob(
              createJob("mail", JobOptions.NONE.withQueue("outbox")), createHourlyTrigger());

      assertThatThrownBy(() -> belfry.advance(HOUR))
          .hasMessageContaining("give queue outbox no workers");
    }

    @Test
    void failsInStandby() throws Exception {
      belfry.scheduler().standby();
      belfry.scheduler().scheduleJob(createJob("tick", JobOptions.NONE), createHourlyTrigger());

      assertThatThrownBy(() -> belfry.advance(HOUR)).hasMessageContaining("in standby");
    }
  }

  @Nested
  class ByDefault {
    private final Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);

    @RegisterExtension final BelfryExtension belfry = new BelfryExtension();

    @Test
    void startsInThePresent() {
      assertThat(belfry.now()).isBetween(before, Instant.now());
    }
  }
}
