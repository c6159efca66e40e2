package dev.belfry.time;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** Factory methods for calculators, and helpers that step them. */
public final class TimeFixtures {
  public static final Duration THRESHOLD = Duration.ofSeconds(60);
  public static final UUID ID = new UUID(17, 4242);
  public static final ZoneId NEW_YORK = ZoneId.of("America/New_York");
  public static final List<ZoneId> ALL_ZONES =
      ZoneId.getAvailableZoneIds().stream().sorted().map(ZoneId::of).toList();

  private TimeFixtures() {}

  /** A time with an offset, whose seconds may be left out. */
  public static Instant at(String time) {
    return OffsetDateTime.parse(time).toInstant();
  }

  public static List<Instant> parseTimes(String... times) {
    return Stream.of(times).map(TimeFixtures::at).toList();
  }

  public static Plan cron(String expression, ZoneId zone) {
    return Plan.of(Schedule.Cron.of(expression), zone);
  }

  public static Plan withCalendars(Plan plan, OnExcluded rule, CalendarDefinition... calendars) {
    return plan.withCalendars(Stream.of(calendars).map(CalendarDefinition::name).toList(), rule);
  }

  public static FireTimeCalculator createCalculator(
      Timing timing, CalendarDefinition... calendars) {
    return FireTimeCalculator.of(
        timing,
        ID,
        name -> Stream.of(calendars).filter(c -> c.name().equals(name)).findAny().orElse(null));
  }

  /** The plan from a start on, skipping what the calendars exclude unless it says otherwise. */
  public static FireTimeCalculator createCalculator(
      Plan plan, String start, CalendarDefinition... calendars) {
    return createCalculator(
        new Timing(withCalendars(plan, plan.onExcluded(), calendars), at(start), null), calendars);
  }

  public static List<Instant> getFirstTimes(FireTimeCalculator calculator, int count) {
    return calculator.upcoming(calculator.first(), count);
  }

  /** The steps that a node takes when it finds the cursor at {@code now}. */
  public static List<Step> catchUp(FireTimeCalculator calculator, Cursor from, Instant now) {
    List<Step> steps = new ArrayList<>();
    Cursor cursor = from;
    while (cursor.due() != null && !cursor.due().isAfter(now)) {
      steps.add(calculator.step(cursor, now, THRESHOLD));
      cursor = steps.getLast().next();
    }
    return steps;
  }

  public static <T> T pickRandom(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
