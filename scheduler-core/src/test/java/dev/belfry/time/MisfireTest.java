package dev.belfry.time;

import static dev.belfry.time.TimeFixtures.THRESHOLD;
import static dev.belfry.time.TimeFixtures.at;
import static dev.belfry.time.TimeFixtures.catchUp;
import static dev.belfry.time.TimeFixtures.createCalculator;
import static dev.belfry.time.TimeFixtures.cron;
import static dev.belfry.time.TimeFixtures.parseTimes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MisfireTest {
  private static final Plan HOURLY = cron("@hourly", Zones.UTC);
  private static final String OUTAGE_START = "2026-01-01T08:50Z";
  private static final Instant NINE = at("2026-01-01T09:00Z");
  private static final Instant TEN = at("2026-01-01T10:00Z");
  private static final Instant OUTAGE_END = at("2026-01-01T10:15Z");
  private static final Instant ELEVEN = at("2026-01-01T11:00Z");

  private static List<Step> stepAfterOutage(Plan plan, Instant now) {
    FireTimeCalculator calculator = createCalculator(plan, OUTAGE_START);
    return catchUp(calculator, calculator.first(), now);
  }

  @Test
  void fireAllRunsEveryMissedOccurrenceOldestFirst() {
    List<Step> steps = stepAfterOutage(HOURLY.withMisfire(Misfire.FIRE_ALL), OUTAGE_END);
    assertThat(steps).extracting(Step::fires).containsExactly(NINE, TEN);
    assertThat(steps.get(1).next().due()).isEqualTo(ELEVEN);
  }

  @Test
  void fireAllCatchesUpAfterTheTriggersEnd() {
    FireTimeCalculator calculator =
        createCalculator(new Timing(HOURLY.withMisfire(Misfire.FIRE_ALL), at(OUTAGE_START), TEN));
    assertThat(catchUp(calculator, calculator.first(), at("2027-01-01T00:00Z")))
        .extracting(Step::fires)
        .containsExactly(NINE, TEN);
  }

  @Test
  void fireOnceRunsTheOldestAndKeepsItsTime() {
    List<Step> steps = stepAfterOutage(HOURLY, OUTAGE_END);
    Skipped skipped = new Skipped(TEN, TEN, 1, "misfire");
    Cursor next = new Cursor(ELEVEN, ELEVEN, OUTAGE_END, 1);
    assertThat(steps)
        .containsExactly(new Step(NINE, NINE, skipped, true, steps.get(0).timing(), next, false));
  }

  @Test
  void skipRunsNoneAndReportsTheRange() {
    List<Step> steps = stepAfterOutage(HOURLY.withMisfire(Misfire.SKIP), OUTAGE_END);
    Skipped skipped = new Skipped(NINE, TEN, 2, "misfire");
    Cursor next = new Cursor(ELEVEN, ELEVEN, null, 0);
    assertThat(steps)
        .containsExactly(new Step(null, null, skipped, true, steps.get(0).timing(), next, false));
  }

  @Test
  void latenessUpToTheThresholdIsNoMisfireAndATriggerCanSetItsOwn() {
    Plan skip = HOURLY.withMisfire(Misfire.SKIP);
    assertThat(stepAfterOutage(skip, NINE.plus(THRESHOLD)).get(0).fires()).isEqualTo(NINE);
    assertThat(stepAfterOutage(skip, NINE.plus(THRESHOLD).plusMillis(1)).get(0).fires()).isNull();
    assertThat(stepAfterOutage(skip.withMisfireThreshold(Duration.ofHours(2)), OUTAGE_END))
        .extracting(Step::fires)
        .containsExactly(NINE, TEN);
  }

  @Test
  void aTimerFiresHoweverLateAndNeverEarly() {
    assertThat(stepAfterOutage(Plan.TIMER, at("2046-01-01T00:00Z")))
        .extracting(Step::fires)
        .containsExactly(at(OUTAGE_START));
    FireTimeCalculator calculator = createCalculator(Plan.TIMER, OUTAGE_START);
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> calculator.step(calculator.first(), at(OUTAGE_START).minusNanos(1), THRESHOLD));
  }

  @Test
  void aYearOfSecondsIsSkippedInOneStep() {
    Instant now = at("2027-01-01T08:50Z");
    Plan simple = Plan.of(new Schedule.Simple(Duration.ofSeconds(1), -1), Zones.UTC);
    assertThat(stepAfterOutage(simple.withMisfire(Misfire.SKIP), now))
        .extracting(Step::skipped)
        .containsExactly(new Skipped(at(OUTAGE_START), now, 365 * 86_400 + 1, "misfire"));
    assertThat(
            stepAfterOutage(
                cron("* * * * * ?", TimeFixtures.NEW_YORK).withMisfire(Misfire.SKIP), now))
        .extracting(Step::skipped)
        .containsExactly(new Skipped(at(OUTAGE_START), now, -1, "misfire"));
  }

  @Test
  void fireOnceWaitsForIncludedTimeAndThenRunsOnlyOneMissedOccurrence() {
    CalendarDefinition weekends =
        CalendarDefinition.of(
            "c", Zones.UTC, new Exclusion.Weekly(Set.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY)));
    FireTimeCalculator calculator = createCalculator(HOURLY, "2026-01-02T21:00Z", weekends);
    Instant monday = at("2026-01-05T00:00Z");

    Step saturday = calculator.step(calculator.first(), at("2026-01-03T10:00Z"), THRESHOLD);
    assertThat(saturday.fires()).isNull();
    assertThat(saturday.next().due()).isEqualTo(monday);
    assertThat(calculator.recompute(saturday.next(), at("2026-01-04T10:00Z")))
        .isEqualTo(saturday.next());

    List<Step> steps = catchUp(calculator, saturday.next(), monday.plusSeconds(1));
    assertThat(steps)
        .extracting(Step::fires)
        .isEqualTo(parseTimes("2026-01-02T21:00Z", "2026-01-05T00:00Z"));
    assertThat(steps.get(0).firesDue()).isEqualTo(at("2026-01-02T21:00Z"));
    assertThat(steps.get(0).skipped())
        .isEqualTo(new Skipped(at("2026-01-02T22:00Z"), at("2026-01-02T23:00Z"), 2, "misfire"));
  }
}
