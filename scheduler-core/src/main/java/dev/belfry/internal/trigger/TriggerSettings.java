package dev.belfry.internal.trigger;

import dev.belfry.time.Misfire;
import dev.belfry.time.OnExcluded;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan as a Quartz trigger holds it. The trigger's own properties are mutable, so they take
 * precedence over these values.
 *
 * @param additionalCalendars the calendars besides the one that the trigger itself names
 */
public record TriggerSettings(
    Schedule schedule,
    ZoneId zone,
    List<String> additionalCalendars,
    OnExcluded onExcluded,
    Duration jitter,
    Misfire misfire,
    @Nullable Duration misfireThreshold)
    implements Serializable {

  /** Omits the plan's first calendar, which becomes the trigger's {@code calendarName}. */
  public static TriggerSettings of(Plan plan) {
    List<String> all = plan.calendars();
    return new TriggerSettings(
        plan.schedule(),
        plan.zone(),
        all.size() <= 1 ? List.of() : List.copyOf(all.subList(1, all.size())),
        plan.onExcluded(),
        plan.jitter(),
        plan.misfire(),
        plan.misfireThreshold());
  }

  public static TriggerSettings of(Schedule schedule, ZoneId zone, Misfire misfire) {
    return new TriggerSettings(
        schedule, zone, List.of(), OnExcluded.SKIP, Duration.ZERO, misfire, null);
  }

  TriggerSettings with(Schedule schedule, ZoneId zone, Misfire misfire) {
    return new TriggerSettings(
        schedule, zone, additionalCalendars, onExcluded, jitter, misfire, misfireThreshold);
  }

  Plan toPlan(@Nullable String calendarName) {
    List<String> calendars = additionalCalendars;
    if (calendarName != null) {
      calendars = new ArrayList<>(additionalCalendars);
      calendars.add(0, calendarName);
    }
    return new Plan(schedule, zone, calendars, onExcluded, jitter, misfire, misfireThreshold);
  }
}
