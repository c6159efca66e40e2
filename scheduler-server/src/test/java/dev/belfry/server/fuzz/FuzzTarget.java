package dev.belfry.server.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The entry point of Jazzer; see {@code .ci/fuzz}. Each target parses one input, throws if a
 * property is violated, and returns whether a parser accepted the input.
 */
public enum FuzzTarget {
  CRON(input -> CronProperties.check(new String(input, UTF_8))),
  JOB_DATA(input -> DataProperties.checkJobData(new String(input, UTF_8))),
  DOCUMENT(input -> DataProperties.checkDocument(new String(input, UTF_8))),
  JOBS_FILE(input -> JobsFileProperties.check(new String(input, UTF_8))),
  ICALENDAR(ICalendarProperties::check),
  SCALAR(input -> ScalarProperties.check(new String(input, UTF_8)));

  private static FuzzTarget selected;

  @SuppressWarnings("ImmutableEnumChecker") // The lambdas capture nothing.
  private final Predicate<byte[]> properties;

  FuzzTarget(Predicate<byte[]> properties) {
    this.properties = properties;
  }

  public static void fuzzerInitialize(String[] arguments) {
    selected = valueOf(arguments[0].toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    var _ = selected.check(input);
  }

  boolean check(byte[] input) {
    return properties.test(input);
  }

  String getDirectoryName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * Returns the parser's result, or nothing if it throws exactly {@code documented}. A subclass
   * such as {@link NumberFormatException} has a message that was not written for users, so it
   * propagates.
   */
  static <T> Optional<T> tryParse(
      Class<? extends RuntimeException> documented, Supplier<T> parser) {
    try {
      return Optional.of(parser.get());
    } catch (RuntimeException e) {
      if (e.getClass() != documented || e.getMessage() == null) {
        throw e;
      }
      return Optional.empty();
    }
  }

  static <T> Optional<T> tryParse(Supplier<T> parser) {
    return tryParse(IllegalArgumentException.class, parser);
  }
}
