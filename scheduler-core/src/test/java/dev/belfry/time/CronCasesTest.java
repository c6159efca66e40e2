package dev.belfry.time;

import static dev.belfry.time.TimeFixtures.at;
import static dev.belfry.time.TimeFixtures.createCalculator;
import static dev.belfry.time.TimeFixtures.cron;
import static dev.belfry.time.TimeFixtures.getFirstTimes;
import static dev.belfry.time.TimeFixtures.parseTimes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class CronCasesTest {
  private static List<Instant> getFireTimes(
      String expression, String zone, String after, int count) {
    Plan plan = cron(expression, Zones.parse(zone));
    return getFirstTimes(createCalculator(new Timing(plan, at(after).plusMillis(1), null)), count);
  }

  @ParameterizedTest
  @CsvFileSource(
      resources = "cron.tsv",
      delimiter = '\t',
      ignoreLeadingAndTrailingWhitespace = false)
  void firesAtTheListedTimesOrIsRefused(
      String expression, String zone, String after, String expected) {
    if (expected.equals("refused")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> getFireTimes(expression, zone, after, 3))
          .withMessageContaining("field");
    } else {
      assertThat(getFireTimes(expression, zone, after, 3))
          .isEqualTo(parseTimes(expected.split(" ", -1)));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 9 * * 0            | 2026-01-04 2026-01-11
          0 9 * * 7            | 2026-01-04 2026-01-11
          0 9 * * sat-sun      | 2026-01-03 2026-01-04 2026-01-10
          0 9 * * */2          | 2026-01-01 2026-01-03 2026-01-04 2026-01-06
          0 0 9 * * */2        | 2026-01-02 2026-01-04 2026-01-05 2026-01-07
          0 9 */10 * 1         | 2026-05-11 2026-06-01
          0 9 1-31 * 1         | 2026-01-01 2026-01-02
          0 0 9 ? * L          | 2026-01-03 2026-01-10
          0 0 9 ? * fridayL    | 2026-01-30 2026-02-27
          0 0 9 ? * 2#1,6#5    | 2026-01-05 2026-01-30 2026-02-02 2026-03-02
          0 0 9 1,L-2 * ?      | 2026-01-01 2026-01-29 2026-02-01 2026-02-26
          0 0 9 31W * ?        | 2026-01-30 2026-03-31 2026-05-29 2026-07-31
          0 0 9 1W aug ?       | 2026-08-03 2027-08-02
          0 0 9 1 April,Sept ? | 2026-04-01 2026-09-01
          0 0 9 1 NOV-FEB/2 ?  | 2026-01-01 2026-11-01 2027-01-01
          0 0 9 29 2 MON       | 2044-02-29 2072-02-29 2112-02-29
          0 0 9 1 1 ? 2500/100 | 2500-01-01 2600-01-01
          ０　９　＊　＊　１、３ | 2026-01-05 2026-01-07
          """)
  void matchesExpectedDays(String expression, String days) {
    List<Instant> expected =
        parseTimes((days + " ").replace(" ", "T09:00Z ").strip().split(" ", -1));
    assertThat(getFireTimes(expression, "UTC", "2026-01-01T00:00Z", expected.size()))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          0 30 16 ?           | it has 4 fields
          0 99 9 * * ?        | minute field '99'
          0 */0 * * * ?       | minute field '*/0' has the step '0'
          0 0/60 * * * ?      | minute field '0/60' has the step '60'
          */90 * * * *        | minute field '*/90' has the step '90'
          10 59 4RR * * ?     | hour field '4RR'
          0 0 0 1 L ?         | month field 'L'
          0 , 9 * * ?         | minute field ','
          0 0 9 1-5W * ?      | day-of-month field '1-5W'
          0 0 9 ? * 8#1       | day-of-week field '8#1'
          0 0 9 ? * MON#6     | day-of-week field 'MON#6'
          0 0 9 ? * 0         | day-of-week field '0'
          0 0 9 ? * MONX      | day-of-week field 'MONX'
          0 0 9 ? * ?         | exactly one of
          0 0 9 1 * 2 2026    | exactly one of
          0 ? 9 * * ?         | minute field '?'
          0 0 9 * * ? 2030-2028 | year field '2030-2028'
          0 0 9 30 2 ?        | day-of-month field '30' and the month field '2'
          0 0 9 12 10 ? 2022  | year field '2022'
          @reboot             | the macros are
          """)
  void anErrorNamesTheFieldAndItsText(String expression, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> getFireTimes(expression, "UTC", "2026-01-01T00:00Z", 1))
        .withMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 15 10 ? * MON-FRI   | QUARTZ | at 10:15 on Monday to Friday
          0 0 6,18 * * ?        | QUARTZ | at 06:00 and 18:00 every day
          * * * * * *           | SPRING | every second
          */5 * * * *           | UNIX   | every 5 minutes
          */7 * * * *           | UNIX   | at minutes 0, 7, 14, 21, 28, 35, 42, 49 and 56 of every hour
          @hourly               | UNIX   | every hour
          0 */2 * * *           | UNIX   | every 2 hours
          30 * * * * *          | SPRING | at second 30 of every minute
          0 0/15 9-17 * * ?     | QUARTZ | every 15 minutes of hours 9 to 17
          0 9 3 * 1             | UNIX   | at 09:00 on day 3 of the month and also on Monday
          0 0 9 13 * FRI        | SPRING | at 09:00 on day 13 of the month if it is Friday
          0 0 9 LW 3,6 ? 2026   | QUARTZ | at 09:00 on the last weekday of the month in March and June in 2026
          0 0 9 ? * FRI#3       | QUARTZ | at 09:00 on the third Friday of the month
          0 0 9 15W * ?         | QUARTZ | at 09:00 on the weekday nearest to day 15 of the month
          """)
  void describesExpressionInEnglish(String expression, Dialect dialect, String description) {
    assertThat(Dialect.detect(expression)).isEqualTo(dialect);
    assertThat(cron(expression, Zones.UTC).describe()).isEqualTo(description + " (UTC)");
  }

  @Test
  void explicitDialectOverridesDetection() {
    Plan plan = Plan.of(new Schedule.Cron("0 0 9 ? * 1", Dialect.SPRING), Zones.UTC);
    assertThat(createCalculator(plan, "2026-01-01T00:00Z").first().due())
        .isEqualTo(at("2026-01-05T09:00Z"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Schedule.Cron("0 9 * * 1", Dialect.QUARTZ))
        .withMessageContaining("6 or 7");
  }

  @Test
  void oversizedExpressionIsRejectedBeforeParsing() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Schedule.Cron.of("1,".repeat(5000) + "1 * * * *"))
        .withMessage("A cron expression can have at most 1000 characters, not 10009");
  }
}
