package dev.belfry.client.document;

import static dev.belfry.client.document.Defaults.omitDefault;
import static dev.belfry.client.document.InvalidFieldException.convertField;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.document.Durations.UnitCount;
import dev.belfry.client.document.TriggerDocument.DailyWindow;
import dev.belfry.time.Dialect;
import dev.belfry.time.Schedule;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Maps a {@link Schedule} to the fields of a {@link TriggerDocument}, and back. */
final class ScheduleFields {
  @Nullable String cron;
  @Nullable Dialect dialect;
  @Nullable Duration every;
  @Nullable Duration delay;
  @Nullable UnitCount interval;
  @Nullable Boolean skipMissingHour;
  @Nullable DailyWindow daily;
  @Nullable Schedule schedule;
  @Nullable Long times;
  @Nullable Long repeatCount;

  private ScheduleFields() {}

  static ScheduleFields of(Schedule schedule, Syntax syntax) {
    ScheduleFields fields = new ScheduleFields();
    if (syntax == Syntax.REST && needsFullForm(schedule)) {
      fields.schedule = schedule;
      return fields;
    }
    switch (schedule) {
      case Schedule.Once _ -> {} // Its time is the trigger's start.
      case Schedule.Cron cron -> {
        fields.cron = cron.expression();
        fields.dialect =
            syntax == Syntax.REST
                ? cron.dialect()
                : omitDefault(Dialect.detect(cron.expression()), cron.dialect());
      }
      case Schedule.Simple simple -> {
        fields.every = simple.interval();
        fields.setCount(requireNonNullElse(simple.declaredCount(), simple.repeatCount()), syntax);
      }
      case Schedule.FixedDelay fixed -> fields.delay = fixed.delay();
      case Schedule.CalendarInterval calendar -> {
        fields.interval = new UnitCount(calendar.interval(), calendar.unit());
        fields.skipMissingHour = omitDefault(false, calendar.skipMissingHour());
      }
      case Schedule.DailyInterval window -> {
        fields.daily = DailyWindow.of(window);
        fields.setCount(window.repeatCount(), syntax);
      }
    }
    return fields;
  }

  /** REST must also carry the details that Quartz's API reads back, and that a file omits. */
  private static boolean needsFullForm(Schedule schedule) {
    return switch (schedule) {
      case Schedule.Once _, Schedule.FixedDelay _ -> false;
      case Schedule.Cron cron -> !cron.equals(new Schedule.Cron(cron.expression(), cron.dialect()));
      case Schedule.Simple simple -> simple.declaredCount() != null;
      case Schedule.CalendarInterval _, Schedule.DailyInterval _ -> true;
    };
  }

  private void setCount(long repeats, Syntax syntax) {
    if (repeats != Schedule.FOREVER) {
      switch (syntax) {
        case REST -> repeatCount = repeats;
        case FILE -> times = repeats + 1;
      }
    }
  }

  static Schedule toSchedule(TriggerDocument trigger) {
    long repeats = getRepeatCount(trigger);
    Map<String, Supplier<Schedule>> given = new LinkedHashMap<>();
    if (trigger.at() != null) {
      given.put("at", Schedule.Once::new);
    }
    String cron = trigger.cron();
    if (cron != null) {
      given.put(
          "cron",
          () ->
              new Schedule.Cron(
                  cron, trigger.dialect() == null ? Dialect.detect(cron) : trigger.dialect()));
    }
    Duration every = trigger.every();
    if (every != null) {
      given.put("every", () -> new Schedule.Simple(every, repeats));
    }
    Duration delay = trigger.delay();
    if (delay != null) {
      given.put("delay", () -> new Schedule.FixedDelay(delay));
    }
    UnitCount step = trigger.interval();
    if (step != null) {
      boolean skip = requireNonNullElse(trigger.skipMissingHour(), false);
      given.put(
          "interval", () -> new Schedule.CalendarInterval(step.count(), step.unit(), false, skip));
    }
    DailyWindow window = trigger.daily();
    if (window != null) {
      given.put("daily", () -> window.toModel(repeats));
    }
    Schedule full = trigger.schedule();
    if (full != null) {
      given.put("schedule", () -> full);
    }
    if (given.size() != 1) {
      throw new IllegalArgumentException(
          "A trigger needs exactly one of at, cron, every, delay, interval, daily and schedule");
    }
    var only = given.entrySet().iterator().next();
    String type = only.getKey();
    requireType("dialect", trigger.dialect(), type, "cron");
    requireType("times", trigger.times(), type, "every", "daily");
    requireType("repeatCount", trigger.repeatCount(), type, "every", "daily");
    requireType("skipMissingHour", trigger.skipMissingHour(), type, "interval");
    if (trigger.start() != null && type.equals("at")) {
      throw new InvalidFieldException(
          "start", "'start' cannot go with 'at', which is the start", null);
    }
    return convertField(type, only.getValue());
  }

  private static long getRepeatCount(TriggerDocument trigger) {
    Long times = trigger.times();
    if (times == null) {
      return requireNonNullElse(trigger.repeatCount(), Schedule.FOREVER);
    }
    if (trigger.repeatCount() != null) {
      throw new InvalidFieldException("times", "'times' cannot go with 'repeatCount'", null);
    }
    if (times < 1) {
      throw new InvalidFieldException("times", "it must be at least 1, but was " + times, null);
    }
    return times - 1;
  }

  private static void requireType(
      String field, @Nullable Object value, String type, String... allowedTypes) {
    if (value != null && !List.of(allowedTypes).contains(type)) {
      throw new InvalidFieldException(
          field,
          "'%s' cannot go with '%s'; it goes only with '%s'"
              .formatted(field, type, String.join("' or '", allowedTypes)),
          null);
    }
  }
}
