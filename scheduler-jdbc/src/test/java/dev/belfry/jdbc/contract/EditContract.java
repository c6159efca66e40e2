package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static java.time.DayOfWeek.SATURDAY;
import static java.time.DayOfWeek.SUNDAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.quartz.CalendarIntervalScheduleBuilder.calendarIntervalSchedule;
import static org.quartz.DailyTimeIntervalScheduleBuilder.dailyTimeIntervalSchedule;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.repeatHourlyForTotalCount;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.time.Misfire;
import dev.belfry.time.OnExcluded;
import dev.belfry.trigger.BelfrySchedule;
import dev.belfry.trigger.BusinessCalendar;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.JobBuilder;
import org.quartz.ScheduleBuilder;
import org.quartz.SchedulerException;
import org.quartz.Trigger;

/** An edited trigger neither repeats nor loses an occurrence. 1 May 2026 is a Friday. */
public abstract class EditContract extends Contract {
  private static final Duration ONE_MILLISECOND = Duration.ofMillis(1);

  private static Instant may(int day, int hour) {
    return at("2026-05-01T00:00Z").plus(Duration.ofDays(day - 1L).plusHours(hour));
  }

  private void setClock(int day, int hour) {
    setClock(may(day, hour).toString());
  }

  private Trigger from(Instant start, String name, ScheduleBuilder<?> schedule) {
    return trigger(name, "j").startAt(Date.from(start)).withSchedule(schedule).build();
  }

  private static void declare(Belfry scheduler, Trigger... triggers) {
    scheduler.declare("file", Map.of(job("j"), Set.of(triggers)));
  }

  private static BelfrySchedule<?> moving(String expression, OnExcluded rule) {
    return cron(expression, Misfire.FIRE_ALL).calendars("bank").onExcluded(rule);
  }

  private Belfry nodeWithWeekends() throws SchedulerException {
    Belfry node = node();
    node.addCalendar(
        "bank", new BusinessCalendar(ZoneOffset.UTC).weekend(SATURDAY, SUNDAY), false, false);
    return node;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void undoingAnEditRepeatsNothing(boolean throughQuartz) throws Exception {
    setClock(3, 12);
    Belfry node = node();
    Trigger daily = from(may(1, 0), "t", cron("@daily", Misfire.FIRE_ALL));
    declare(node, daily);
    awaitSuccesses("j", 3);

    Trigger later = from(may(9, 0), "t", cron("0 1 * * *", Misfire.FIRE_ALL));
    if (throughQuartz) {
      node.rescheduleJob(triggerKey("t"), later);
    } else {
      declare(node, later);
    }
    // An unchanged declaration would leave the reschedule alone.
    declare(node, daily.getTriggerBuilder().withDescription("again").build());

    assertThat(getNextFireTime(node, "t")).isEqualTo(may(4, 0));
    awaitDueWork();
    assertThat(getStarts("j")).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0 0 1 5 *", "0 0 1 6 *"})
  void aRareScheduleThatBecomesFrequentGoesOnFromNow(String rare) throws Exception {
    setClock(20, 12);
    Belfry node = node();
    declare(node, from(may(1, 0), "rare", cron(rare, Misfire.FIRE_ALL)));
    awaitDueWork();

    declare(node, from(may(1, 0), "frequent", cron("0 1 * * *", Misfire.FIRE_ALL)));

    assertThat(getNextFireTime(node, "frequent")).isEqualTo(may(21, 1));
  }

  @Test
  void aTriggerThatIsAddedBesideAnotherCatchesUpFromItsOwnStart() throws Exception {
    setClock(3, 13);
    Belfry node = node();
    Trigger night = from(may(1, 0), "night", cron("@daily", Misfire.FIRE_ALL));
    declare(node, night);
    awaitSuccesses("j", 3);

    declare(node, night, from(may(2, 0), "noon", cron("0 12 * * *", Misfire.FIRE_ALL)));

    assertThat(awaitSuccesses("j", 5)).extracting(Run::scheduled).contains(may(2, 12), may(3, 12));
  }

  @Test
  void addingJitterKeepsTheCount() throws Exception {
    setClock("2026-05-01T01:30Z");
    Belfry node = node();
    BelfrySchedule<?> thrice =
        BelfrySchedule.of(repeatHourlyForTotalCount(3)).misfire(Misfire.FIRE_ALL);
    declare(node, from(may(1, 0), "t", thrice));
    awaitSuccesses("j", 2);

    declare(node, from(now(), "t", thrice.jitter(ONE_MILLISECOND)));
    setClock(2, 0);

    assertThat(awaitSuccesses("j", 3)).last().extracting(Run::scheduled).isEqualTo(may(1, 2));
    assertThat(getTriggerState(node, "t")).isEqualTo(Trigger.TriggerState.COMPLETE);
  }

  @Test
  void addingAnEndKeepsTheLastDayOfTheMonth() throws Exception {
    setClock("2026-02-10T00:00Z");
    Belfry node = node();
    BelfrySchedule<?> monthly =
        BelfrySchedule.of(calendarIntervalSchedule().withIntervalInMonths(1))
            .inZone(ZoneOffset.UTC);
    declare(node, from(at("2026-01-31T09:00Z"), "t", monthly));
    awaitSuccesses("j", 1);

    declare(node, trigger("t", "j").withSchedule(monthly).endAt(Date.from(may(1, 0))).build());
    setClock("2026-02-28T09:00Z");

    awaitSuccesses("j", 2);
    assertThat(getNextFireTime(node, "t")).isEqualTo(at("2026-03-31T09:00Z"));
  }

  @Test
  void anEditAtTheWeekendKeepsWhatWasMovedToMonday() throws Exception {
    setClock(1, 0);
    Belfry node = nodeWithWeekends();
    declare(node, from(may(1, 0), "t", moving("@daily", OnExcluded.NEXT)));
    awaitSuccesses("j", 1);
    setClock(3, 12);

    declare(node, from(now(), "t", moving("@daily", OnExcluded.NEXT).jitter(ONE_MILLISECOND)));
    setClock(4, 1);

    awaitDueWork();
    waitUntilAsserted(() ->
        assertThat(cluster.runs("j"))
            .filteredOn(run -> run.outcome() == Outcome.SUCCEEDED)
            .extracting(Run::scheduled)
            .containsExactlyInAnyOrder(may(1, 0), may(2, 0), may(3, 0), may(4, 0)));
  }

  @Test
  void allThatARemovedTriggerWasOwedIsInHistory() throws Exception {
    setClock(3, 12);
    Belfry node = nodeWithWeekends();
    declare(node, from(may(2, 0), "t", moving("@daily", OnExcluded.NEXT)));

    node.unscheduleJob(triggerKey("t"));

    assertThat(cluster.runs("j"))
        .extracting(Run::outcome, Run::scheduled, Run::skippedThrough, Run::skippedCount)
        .containsExactly(tuple(Outcome.CANCELLED, may(2, 0), may(3, 0), 2L));
  }

  @Test
  void aScheduleThatMovesBackLeavesOutOnlyWhatRanEarly() throws Exception {
    setClock(1, 12);
    Belfry node = nodeWithWeekends();
    declare(node, from(may(1, 0), "t", moving("0 9 2 * *", OnExcluded.PREVIOUS)));
    awaitSuccesses("j", 1);

    declare(node, from(may(1, 0), "t", moving("0 10 2 * *", OnExcluded.PREVIOUS)));
    assertThat(getNextFireTime(node, "t")).isEqualTo(at("2026-06-02T10:00Z"));

    setClock(5, 12);
    declare(node, from(may(1, 0), "t", moving("0 10 * * *", OnExcluded.PREVIOUS)));
    assertThat(getNextFireTime(node, "t")).isEqualTo(may(6, 10));
  }

  @Test
  void aChangedDelayCountsFromNow() throws Exception {
    setClock(1, 0);
    Belfry node = node();
    declare(node, from(may(1, 0), "t", BelfrySchedule.fixedDelay(Duration.ofDays(9))));
    awaitSuccesses("j", 1);
    setClock(5, 0);

    declare(node, from(may(1, 0), "t", BelfrySchedule.fixedDelay(Duration.ofDays(2))));

    assertThat(getNextFireTime(node, "t")).isBetween(may(7, 0), may(7, 1));
  }

  @Test
  void aDefaultStartFromAClockThatIsAheadRestartsNothing() throws Exception {
    cluster.store().advanceClock(Duration.ofHours(-1));
    Belfry node = node();
    Instant start = now().minusSeconds(1);
    BelfrySchedule<?> rate = BelfrySchedule.every(Duration.ofDays(1));
    BelfrySchedule<?> yearly = cron("@yearly", Misfire.FIRE_ONCE);
    declare(node, from(start, "rate", rate), from(start, "cron", yearly));
    List<UUID> ids = ids(node);

    Trigger cron = newTrigger().withIdentity("cron").withSchedule(yearly).build();
    declare(node, newTrigger().withIdentity("rate").withSchedule(rate).build(), cron);
    node.rescheduleJob(triggerKey("cron"), cron);

    assertThat(ids(node)).isEqualTo(ids);
  }

  private static List<UUID> ids(Belfry node) {
    return Stream.of("rate", "cron")
        .map(name -> node.catalog().trigger(Key.of(name)).orElseThrow().id())
        .toList();
  }

  @Test
  void whatRanEarlyIsNotRepeatedOnceNothingMovesBack() throws Exception {
    setClock(1, 12);
    Belfry node = nodeWithWeekends();
    declare(node, from(may(1, 0), "t", moving("0 9 2 * *", OnExcluded.PREVIOUS)));
    awaitSuccesses("j", 1);

    declare(node, from(may(1, 0), "t", cron("0 10 * * *", Misfire.FIRE_ALL)));

    assertThat(getNextFireTime(node, "t")).isEqualTo(may(3, 10));
  }

  @Test
  void anotherScheduleCountsItsOwnFirings() throws Exception {
    setClock("2026-05-01T03:30Z");
    Belfry node = node();
    declare(node, from(may(1, 0), "t", cron("@hourly", Misfire.FIRE_ALL)));
    awaitSuccesses("j", 4);

    ScheduleBuilder<?> thrice =
        dailyTimeIntervalSchedule().withIntervalInHours(12).withRepeatCount(2);
    declare(node, from(may(1, 0), "t", BelfrySchedule.of(thrice).inZone(ZoneOffset.UTC)));

    assertThat(getNextFireTime(node, "t")).isEqualTo(may(1, 12));
  }

  @Test
  void aDelayThatIsChangedInMidRunCountsFromTheEndOfThatRun() throws Exception {
    Belfry node = node();
    Gate gate = gate("j");
    declare(node, from(now(), "t", BelfrySchedule.fixedDelay(Duration.ofHours(1))));
    gate.awaitRunning(1);

    declare(node, from(now(), "t", BelfrySchedule.fixedDelay(Duration.ofHours(2))));
    awaitDueWork();
    gate.open();

    Instant end = awaitSuccesses("j", 1).get(0).ended().plus(Duration.ofHours(2));
    assertThat(getNextFireTime(node, "t")).isBetween(end, end.plus(ONE_MILLISECOND));
  }

  @Test
  void raisingTheCountOfADailyIntervalKeepsWhatHasFired() throws Exception {
    setClock("2026-05-01T01:30Z");
    Belfry node = node();
    for (int repeats : List.of(2, 3)) {
      ScheduleBuilder<?> hourly =
          dailyTimeIntervalSchedule().withIntervalInHours(1).withRepeatCount(repeats);
      declare(
          node,
          from(
              may(1, 0),
              "t",
              BelfrySchedule.of(hourly).inZone(ZoneOffset.UTC).misfire(Misfire.FIRE_ALL)));
      awaitSuccesses("j", 2);
    }

    setClock(2, 0);

    waitUntilAsserted(
        () -> assertThat(getTriggerState(node, "t")).isEqualTo(Trigger.TriggerState.COMPLETE));
    awaitSuccesses("j", 4);
  }

  @Test
  void anotherKeyDoesNotRunWhatAPauseHeldBack() throws Exception {
    setClock(3, 12);
    Belfry client = scheduler();
    declare(client, from(may(1, 0), "old", cron("@daily", Misfire.FIRE_ALL)));
    client.pauseTrigger(triggerKey("old"));

    declare(client, from(may(1, 0), "new", cron("0 1 * * *", Misfire.FIRE_ALL)));

    assertThat(getNextFireTime(client, "new")).isEqualTo(may(4, 1));
  }

  @Test
  void dataThatIsDeclaredInMidRunIsNotUndoneByThatRun() throws Exception {
    Belfry node = node();
    Gate gate = new Gate();
    scripts.put(
        "j",
        context -> {
          gate.execute(context);
          context.getJobDetail().getJobDataMap().put("cursor", 5);
        });
    JobBuilder job = job("j", Scripted.Stateful.class).getJobBuilder();
    node.declare("file", Map.of(job.usingJobData("url", "old").build(), Set.of()));
    node.triggerJob(jobKey("j"));
    gate.awaitRunning(1);

    node.declare("file", Map.of(job.usingJobData("url", "new").build(), Set.of()));
    gate.open();

    awaitSuccesses("j", 1);
    assertThat(node.getJobDetail(jobKey("j")).getJobDataMap().getString("url")).isEqualTo("new");
  }
}
