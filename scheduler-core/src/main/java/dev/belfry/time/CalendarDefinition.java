package dev.belfry.time;

import static dev.belfry.time.Preconditions.require;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A named calendar as data. It includes a time if none of its layers excludes it.
 *
 * @param layers the calendar itself, then its base, then that one's base
 */
public record CalendarDefinition(String name, List<Layer> layers) {
  /** The longest chain of base calendars. */
  public static final int MAX_LAYERS = 64;

  public CalendarDefinition {
    require(name != null && !name.isBlank(), "A calendar name must not be blank");
    require(layers != null && !layers.isEmpty(), "Calendar '%s' has no layers", name);
    require(
        layers.size() <= MAX_LAYERS,
        "Calendar '%s' is a chain of more than %s calendars",
        name,
        MAX_LAYERS);
    layers.forEach(
        layer -> Preconditions.requirePresent("layer in calendar '" + name + "'", layer));
    layers = List.copyOf(layers);
  }

  /** A calendar of one layer. */
  public static CalendarDefinition of(String name, ZoneId zone, Exclusion excludes) {
    return new CalendarDefinition(name, List.of(new Layer(zone, excludes, null)));
  }

  /** A calendar of working days: {@code workdays} are weekend days that are worked. */
  public static CalendarDefinition business(
      String name,
      ZoneId zone,
      Set<DayOfWeek> weekend,
      Set<LocalDate> holidays,
      Set<LocalDate> workdays) {
    return of(name, zone, new Exclusion.Business(weekend, holidays, workdays));
  }

  /** Whether no layer excludes {@code time}. */
  public boolean includes(Instant time) {
    return new CalendarFilter(List.of(this), false).includes(Millis.floor(time));
  }

  /** The first included time at or after {@code time}, or null if a bounded search finds none. */
  public @Nullable Instant nextIncluded(Instant time) {
    CalendarFilter included = new CalendarFilter(List.of(this), false);
    long found = included.findIncluded(Millis.ceiling(time));
    return found != Millis.NONE && included.includes(found) ? Instant.ofEpochMilli(found) : null;
  }

  /** The earliest of its layers' last covered dates, or null if none states one. */
  public @Nullable LocalDate findLastCoveredDate() {
    return layers.stream()
        .map(Layer::findLastCoveredDate)
        .filter(Objects::nonNull)
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  /** One calendar of a chain: what it excludes, on the wall clock of its zone. */
  public record Layer(ZoneId zone, Exclusion excludes, @Nullable String description) {
    public Layer {
      Preconditions.requirePresent("zone of the calendar", zone);
      Preconditions.requirePresent("exclusion of the calendar", excludes);
      zone = Zones.canonicalize(zone);
    }

    @Nullable LocalDate findLastCoveredDate() {
      return excludes instanceof Exclusion.Business days ? days.lastCoveredDate() : null;
    }
  }
}
