package dev.belfry.internal.calendar;

import static dev.belfry.time.TimeFixtures.NEW_YORK;
import static dev.belfry.time.TimeFixtures.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Exclusion;
import dev.belfry.trigger.BusinessCalendar;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Date;
import java.util.Set;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.quartz.impl.calendar.BaseCalendar;
import org.quartz.impl.calendar.DailyCalendar;
import org.quartz.impl.calendar.HolidayCalendar;
import org.quartz.impl.calendar.WeeklyCalendar;

class CalendarMappingTest {
  private static final LocalDate CHRISTMAS = LocalDate.of(2026, 12, 25);

  @Test
  void aHolidayKeepsItsDateWhetherTheZoneWasSetBeforeOrAfterIt() {
    HolidayCalendar before = new HolidayCalendar(TimeZone.getTimeZone(NEW_YORK));
    before.addExcludedDate(Date.from(at("2026-12-25T22:00-05:00")));
    HolidayCalendar after = new HolidayCalendar();
    after.addExcludedDate(Date.from(CHRISTMAS.atStartOfDay(ZoneId.systemDefault()).toInstant()));
    after.setTimeZone(TimeZone.getTimeZone(NEW_YORK));
    assertThat(CalendarMapping.toDefinition("c", before))
        .isEqualTo(CalendarMapping.toDefinition("c", after))
        .isEqualTo(CalendarDefinition.of("c", NEW_YORK, new Exclusion.Holidays(Set.of(CHRISTMAS))));
  }

  @Test
  void anInvertedDailyRangeKeepsItsMilliseconds() {
    DailyCalendar daily = new DailyCalendar("09:00", "17:00:00:500");
    daily.setInvertTimeRange(true);
    CalendarDefinition definition = CalendarMapping.toDefinition("c", daily);
    Exclusion range = new Exclusion.Daily(LocalTime.of(9, 0), LocalTime.parse("17:00:00.5"), true);
    assertThat(definition).isEqualTo(CalendarDefinition.of("c", ZoneId.systemDefault(), range));
    assertThat(CalendarMapping.toDefinition("c", CalendarMapping.toCalendar(definition)))
        .isEqualTo(definition);
  }

  @Test
  void aBusinessCalendarIsAQuartzCalendar() {
    BusinessCalendar bank =
        new BusinessCalendar(ZoneId.of("Asia/Shanghai"))
            .holidays(LocalDate.of(2026, 10, 1), LocalDate.of(2026, 10, 2))
            .workdays(LocalDate.of(2026, 10, 10));
    bank.setDescription("mainland banks");
    assertThat(bank.isTimeIncluded(at("2026-10-10T00:00+08:00").toEpochMilli())).isTrue();
    assertThat(bank.getNextIncludedTime(at("2026-10-01T09:00+08:00").toEpochMilli()))
        .isEqualTo(at("2026-10-05T00:00+08:00").toEpochMilli());
    assertThat(
            (BusinessCalendar) CalendarMapping.toCalendar(CalendarMapping.toDefinition("c", bank)))
        .returns(bank.getHolidays(), BusinessCalendar::getHolidays)
        .returns(bank.getWorkdays(), BusinessCalendar::getWorkdays)
        .returns(bank.getTimeZone(), BusinessCalendar::getTimeZone)
        .returns("mainland banks", BusinessCalendar::getDescription);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bank.workdays(LocalDate.of(2026, 10, 1)))
        .withMessage("2026-10-01 is both a holiday and a working day");
  }

  @Test
  void aUsersOwnClassAnywhereInTheChainIsRefusedByName() {
    class Lunar extends BaseCalendar {}
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CalendarMapping.toDefinition("c", new WeeklyCalendar(new Lunar())))
        .withMessageContaining(Lunar.class.getName());
  }

  @Test
  void aCalendarThatIsItsOwnBaseIsRefused() {
    WeeklyCalendar loop = new WeeklyCalendar();
    loop.setBaseCalendar(loop);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CalendarMapping.toDefinition("c", loop))
        .withMessageContaining("its own base");
  }
}
