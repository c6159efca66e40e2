package dev.belfry.internal.policy;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.json.Json;
import dev.belfry.spi.Change;
import org.jspecify.annotations.Nullable;

/**
 * The state of a calendar. Its definitions are JSON, so that a damaged one can be replaced.
 *
 * @param declared what was last declared, if it has been edited since
 */
public record CalendarSnapshot(
    String definition, @Nullable String origin, @Nullable String declared) {

  /**
   * The state after {@code given} is stored. Applications call Quartz's {@code addCalendar} at each
   * start, so for a calendar with no origin that counts as its declaration.
   */
  public CalendarSnapshot update(String given, Change change) {
    boolean addedThroughQuartz = change.mode() != Change.Mode.DECLARE && origin == null;
    if ((addedThroughQuartz || change.yieldsToEdits(origin))
        && declared != null
        && Json.isSame(declared, given)) {
      return this;
    }
    String stored = Json.isSame(definition, given) ? definition : given;
    if (addedThroughQuartz || change.origin() != null) {
      return new CalendarSnapshot(stored, change.origin(), null);
    }
    return stored.equals(definition)
        ? this
        : new CalendarSnapshot(stored, origin, requireNonNullElse(declared, definition));
  }
}
