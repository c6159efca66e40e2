package dev.belfry.jdbc.internal.quartz.export;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.Key;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.model.TriggerState;
import dev.belfry.time.Cursor;
import dev.belfry.time.Misfire;
import dev.belfry.time.OnExcluded;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.quartz.Scheduler;

/** Converts triggers and pending attempts to what Quartz can store, and reports each loss. */
final class TriggerConverter {
  /**
   * A trigger for Quartz's tables. Its schedule is never a fixed delay or another cron dialect.
   *
   * @param state Quartz's {@code TRIGGER_STATE}
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared, and the driver binds the array.
  record QuartzTrigger(TriggerDefinition definition, Cursor cursor, String state, byte[] data) {}

  private final CronTranslator cronTranslator = new CronTranslator();
  private final JobDataSerializer serializer;
  private final @Nullable ZoneId quartzZone;
  private final Instant now;

  TriggerConverter(JobDataSerializer serializer, @Nullable ZoneId quartzZone, Instant now) {
    this.serializer = serializer;
    this.quartzZone = quartzZone;
    this.now = now;
  }

  /** Empty if Quartz has no equivalent of its schedule. */
  Optional<QuartzTrigger> convertTrigger(StoredTrigger trigger, Consumer<String> onLoss) {
    TriggerDefinition definition = trigger.definition();
    Timing timing = definition.timing();
    Plan plan = timing.plan();
    Cursor cursor = trigger.cursor();
    switch (plan.schedule()) {
      case Schedule.Cron cron -> {
        Optional<Schedule.Cron> translated = cronTranslator.translate(cron);
        if (translated.isEmpty()) {
          onLoss.accept(
              "Quartz has no equivalent of its cron expression '"
                  + cron.expression()
                  + "'; the trigger is not written");
          return Optional.empty();
        }
        timing = new Timing(plan.withSchedule(translated.get()), timing.start(), timing.end());
      }
      case Schedule.FixedDelay(Duration delay) -> {
        onLoss.accept("its fixed delay of " + delay + " becomes a fixed rate");
        Instant next = cursor.due() != null ? cursor.due() : now.plus(delay);
        Instant end = timing.end();
        boolean isFinished =
            trigger.state() == TriggerState.COMPLETE || (end != null && end.isBefore(next));
        timing =
            new Timing(
                plan.withSchedule(new Schedule.Simple(delay, Schedule.FOREVER)),
                isFinished ? timing.start() : next,
                end);
        cursor = isFinished ? cursor : new Cursor(next, next, cursor.previous(), cursor.count());
      }
      case Schedule.DailyInterval _ -> {
        if (quartzZone == null || !quartzZone.getRules().equals(plan.zone().getRules())) {
          onLoss.accept(
              "its zone %s is replaced by the default zone of Quartz's JVMs (%s)"
                  .formatted(plan.zone(), quartzZone == null ? "give it with --zone" : quartzZone));
        }
      }
      case Schedule.Simple simple -> {
        if (simple.repeatCount() != 0 && plan.misfire() == Misfire.FIRE_ONCE) {
          onLoss.accept("its misfire policy fire-once becomes fire-now, which moves its start");
        }
      }
      case Schedule.Once _, Schedule.CalendarInterval _ -> {}
    }
    reportPlanLosses(plan, onLoss);
    String state =
        switch (trigger.state()) {
          case ERROR -> {
            onLoss.accept(
                "it is written in the ERROR state, without its cause: " + trigger.problem());
            yield "ERROR";
          }
          case COMPLETE -> "COMPLETE";
          case PAUSED -> cursor.due() == null ? "COMPLETE" : "PAUSED";
          case NORMAL, BLOCKED -> cursor.due() == null ? "COMPLETE" : "WAITING";
        };
    byte[] data = serializer.serialize(serializer.decode(definition.data()));
    return Optional.of(new QuartzTrigger(definition.withTiming(timing), cursor, state, data));
  }

  private static void reportPlanLosses(Plan plan, Consumer<String> onLoss) {
    if (plan.calendars().size() > 1) {
      onLoss.accept("of its calendars " + plan.calendars() + ", only the first is written");
    }
    if (plan.onExcluded() != OnExcluded.SKIP) {
      onLoss.accept(
          "Quartz skips its excluded times instead of moving them (onExcluded "
              + plan.onExcluded()
              + ")");
    }
    if (!plan.jitter().isZero()) {
      onLoss.accept("its jitter of " + plan.jitter() + " is not written");
    }
    if (plan.misfireThreshold() != null) {
      onLoss.accept("its misfire threshold of " + plan.misfireThreshold() + " is not written");
    }
  }

  /**
   * Converts an attempt to a trigger that fires once, however late.
   *
   * @param triggerKey the key to use; null for one that is derived from the occurrence
   */
  QuartzTrigger convertAttempt(
      PendingAttempt pending, @Nullable Key triggerKey, boolean paused, Consumer<String> onLoss) {
    if (pending.problem() != null) {
      throw new IllegalArgumentException(pending.problem());
    }
    Attempt attempt = pending.attempt();
    Map<String, Object> data = serializer.decode(attempt.data());
    Key key = requireNonNullElse(triggerKey, Key.of("belfry-" + attempt.occurrence()));
    switch (attempt.cause()) {
      case RECOVERY -> {
        Key original = requireNonNullElse(attempt.trigger(), key);
        data.put(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_GROUP, original.group());
        data.put(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_NAME, original.name());
        data.put(
            Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_FIRETIME_IN_MILLISECONDS,
            Long.toString(requireNonNullElse(attempt.lostStart(), attempt.due()).toEpochMilli()));
        data.put(
            Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_SCHEDULED_FIRETIME_IN_MILLISECONDS,
            Long.toString(attempt.due().toEpochMilli()));
        key = new Key(Scheduler.DEFAULT_RECOVERY_GROUP, "recover_" + attempt.occurrence());
      }
      case RETRY ->
          onLoss.accept(
              "its pending retry (attempt "
                  + attempt.number()
                  + ") becomes the one-off trigger "
                  + key
                  + ", with no further retry");
      case BACKFILL, DEPENDENCY ->
          onLoss.accept(
              "its pending " + attempt.cause() + " run becomes the one-off trigger " + key);
      case SCHEDULE, MANUAL -> {}
    }
    Instant due = attempt.cause() == Cause.RETRY ? pending.dueAt() : attempt.due();
    TriggerDefinition definition =
        new TriggerDefinition(
            key,
            attempt.job().key(),
            new Timing(Plan.TIMER, due, null),
            attempt.priority(),
            null,
            attempt.data());
    return new QuartzTrigger(
        definition,
        new Cursor(due, due, null, 0),
        paused ? "PAUSED" : "WAITING",
        serializer.serialize(data));
  }
}
