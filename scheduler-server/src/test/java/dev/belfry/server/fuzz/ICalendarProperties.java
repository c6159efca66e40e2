package dev.belfry.server.fuzz;

import static dev.belfry.server.fuzz.FuzzTarget.tryParse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.trigger.BusinessCalendar;
import dev.belfry.trigger.HolidaySelection;
import dev.belfry.trigger.ICalendarHolidays;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Optional;
import java.util.SortedSet;

/** The days of an accepted feed fit a calendar, and selecting holidays adds no day. */
final class ICalendarProperties {
  private static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");

  private ICalendarProperties() {}

  private interface FeedReader<T> {
    T read(Path file) throws IOException;
  }

  static boolean check(byte[] content) {
    Optional<SortedSet<LocalDate>> all =
        tryRead(content, file -> ICalendarHolidays.read(file, ZONE, _ -> true));
    all.ifPresent(dates -> {
      assertThat(new BusinessCalendar(ZONE).holidays(dates).getHolidays()).hasSameSizeAs(dates);
      tryRead(content, file -> ICalendarHolidays.readDays(file, ZONE, HolidaySelection.DEFAULT))
          .ifPresent(days -> assertThat(days).allMatch(day -> dates.contains(day.date())));
    });
    return all.isPresent();
  }

  private static <T> Optional<T> tryRead(byte[] content, FeedReader<T> reader) {
    return tryParse(() -> {
      try {
        Path file = Files.write(Files.createTempFile("feed", ".ics"), content);
        try {
          return reader.read(file);
        } finally {
          Files.delete(file);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    });
  }
}
