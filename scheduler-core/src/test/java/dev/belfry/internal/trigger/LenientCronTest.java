package dev.belfry.internal.trigger;

import static dev.belfry.time.TimeFixtures.at;
import static dev.belfry.time.TimeFixtures.pickRandom;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.TriggerBuilder.newTrigger;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.belfry.internal.calendar.CalendarMapping;
import dev.belfry.internal.json.Json;
import dev.belfry.time.Cursor;
import dev.belfry.time.Dialect;
import dev.belfry.time.Exclusion;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import dev.belfry.time.Zones;
import dev.belfry.trigger.BelfrySchedule;
import java.text.ParseException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Random;
import java.util.TimeZone;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.quartz.CronExpression;
import org.quartz.CronTrigger;
import org.quartz.Trigger;
import org.quartz.impl.calendar.CronCalendar;
import org.slf4j.LoggerFactory;

/** Malformed expressions that Quartz or Spring accepts, with those libraries as the oracles. */
class LenientCronTest {
  private static final Instant START = at("2027-01-01T00:00Z");
  private static final TimeZone UTC = TimeZone.getTimeZone("UTC");

  /** No W: both libraries lose firings of that rule, which Belfry corrects. */
  private static final List<String> FRAGMENTS =
      List.of(
          "0 1 2 5 7 8 9 12 31 60 90 98 99 2030 , , - - / / * ? # L + AM JAN MAR MON FRI SUN DAY ， ٣ /0 /7 /90 -0 #1 #6"
              .split(" ", -1));

  private final Random random = new Random(16);
  private final Logger logger = (Logger) LoggerFactory.getLogger(LenientCron.class);
  private final ListAppender<ILoggingEvent> events = new ListAppender<>();

  @BeforeEach
  void captureLog() {
    events.start();
    logger.addAppender(events);
    logger.setAdditive(false);
  }

  @AfterEach
  void restoreLog() {
    logger.detachAppender(events);
    logger.setAdditive(true);
  }

  @Test
  void expressionsThatQuartzAcceptsHaveQuartzsFireTimes() throws ParseException {
    int rewrittenCount = 0;
    for (int i = 0; i < 12_000; i++) {
      String expression =
          mutateField(random.nextBoolean() ? "0 30 8 1 * ? *" : "0 30 8 ? * MON 2020-2040");
      // Quartz allocates every year of a range, so huge years are excluded. A range from 99, its
      // wildcard code, can end outside its field; Belfry rejects that.
      if (expression.matches(".*(\\d{6}|99-\\d).*")
          || !CronExpression.isValidExpression(expression)) {
        continue;
      }
      CronExpression quartz = new CronExpression(expression);
      quartz.setTimeZone(UTC);
      UnaryOperator<Instant> oracle = after -> getQuartzTimeAfter(quartz, after);
      Schedule.Cron cron;
      try {
        cron = LenientCron.emulateQuartz(expression);
      } catch (IllegalArgumentException e) {
        assertThat(e).as(expression).hasMessageContaining("can never fire");
        assertThat(oracle.apply(START)).as(expression).isNull();
        continue;
      }
      rewrittenCount += cron.declaredExpression() == null ? 0 : 1;
      assertSameFireTimes(cron, oracle);
      assertThat(LenientCron.parseQuartz(expression))
          .satisfiesAnyOf(
              parsed -> assertThat(parsed).isEqualTo(cron),
              parsed -> assertThat(parsed.expression()).isEqualTo(expression));
    }
    assertThat(rewrittenCount).isGreaterThan(1000);
  }

  @Test
  void expressionsThatSpringAcceptsHaveSpringsFireTimes() {
    int rewrittenCount = 0;
    for (int i = 0; i < 20_000; i++) {
      String expression = mutateField("0 30 8 * * *");
      // With an offset from L beyond February, Spring repeats one time for ever.
      if (expression.matches(".*L-\\+?\\p{Nd}{2}.*")
          || !org.springframework.scheduling.support.CronExpression.isValidExpression(expression)) {
        continue;
      }
      var spring = org.springframework.scheduling.support.CronExpression.parse(expression);
      Schedule.Cron cron = LenientCron.parseSpring(expression);
      rewrittenCount += cron.declaredExpression() == null ? 0 : 1;
      assertSameFireTimes(
          cron,
          after -> {
            ZonedDateTime next = spring.next(after.atZone(Zones.UTC));
            return next == null ? null : next.toInstant();
          });
    }
    assertThat(rewrittenCount).isGreaterThan(300);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          QUARTZ | 0 0/0 * * * ?           | 0 0 * * * ?      | every hour
          QUARTZ | 0 0 10am 1,15 * ?       | 0 0 10 1,15 * ?  | at 10:00 on days 1 and 15 of the month
          QUARTZ | 0 0 8, * * ?            | 0 0 8 * * ?      | at 08:00 every day
          QUARTZ | 0 0 9 1-2W * ? 1/1      | 0 0 9 1,2 * ? *  | at 09:00 on days 1 and 2 of the month
          QUARTZ | 0 0 9 15WD,L-2W * ?     | 0 0 9 15W,L-2W * ? | the weekday nearest to day 15
          SPRING | 0 0/90 * * * ?          | 0 0 * * * ?      | every hour
          SPRING | 0 0 9 * * MON#6,FRI     | 0 0 9 * * 5      | at 09:00 on Friday
          """)
  void theEffectiveExpressionIsLoggedOnce(
      Dialect dialect, String declared, String effective, String description) {
    for (int i = 0; i < 3; i++) {
      assertThat(
              dialect == Dialect.QUARTZ
                  ? LenientCron.parseQuartz(declared)
                  : LenientCron.parseSpring(declared))
          .isEqualTo(new Schedule.Cron(effective, dialect, declared));
    }
    assertThat(events.list)
        .singleElement()
        .extracting(ILoggingEvent::getFormattedMessage)
        .asString()
        .contains("'" + declared + "' as '" + effective + "'", description);
  }

  @Test
  void aWellFormedExpressionIsNeitherRewrittenNorLogged() {
    for (String expression :
        List.of(
            "0 0/5 9-17 ? * mon-fri",
            "0 0 9 LW,15W,L-3 * ? 2020/2",
            "0 0 9 ? * 6L 2500",
            "0 0 9 ? * MONDAY-FRIDAY",
            "0 0 9 1 JAN/3 ?")) {
      assertThat(LenientCron.parseQuartz(expression))
          .isEqualTo(new Schedule.Cron(expression, Dialect.QUARTZ));
    }
    for (String expression : List.of("0 */5 9-17 ? * mon-fri", "@daily", "0 0 9 * JAN-MAR FRI#2")) {
      assertThat(LenientCron.parseSpring(expression))
          .isEqualTo(new Schedule.Cron(expression, Dialect.SPRING));
    }
    assertThat(events.list).isEmpty();
  }

  @Test
  void aQuartzTriggerReadsBackWithItsDeclaredExpression() {
    Timing timing = toTiming(newTrigger().withSchedule(cronSchedule("0 0 7pm * * ?")).build());
    Timing stored = Json.read(Json.write(timing), Timing.class);
    CronTrigger readBack =
        (CronTrigger) TriggerMapping.toTrigger(stored, new Cursor(null, null, null, 0));

    assertThat(stored.plan().describe()).startsWith("at 07:00 every day");
    assertThat(readBack.getCronExpression()).isEqualTo("0 0 7PM * * ?");
    assertThat(toTiming(readBack.getTriggerBuilder().build())).isEqualTo(timing);
  }

  @Test
  void aCronCalendarHasQuartzsMeaning() throws ParseException {
    assertThat(CalendarMapping.toDefinition("c", new CronCalendar("* * 3am * * ?")).layers())
        .singleElement()
        .satisfies(
            layer -> assertThat(layer.excludes()).isEqualTo(new Exclusion.Cron("* * 3 * * ?")));
  }

  @Test
  void belfrysBuilderStaysStrict() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BelfrySchedule.cron("0 0 10am 1,15 * ?"))
        .withMessageContaining("hour field '10AM'");
    Trigger weekdays =
        newTrigger().withSchedule(BelfrySchedule.cron("0 0 9 ? * TUESDAY-FRIDAY")).build();
    assertThat(toTiming(weekdays.getTriggerBuilder().build()).plan().describe())
        .startsWith("at 09:00 on Tuesday to Friday");
  }

  @Test
  void aZonePrefixSetsTheZoneOfThePlan() {
    Plan expected = Plan.of(Schedule.Cron.of("30 4 * * *"), ZoneId.of("Europe/Paris"));
    for (String prefix : List.of("CRON_TZ=Europe/Paris ", " tz=\"europe/paris\"\t")) {
      String expression = prefix + "30 4 * * *";
      assertThat(Plan.of(Schedule.Cron.of(expression), Zones.UTC)).isEqualTo(expected);
      assertThat(
              toTiming(newTrigger().withSchedule(BelfrySchedule.cron(expression)).build()).plan())
          .isEqualTo(expected);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> BelfrySchedule.cron(expression).inZone("Asia/Tokyo"))
          .withMessageContaining("conflicts");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Schedule.Cron.of("CRON_TZ=Europe/Pariss @daily"))
        .withMessageContaining("Did you mean 'Europe/Paris'?");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Exclusion.Cron("CRON_TZ=UTC * * 3 * * ?"))
        .withMessageContaining("calendar's zone");
  }

  private static Timing toTiming(Trigger trigger) {
    return TriggerMapping.toTiming(trigger);
  }

  private String mutateField(String expression) {
    List<String> fields = new ArrayList<>(List.of(expression.split(" ", -1)));
    int index = random.nextInt(fields.size());
    StringBuilder field = new StringBuilder(random.nextBoolean() ? fields.get(index) : "");
    for (int count = 1 + random.nextInt(4); count > 0; count--) {
      field.append(pickRandom(random, FRAGMENTS));
    }
    fields.set(index, field.toString());
    return String.join(" ", fields);
  }

  private static Instant getQuartzTimeAfter(CronExpression expression, Instant after) {
    try {
      Date next = expression.getTimeAfter(Date.from(after));
      return next == null ? null : next.toInstant();
    } catch (NoSuchElementException emptyField) {
      return null;
    }
  }

  private static void assertSameFireTimes(Schedule.Cron cron, UnaryOperator<Instant> oracle) {
    // Quartz has no fire times after its last year.
    Instant end = at(CronExpression.MAX_YEAR + "-12-31T23:59:59Z");
    Timing timing = new Timing(Plan.of(cron, Zones.UTC), START, end);
    Instant after = START;
    for (int i = 0; i < 8 && after != null; i++) {
      Instant expected = oracle.apply(after);
      assertThat(timing.nominalAfter(after)).as("%s after %s", cron, after).isEqualTo(expected);
      after = expected;
    }
  }
}
