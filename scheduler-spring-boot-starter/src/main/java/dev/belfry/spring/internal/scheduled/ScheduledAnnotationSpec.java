package dev.belfry.spring.internal.scheduled;

import dev.belfry.internal.trigger.LenientCron;
import dev.belfry.time.Misfire;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.scheduling.config.CronTask;
import org.springframework.scheduling.config.FixedDelayTask;
import org.springframework.scheduling.config.FixedRateTask;
import org.springframework.scheduling.config.IntervalTask;
import org.springframework.scheduling.config.OneTimeTask;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.util.StringUtils;
import org.springframework.util.StringValueResolver;

/**
 * The schedule that one {@code @Scheduled} annotation specifies.
 *
 * @param hasExplicitZone whether the annotation names the plan's zone, which otherwise is this
 *     JVM's
 */
record ScheduledAnnotationSpec(Plan plan, boolean hasExplicitZone, Duration initialDelay) {
  private static final Logger LOG = LoggerFactory.getLogger(ScheduledAnnotationSpec.class);
  private static final Duration MIN_DELAY = Duration.ofMillis(1);

  /** A longer interval, such as {@code Long.MAX_VALUE}, means "once after each start". */
  private static final Duration MAX_INTERVAL = Duration.ofDays(100 * 365);

  /**
   * Lets Spring read an annotation, so that placeholders, units and errors are its own.
   *
   * @return null if the annotation is disabled with "-", or its cron never fires
   */
  static @Nullable ScheduledAnnotationSpec parse(
      Scheduled annotation, Method method, Object bean, StringValueResolver resolver) {
    String zone = resolver.resolveStringValue(annotation.zone());
    RecordingRegistrar recorder =
        new RecordingRegistrar(
            zone == null || zone.isBlank()
                ? null
                : StringUtils.parseTimeZoneString(zone).toZoneId());
    new ScheduledAnnotationBeanPostProcessor(recorder) {
      void read() {
        setEmbeddedValueResolver(resolver);
        processScheduled(annotation, method, bean);
      }
    }.read();
    ScheduledAnnotationSpec spec = recorder.spec;
    if (spec != null
        && spec.plan.schedule() instanceof Schedule.Cron cron
        && new Timing(spec.plan, Instant.now(), null).nominalAfter(Instant.now()) == null) {
      // Spring starts with such an expression too.
      LOG.warn("The cron '{}' of the @Scheduled method {} never fires", cron.expression(), method);
      return null;
    }
    return spec;
  }

  /**
   * The plan to store in place of another. An instance whose JVM has another zone must not move the
   * schedule, or the day's run would repeat or be skipped.
   */
  Plan resolvePlan(Plan stored) {
    return hasExplicitZone
        ? plan
        : Plan.of(plan.schedule(), stored.zone()).withMisfire(plan.misfire());
  }

  /** Records the task that Spring would schedule. Having no scheduler, it never runs it. */
  private static final class RecordingRegistrar extends ScheduledTaskRegistrar {
    private final @Nullable ZoneId zone;
    private @Nullable ScheduledAnnotationSpec spec;

    RecordingRegistrar(@Nullable ZoneId zone) {
      this.zone = zone;
    }

    private void recordSchedule(Schedule schedule, Duration initialDelay) {
      Plan plan = Plan.of(schedule, zone == null ? ZoneId.systemDefault() : zone);
      spec =
          new ScheduledAnnotationSpec(
              plan.withMisfire(Misfire.FIRE_ONCE), zone != null, initialDelay);
    }

    private void recordSchedule(IntervalTask task, Function<Duration, Schedule> repeating) {
      Duration interval = task.getIntervalDuration();
      recordSchedule(
          interval.compareTo(MAX_INTERVAL) > 0 ? new Schedule.Once() : repeating.apply(interval),
          task.getInitialDelayDuration());
    }

    @Override
    public @Nullable ScheduledTask scheduleCronTask(CronTask task) {
      recordSchedule(LenientCron.parseSpring(task.getExpression()), Duration.ZERO);
      return super.scheduleCronTask(task);
    }

    @Override
    public @Nullable ScheduledTask scheduleFixedRateTask(FixedRateTask task) {
      recordSchedule(task, interval -> new Schedule.Simple(interval, Schedule.FOREVER));
      return super.scheduleFixedRateTask(task);
    }

    @Override
    public @Nullable ScheduledTask scheduleFixedDelayTask(FixedDelayTask task) {
      recordSchedule(task, delay -> new Schedule.FixedDelay(delay.isZero() ? MIN_DELAY : delay));
      return super.scheduleFixedDelayTask(task);
    }

    @Override
    public @Nullable ScheduledTask scheduleOneTimeTask(OneTimeTask task) {
      recordSchedule(new Schedule.Once(), task.getInitialDelayDuration());
      return super.scheduleOneTimeTask(task);
    }
  }
}
