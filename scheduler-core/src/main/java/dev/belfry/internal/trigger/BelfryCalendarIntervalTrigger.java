package dev.belfry.internal.trigger;

import dev.belfry.time.Schedule;
import java.util.Date;
import org.jspecify.annotations.Nullable;
import org.quartz.CalendarIntervalScheduleBuilder;
import org.quartz.CalendarIntervalTrigger;
import org.quartz.ScheduleBuilder;
import org.quartz.impl.triggers.CalendarIntervalTriggerImpl;
import org.quartz.spi.MutableTrigger;

/** A calendar-interval schedule. */
final class BelfryCalendarIntervalTrigger extends CalendarIntervalTriggerImpl
    implements BelfryTrigger {
  private static final long serialVersionUID = 1;

  private final TriggerSettings settings;

  BelfryCalendarIntervalTrigger(TriggerSettings settings, Schedule.CalendarInterval every) {
    this.settings = settings;
    setRepeatInterval(every.interval());
    setRepeatIntervalUnit(QuartzUnits.toQuartz(every.unit()));
    setTimeZone(TimeZones.toTimeZone(settings.zone()));
    setPreserveHourOfDayAcrossDaylightSavings(every.preserveHour());
    setSkipDayIfHourDoesNotExist(every.skipMissingHour());
  }

  @Override
  public TriggerSettings settings() {
    return settings;
  }

  @Override
  public @Nullable Date getFireTimeAfter(@Nullable Date time) {
    return findNominalAfter(time);
  }

  @Override
  public @Nullable Date getFinalFireTime() {
    return findFinalNominal();
  }

  @Override
  public ScheduleBuilder<CalendarIntervalTrigger> getScheduleBuilder() {
    return new CalendarIntervalScheduleBuilder() {
      @Override
      public MutableTrigger build() {
        return restoreSettings(super.build());
      }
    }.withInterval(getRepeatInterval(), getRepeatIntervalUnit())
        .inTimeZone(getTimeZone())
        .preserveHourOfDayAcrossDaylightSavings(isPreserveHourOfDayAcrossDaylightSavings())
        .skipDayIfHourDoesNotExist(isSkipDayIfHourDoesNotExist());
  }
}
