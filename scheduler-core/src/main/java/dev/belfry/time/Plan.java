package dev.belfry.time;

import static dev.belfry.time.Preconditions.require;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Everything that decides when a trigger fires, apart from its start and end. Many triggers share
 * one plan.
 *
 * @param zone the zone of the schedule's wall-clock times; a cron expression's {@code CRON_TZ=}
 *     prefix replaces it
 * @param calendars names of calendars, all of which must include a time
 * @param jitter each occurrence is due up to this much after its nominal time
 * @param misfireThreshold the lateness that counts as a misfire; null for the scheduler's
 */
public record Plan(
    Schedule schedule,
    ZoneId zone,
    List<String> calendars,
    OnExcluded onExcluded,
    Duration jitter,
    Misfire misfire,
    @Nullable Duration misfireThreshold) {

  /** Fires once, however late. */
  public static final Plan TIMER = of(new Schedule.Once(), Zones.UTC).withMisfire(Misfire.FIRE_ALL);

  public Plan {
    Preconditions.requirePresent("schedule", schedule);
    Preconditions.requirePresent("zone", zone);
    Preconditions.requirePresent("list of calendars", calendars);
    Preconditions.requirePresent("rule for excluded days", onExcluded);
    Preconditions.requirePresent("misfire policy", misfire);
    switch (schedule) {
      case Schedule.Cron cron when cron.findPrefixZone() != null -> {
        zone = Objects.requireNonNull(cron.findPrefixZone());
        schedule = cron.withoutPrefix();
      }
      case Schedule.Once _,
          Schedule.Simple _,
          Schedule.FixedDelay _,
          Schedule.Cron _,
          Schedule.CalendarInterval _,
          Schedule.DailyInterval _ ->
          zone = Zones.canonicalize(zone);
    }
    for (String name : calendars) {
      require(name != null && !name.isBlank(), "A calendar name must not be blank");
    }
    calendars = calendars.isEmpty() ? List.of() : List.copyOf(new LinkedHashSet<>(calendars));
    require(
        onExcluded == OnExcluded.SKIP || !calendars.isEmpty(),
        "onExcluded NEXT or PREVIOUS needs a calendar");
    require(
        onExcluded == OnExcluded.SKIP || supportsMoves(schedule),
        "onExcluded must be SKIP for a fixed delay, which is deferred to the next included time");
    Preconditions.checkDuration("jitter", jitter, true);
    if (misfireThreshold != null) {
      Preconditions.checkDuration("misfire threshold", misfireThreshold, true);
    }
    require(
        !misfire.requiresSimpleSchedule() || isSimple(schedule),
        "The misfire policy %s is only for simple triggers",
        misfire);
  }

  /** A plan with no calendars and no jitter, that fires once after a misfire. */
  public static Plan of(Schedule schedule, ZoneId zone) {
    return new Plan(
        schedule, zone, List.of(), OnExcluded.SKIP, Duration.ZERO, Misfire.FIRE_ONCE, null);
  }

  public Plan withSchedule(Schedule schedule) {
    return new Plan(schedule, zone, calendars, onExcluded, jitter, misfire, misfireThreshold);
  }

  public Plan withCalendars(List<String> calendars, OnExcluded onExcluded) {
    return new Plan(schedule, zone, calendars, onExcluded, jitter, misfire, misfireThreshold);
  }

  public Plan withJitter(Duration jitter) {
    return new Plan(schedule, zone, calendars, onExcluded, jitter, misfire, misfireThreshold);
  }

  public Plan withMisfire(Misfire misfire) {
    return new Plan(schedule, zone, calendars, onExcluded, jitter, misfire, misfireThreshold);
  }

  public Plan withMisfireThreshold(@Nullable Duration misfireThreshold) {
    return new Plan(schedule, zone, calendars, onExcluded, jitter, misfire, misfireThreshold);
  }

  /** The plan in English, such as "at 09:00 on Monday to Friday (Europe/Berlin)". */
  public String describe() {
    return ScheduleFormatter.describe(this);
  }

  /** Whether the zone has any effect on the plan's times. */
  boolean usesZone() {
    return onExcluded != OnExcluded.SKIP
        || switch (schedule) {
          case Schedule.Cron _, Schedule.DailyInterval _ -> true;
          case Schedule.CalendarInterval every -> every.unit().isDateBased();
          case Schedule.Once _, Schedule.Simple _, Schedule.FixedDelay _ -> false;
        };
  }

  private static boolean supportsMoves(Schedule schedule) {
    return switch (schedule) {
      case Schedule.FixedDelay _ -> false;
      case Schedule.Once _,
          Schedule.Simple _,
          Schedule.Cron _,
          Schedule.CalendarInterval _,
          Schedule.DailyInterval _ ->
          true;
    };
  }

  private static boolean isSimple(Schedule schedule) {
    return switch (schedule) {
      case Schedule.Once _, Schedule.Simple _ -> true;
      case Schedule.FixedDelay _,
          Schedule.Cron _,
          Schedule.CalendarInterval _,
          Schedule.DailyInterval _ ->
          false;
    };
  }

  @JsonValue
  Stored toStored() {
    return new Stored(
        schedule,
        zone.equals(Zones.UTC) ? null : zone,
        calendars.isEmpty() ? null : calendars,
        onExcluded == OnExcluded.SKIP ? null : onExcluded,
        jitter.isZero() ? null : jitter,
        misfire == Misfire.FIRE_ONCE ? null : misfire,
        misfireThreshold);
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Plan fromStored(Stored stored) {
    return new Plan(
        stored.schedule,
        stored.zone == null ? Zones.UTC : stored.zone,
        stored.calendars == null ? List.of() : stored.calendars,
        stored.onExcluded == null ? OnExcluded.SKIP : stored.onExcluded,
        stored.jitter == null ? Duration.ZERO : stored.jitter,
        stored.misfire == null ? Misfire.FIRE_ONCE : stored.misfire,
        stored.misfireThreshold);
  }

  /** The JSON form, in which a default is left out. */
  record Stored(
      Schedule schedule,
      @Nullable ZoneId zone,
      @Nullable List<String> calendars,
      @Nullable OnExcluded onExcluded,
      @Nullable Duration jitter,
      @Nullable Misfire misfire,
      @Nullable Duration misfireThreshold) {}
}
