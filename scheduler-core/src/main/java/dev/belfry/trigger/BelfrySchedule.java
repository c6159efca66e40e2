package dev.belfry.trigger;

import dev.belfry.internal.trigger.TriggerMapping;
import dev.belfry.internal.trigger.TriggerReader;
import dev.belfry.internal.trigger.TriggerSettings;
import dev.belfry.time.Dialect;
import dev.belfry.time.Misfire;
import dev.belfry.time.OnExcluded;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Zones;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.quartz.CronTrigger;
import org.quartz.ScheduleBuilder;
import org.quartz.SimpleTrigger;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.spi.MutableTrigger;

/**
 * A schedule for {@link TriggerBuilder#withSchedule} with what Quartz's builders lack: Unix and
 * Spring cron, fixed delays, several calendars, moves off excluded days, jitter, and a misfire
 * threshold per trigger.
 *
 * <p>By default a schedule is in this JVM's zone and fires once after a misfire. Like Quartz's
 * builders, this one is mutable and not thread-safe. An invalid value throws {@link
 * IllegalArgumentException}.
 *
 * @param <T> the Quartz type of the trigger
 */
public final class BelfrySchedule<T extends Trigger> extends ScheduleBuilder<T> {
  private final Schedule schedule;
  private @Nullable ZoneId prefixZone;
  private ZoneId zone;
  private List<String> calendars;
  private OnExcluded onExcluded;
  private Duration jitter;
  private Misfire misfire;
  private @Nullable Duration misfireThreshold;

  private BelfrySchedule(TriggerSettings settings) {
    schedule = settings.schedule();
    zone = settings.zone();
    calendars = settings.additionalCalendars();
    onExcluded = settings.onExcluded();
    jitter = settings.jitter();
    misfire = settings.misfire();
    misfireThreshold = settings.misfireThreshold();
  }

  private BelfrySchedule(Schedule schedule) {
    this(TriggerSettings.of(schedule, ZoneId.systemDefault(), Misfire.FIRE_ONCE));
  }

  /** A cron expression in the dialect that {@link Dialect#detect} finds. */
  public static BelfrySchedule<CronTrigger> cron(String expression) {
    return cron(expression, Dialect.detect(expression));
  }

  /** A cron expression in the given dialect. A {@code CRON_TZ=} prefix sets the zone. */
  public static BelfrySchedule<CronTrigger> cron(String expression, Dialect dialect) {
    Schedule.Cron cron = new Schedule.Cron(expression, dialect);
    Plan plan = Plan.of(cron, ZoneId.systemDefault());
    BelfrySchedule<CronTrigger> builder = new BelfrySchedule<>(TriggerSettings.of(plan));
    builder.prefixZone = cron.findPrefixZone();
    return builder;
  }

  /** Fires at the trigger's start, and then at a fixed rate. */
  public static BelfrySchedule<SimpleTrigger> every(Duration interval) {
    return new BelfrySchedule<>(new Schedule.Simple(interval, Schedule.FOREVER));
  }

  /** Fires at the trigger's start, and then {@code delay} after the end of each run. */
  public static BelfrySchedule<SimpleTrigger> fixedDelay(Duration delay) {
    return new BelfrySchedule<>(new Schedule.FixedDelay(delay));
  }

  /** Fires at the trigger's start only. */
  public static BelfrySchedule<SimpleTrigger> once() {
    return new BelfrySchedule<>(new Schedule.Once());
  }

  /** The schedule that a Quartz builder has now, with its zone and misfire instruction. */
  public static <T extends Trigger> BelfrySchedule<T> of(ScheduleBuilder<T> builder) {
    return new BelfrySchedule<>(
        TriggerReader.readSettings(TriggerBuilder.newTrigger().withSchedule(builder).build()));
  }

  /** The zone of the schedule's wall-clock times. Each calendar has a zone of its own. */
  public BelfrySchedule<T> inZone(ZoneId zone) {
    Objects.requireNonNull(zone, "zone");
    if (prefixZone != null && !prefixZone.getRules().equals(zone.getRules())) {
      throw new IllegalArgumentException(
          "zone %s conflicts with the expression's CRON_TZ=%s".formatted(zone, prefixZone));
    }
    this.zone = zone;
    return this;
  }

  /** The zone by name, as {@link Zones#parse} reads it. */
  public BelfrySchedule<T> inZone(String zone) {
    return inZone(Zones.parse(zone));
  }

  /**
   * Calendars that must all include a time, besides the one given to {@link
   * TriggerBuilder#modifiedByCalendar}.
   */
  public BelfrySchedule<T> calendars(String... names) {
    this.calendars = toValidationPlan().withCalendars(List.of(names), OnExcluded.SKIP).calendars();
    return this;
  }

  /** The policy for an occurrence that a calendar excludes. By default it is skipped. */
  public BelfrySchedule<T> onExcluded(OnExcluded rule) {
    this.onExcluded = Objects.requireNonNull(rule, "rule");
    return this;
  }

  /** Starts each occurrence up to this much later, by an amount that is the same on every node. */
  public BelfrySchedule<T> jitter(Duration maxJitter) {
    this.jitter = toValidationPlan().withJitter(maxJitter).jitter();
    return this;
  }

  /** The policy for missed occurrences. */
  public BelfrySchedule<T> misfire(Misfire policy) {
    this.misfire = toValidationPlan().withMisfire(policy).misfire();
    return this;
  }

  /** The lateness that counts as a misfire. By default it is the scheduler's. */
  public BelfrySchedule<T> misfireThreshold(Duration threshold) {
    this.misfireThreshold = toValidationPlan().withMisfireThreshold(threshold).misfireThreshold();
    return this;
  }

  @Override
  protected MutableTrigger build() {
    return TriggerMapping.createTrigger(
        new TriggerSettings(
            schedule, zone, calendars, onExcluded, jitter, misfire, misfireThreshold));
  }

  /** A plan that validates an argument, so that the setter throws rather than {@link #build}. */
  private Plan toValidationPlan() {
    return Plan.of(schedule, zone);
  }
}
