package dev.belfry.trigger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ICalendarHolidaysTest {
  private static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");

  @TempDir Path directory;

  /** In {@code events}, a space separates lines and a plus sign separates events. */
  private static String toICalendar(String events) {
    return ("BEGIN:VCALENDAR VERSION:2.0 BEGIN:VEVENT "
            + events.replace(" + ", " END:VEVENT BEGIN:VEVENT ")
            + " END:VEVENT END:VCALENDAR ")
        .replace(" ", "\r\n");
  }

  private Path writeFile(String text) throws IOException {
    return Files.writeString(directory.resolve("holidays.ics"), text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"国庆节补班", "国庆节（班）", "Make-up-Workday", "Working-day"})
  void aDayThatTheFileCallsWorkedNeverBecomesAHoliday(String summary) throws IOException {
    Path file =
        writeFile(
            toICalendar(
                "DTSTART:20261001 SUMMARY:Non-working-day + DTSTART:20261010 SUMMARY:" + summary));

    assertThatThrownBy(() -> ICalendarHolidays.read(file, ZONE))
        .hasMessageEndingWith("workdays: [2026-10-10]");
    assertThat(
            ICalendarHolidays.readDays(
                file,
                ZONE,
                HolidaySelection.DEFAULT.withWorkedDates(Set.of(LocalDate.parse("2026-10-10")))))
        .containsExactly(new ImportedDay(LocalDate.parse("2026-10-01"), "Non-working-day", false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DTSTART;VALUE=DATE:20261001 | 2026-10-01
          DTSTART:20261001 DTEND:20261001 | 2026-10-01
          DTSTART;VALUE=DATE:20261001 DTEND;VALUE=DATE:20261003 | 2026-10-01 2026-10-02
          DTSTART;VALUE=DATE:20261001 DURATION:P2D | 2026-10-01 2026-10-02
          DTSTART:20260930T160000Z DTEND:20261001T160000Z | 2026-10-01
          DTSTART;TZID=Nowhere:20261001T000000 DTEND;TZID=Nowhere:20261002T000000 | 2026-10-01
          DTSTART;TZID=America/New_York:20261001T230000 | 2026-10-01
          DTSTART;VALUE=DATE:20261126 RRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=4TH;COUNT=2 | 2026-11-26 2027-11-25
          DTSTART;VALUE=DATE:20261225 DURATION:P2D RRULE:FREQ=YEARLY;UNTIL=20271225 | 2026-12-25 2026-12-26 2027-12-25 2027-12-26
          DTSTART;VALUE=DATE:20970101 RRULE:FREQ=YEARLY EXDATE;VALUE=DATE:20980101 | 2097-01-01 2099-01-01
          DTSTART;VALUE=DATE:20260101 RDATE;VALUE=DATE:20260501,20260601 | 2026-01-01 2026-05-01 2026-06-01
          DTSTART;VALUE=DATE:20260101 RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30 | 2026-01-01
          DTSTART;VALUE=DATE:20260101 + DTSTART;VALUE=DATE:20260102 STATUS:CANCELLED | 2026-01-01
          UID:a DTSTART:20260704 RRULE:FREQ=YEARLY;COUNT=2 + UID:a RECURRENCE-ID:20270704 DTSTART:20270705 | 2026-07-04 2027-07-05
          DTSTART;TZID=UTC:20260930T160000 DTEND;TZID=Etc/UTC:20261001T160000 | 2026-10-01
          DTSTART;VALUE=DATE:20261001 DURATION:P1W EXDATE:20261001 RDATE:20261230 + DTSTART:20260101 STATUS:CANCELLED | 2026-12-30 2026-12-31 2027-01-01 2027-01-02 2027-01-03 2027-01-04 2027-01-05
          DTSTART:20260101T090000 RRULE:FREQ=DAILY;UNTIL=20260103T085959 | 2026-01-01 2026-01-02
          DTSTART;TZID=America/New_York:20260101T200000 RRULE:FREQ=DAILY;UNTIL=20260103T005959Z | 2026-01-01
          DTSTART;TZID=/example.org/1/America/New_York:20260101T200000 RRULE:FREQ=DAILY;COUNT=3 EXDATE:20260103T010000Z | 2026-01-01 2026-01-03
          DTSTART;TZID=America/New_York:20260101T090000 DTEND:20260102T040000Z | 2026-01-01
          DTSTART;TZID=Custom:20260101T090000 RRULE:FREQ=YEARLY;UNTIL=20270601T000000Z | 2026-01-01 2027-01-01
          DTSTART:20260101T090000 RRULE:FREQ=DAILY;COUNT=2 EXDATE:20260102T100000 | 2026-01-01 2026-01-02
          DTSTART:20260101T170000Z RRULE:FREQ=WEEKLY;BYDAY=TH;COUNT=2 | 2026-01-02 2026-01-09
          DTSTART:20240101 RRULE:FREQ=YEARLY;BYWEEKNO=1;BYDAY=MO;COUNT=4 | 2024-01-01 2024-12-30 2025-12-29 2027-01-04
          DTSTART:20251228 RRULE:FREQ=YEARLY;BYWEEKNO=-1;COUNT=3 | 2025-12-28 2027-01-03 2028-01-02
          DTSTART:20260130 RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;COUNT=3 | 2026-01-30 2026-02-27 2026-03-31
          DTSTART:20260131 RRULE:FREQ=MONTHLY;COUNT=3 | 2026-01-31 2026-03-31 2026-05-31
          DTSTART:20260525 RRULE:FREQ=YEARLY;BYMONTH=5;BYDAY=-1MO;COUNT=2 | 2026-05-25 2027-05-31
          DTSTART:19970519 RRULE:FREQ=YEARLY;BYDAY=20MO;COUNT=3 | 1997-05-19 1998-05-18 1999-05-17
          DTSTART:20271231 RRULE:FREQ=YEARLY;BYYEARDAY=-1,60;COUNT=3 | 2027-12-31 2028-02-29 2028-12-31
          DTSTART:19970805 RRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=4;BYDAY=TU,SU;WKST=SU | 1997-08-05 1997-08-17 1997-08-19 1997-08-31
          DTSTART:19970805 RRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=4;BYDAY=TU,SU | 1997-08-05 1997-08-10 1997-08-19 1997-08-24
          DTSTART:20260101 BEGIN:VALARM DURATION:P3D END:VALARM | 2026-01-01
          """)
  void everyDayOfAnEventIsAHolidayHoweverTheFileWasSaved(String events, String days)
      throws IOException {
    LocalDate[] expected =
        Stream.of(days.split(" ", -1)).map(LocalDate::parse).toArray(LocalDate[]::new);
    assertThat(ICalendarHolidays.read(writeFile(toICalendar(events)), ZONE))
        .containsExactly(expected);
    String nonCanonical =
        "\uFEFF" + toICalendar(events).replace("\r\n", "\n").replace("DTSTART", "dtstart") + "\n\n";
    assertThat(ICalendarHolidays.read(writeFile(nonCanonical), ZONE)).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SUMMARY:Easter | has no DTSTART
          DTSTART:tomorrow | DTSTART on line 4
          DTSTART;VALUE=DATE:20260230 | is not a date
          DTSTART:20260102 DTEND:20260101 | ends before it starts
          DTSTART:20260101 RRULE:FREQ=YEARLY;BYDAY=XX | RRULE on line 5
          DTSTART:20260101 RRULE:FREQ=YEARLY;INTERVAL=0 | RRULE
          DTSTART:20260101 RRULE:FREQ=SECONDLY | must repeat daily
          DTSTART:20260217 RRULE:RSCALE=CHINESE;FREQ=YEARLY | RSCALE
          DTSTART:20260101 DTEND:99990101 | more than 100000 days
          UID:a DTSTART:20260704 RRULE:FREQ=YEARLY + UID:a RECURRENCE-ID;RANGE=THISANDFUTURE:20270704 DTSTART:20270705 | has a RANGE
          UID:a SEQUENCE:0 DTSTART:20260704 + UID:a SEQUENCE:1 DTSTART:20260705 | several revisions
          DTSTART:20260101 DTSTART:20260102 | occurs twice
          DTSTART:20260101 DTEND20260105 | line 5 is not of the form
          DTSTART:20260101 DTEND:20260105 DURATION:P1D | that differ
          DTSTART:20260101 RDATE;VALUE=PERIOD:20260501T000000Z/P1D | periods are not supported
          DTSTART:20260101 RRULE:FREQ=DAILY;COUNT=2;UNTIL=20260105 | COUNT and UNTIL
          DTSTART:20260101 RRULE:FREQ=MONTHLY;BYWEEKNO=1 | without FREQ=YEARLY
          DTSTART:20260101 RRULE:FREQ=DAILY;UNTIL=20260103T235959Z | may or may not include 2026-01-04
          DTSTART;TZID=Custom:20260101T090000 RRULE:FREQ=YEARLY;UNTIL=20270101T080000Z | may or may not include
          DTSTART;TZID=Custom:20260101T090000 DTEND:20260102T040000Z | unknown TZID
          """)
  void invalidOrUnsupportedEventsAreRejected(String events, String cause) throws IOException {
    Path file = writeFile(toICalendar(events));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ICalendarHolidays.read(file, ZONE))
        .withMessageContaining("holidays.ics")
        .withMessageContaining(cause);
  }

  @Test
  void aFileThatIsTruncatedOrTooLargeIsRefused() throws IOException {
    Path truncated = writeFile(toICalendar("DTSTART:20260101").substring(0, 70));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ICalendarHolidays.read(truncated, ZONE))
        .withMessageContaining("truncated");
    Path large = writeFile("x".repeat(5 << 20));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ICalendarHolidays.read(large, ZONE))
        .withMessageContaining("4 MB");
  }

  @Test
  void oneFileCanGiveBothHolidaysAndWorkingDays() throws IOException {
    Path file =
        writeFile(
            toICalendar("SUMMARY:Holiday DTSTART:20261001 + SUMMARY:Workday DTSTART:20261010")
                .toLowerCase(Locale.ROOT));
    BusinessCalendar bank =
        new BusinessCalendar(ZONE)
            .holidays(ICalendarHolidays.read(file, ZONE, summary -> !summary.contains("workday")))
            .workdays(ICalendarHolidays.read(file, ZONE, summary -> summary.contains("workday")));
    assertThat(bank.getHolidays()).containsExactly(LocalDate.of(2026, 10, 1));
    assertThat(bank.getWorkdays()).containsExactly(LocalDate.of(2026, 10, 10));
  }
}
