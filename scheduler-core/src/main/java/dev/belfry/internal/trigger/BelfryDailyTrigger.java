package dev.belfry.internal.trigger;

import dev.belfry.time.Schedule;
import java.time.LocalTime;
import java.util.Date;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.quartz.DailyTimeIntervalScheduleBuilder;
import org.quartz.DailyTimeIntervalTrigger;
import org.quartz.ScheduleBuilder;
import org.quartz.TimeOfDay;
import org.quartz.impl.triggers.DailyTimeIntervalTriggerImpl;
import org.quartz.spi.MutableTrigger;

/** A daily-interval schedule. Unlike Quartz's, it has a zone. */
final class BelfryDailyTrigger extends DailyTimeIntervalTriggerImpl implements BelfryTrigger {
  private static final long serialVersionUID = 1;

  private final TriggerSettings settings;

  BelfryDailyTrigger(TriggerSettings settings, Schedule.DailyInterval daily) {
    this.settings = settings;
    Set<Integer> days = new HashSet<>();
    daily.days().forEach(day -> days.add(QuartzUnits.toQuartz(day)));
    setDaysOfWeek(days);
    setRepeatInterval(daily.interval());
    setRepeatIntervalUnit(QuartzUnits.toQuartz(daily.unit()));
    setRepeatCount(TriggerMapping.toSaturatedInt(daily.repeatCount()));
    setStartTimeOfDay(toTimeOfDay(daily.from()));
    setEndTimeOfDay(toTimeOfDay(daily.until()));
  }

  private static TimeOfDay toTimeOfDay(LocalTime time) {
    return new TimeOfDay(time.getHour(), time.getMinute(), time.getSecond());
  }

  @Override
  public TriggerSettings settings() {
    return settings;
  }

  @Override
  public @Nullable Date getFireTimeAfter(@Nullable Date time) {
    return findNominalAfter(time, getTimesTriggered(), getRepeatCount());
  }

  @Override
  public @Nullable Date getFinalFireTime() {
    return findFinalNominal();
  }

  @Override
  public ScheduleBuilder<DailyTimeIntervalTrigger> getScheduleBuilder() {
    return new DailyTimeIntervalScheduleBuilder() {
      @Override
      public MutableTrigger build() {
        return restoreSettings(super.build());
      }
    }.withInterval(getRepeatInterval(), getRepeatIntervalUnit())
        .onDaysOfTheWeek(getDaysOfWeek())
        .startingDailyAt(getStartTimeOfDay())
        .endingDailyAt(getEndTimeOfDay())
        .withRepeatCount(getRepeatCount());
  }
}
