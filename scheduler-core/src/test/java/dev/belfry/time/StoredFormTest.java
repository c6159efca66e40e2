package dev.belfry.time;

import static dev.belfry.time.TimeFixtures.NEW_YORK;
import static dev.belfry.time.TimeFixtures.at;
import static java.time.DayOfWeek.FRIDAY;
import static java.time.DayOfWeek.MONDAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.belfry.internal.json.Json;
import dev.belfry.internal.json.UnknownFormatException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The database holds this text, so a change here needs a migration. */
class StoredFormTest {
  private static void assertStoredAs(Object value, String text) {
    String json = text.replace('\'', '"');
    assertThat(Json.write(value)).isEqualTo(json);
    assertThat(Json.read(json, value.getClass())).isEqualTo(value);
  }

  private static void assertSchedule(Schedule schedule, String text) {
    assertStoredAs(Plan.of(schedule, ZoneOffset.UTC), "{'schedule':{'type':" + text + "}}");
  }

  private static void assertExclusion(Exclusion exclusion, String text) {
    assertStoredAs(
        CalendarDefinition.of("c", ZoneOffset.UTC, exclusion),
        "{'name':'c','layers':[{'zone':'UTC','excludes':{'type':" + text + "}}]}");
  }

  @Test
  void schedules() {
    assertSchedule(new Schedule.Once(), "'once'");
    assertSchedule(
        new Schedule.Simple(Duration.ofSeconds(5), -1),
        "'simple','interval':'PT5S','repeatCount':-1");
    assertSchedule(
        new Schedule.Simple(Duration.ofSeconds(5), 9).withRemainingCount(0),
        "'simple','interval':'PT5S','repeatCount':0,'declaredCount':9");
    assertSchedule(new Schedule.FixedDelay(Duration.ofMillis(1500)), "'delay','delay':'PT1.5S'");
    assertSchedule(Schedule.Cron.of("@daily"), "'cron','expression':'@daily','dialect':'unix'");
    assertSchedule(
        new Schedule.CalendarInterval(2, ChronoUnit.MONTHS, false, true),
        "'calendar','interval':2,'unit':'MONTHS','skipMissingHour':true");
    assertSchedule(
        new Schedule.DailyInterval(
            1, ChronoUnit.HOURS, Set.of(FRIDAY, MONDAY), LocalTime.MIDNIGHT, LocalTime.NOON, -1),
        "'daily','interval':1,'unit':'HOURS','days':['MONDAY','FRIDAY'],'from':'00:00:00','until':'12:00:00','repeatCount':-1");
  }

  @Test
  void plansLeaveOutOnlyTheirDefaults() {
    assertStoredAs(Plan.TIMER, "{'schedule':{'type':'once'},'misfire':'fire-all'}");
    assertStoredAs(
        new Plan(
            new Schedule.Once(),
            NEW_YORK,
            List.of("b", "a"),
            OnExcluded.NEXT,
            Duration.ofMinutes(1),
            Misfire.SMART,
            Duration.ZERO),
        "{'schedule':{'type':'once'},'zone':'America/New_York','calendars':['b','a'],'onExcluded':'next',"
            + "'jitter':'PT1M','misfire':'smart','misfireThreshold':'PT0S'}");
  }

  @Test
  void calendars() {
    LocalDate day = LocalDate.of(2026, 10, 1);
    assertExclusion(new Exclusion.Nothing(), "'nothing'");
    assertExclusion(
        new Exclusion.Annual(Set.of(MonthDay.of(2, 29))), "'annual','days':['--02-29']");
    assertExclusion(new Exclusion.Monthly(Set.of(31, 2)), "'monthly','days':[2,31]");
    assertExclusion(new Exclusion.Weekly(Set.of(FRIDAY)), "'weekly','days':['FRIDAY']");
    assertExclusion(new Exclusion.Holidays(Set.of(day)), "'holidays','dates':['2026-10-01']");
    assertExclusion(
        new Exclusion.Business(Set.of(), Set.of(day), Set.of()),
        "'business','holidays':['2026-10-01']");
    assertExclusion(
        new Exclusion.Daily(LocalTime.NOON, LocalTime.parse("23:59:59.999"), false),
        "'daily','from':'12:00:00','until':'23:59:59.999'");
    assertExclusion(new Exclusion.Cron("* * 0-7 ? * *"), "'cron','expression':'* * 0-7 ? * *'");
  }

  @Test
  void aStepRoundTripsWithItsComponents() {
    Instant time = at("2026-01-01T00:00:00.123Z");
    Step step =
        new Step(
            time,
            time,
            new Skipped(time, time, -1, "misfire"),
            true,
            new Timing(Plan.TIMER, time, time),
            new Cursor(null, null, time, 3),
            false);
    assertThat(Json.read(Json.write(step), Step.class)).isEqualTo(step);
  }

  @Test
  void unknownNamesAreDistinguishedFromCorruption() {
    for (String newer :
        List.of(
            "{'schedule':{'type':'once'},'priority':1}",
            "{'schedule':{'type':'once','priority':1}}",
            "{'schedule':{'type':'lunar'}}",
            "{'schedule':{'type':'once'},'misfire':'fire-two'}",
            "{'schedule':{'type':'calendar','interval':2,'unit':'FORTNIGHTS'}}")) {
      assertThatIllegalArgumentException()
          .as(newer)
          .isThrownBy(() -> Json.read(newer.replace('\'', '"'), Plan.class))
          .isInstanceOf(UnknownFormatException.class);
    }
    for (String corrupt :
        List.of(
            "{'schedule':",
            "{}",
            "{'schedule':{}}",
            "{'schedule':{'type':'once'}} x",
            "{'schedule':{'type':'once'},'misfire':[]}",
            "{'schedule':{'type':'delay','delay':'soon'}}")) {
      assertThatIllegalArgumentException()
          .as(corrupt)
          .isThrownBy(() -> Json.read(corrupt.replace('\'', '"'), Plan.class))
          .isNotInstanceOf(UnknownFormatException.class);
    }
  }

  @Test
  void invalidTextIsRefusedWithItsCause() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Json.read("{}", Plan.class))
        .withMessageContaining("Missing schedule");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Json.read("{\"type\":\"simple\",\"interval\":\"PT1S\"}", Schedule.class))
        .withMessageContaining("repeatCount");
  }
}
