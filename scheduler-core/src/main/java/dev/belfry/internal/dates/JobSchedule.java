package dev.belfry.internal.dates;

import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.time.BusinessDates;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Cursor;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.OnExcluded;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that decides when a job has occurrences.
 *
 * @param triggers its readable recurring triggers
 * @param upstreams the jobs that it runs after
 */
public record JobSchedule(
    JobDefinition job, List<TriggerSchedule> triggers, List<JobSchedule> upstreams) {
  /** A trigger with its calendars. */
  public record TriggerSchedule(
      TriggerDefinition definition,
      UUID id,
      Cursor cursor,
      Function<String, @Nullable CalendarDefinition> calendars) {
    FireTimeCalculator createCalculator() {
      return FireTimeCalculator.of(definition.timing(), id, calendars);
    }

    /**
     * The covered nominal times on the dates from {@code from} to {@code to} in its zone.
     *
     * @param includesPast whether a cron expression also has times before the trigger's start
     */
    Stream<Instant> findTimes(LocalDate from, LocalDate to, boolean includesPast) {
      Timing timing = definition.timing();
      if (timing.plan().schedule() instanceof Schedule.FixedDelay) {
        return Stream.empty();
      }
      Instant first = from.atStartOfDay(timing.plan().zone()).toInstant();
      Instant last = to.plusDays(1).atStartOfDay(timing.plan().zone()).toInstant().minusMillis(1);
      FireTimeCalculator calculator =
          FireTimeCalculator.of(includesPast ? timing.extendBackTo(first) : timing, id, calendars);
      Instant coverageEnd = calculator.getCoverageEnd();
      return calculator
          .nominalsBetween(first, last)
          .takeWhile(time -> coverageEnd == null || time.isBefore(coverageEnd));
    }
  }

  /** This schedule and those of its upstream jobs at any depth, each once. */
  public Collection<JobSchedule> listWithUpstreams() {
    Map<Key, JobSchedule> all = new LinkedHashMap<>();
    collectSchedules(all);
    return all.values();
  }

  private void collectSchedules(Map<Key, JobSchedule> all) {
    if (all.putIfAbsent(job.key(), this) == null) {
      upstreams.forEach(upstream -> upstream.collectSchedules(all));
    }
  }

  /**
   * The dates of a run by hand at {@code time}: by the job's first recurring trigger, or else by
   * that of an upstream job. Null if there is none.
   */
  public @Nullable BusinessDates findDatesAt(Instant time) {
    return listWithUpstreams().stream()
        .flatMap(schedule -> schedule.triggers().stream())
        .findFirst()
        .map(trigger -> trigger.createCalculator().getBusinessDates(time))
        .orElse(null);
  }

  /** The earliest time at which an occurrence on {@code date} or later can have been claimed. */
  public Instant getEarliestClaimTime(LocalDate date) {
    boolean movesBack =
        listWithUpstreams().stream()
            .flatMap(schedule -> schedule.triggers().stream())
            .anyMatch(trigger ->
                trigger.definition().timing().plan().onExcluded() == OnExcluded.PREVIOUS);
    return date.minusDays(movesBack ? 368 : 1).atStartOfDay(ZoneOffset.UTC).toInstant();
  }
}
