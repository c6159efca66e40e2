package dev.belfry.server.jobsfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.model.Key;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import java.time.Instant;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Names a trigger that has no name after its own schedule, so that neither its index in the list
 * nor its other settings matter. Changing what is hashed would restart every such trigger.
 */
final class TriggerNames {
  private static final int MAX_PREFIX_LENGTH = 100;

  private TriggerNames() {}

  static String of(Key job, String type, Plan plan, @Nullable Instant start) {
    String identity =
        job.group() + "\n" + job.name() + "\n" + type + "\n" + describeSchedule(plan, start);
    String hash = UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString().substring(0, 8);
    StringBuilder name = new StringBuilder();
    job.name().codePoints().limit(MAX_PREFIX_LENGTH).forEach(name::appendCodePoint);
    return name + "-" + type + "-" + hash;
  }

  private static String describeSchedule(Plan plan, @Nullable Instant start) {
    Schedule schedule = plan.schedule();
    String zone = " " + plan.zone().getId();
    return switch (schedule) {
      case Schedule.Cron cron -> cron.expression().toUpperCase(Locale.ROOT) + zone;
      case Schedule.Simple simple -> simple.interval().toString();
      case Schedule.FixedDelay fixed -> fixed.delay().toString();
      case Schedule.CalendarInterval every -> every.interval() + every.unit().name() + zone;
      case Schedule.DailyInterval daily ->
          daily.interval()
              + daily.unit().name()
              + daily.days()
              + daily.from()
              + daily.until()
              + zone;
      case Schedule.Once _ -> String.valueOf(start);
    };
  }
}
