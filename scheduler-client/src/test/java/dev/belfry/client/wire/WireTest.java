package dev.belfry.client.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.client.document.JobDocument;
import dev.belfry.client.document.TriggerDocument;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.Overlap;
import dev.belfry.model.RateLimit;
import dev.belfry.model.Retry;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Change;
import dev.belfry.time.Cursor;
import dev.belfry.time.Dialect;
import dev.belfry.time.Misfire;
import dev.belfry.time.OnExcluded;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import dev.belfry.time.Zones;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WireTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00.123Z");

  private static <T> void assertRoundTrip(T value, Class<T> type) {
    assertThat(Wire.read(Wire.write(value), type)).isEqualTo(value);
  }

  @Test
  void everyScheduleSurvivesWithEveryMisfirePolicyThatItAllows() {
    List<Schedule> schedules =
        List.of(
            new Schedule.Once(),
            new Schedule.Simple(Duration.ZERO, 0),
            new Schedule.Simple(Duration.ofMillis(1500), Schedule.FOREVER),
            new Schedule.Simple(Duration.ofSeconds(1), 2, 5L),
            new Schedule.FixedDelay(Duration.ofHours(1)),
            new Schedule.Cron("0 0 9 * * MON", Dialect.SPRING),
            new Schedule.CalendarInterval(2, ChronoUnit.MONTHS, true, true),
            new Schedule.DailyInterval(
                1, ChronoUnit.HOURS, Set.of(DayOfWeek.MONDAY), LocalTime.MIN, LocalTime.NOON, 7));
    for (Schedule schedule : schedules) {
      for (Misfire misfire :
          List.of(Misfire.FIRE_ALL, Misfire.FIRE_ONCE, Misfire.SKIP, Misfire.SMART)) {
        Plan plain = Plan.of(schedule, Zones.UTC).withMisfire(misfire);
        Plan full =
            new Plan(
                schedule,
                ZoneId.of("Asia/Shanghai"),
                List.of("c"),
                OnExcluded.SKIP,
                Duration.ofSeconds(1),
                misfire,
                Duration.ZERO);
        assertRoundTrip(
            new TriggerDefinition(
                Key.of("t"), Key.of("j"), new Timing(plain, START, null), 5, null, "{}"),
            TriggerDefinition.class);
        assertRoundTrip(
            new TriggerDefinition(
                new Key("a/b", "c/d"),
                Key.of("j/k"),
                new Timing(full, START, START.plusSeconds(9)),
                0,
                "d",
                "{\"a\":1}"),
            TriggerDefinition.class);
      }
    }
  }

  private static byte[] toBytes(String singleQuoted) {
    return singleQuoted.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
  }

  @Test
  void unknownFieldsAreIgnoredInResponsesAndRefusedInRequests() {
    byte[] newer =
        toBytes(
            "{'key':{'name':'j','tenant':1},'handler':'h','futureField':[8],'retry':{'attempts':2,'budget':{}}}");

    assertThat(Wire.read(newer, JobDefinition.class).spec().options().retry())
        .isEqualTo(Retry.of(2, Duration.ofSeconds(10)));
    assertThatThrownBy(() -> Wire.readRequest(newer, JobDocument.class))
        .hasMessageContaining("unknown field");
  }

  @Test
  void metadataDefaultStartAndEnforceAreTransmitted() {
    TriggerDefinition trigger =
        new TriggerDefinition(
            Key.of("t"),
            Key.of("j"),
            new Timing(Plan.TIMER, START, null),
            5,
            null,
            "{}",
            true,
            Map.of("traceparent", "00-1"));
    Change sent =
        Change.of(Change.Mode.DECLARE, List.of(), List.of(trigger))
            .from("file:f", false)
            .withEnforce(true);

    Change received =
        Wire.readRequest(Wire.write(ChangeBody.of(sent)), ChangeBody.class)
            .toModel(() -> Instant.EPOCH);

    assertThat(received).usingRecursiveComparison().isEqualTo(sent);
  }

  @Test
  void theSpellingsOfAJobsFileHaveTheSameMeaningInRest() {
    Map.of(
            "'every':'30s','times':3", "'every':'PT30S','repeatCount':2",
            "'interval':'1 month'", "'schedule':{'type':'calendar','interval':1,'unit':'months'}",
            "'daily':{'every':'1h','from':'09:00','days':['monday']}",
                "'schedule':{'type':'daily','interval':1,'unit':'hours','days':['monday'],'from':'09:00','until':'23:59:59','repeatCount':-1}")
        .forEach((file, rest) -> assertThat(readTrigger(file)).isEqualTo(readTrigger(rest)));
    assertThat(readTrigger("'every':'1h'").defaultStart()).isTrue();
    assertThat(readTrigger("'every':'1h','start':'2030-01-01T00:00:00Z'").defaultStart()).isFalse();
    assertThatThrownBy(() -> readTrigger("'every':'1h','times':2,'repeatCount':2"))
        .hasMessageContaining("cannot go with");
    assertThatThrownBy(() -> readTrigger("'every':'1M'")).hasMessageContaining("every: expected");
  }

  private static TriggerDefinition readTrigger(String fields) {
    return Wire.readRequest(toBytes("{'job':'j'," + fields + "}"), TriggerDocument.class)
        .toModel(Key.of("t"), () -> START);
  }

  @Test
  void aJobThatDoesNotRecoverStaysSo() {
    JobOptions options =
        new JobOptions(
            "q",
            Retry.of(2, Duration.ofSeconds(1)).withJitter(0),
            Duration.ofDays(1),
            Duration.ofDays(2),
            Overlap.WAIT,
            List.of(Key.of("a")),
            8,
            false,
            RateLimit.perMinute(100),
            2,
            "merchant",
            Duration.ofDays(400),
            true);

    assertRoundTrip(
        new JobDefinition(Key.of("j"), JobSpec.of("h", false, JobOptions.NONE), false, null, "{}"),
        JobDefinition.class);
    assertRoundTrip(
        new JobDefinition(Key.of("j"), new JobSpec("h", true, true, true, options), true, "", "{}"),
        JobDefinition.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{ \"a\" : 1.10, \"😀\":\"\\ud800\" }",
        "{\"a\":",
        "{} {}",
        "[]",
        "",
        "{\"a\":1,\"a\":2}",
        "{\"a\":\"\ud800\"}"
      })
  void dataArrivesAsItWasSentEvenIfItIsDamaged(String data) {
    assertRoundTrip(new Bodies.RunNow(data, null), Bodies.RunNow.class);
  }

  @Test
  void timesKeepTheirPrecisionAndRangeAndNeedAnOffset() {
    for (Instant time :
        List.of(
            Instant.MIN,
            Instant.MAX,
            Instant.EPOCH,
            START.plusNanos(1),
            Instant.parse("0001-01-01T00:00:00Z"))) {
      assertRoundTrip(time, Instant.class);
    }
    assertThat(Wire.readText("2030-01-01T08:00:00.123+08:00", Instant.class)).isEqualTo(START);
    for (String bad :
        List.of(
            "",
            "2030",
            "2030-01-01",
            "2030-01-01T00:00:00",
            "2030-02-30T00:00:00Z",
            "2030-01-01T00:00:00Zx",
            "2030-01-01T00:00:00.1234567891234Z")) {
      assertThatThrownBy(() -> Wire.readText(bad, Instant.class), "%s", bad)
          .hasMessageContaining("expected a time with its offset");
    }
  }

  @Test
  void aCursorKeepsANominalTimeThatDiffersFromItsDueTime() {
    assertRoundTrip(
        new Cursor(START, START.plusSeconds(1), START.minusSeconds(1), 3), Cursor.class);
    assertRoundTrip(new Cursor(START, START, null, 0), Cursor.class);
    assertRoundTrip(new Cursor(null, null, START, 1), Cursor.class);
  }
}
