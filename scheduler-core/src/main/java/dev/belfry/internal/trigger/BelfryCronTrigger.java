package dev.belfry.internal.trigger;

import dev.belfry.time.Dialect;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import java.text.ParseException;
import java.time.ZoneId;
import java.util.Date;
import java.util.Objects;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;
import org.quartz.CronExpression;
import org.quartz.CronScheduleBuilder;
import org.quartz.CronTrigger;
import org.quartz.ScheduleBuilder;
import org.quartz.impl.triggers.CronTriggerImpl;
import org.quartz.spi.MutableTrigger;

/**
 * A cron schedule in any dialect. It does not pass the expression to its superclass, because
 * Quartz's parser is slow, runs again on each clone, and supports one dialect.
 */
final class BelfryCronTrigger extends CronTriggerImpl implements BelfryTrigger {
  private static final long serialVersionUID = 1;

  private TriggerSettings settings;

  /** No initialiser, since Quartz's constructor sets it first. */
  private long start;

  BelfryCronTrigger(TriggerSettings settings) {
    this.settings = settings;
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
  public void setTimesTriggered(int times) {}

  @Override
  public Date getStartTime() {
    return new Date(start);
  }

  /** Keeps the milliseconds that Quartz drops, so that a stored start reads back as it is. */
  @Override
  public void setStartTime(@Nullable Date time) {
    if (time == null) {
      throw new IllegalArgumentException("Start time cannot be null");
    }
    if (getEndTime() != null && getEndTime().before(time)) {
      throw new IllegalArgumentException("End time cannot be before start time");
    }
    start = time.getTime();
  }

  @Override
  public String getCronExpression() {
    return getDeclaredText(getCron());
  }

  static String getDeclaredText(Schedule.Cron cron) {
    return Objects.requireNonNullElse(cron.declaredExpression(), cron.expression());
  }

  /** Parses the expression in this trigger's dialect; in Quartz's dialect, as Quartz does. */
  @Override
  public void setCronExpression(String expression) throws ParseException {
    try {
      Dialect dialect = getCron().dialect();
      updateSchedule(
          dialect == Dialect.QUARTZ
              ? LenientCron.parseQuartz(expression)
              : new Schedule.Cron(expression, dialect),
          settings.zone());
    } catch (IllegalArgumentException e) {
      throw (ParseException) new ParseException(e.getMessage(), 0).initCause(e);
    }
  }

  @Override
  public void setCronExpression(CronExpression expression) {
    updateSchedule(
        LenientCron.parseQuartz(expression.getCronExpression()),
        TimeZones.toZoneId(expression.getTimeZone()));
  }

  @Override
  public TimeZone getTimeZone() {
    return TimeZones.toTimeZone(settings.zone());
  }

  @Override
  public void setTimeZone(@Nullable TimeZone zone) {
    // Quartz's constructor calls this before ours has run.
    if (settings != null) {
      updateSchedule(getCron(), TimeZones.toZoneId(zone));
    }
  }

  /** Quartz's summary for an expression that Quartz can read, and otherwise plain English. */
  @Override
  public String getExpressionSummary() {
    CronExpression quartz = toQuartzExpression();
    return quartz != null
        ? quartz.getExpressionSummary()
        : Plan.of(getCron(), settings.zone()).describe();
  }

  @Override
  public ScheduleBuilder<CronTrigger> getScheduleBuilder() {
    CronExpression quartz = toQuartzExpression();
    if (quartz == null) {
      TriggerSettings current = TriggerReader.readSettings(this);
      return new ScheduleBuilder<>() {
        @Override
        protected MutableTrigger build() {
          return TriggerMapping.createTrigger(current);
        }
      };
    }
    return new CronScheduleBuilder(quartz) {
      @Override
      public MutableTrigger build() {
        return restoreSettings(super.build());
      }
    }.inTimeZone(getTimeZone());
  }

  private @Nullable CronExpression toQuartzExpression() {
    try {
      return getCron().dialect() == Dialect.QUARTZ ? new CronExpression(getCronExpression()) : null;
    } catch (ParseException unsupported) {
      return null;
    }
  }

  private Schedule.Cron getCron() {
    return (Schedule.Cron) settings.schedule();
  }

  private void updateSchedule(Schedule.Cron cron, ZoneId zone) {
    // The plan resolves a CRON_TZ prefix.
    Plan plan = Plan.of(cron, zone);
    settings = settings.with(plan.schedule(), plan.zone(), settings.misfire());
  }
}
