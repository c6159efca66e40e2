package dev.belfry.client.document;

import static dev.belfry.client.document.Defaults.omitDefault;
import static dev.belfry.client.document.InvalidFieldException.convertField;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.belfry.client.document.Durations.UnitCount;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.time.Dialect;
import dev.belfry.time.Misfire;
import dev.belfry.time.OnExcluded;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import dev.belfry.time.Zones;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A trigger, flat, and with defaults omitted. It has one of at, cron, every, delay, interval, daily
 * and schedule. {@code data} is a JSON object as text.
 */
public record TriggerDocument(
    @JsonPropertyDescription("May be omitted where the path names it") @RestOnly @Nullable Key key,
    @RestOnly Key job,
    @Nullable String description,
    @JsonPropertyDescription("Fires once, at this time") @Nullable Instant at,
    @Nullable String cron,
    @JsonPropertyDescription("For cron. Default: by its fields") @Nullable Dialect dialect,
    @JsonPropertyDescription("A fixed rate") @Nullable Duration every,
    @JsonPropertyDescription("A fixed delay after each run") @Nullable Duration delay,
    @JsonPropertyDescription("Calendar units from the start") @Nullable UnitCount interval,
    @JsonPropertyDescription("For interval") @Nullable Boolean skipMissingHour,
    @JsonPropertyDescription("A rate within a window of each day") @Nullable DailyWindow daily,
    @JsonPropertyDescription("Any schedule, in full") @RestOnly @Nullable Schedule schedule,
    @JsonPropertyDescription("For every and daily: firings in all. Default: no end")
        @Nullable Long times,
    @JsonPropertyDescription("Instead of times: firings after the first") @RestOnly
        @Nullable Long repeatCount,
    @JsonPropertyDescription("Default: now, or the start of the trigger that it edits")
        @Nullable Instant start,
    @JsonPropertyDescription("The start applies only to a new trigger. Default: true without start")
        @RestOnly
        @Nullable Boolean defaultStart,
    @Nullable Instant end,
    @JsonPropertyDescription("Default: UTC") @Nullable ZoneId zone,
    @Nullable List<String> calendars,
    @Nullable OnExcluded onExcluded,
    @JsonPropertyDescription("Default: fire-all with at, else fire-once") @Nullable Misfire misfire,
    @Nullable Duration misfireThreshold,
    @Nullable Duration jitter,
    @JsonPropertyDescription("Default: 5") @Nullable Integer priority,
    @Nullable String data,
    @JsonPropertyDescription("Entries that each attempt carries") @RestOnly
        @Nullable Map<String, String> metadata) {
  /** By default the window is all of every day. */
  public record DailyWindow(
      UnitCount every,
      @Nullable LocalTime from,
      @Nullable LocalTime until,
      @Nullable Set<DayOfWeek> days) {
    static DailyWindow of(Schedule.DailyInterval daily) {
      return new DailyWindow(
          new UnitCount(daily.interval(), daily.unit()),
          daily.from(),
          daily.until(),
          omitDefault(EnumSet.allOf(DayOfWeek.class), daily.days()));
    }

    Schedule toModel(long repeatCount) {
      return new Schedule.DailyInterval(
          every.count(),
          every.unit(),
          requireNonNullElse(days, EnumSet.allOf(DayOfWeek.class)),
          requireNonNullElse(from, LocalTime.MIDNIGHT),
          requireNonNullElse(until, LocalTime.of(23, 59, 59)),
          repeatCount);
    }
  }

  public static TriggerDocument of(TriggerDefinition trigger) {
    return of(trigger, Syntax.REST);
  }

  public static TriggerDocument of(TriggerDefinition trigger, Syntax syntax) {
    Timing timing = trigger.timing();
    Plan plan = timing.plan();
    ScheduleFields schedule = ScheduleFields.of(plan.schedule(), syntax);
    boolean once = plan.schedule() instanceof Schedule.Once;
    return new TriggerDocument(
        trigger.key(),
        trigger.job(),
        trigger.description(),
        once ? timing.start() : null,
        schedule.cron,
        schedule.dialect,
        schedule.every,
        schedule.delay,
        schedule.interval,
        schedule.skipMissingHour,
        schedule.daily,
        schedule.schedule,
        schedule.times,
        schedule.repeatCount,
        once ? null : timing.start(),
        omitDefault(false, trigger.defaultStart()),
        timing.end(),
        omitDefault(Zones.UTC, plan.zone()),
        omitDefault(List.of(), plan.calendars()),
        omitDefault(OnExcluded.SKIP, plan.onExcluded()),
        omitDefault(syntax.getDefaultMisfire(once), plan.misfire()),
        plan.misfireThreshold(),
        omitDefault(Duration.ZERO, plan.jitter()),
        omitDefault(TriggerDefinition.DEFAULT_PRIORITY, trigger.priority()),
        omitDefault(JobDefinition.NO_DATA, trigger.data()),
        omitDefault(Map.of(), trigger.metadata()));
  }

  /** Converts a REST body. {@code now} is called only if the start is omitted. */
  public TriggerDefinition toModel(@Nullable Key pathKey, Supplier<Instant> now) {
    return toModel(pathKey, toPlan(Syntax.REST, Zones.UTC), now);
  }

  /**
   * Fills in the defaults.
   *
   * @param pathKey the key that is given outside the document, if any
   * @param plan the result of {@link #toPlan}
   * @param now called only if the start is omitted
   */
  public TriggerDefinition toModel(@Nullable Key pathKey, Plan plan, Supplier<Instant> now) {
    return new TriggerDefinition(
        Defaults.resolveIdentity("key", key, pathKey),
        job,
        new Timing(plan, at != null ? at : requireNonNullElseGet(start, now), end),
        requireNonNullElse(priority, TriggerDefinition.DEFAULT_PRIORITY),
        description,
        requireNonNullElse(data, JobDefinition.NO_DATA),
        requireNonNullElse(defaultStart, at == null && start == null),
        requireNonNullElse(metadata, Map.of()));
  }

  public Plan toPlan(Syntax syntax, ZoneId defaultZone) {
    Schedule parsed = ScheduleFields.toSchedule(this);
    List<String> names = requireNonNullElse(calendars, List.of());
    Plan base = Plan.of(parsed, requireNonNullElse(zone, defaultZone));
    if (zone != null && !base.zone().getRules().equals(zone.getRules())) {
      throw new InvalidFieldException(
          "zone",
          zone + " differs from " + base.zone() + ", the zone in the cron expression",
          null);
    }
    Plan withCalendars =
        convertField(
            "onExcluded",
            () -> base.withCalendars(names, requireNonNullElse(onExcluded, OnExcluded.SKIP)));
    Plan withJitter =
        convertField(
            "jitter", () -> withCalendars.withJitter(requireNonNullElse(jitter, Duration.ZERO)));
    Plan withMisfire =
        convertField(
            "misfire",
            () ->
                withJitter.withMisfire(
                    requireNonNullElse(misfire, syntax.getDefaultMisfire(at != null))));
    Plan plan =
        misfireThreshold == null
            ? withMisfire
            : convertField(
                "misfireThreshold", () -> withMisfire.withMisfireThreshold(misfireThreshold));
    // A request can hold many timers, which share one instance.
    return plan.equals(Plan.TIMER) ? Plan.TIMER : plan;
  }
}
