package dev.belfry.server.dashboard.calendar;

import dev.belfry.model.Key;
import dev.belfry.model.StoredTrigger;
import dev.belfry.store.Catalog;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Cursor;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.OnExcluded;
import dev.belfry.time.Timing;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Computes which future firings an edit of a calendar would drop or add. */
final class CalendarEffects {
  /** How far from a changed day a moved firing is searched for. */
  private static final Duration MAX_MOVE_DISTANCE = Duration.ofDays(14);

  private static final int MAX_FIRINGS_PER_WINDOW = 2_048;
  private static final int MAX_TOTAL_FIRINGS = 50_000;

  /** What changes for one trigger. {@code capped} is set if more firings change than are listed. */
  public record Effect(
      Key job, ZoneId zone, List<Instant> dropped, List<Instant> added, boolean capped) {}

  private final CalculatorFactory before;
  private final CalculatorFactory after;
  private final List<ZonedDateTime> days;
  private final Instant now;
  private int computedFirings;
  private boolean complete = true;

  /** {@code days} are the starts of the days that change. */
  CalendarEffects(
      Catalog catalog, CalendarDefinition edited, List<ZonedDateTime> days, Instant now) {
    before = new CalculatorFactory(catalog);
    after = new CalculatorFactory(catalog).withCalendar(edited);
    this.days = days;
    this.now = now;
  }

  /** False if the limits on the search may have hidden a trigger's change. */
  boolean isComplete() {
    return complete;
  }

  Optional<Effect> computeEffect(StoredTrigger trigger) {
    Timing timing = trigger.definition().timing();
    Optional<FireTimeCalculator> oldCalculator = before.createCalculator(timing, trigger.id());
    Optional<FireTimeCalculator> newCalculator = after.createCalculator(timing, trigger.id());
    if (oldCalculator.isEmpty() || newCalculator.isEmpty()) {
      return Optional.empty();
    }
    Duration margin =
        timing.plan().onExcluded() == OnExcluded.SKIP ? Duration.ZERO : MAX_MOVE_DISTANCE;
    Set<Instant> dropped = new TreeSet<>();
    Set<Instant> added = new TreeSet<>();
    boolean capped = false;
    for (ZonedDateTime day : days) {
      Instant from = Collections.max(List.of(day.toInstant().minus(margin), now, timing.start()));
      Instant to = day.plusDays(1).toInstant().plus(margin).plus(timing.plan().jitter());
      if (computedFirings > MAX_TOTAL_FIRINGS) {
        capped = true;
      } else if (from.isBefore(to)) {
        List<Instant> old = listDueTimes(oldCalculator.get(), from, to);
        List<Instant> newTimes = listDueTimes(newCalculator.get(), from, to);
        // Beyond the end of a truncated list, an absent time is not a difference.
        Instant known =
            Collections.min(List.of(getCoveredUntil(old, to), getCoveredUntil(newTimes, to)));
        capped |= known.isBefore(to);
        dropped.addAll(subtract(old, newTimes, known));
        added.addAll(subtract(newTimes, old, known));
      }
    }
    if (dropped.isEmpty() && added.isEmpty()) {
      complete &= !capped;
      return Optional.empty();
    }
    return Optional.of(
        new Effect(
            trigger.definition().job(),
            timing.plan().zone(),
            List.copyOf(dropped),
            List.copyOf(added),
            capped));
  }

  private static Instant getCoveredUntil(List<Instant> times, Instant to) {
    return times.size() < MAX_FIRINGS_PER_WINDOW - 1 ? to : times.getLast();
  }

  private static List<Instant> subtract(List<Instant> these, List<Instant> others, Instant until) {
    Set<Instant> both = new HashSet<>(others);
    return these.stream().filter(time -> !both.contains(time) && !time.isAfter(until)).toList();
  }

  /** The due times in a window, computed from a synthetic firing just before it. */
  private List<Instant> listDueTimes(FireTimeCalculator calculator, Instant from, Instant to) {
    Cursor start = new Cursor(from.minusMillis(1), from.minusMillis(1), null, 0);
    for (int limit = 4; ; limit *= 8) {
      List<Instant> times = calculator.upcoming(start, limit);
      computedFirings += times.size();
      if (times.size() < limit
          || limit == MAX_FIRINGS_PER_WINDOW
          || !times.get(limit - 1).isBefore(to)) {
        return times.stream().filter(time -> !time.isBefore(from) && time.isBefore(to)).toList();
      }
    }
  }
}
