package dev.belfry.trigger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** iCalendar files with manual editing errors. */
class EditedICalendarTest {
  private static final String CLEAN =
      """
      BEGIN:VCALENDAR
      VERSION:2.0
      BEGIN:VEVENT
      SUMMARY:Bank\s
       holiday
      DTSTART;VALUE=DATE:20271224
      END:VEVENT
      BEGIN:VEVENT
      SUMMARY:Bank holiday
      DTSTART;VALUE=DATE:20270501
      RRULE:FREQ=YEARLY;COUNT=2
      END:VEVENT
      END:VCALENDAR
      """;

  @TempDir Path directory;

  private Set<LocalDate> read(String text) throws IOException {
    Path file = Files.writeString(directory.resolve("h.ics"), text);
    return ICalendarHolidays.read(file, ZoneOffset.UTC, "Bank holiday"::equals);
  }

  @ParameterizedTest
  @ValueSource(strings = {" \n", "\t \r\n"})
  void spacesAtTheEndsOfLinesMakeNoDifference(String end) throws IOException {
    assertThat(read(CLEAN.replaceAll("\n(?! )", end))).hasSize(3).isEqualTo(read(CLEAN));
  }

  @ParameterizedTest
  @ValueSource(strings = {"BEGIN:VEVENT\n", "END:VEVENT\n"})
  void aMissingDelimiterLineIsRejected(String line) {
    assertThatThrownBy(() -> read(CLEAN.replaceFirst(line, "")))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("line is missing");
  }
}
