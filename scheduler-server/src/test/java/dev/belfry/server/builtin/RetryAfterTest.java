package dev.belfry.server.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryAfterTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          60 | | PT1M
          99999999999999999999999 | | PT24H
          Fri, 01 Jan 2027 00:02:00 GMT | | PT2M
          Fri, 01 Jan 2027 00:02:00 GMT | Fri, 01 Jan 2027 00:01:30 GMT | PT30S
          Thu, 31 Dec 2026 00:00:00 GMT | |
          0 | |
          -5 | |
          soon | |
          """)
  void parsesSecondsAndDates(String value, String date, Duration expected) {
    assertThat(RetryAfter.parse(value, date, Instant.parse("2027-01-01T00:00:00Z")))
        .isEqualTo(expected);
  }
}
