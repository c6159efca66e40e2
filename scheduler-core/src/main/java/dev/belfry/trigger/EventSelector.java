package dev.belfry.trigger;

import dev.belfry.internal.ical.Event;
import dev.belfry.internal.ical.EventKinds;
import java.util.List;
import java.util.Locale;

/**
 * Selects iCalendar events by the value of a property.
 *
 * @param property the property's name in any case, such as {@code X-APPLE-SPECIAL-DAY}
 * @param pattern matches the whole value or its first line, ignoring case; {@code *} matches any
 *     text. It is matched against each category separately, and a missing property is empty text
 */
public record EventSelector(String property, String pattern) {
  public EventSelector {
    if (property == null || !property.matches("[\\w.-]+")) {
      throw new IllegalArgumentException(
          "property must be an iCalendar property name such as CATEGORIES, but was '%s'"
              .formatted(property));
    }
    if (pattern == null) {
      throw new IllegalArgumentException("Missing pattern for the property " + property);
    }
    property = property.toUpperCase(Locale.ROOT);
  }

  public static EventSelector category(String pattern) {
    return new EventSelector("CATEGORIES", pattern);
  }

  public static EventSelector description(String pattern) {
    return new EventSelector("DESCRIPTION", pattern);
  }

  public static EventSelector summary(String pattern) {
    return new EventSelector("SUMMARY", pattern);
  }

  boolean matches(Event event) {
    List<String> texts = event.getTexts(property);
    return texts.isEmpty()
        ? matchesText("")
        : texts.stream()
            .anyMatch(
                text -> matchesText(text) || text.lines().limit(1).anyMatch(this::matchesText));
  }

  private boolean matchesText(String value) {
    String text = value.strip().toLowerCase(Locale.ROOT);
    String[] literals = pattern.strip().toLowerCase(Locale.ROOT).split("\\*", -1);
    if (literals.length == 1 || !text.startsWith(literals[0])) {
      return text.equals(literals[0]);
    }
    int offset = literals[0].length();
    for (int index = 1; index < literals.length - 1; index++) {
      int found = text.indexOf(literals[index], offset);
      if (found < 0) {
        return false;
      }
      offset = found + literals[index].length();
    }
    return text.substring(offset).endsWith(literals[literals.length - 1]);
  }

  @Override
  public String toString() {
    return EventKinds.formatPropertyName(property) + " \"" + pattern + '"';
  }
}
