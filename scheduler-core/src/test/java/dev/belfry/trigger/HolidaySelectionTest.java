package dev.belfry.trigger;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HolidaySelectionTest {
  private static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");
  private static final HolidaySelection DEFAULT = HolidaySelection.DEFAULT;
  private static final String PARADE = "DTSTART:20270317\nSUMMARY:Spring Parade\n";
  private static final String FOUNDERS_DAY = "DTSTART:20270319\nSUMMARY:Founders Day\n";
  private static final String[] MAKE_UP_FEED = {
    "DTSTART:20271007\nDTEND:20271009\nSUMMARY:国庆放假\nCATEGORIES:China,Holiday",
    "DTSTART:20271009\nSUMMARY:国庆调休\nCATEGORIES:China,Business Day"
  };

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DESCRIPTION | Observance\\nTo hide observances\\, open the settings. | Public holiday | description "Observance"
          DESCRIPTION | Gedenktag | Gesetzlicher Feiertag | description "Gedenktag"
          CATEGORIES  | Holiday,Regional | Holiday,National | category "Regional"
          X-APPLE-SPECIAL-DAY | ALTERNATE-WORKDAY | WORK-HOLIDAY | X-APPLE-SPECIAL-DAY "ALTERNATE-WORKDAY"
          LOCATION    | Bavaria | Germany | LOCATION "Bavaria"
          """)
  void aFeedWithSeveralKindsIsRejectedUntilOneIsSelected(
      String property, String otherValue, String holidayValue, String listedKind)
      throws IOException {
    Path file =
        writeFeed(
            PARADE + property + ":" + otherValue, FOUNDERS_DAY + property + ":" + holidayValue);
    String pattern = holidayValue.substring(holidayValue.indexOf(',') + 1);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> ICalendarHolidays.read(file, ZONE))
        .withMessageContainingAll(listedKind + " (1 event, e.g. Spring Parade)", pattern);
    assertThat(readDays(file, DEFAULT.withHolidays(new EventSelector(property, pattern))))
        .containsExactly(createDay("2027-03-19", "Founders Day", false));
    assertThat(readDays(file, DEFAULT.withHolidays(EventSelector.summary("*")))).hasSize(2);
  }

  @Test
  void freeTextAndUniformPropertiesAreNotKinds() throws IOException {
    String common = "CATEGORIES:Holidays\nLOCATION:Ireland\nTRANSP:TRANSPARENT\n";
    Path file =
        writeFeed(
            PARADE + common + "UID:a\nX-ID:17\nDESCRIPTION:Marks the first day of spring.",
            FOUNDERS_DAY + common + "UID:b\nX-ID:18\nDESCRIPTION:Founders Day (observed)");
    assertThat(ICalendarHolidays.read(file, ZONE)).hasSize(2);
  }

  @Test
  void aWorkedSaturdayIsSelectedByCategoryOrListedByDate() throws IOException {
    Path file = writeFeed(MAKE_UP_FEED);
    List<ImportedDay> days =
        readDays(file, DEFAULT.withWorkdays(EventSelector.category("business*")));
    BusinessCalendar calendar = new BusinessCalendar(ZONE).importedDays(days);

    assertThat(days)
        .containsExactly(
            createDay("2027-10-07", "国庆放假", false),
            createDay("2027-10-08", "国庆放假", false),
            createDay("2027-10-09", "国庆调休", true));
    assertThat(calendar.getNextIncludedTime(toStartMillis("2027-10-07")))
        .isEqualTo(toStartMillis("2027-10-09"));
    assertThat(readDays(file, DEFAULT.withWorkedDates(Set.of(LocalDate.parse("2027-10-09")))))
        .isEqualTo(days.subList(0, 2));
  }

  @Test
  void holidaysAndWorkdaysAreSelectedByDifferentProperties() throws IOException {
    Path file =
        writeFeed(
            PARADE + "DESCRIPTION:Observance",
            FOUNDERS_DAY + "DESCRIPTION:Public holiday",
            MAKE_UP_FEED[1]);
    List<ImportedDay> days =
        ICalendarHolidays.readDays(
            file,
            ZONE,
            HolidaySelection.DEFAULT
                .withHolidays(EventSelector.description("Public holiday"))
                .withWorkdays(EventSelector.category("Business Day")));
    BusinessCalendar bank = new BusinessCalendar(ZONE).importedDays(days);

    assertThat(bank.isTimeIncluded(toStartMillis("2027-03-17"))).isTrue();
    assertThat(bank.isTimeIncluded(toStartMillis("2027-03-19"))).isFalse();
    assertThat(bank.isTimeIncluded(toStartMillis("2027-10-09"))).isTrue();
  }

  @Test
  void aSelectorThatMatchesNoEventIsRejectedWithTheKinds() throws IOException {
    Path file = writeFeed(MAKE_UP_FEED);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> readDays(file, DEFAULT.withHolidays(EventSelector.category("Holidays"))))
        .withMessageContainingAll(
            "no event has the category \"Holidays\"", "\"Business Day\"", "\"Holiday\"");
  }

  @Test
  void aDateThatIsSelectedAsBothIsRejected() throws IOException {
    Path file = writeFeed(MAKE_UP_FEED[0], MAKE_UP_FEED[1].replace("1009", "1008"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> readDays(file, DEFAULT.withWorkdays(EventSelector.summary("*调休"))))
        .withMessageEndingWith("[2027-10-08]");
  }

  @Test
  void aMovedInstanceInheritsThePropertiesOfItsEvent() throws IOException {
    Path file =
        writeFeed(
            FOUNDERS_DAY + "UID:a\nRRULE:FREQ=YEARLY;COUNT=2\nCATEGORIES:Public",
            "UID:a\nRECURRENCE-ID:20280319\nDTSTART:20280320");
    assertThat(readDays(file, DEFAULT.withHolidays(EventSelector.category("Public"))))
        .containsExactly(
            createDay("2027-03-19", "Founders Day", false),
            createDay("2028-03-20", "Founders Day", false));
  }

  @Test
  void aLineFoldedInsideACharacterIsDecodedAndGbkIsRejected() throws IOException {
    Path file = writeFeed(MAKE_UP_FEED[0]);
    String text = Files.readString(file);
    StringBuilder bytes = new StringBuilder(new String(text.getBytes(UTF_8), ISO_8859_1));
    Files.writeString(file, bytes.insert(bytes.indexOf("SUMMARY:") + 9, "\r\n "), ISO_8859_1);
    assertThat(readDays(file, DEFAULT)).extracting(ImportedDay::summary).containsOnly("国庆放假");

    Files.writeString(file, text, Charset.forName("GBK"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> readDays(file, DEFAULT))
        .withMessageContaining("line 5 is not valid UTF-8");
  }

  private Path writeFeed(String... events) throws IOException {
    return Files.writeString(
        directory.resolve("feed.ics"),
        "BEGIN:VCALENDAR\nBEGIN:VEVENT\n"
            + String.join("\nEND:VEVENT\nBEGIN:VEVENT\n", events)
            + "\nEND:VEVENT\nEND:VCALENDAR\n");
  }

  private static List<ImportedDay> readDays(Path file, HolidaySelection selection)
      throws IOException {
    return ICalendarHolidays.readDays(file, ZONE, selection);
  }

  private static ImportedDay createDay(String date, String summary, boolean isWorkday) {
    return new ImportedDay(LocalDate.parse(date), summary, isWorkday);
  }

  private static long toStartMillis(String date) {
    return LocalDate.parse(date).atStartOfDay(ZONE).toInstant().toEpochMilli();
  }
}
