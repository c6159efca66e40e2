package dev.belfry.server.dashboard.calendar;

import dev.belfry.model.QueueStatus;
import dev.belfry.model.StoredCalendar;
import dev.belfry.model.StoredTrigger;
import dev.belfry.store.Catalog;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.Misfire;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Creates fire time calculators for one request, and reads each calendar once. */
public final class CalculatorFactory {
  /** A trigger with its next few times. */
  public record Upcoming(StoredTrigger trigger, List<Instant> times) {}

  private final Catalog catalog;
  private final Map<String, Optional<CalendarDefinition>> calendars = new HashMap<>();

  public CalculatorFactory(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Overrides the stored calendar of the same name. */
  CalculatorFactory withCalendar(CalendarDefinition calendar) {
    calendars.put(calendar.name(), Optional.of(calendar));
    return this;
  }

  /** Empty if {@code timing} names a calendar that does not exist. */
  public Optional<FireTimeCalculator> createCalculator(Timing timing) {
    return createCalculator(timing, new UUID(0, 0));
  }

  Optional<FireTimeCalculator> createCalculator(Timing timing, UUID trigger) {
    return timing.plan().calendars().stream().allMatch(name -> loadCalendar(name).isPresent())
        ? Optional.of(
            FireTimeCalculator.of(timing, trigger, name -> loadCalendar(name).orElseThrow()))
        : Optional.empty();
  }

  public Upcoming getUpcoming(StoredTrigger trigger, int limit) {
    return new Upcoming(
        trigger,
        createCalculator(trigger.definition().timing(), trigger.id())
            .map(calculator -> calculator.upcoming(trigger.cursor(), limit))
            .orElse(List.of()));
  }

  /** The missed occurrences that a fire-all trigger will run after its next one; otherwise 0. */
  public long countOwedAfterNext(StoredTrigger trigger, Instant now) {
    Timing timing = trigger.definition().timing();
    if (timing.plan().misfire() != Misfire.FIRE_ALL) {
      return 0;
    }
    return createCalculator(timing, trigger.id())
        .map(calculator -> calculator.owed(trigger.cursor(), now, ""))
        .map(owed ->
            owed.count() < 0 ? Long.valueOf(QueueStatus.DUE_CAP) : Long.valueOf(owed.count() - 1))
        .orElse(0L);
  }

  private Optional<CalendarDefinition> loadCalendar(String name) {
    return calendars.computeIfAbsent(
        name, any -> catalog.calendar(name).map(StoredCalendar::definition));
  }
}
