package dev.belfry.internal.trigger;

import dev.belfry.time.Schedule;
import java.util.Date;
import org.jspecify.annotations.Nullable;
import org.quartz.ScheduleBuilder;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.SimpleTrigger;
import org.quartz.impl.triggers.SimpleTriggerImpl;
import org.quartz.spi.MutableTrigger;

/** A schedule that fires once, at a fixed rate or with a fixed delay. */
final class BelfrySimpleTrigger extends SimpleTriggerImpl implements BelfryTrigger {
  private static final long serialVersionUID = 1;

  private final TriggerSettings settings;

  BelfrySimpleTrigger(TriggerSettings settings) {
    this.settings = settings;
    switch (settings.schedule()) {
      case Schedule.Simple simple -> {
        setRepeatInterval(simple.interval().toMillis());
        setRepeatCount(TriggerMapping.toSaturatedInt(simple.repeatCount()));
      }
      case Schedule.FixedDelay fixed -> {
        setRepeatInterval(fixed.delay().toMillis());
        setRepeatCount(REPEAT_INDEFINITELY);
      }
      case Schedule.Once _ -> {}
      case Schedule.Cron _, Schedule.CalendarInterval _, Schedule.DailyInterval _ ->
          throw new IllegalArgumentException("Not a simple schedule: " + settings.schedule());
    }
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
  public ScheduleBuilder<SimpleTrigger> getScheduleBuilder() {
    return new SimpleScheduleBuilder() {
      @Override
      public MutableTrigger build() {
        return restoreSettings(super.build());
      }
    }.withIntervalInMilliseconds(getRepeatInterval()).withRepeatCount(getRepeatCount());
  }
}
