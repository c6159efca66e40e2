package dev.belfry.server.jobsfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.server.document.Document;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Zones;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HolidayFeedTest {
  @TempDir Path directory;

  @BeforeEach
  void writeFeeds() throws IOException {
    writeFeed(
        "observances.ics",
        "DTSTART;VALUE=DATE:20270616\nSUMMARY:Kite Day\nDESCRIPTION:Observance",
        "DTSTART;VALUE=DATE:20270618\nSUMMARY:Charter Day\nDESCRIPTION:Public holiday");
    writeFeed(
        "make-up.ics",
        "DTSTART;VALUE=DATE:20270503\nDTEND;VALUE=DATE:20270508\nSUMMARY:劳动节\nCATEGORIES:Holiday\nX-KIND:off",
        "DTSTART;VALUE=DATE:20270508\nSUMMARY:调休\nCATEGORIES:Business Day\nX-KIND:on");
  }

  private void writeFeed(String name, String... events) throws IOException {
    StringBuilder text = new StringBuilder("BEGIN:VCALENDAR\nVERSION:2.0\n");
    for (int i = 0; i < events.length; i++) {
      text.append("BEGIN:VEVENT\nUID:%d\n%s\nEND:VEVENT\n".formatted(i, events[i]));
    }
    Files.writeString(directory.resolve(name), text + "END:VCALENDAR\n");
  }

  private LocalDate findFirstWorkday(String ical, String from) {
    CalendarDefinition calendar =
        new CalendarReader(Zones.UTC, directory::resolve)
            .read(Document.parse("f", "{name: bank, weekend: [sat, sun],\n ical: " + ical + "}"))
            .definition();
    return Stream.iterate(LocalDate.parse(from), day -> day.plusDays(1))
        .filter(day -> calendar.includes(day.atTime(9, 0).atZone(Zones.UTC).toInstant()))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void aFeedWithSeveralKindsOfEventIsRefusedUntilTheFileSelects() {
    assertThatThrownBy(() -> findFirstWorkday("observances.ics", "2027-06-16"))
        .hasMessageContainingAll("line 2", "Observance", "Public holiday", "holidays: {");
    assertThatThrownBy(() -> findFirstWorkday("make-up.ics", "2027-05-03"))
        .hasMessageContainingAll("Holiday", "Business Day");
  }

  @Test
  void anObservanceIsAWorkday() {
    String ical = "{file: observances.ics, holidays: {description: Public holiday}}";
    assertThat(findFirstWorkday(ical, "2027-06-16")).isEqualTo("2027-06-16");
    assertThat(findFirstWorkday(ical, "2027-06-18")).isEqualTo("2027-06-21");
  }

  @Test
  void aMakeUpSaturdayIsSelectedByAnyProperty() {
    for (String selector : new String[] {"category: business day", "summary: [调*]", "x-kind: on"}) {
      assertThat(
              findFirstWorkday("{file: make-up.ics, workdays: {" + selector + "}}", "2027-05-03"))
          .as(selector)
          .isEqualTo("2027-05-08");
    }
  }

  @Test
  void aSelectorThatMatchesNothingIsRefused() {
    assertThatThrownBy(() ->
            findFirstWorkday("{file: make-up.ics, holidays: {catgory: Holiday}}", "2027-05-03"))
        .hasMessageContainingAll("no event has", "Business Day");
    assertThatThrownBy(
            () -> findFirstWorkday("{file: make-up.ics, holidays: {summary: }}", "2027-05-03"))
        .hasMessageContaining("it has no value");
    assertThatThrownBy(
            () -> findFirstWorkday("{file: make-up.ics, holidays: Holiday}", "2027-05-03"))
        .hasMessageContaining("such as {category: Holiday}");
  }
}
