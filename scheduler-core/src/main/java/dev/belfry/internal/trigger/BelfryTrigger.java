package dev.belfry.internal.trigger;

import dev.belfry.time.Plan;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.Date;
import org.jspecify.annotations.Nullable;
import org.quartz.Trigger;
import org.quartz.spi.MutableTrigger;
import org.quartz.spi.OperableTrigger;

/**
 * A Quartz trigger that also carries what Quartz cannot express, and takes its times from Belfry's
 * calculation. Each kind extends Quartz's own class, since user code often casts to that.
 */
interface BelfryTrigger extends OperableTrigger {
  TriggerSettings settings();

  /** Does nothing for a cron trigger, which has no such property. */
  void setTimesTriggered(int times);

  /** Ignores calendars, as Quartz's {@code getFireTimeAfter} does. */
  default @Nullable Date findNominalAfter(@Nullable Date time) {
    return toDate(
        toTimingWithoutCalendars().nominalAfter(time == null ? Instant.now() : toInstant(time)));
  }

  default @Nullable Date findNominalAfter(
      @Nullable Date time, int timesTriggered, int repeatCount) {
    return repeatCount >= 0 && timesTriggered > repeatCount ? null : findNominalAfter(time);
  }

  default @Nullable Date findFinalNominal() {
    return toDate(toTimingWithoutCalendars().finalNominal());
  }

  /**
   * Adds this trigger's settings to the result of a Quartz builder that was initialized from it.
   * Such a builder has no method for the smart policy, so that policy means that none was set.
   */
  default MutableTrigger restoreSettings(MutableTrigger built) {
    if (built.getMisfireInstruction() == Trigger.MISFIRE_INSTRUCTION_SMART_POLICY) {
      built.setMisfireInstruction(getMisfireInstruction());
    }
    return TriggerMapping.createTrigger(TriggerReader.readSettings(built, settings()));
  }

  private Timing toTimingWithoutCalendars() {
    TriggerSettings settings = TriggerReader.readSettings(this);
    return TriggerMapping.toTiming(this, Plan.of(settings.schedule(), settings.zone()));
  }

  /** {@code java.sql.Date} refuses {@code toInstant}. */
  static Instant toInstant(Date date) {
    return Instant.ofEpochMilli(date.getTime());
  }

  static @Nullable Date toDate(@Nullable Instant time) {
    return time == null ? null : Date.from(time);
  }
}
