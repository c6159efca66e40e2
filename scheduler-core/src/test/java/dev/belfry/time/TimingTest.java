package dev.belfry.time;

import static dev.belfry.time.TimeFixtures.NEW_YORK;
import static dev.belfry.time.TimeFixtures.THRESHOLD;
import static dev.belfry.time.TimeFixtures.at;
import static dev.belfry.time.TimeFixtures.createCalculator;
import static dev.belfry.time.TimeFixtures.cron;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimingTest {
  private static final Instant NOW = at("2026-06-01T12:05Z");
  private static final Instant PAST = at("2026-01-01T00:00Z");
  private static final Instant FUTURE = at("2027-01-01T00:00Z");
  private static final Plan NOON = cron("0 0 12 ? * MON", NEW_YORK);

  private static boolean continues(Plan declared, Instant start, Plan stored, Instant storedStart) {
    return new Timing(declared, start, null).continues(new Timing(stored, storedStart, null), NOW);
  }

  @Test
  void aStartCountsOnlyWhileItIsInTheFuture() {
    assertThat(continues(NOON, NOW, NOON, PAST)).isTrue();
    assertThat(continues(NOON, FUTURE, NOON, FUTURE)).isTrue();
    assertThat(continues(NOON, FUTURE, NOON, PAST)).isFalse();
    assertThat(continues(NOON, NOW, NOON, FUTURE)).isFalse();
  }

  @Test
  void aStartOfNowIsNotInTheFutureThoughItIsRoundedUp() {
    Instant now = NOW.plusNanos(400);
    Timing declared = new Timing(NOON, now, null);
    assertThat(declared.start()).isEqualTo(NOW.plusMillis(1));
    assertThat(declared.continues(new Timing(NOON, PAST, null), now)).isTrue();
  }

  @Test
  void aOneOffAtAnotherTimeIsAnotherScheduleEvenInThePast() {
    assertThat(continues(Plan.TIMER, PAST, Plan.TIMER, PAST)).isTrue();
    assertThat(continues(Plan.TIMER, NOW, Plan.TIMER, PAST)).isFalse();
  }

  @Test
  void onlyWhatChangesTheTimesResetsTheTrigger() {
    Plan minutely = Plan.of(new Schedule.Simple(Duration.ofMinutes(1), -1), Zones.UTC);
    assertThat(continues(Plan.of(minutely.schedule(), NEW_YORK), NOW, minutely, PAST)).isTrue();
    assertThat(
            List.of(
                cron(" 0 0 12 ？ * mon", NEW_YORK),
                NOON.withMisfire(Misfire.SKIP),
                NOON.withMisfireThreshold(Duration.ZERO)))
        .allMatch(plan -> continues(plan, NOW, NOON, PAST));
    assertThat(
            List.of(
                cron("0 0 13 ? * MON", NEW_YORK),
                cron("0 0 12 ? * MON", Zones.UTC),
                NOON.withJitter(Duration.ofSeconds(1)),
                NOON.withCalendars(List.of("c"), OnExcluded.SKIP)))
        .noneMatch(plan -> continues(plan, NOW, NOON, PAST));
    assertThat(new Timing(NOON, NOW, FUTURE).continues(new Timing(NOON, PAST, null), NOW))
        .isFalse();
  }

  @Test
  void aDeclarationContinuesWhatAMisfireRewrote() {
    Plan plan =
        Plan.of(new Schedule.Simple(Duration.ofDays(30), 9), Zones.UTC)
            .withMisfire(Misfire.NOW_WITH_REMAINING_COUNT);
    Timing declared = new Timing(plan, PAST, null);
    Timing stored =
        createCalculator(declared)
            .step(createCalculator(declared).first(), NOW, THRESHOLD)
            .timing();
    assertThat(stored.start()).isEqualTo(NOW);
    assertThat(((Schedule.Simple) stored.plan().schedule()).repeatCount()).isEqualTo(4);
    assertThat(declared.continues(stored, NOW)).isTrue();
    assertThat(declared.continuing(stored)).isEqualTo(stored);
    assertThat(
            continues(
                plan.withSchedule(new Schedule.Simple(Duration.ofDays(30), 12)),
                PAST,
                stored.plan(),
                NOW))
        .isFalse();
  }

  @Test
  void invalidValuesAreRefusedByName() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Timing(NOON, NOW, PAST))
        .withMessageContaining("before the start");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Timing(NOON, Instant.MAX, null))
        .withMessageContaining("9999");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Schedule.Simple(Duration.ZERO, -1))
        .withMessageContaining("interval");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Schedule.FixedDelay(Duration.ofNanos(5)))
        .withMessageContaining("milliseconds");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> NOON.withMisfire(Misfire.FIRE_NOW))
        .withMessageContaining("only for simple");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> NOON.withCalendars(List.of(), OnExcluded.NEXT))
        .withMessageContaining("needs a calendar");
    assertThat(new Timing(NOON, NOW, Instant.MAX).end()).isNull();
  }

  @Test
  void zonesAreReadInAnyCaseAndAnUnknownOneGetsASuggestion() {
    assertThat(Zones.parse(" asia/shanghai ")).isEqualTo(ZoneId.of("Asia/Shanghai"));
    assertThat(Zones.parse("utc+8").normalized()).isEqualTo(ZoneOffset.ofHours(8));
    assertThat(Zones.parse("Z")).isEqualTo(Zones.UTC);
    for (String input : List.of("America/NewYork", "new york", "US/New_York")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Zones.parse(input))
          .withMessageEndingWith("Did you mean 'America/New_York'?");
    }
    for (String input : List.of("CST", "", "Asia/Beijing")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Zones.parse(input))
          .withMessageContaining("Give a region");
    }
  }

  @Test
  void plansDescribeThemselves() {
    assertThat(Plan.TIMER.describe()).isEqualTo("once");
    assertThat(Plan.of(new Schedule.Simple(Duration.ofMinutes(1), 2), NEW_YORK).describe())
        .isEqualTo("every minute, 3 times");
    assertThat(Plan.of(new Schedule.FixedDelay(Duration.ofSeconds(90)), NEW_YORK).describe())
        .isEqualTo("1 minute 30 seconds after each run ends");
    assertThat(
            NOON.withCalendars(List.of("bank"), OnExcluded.NEXT)
                .withJitter(Duration.ofMinutes(5))
                .describe())
        .isEqualTo(
            "at 12:00 on Monday (America/New_York), moved to the next day included by bank, up to 5 minutes later");
  }
}
