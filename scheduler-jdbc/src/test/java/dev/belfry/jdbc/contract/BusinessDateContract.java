package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.BelfryException.Reason.CONFLICT;
import static dev.belfry.model.BelfryException.Reason.INVALID;
import static dev.belfry.model.BelfryException.Reason.NOT_FOUND;
import static dev.belfry.model.Outcome.FAILED;
import static dev.belfry.model.Outcome.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.NonRetryableException;
import dev.belfry.RunContext;
import dev.belfry.Timer;
import dev.belfry.jdbc.internal.dates.OccurrenceQueries;
import dev.belfry.jdbc.internal.store.StoreClock;
import dev.belfry.model.Alert;
import dev.belfry.model.DatedOccurrence;
import dev.belfry.model.DatedOccurrence.State;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.store.Runs;
import dev.belfry.time.Misfire;
import dev.belfry.trigger.BusinessCalendar;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.quartz.JobKey;
import org.quartz.SchedulerException;

/** Business dates, running a job for one, and the last date that a calendar covers. */
public abstract class BusinessDateContract extends Contract {
  private static final ZoneId SHANGHAI = ZoneId.of("Asia/Shanghai");
  private static final Key JOB = Key.of("j");
  private static final Key DEPENDENT = Key.of("down");

  /** 1 May 2026 is a Friday. */
  private static LocalDate may(int day) {
    return LocalDate.of(2026, 5, day);
  }

  private static BusinessCalendar createCalendar() {
    return new BusinessCalendar(SHANGHAI).holidays(may(1));
  }

  /** A job that runs at midnight in Shanghai on working days from 4 May, and its dependent. */
  private Belfry startDaily(BusinessCalendar calendar, JobOptions options, Misfire misfire)
      throws SchedulerException {
    Belfry node = node();
    node.addCalendar("bank", calendar, false, false);
    node.addJob(job("j", options), false);
    node.addJob(job("down", JobOptions.NONE.withAfter(JOB)), false);
    node.scheduleJob(
        trigger("t", "j")
            .startAt(Date.from(at("2026-05-04T00:00+08:00")))
            .withSchedule(cron("@daily", misfire).inZone(SHANGHAI).calendars("bank"))
            .build());
    return node;
  }

  private List<String> listDates(String job) {
    return getStarts(job).stream()
        .map(RunContext::of)
        .map(run -> run.previousBusinessDate() + " " + run.businessDate())
        .toList();
  }

  private List<State> listStates(Key job, int from, int to) {
    return new OccurrenceQueries(cluster.store().database(), cluster.store().tables())
        .list(List.of(job), may(from), may(to)).occurrences().get(job).stream()
            .map(DatedOccurrence::state)
            .toList();
  }

  @Test
  void everyAttemptAndTheDependentGetTheDatesOfTheFirstAttempt() throws Exception {
    setClock("2026-05-04T01:00+08:00");
    scripts.put("j", Scripted.FAILING);
    Belfry node =
        startDaily(
            createCalendar(),
            JobOptions.NONE.withRetry(Retry.of(2, Duration.ofMinutes(10))),
            Misfire.FIRE_ALL);
    cluster.awaitOutcomes("j", FAILED);
    node.addCalendar("bank", new BusinessCalendar(SHANGHAI), true, true);
    setClock("2026-05-04T02:00+08:00");
    long exhausted = cluster.awaitOutcomes("j", FAILED, FAILED).getLast().id();
    scripts.put(
        "j",
        _ -> {
          throw new NonRetryableException("Failing on purpose");
        });
    node.runs().retry(exhausted);
    node.runs()
        .settle(cluster.awaitOutcomes("j", FAILED, FAILED, FAILED).getLast().id(), SUCCEEDED, null);

    assertThat(awaitSuccesses("down", 1).getFirst().businessDate()).isEqualTo(may(4));
    assertThat(cluster.runs("j")).extracting(Run::businessDate).containsOnly(may(4));
    assertThat(listDates("j")).hasSize(3).containsOnly("2026-04-30 2026-05-04");
    assertThat(listDates("down")).containsExactly("2026-04-30 2026-05-04");
  }

  @Test
  void aDependentsRunForADateWaitsInsteadOfBeingSkipped() throws Exception {
    setClock("2026-05-03T01:00+08:00");
    Belfry node = startDaily(createCalendar(), JobOptions.NONE, Misfire.FIRE_ALL);
    node.addJob(job("down", JobOptions.NONE.withAfter(JOB).withOverlap(Overlap.SKIP)), true);
    Gate gate = gate("down");
    node.runs().runNow(DEPENDENT, "{}");
    gate.awaitRunning(1);
    node.runs().runForDate(DEPENDENT, LocalDate.of(2026, 4, 30), true);
    awaitDueWork();
    gate.open();
    assertThat(awaitSuccesses("down", 2).getLast().businessDate()).isEqualTo("2026-04-30");
  }

  @Test
  void earlierTimersDoNotHideAJobsTrigger() throws Exception {
    setClock("2026-05-03T01:00+08:00");
    Belfry node = startDaily(createCalendar(), JobOptions.NONE, Misfire.FIRE_ALL);
    node.addTimers(
        IntStream.range(0, 1_100)
            .mapToObj(i -> Timer.forJob("t" + i, JobKey.jobKey("j"), at("2026-05-03T12:00+08:00")))
            .toList());
    node.runs().runNow(JOB, "{}");
    awaitSuccesses("j", 1);
    assertThat(listDates("j")).containsExactly("2026-04-30 2026-05-03");
  }

  @Test
  void aRunByHandGetsTodaysDateInTheZoneOfItsUpstreamTrigger() throws Exception {
    setClock("2026-05-03T01:00+08:00");
    startDaily(createCalendar(), JobOptions.NONE, Misfire.FIRE_ALL).runs().runNow(DEPENDENT, "{}");

    awaitSuccesses("down", 1);
    assertThat(listDates("down")).containsExactly("2026-04-30 2026-05-03");
  }

  @Test
  void aRunForADateHasThatDatesOccurrenceAndRepeatsASuccessOnlyIfForced() throws Exception {
    setClock("2026-05-04T01:00+08:00");
    scripts.put("j", Scripted.FAILING);
    Belfry node = startDaily(createCalendar(), JobOptions.NONE, Misfire.FIRE_ALL);
    Runs runs = node.runs();
    UUID occurrence = cluster.awaitOutcomes("j", FAILED).getFirst().occurrence();
    assertRefused(CONFLICT, "needs j to succeed", () -> runs.runForDate(DEPENDENT, may(4), false));

    Gate gate = gate("j");
    assertThat(runs.runForDate(JOB, may(4), false)).containsExactly(occurrence);
    assertRefused(CONFLICT, "is in progress", () -> runs.runForDate(JOB, may(4), true));
    gate.open();
    UUID dependent = awaitSuccesses("down", 1).getFirst().occurrence();
    assertRefused(CONFLICT, "has succeeded already", () -> runs.runForDate(JOB, may(4), false));
    assertRefused(
        CONFLICT, "has succeeded already", () -> runs.runForDate(DEPENDENT, may(4), false));

    node.pauseJob(jobKey("j"));
    assertThat(runs.runForDate(JOB, may(4), true)).containsExactly(occurrence);
    assertThat(runs.runForDate(DEPENDENT, may(4), true)).containsExactly(dependent);
    assertThat(cluster.awaitOutcomes("j", FAILED, SUCCEEDED, SUCCEEDED))
        .extracting(Run::attempt)
        .containsExactly(1, 2, 3);
    awaitSuccesses("down", 2);
    assertThat(listDates("down")).containsOnly("2026-04-30 2026-05-04");
  }

  @Test
  void aRunForADateRefusesHolidaysTheFutureAndWhatHistoryDoesNotReach() throws Exception {
    setClock("2026-05-03T12:00+08:00");
    Belfry node = startDaily(createCalendar(), JobOptions.NONE, Misfire.FIRE_ALL);
    Runs runs = node.runs();
    node.addJob(job("unscheduled"), false);
    LocalDate old = LocalDate.of(2026, 3, 2);

    assertRefused(INVALID, "no occurrence on 2026-05-01", () -> runs.runForDate(JOB, may(1), true));
    assertRefused(CONFLICT, "still ahead", () -> runs.runForDate(JOB, may(4), true));
    assertRefused(CONFLICT, "could run twice", () -> runs.runForDate(JOB, old, false));
    assertRefused(
        INVALID,
        "needs a recurring trigger",
        () -> runs.runForDate(Key.of("unscheduled"), old, true));
    assertRefused(NOT_FOUND, "absent", () -> runs.runForDate(Key.of("absent"), old, true));

    runs.runForDate(DEPENDENT, old, true);
    awaitSuccesses("down", 1);
    runs.runForDate(JOB, old, true);
    awaitSuccesses("j", 1);
    awaitDueWork();
    assertThat(listDates("down")).containsExactly("2026-02-27 2026-03-02");
  }

  @Test
  void aDateThatSucceededUnderAFormerScheduleCountsAsSucceeded() throws Exception {
    setClock("2026-05-04T12:00+08:00");
    Belfry node = startDaily(createCalendar(), JobOptions.NONE, Misfire.FIRE_ALL);
    awaitSuccesses("down", 1);
    node.rescheduleJob(
        triggerKey("t"),
        trigger("t", "j")
            .withSchedule(cron("0 2 * * *", Misfire.FIRE_ALL).inZone(SHANGHAI))
            .build());

    assertRefused(
        CONFLICT, "has succeeded already", () -> node.runs().runForDate(JOB, may(4), false));
    assertRefused(
        CONFLICT, "has succeeded already", () -> node.runs().runForDate(DEPENDENT, may(4), false));
  }

  @Test
  void theStatesOfARangeOfDatesIncludeSkippedAndMissingOnes() throws Exception {
    setClock("2026-05-06T12:00+08:00");
    Belfry node = startDaily(createCalendar(), JobOptions.NONE, Misfire.FIRE_ONCE);
    awaitSuccesses("down", 1);

    assertThat(listStates(JOB, 1, 10))
        .containsExactly(
            State.SUCCEEDED, State.SKIPPED, State.SKIPPED, State.SCHEDULED, State.SCHEDULED);
    assertThat(listStates(DEPENDENT, 4, 7))
        .containsExactly(State.SUCCEEDED, State.WAITING, State.MISSING, State.SCHEDULED);
    assertThat(listStates(JOB, 6, 6)).containsExactly(State.SKIPPED);

    scripts.put("j", Scripted.FAILING);
    node.runs().runForDate(JOB, may(6), false);
    waitUntilAsserted(
        () -> assertThat(listStates(JOB, 6, 6)).containsExactly(State.AWAITS_OPERATOR));
    scripts.remove("j");
    node.runs().runForDate(JOB, may(6), false);
    awaitSuccesses("down", 2);
    assertThat(listStates(JOB, 5, 6)).containsExactly(State.SKIPPED, State.SUCCEEDED);
  }

  @Test
  void aTriggerStopsAtTheLastCoveredDateAndLosesNothingWhenThatIsExtended() throws Exception {
    setClock("2026-05-04T12:00+08:00");
    Belfry node =
        startDaily(
            createCalendar().lastCoveredDate(may(4)),
            JobOptions.NONE.withOverlap(Overlap.WAIT),
            Misfire.FIRE_ONCE);
    awaitSuccesses("j", 1);
    setClock("2026-05-11T12:00+08:00");
    waitUntilAsserted(() ->
        assertThat(node.catalog().trigger(Key.of("t")).orElseThrow().problem())
            .contains("calendar 'bank', 2026-05-04"));
    assertThat(((BusinessCalendar) node.getCalendar("bank")).getLastCoveredDate())
        .isEqualTo(may(4));

    node.addCalendar(
        "bank",
        createCalendar().holidays(may(5), may(8)).workdays(may(9)).lastCoveredDate(may(31)),
        true,
        true);

    awaitSuccesses("j", 5);
    assertThat(listDates("j"))
        .containsExactly(
            "2026-04-30 2026-05-04",
            "2026-05-04 2026-05-06",
            "2026-05-06 2026-05-07",
            "2026-05-07 2026-05-09",
            "2026-05-09 2026-05-11");
    assertThat(getNextFireTime(node, "t")).isEqualTo(at("2026-05-12T00:00+08:00"));
  }

  @Test
  void aCalendarAlertsOnceThirtyDaysBeforeItsLastCoveredDate() throws Exception {
    Belfry client = scheduler();
    client.addCalendar("bank", createCalendar().lastCoveredDate(may(31)), false, false);
    StoreClock clock = new StoreClock(cluster.store());
    setClock("2026-04-30T23:00+08:00");
    clock.runPeriodicChecks();
    assertThat(client.cluster().alerts(null, 10)).isEmpty();

    setClock("2026-05-01T00:00+08:00");
    clock.runPeriodicChecks();
    clock.runPeriodicChecks();

    assertThat(client.cluster().alerts(null, 10))
        .extracting(Alert::type, Alert::count)
        .containsExactly(tuple(Alert.Type.CALENDAR_EXPIRING, 1L));
  }

  @Test
  void aForcedRunRepeatsTheStepsOfEveryShardAndShardsAreOneOccurrence() throws Exception {
    setClock("2026-05-04T01:00+08:00");
    List<String> steps = new CopyOnWriteArrayList<>();
    scripts.put(
        "j",
        context -> {
          RunContext run = RunContext.of(context);
          run.executeStep(
              "post",
              () -> {
                steps.add(run.businessDate() + " " + run.shardIndex());
              });
        });
    Belfry node = startDaily(createCalendar(), JobOptions.NONE.withShards(2), Misfire.FIRE_ALL);
    awaitSuccesses("down", 1);
    assertThat(listStates(JOB, 4, 4)).containsExactly(State.SUCCEEDED);

    node.runs().runForDate(JOB, may(4), true);

    awaitSuccesses("j", 6);
    assertThat(steps)
        .containsExactlyInAnyOrder("2026-05-04 0", "2026-05-04 1", "2026-05-04 0", "2026-05-04 1");
  }
}
