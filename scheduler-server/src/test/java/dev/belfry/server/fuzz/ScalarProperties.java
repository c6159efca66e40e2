package dev.belfry.server.fuzz;

import static dev.belfry.server.fuzz.FuzzTarget.tryParse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.document.Durations;
import dev.belfry.model.RateLimit;
import dev.belfry.server.document.Dates;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Durations, rates, dates and times that are accepted are written as they are read. */
final class ScalarProperties {
  private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

  private ScalarProperties() {}

  static boolean check(String text) {
    return Stream.of(
            checkRoundTrip(text, Durations::parse, Durations::format),
            checkRoundTrip(text, Durations::parsePeriod, Durations::format),
            checkRoundTrip(text, Durations::parseUnitCount, Object::toString),
            checkRoundTrip(text, RateLimit::parse, Object::toString),
            checkRoundTrip(text, Dates::date, Object::toString),
            checkRoundTrip(text, Dates::time, Object::toString),
            checkRoundTrip(text, Dates::monthDay, Object::toString),
            checkRoundTrip(text, time -> Dates.instant(time, ZONE), at -> Dates.format(at, ZONE)),
            checkRoundTrip(text, time -> Dates.end(time, ZONE), at -> Dates.format(at, ZONE)),
            tryParse(() -> Dates.weekdays(text)).isPresent())
        .anyMatch(accepted -> accepted);
  }

  private static <T> boolean checkRoundTrip(
      String text, Function<String, T> parser, Function<T, String> formatter) {
    Optional<T> accepted = tryParse(() -> parser.apply(text));
    accepted.ifPresent(value -> assertThat(parser.apply(formatter.apply(value))).isEqualTo(value));
    return accepted.isPresent();
  }
}
