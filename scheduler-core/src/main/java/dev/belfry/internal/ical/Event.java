package dev.belfry.internal.ical;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@code VEVENT}, with its properties by upper-case name. */
public final class Event {
  private final Map<String, List<Property>> properties;

  /** The {@code RECURRENCE-ID}s of the events that replace instances of this one. */
  private final List<Property> overriddenInstances;

  Event(Map<String, List<Property>> properties, List<Property> overriddenInstances) {
    this.properties = properties;
    this.overriddenInstances = overriddenInstances;
  }

  /** Returns the summary, or an empty string if there is none. */
  public String getSummary() {
    return getTexts("SUMMARY").stream().findFirst().orElse("");
  }

  /** Returns the unescaped values of the property with this upper-case name. */
  public List<String> getTexts(String name) {
    return getAll(name).stream().flatMap(property -> property.getTexts().stream()).toList();
  }

  Map<String, List<Property>> getProperties() {
    return properties;
  }

  List<Property> getOverriddenInstances() {
    return overriddenInstances;
  }

  List<Property> getAll(String name) {
    return properties.getOrDefault(name, List.of());
  }

  /** Returns a property that may occur at most once, or null if it is absent. */
  @Nullable Property find(String name) {
    List<Property> all = getAll(name);
    if (all.size() > 1) {
      throw all.get(1).newError("occurs twice in one event");
    }
    return all.isEmpty() ? null : all.getFirst();
  }

  IllegalArgumentException newError(String cause) {
    return new IllegalArgumentException("the event '" + getSummary() + "' " + cause);
  }
}
