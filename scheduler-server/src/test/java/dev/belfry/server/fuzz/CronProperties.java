package dev.belfry.server.fuzz;

import static dev.belfry.server.fuzz.FuzzTarget.tryParse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.internal.json.Json;
import dev.belfry.internal.trigger.LenientCron;
import dev.belfry.time.Dialect;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;

/** An accepted expression is stored unchanged, has a description, and fires at rising times. */
final class CronProperties {
  private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

  /** One second before a clock change in {@link #ZONE}. */
  private static final Instant START = Instant.parse("2030-03-31T00:59:59Z");

  private static final List<Function<String, Schedule.Cron>> PARSERS =
      List.of(
          Schedule.Cron::of,
          text -> new Schedule.Cron(text, Dialect.QUARTZ),
          text -> new Schedule.Cron(text, Dialect.SPRING),
          text -> new Schedule.Cron(text, Dialect.UNIX),
          LenientCron::parseQuartz,
          LenientCron::emulateQuartz,
          LenientCron::parseSpring);

  private CronProperties() {}

  static boolean check(String text) {
    List<Schedule.Cron> accepted =
        PARSERS.stream()
            .flatMap(parser -> tryParse(() -> parser.apply(text)).stream())
            .distinct()
            .toList();
    accepted.forEach(cron -> checkPlan(Plan.of(cron, ZONE)));
    return !accepted.isEmpty();
  }

  private static void checkPlan(Plan plan) {
    assertThat(Json.read(Json.write(plan), Plan.class)).isEqualTo(plan);
    assertThat(plan.describe()).isNotBlank();
    Timing timing = new Timing(plan, START, null);
    Instant previous = START;
    for (int i = 0; i < 3 && previous != null; i++) {
      Instant next = timing.nominalAfter(previous);
      if (next != null) {
        assertThat(next).isAfter(previous);
        assertThat(timing.nominalAfter(next.minusMillis(1))).isEqualTo(next);
      }
      previous = next;
    }
  }
}
