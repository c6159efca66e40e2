package dev.belfry.internal.ical;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Detects the properties by which a feed marks different kinds of event, such as public holidays
 * and observances. The detection errs towards reporting a property: a false positive costs the user
 * one selector, and a false negative would skip a run silently.
 */
public final class EventKinds {
  private static final int MAX_LISTED_KINDS = 20;
  private static final int MAX_LISTED_LENGTH = 80;

  /** Identity, time and bookkeeping properties, which never mark a kind. */
  private static final Set<String> IGNORED_PROPERTIES =
      Set.of(
          ("UID SUMMARY URL ATTACH ATTENDEE ORGANIZER CLASS STATUS RRULE DURATION X-ALT-DESC"
                  + " X-MICROSOFT-CDO-ALLDAYEVENT")
              .split(" ", -1));

  /** At most four words, with no sentence punctuation. */
  private static final Pattern LABEL =
      Pattern.compile("(?=.{1,40}$)[^\\s.!?。！？，]++(?:\\s++[^\\s.!?。！？，]++){0,3}");

  private EventKinds() {}

  /** Returns the names of the properties that divide {@code events} into several kinds. */
  public static SortedSet<String> findMarkingProperties(List<Event> events) {
    // Indexed by name first, so that the cost is linear in the number of properties.
    Map<String, List<Event>> eventsByProperty = new TreeMap<>();
    for (Event event : events) {
      for (String name : event.getProperties().keySet()) {
        eventsByProperty.computeIfAbsent(name, _ -> new ArrayList<>()).add(event);
      }
    }
    SortedSet<String> names = new TreeSet<>();
    eventsByProperty.forEach((name, owners) -> {
      SortedMap<String, List<Event>> groups = groupByValue(owners, name);
      if (!IGNORED_PROPERTIES.contains(name)
          && groups.entrySet().stream()
              .anyMatch(group ->
                  group.getValue().size() < events.size()
                      && isKind(name, group.getKey(), group.getValue()))) {
        names.add(name);
      }
    });
    return names;
  }

  /** Lists the values of each named property, with a count and an example of their events. */
  public static String describe(List<Event> events, SortedSet<String> propertyNames) {
    List<String> kinds = new ArrayList<>();
    for (String name : propertyNames.stream().limit(MAX_LISTED_KINDS).toList()) {
      String label = formatPropertyName(name);
      groupByValue(events, name)
          .forEach((value, group) ->
              kinds.add(formatKind(label + " \"" + truncate(value) + '"', group)));
      List<Event> unmarked =
          events.stream().filter(event -> getFirstLines(event, name).isEmpty()).toList();
      if (!unmarked.isEmpty()) {
        kinds.add(formatKind("no " + label, unmarked));
      }
    }
    int omittedCount = kinds.size() - MAX_LISTED_KINDS;
    return kinds.stream().limit(MAX_LISTED_KINDS).collect(joining("; "))
        + (omittedCount > 0 ? "; and " + omittedCount + " more" : "");
  }

  /** Returns the name under which a selector refers to the property. */
  public static String formatPropertyName(String name) {
    return switch (name) {
      case "CATEGORIES" -> "category";
      case "DESCRIPTION", "SUMMARY" -> name.toLowerCase(Locale.ROOT);
      default -> name;
    };
  }

  /**
   * Every category is a kind. Another value is one if it is a label, or differing events share it.
   */
  private static boolean isKind(String name, String value, List<Event> group) {
    if (name.equals("CATEGORIES")) {
      return true;
    }
    if (value.chars().anyMatch(Character::isDigit)) {
      return false;
    }
    String summary = group.getFirst().getSummary();
    boolean repeatsSummary =
        !summary.isEmpty()
            && value.toLowerCase(Locale.ROOT).contains(summary.toLowerCase(Locale.ROOT));
    return (!repeatsSummary && LABEL.matcher(value).matches())
        || group.stream().anyMatch(event -> !event.getSummary().equals(summary));
  }

  private static SortedMap<String, List<Event>> groupByValue(List<Event> events, String name) {
    SortedMap<String, List<Event>> groups = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Event event : events) {
      for (String value : getFirstLines(event, name)) {
        groups.computeIfAbsent(value, _ -> new ArrayList<>()).add(event);
      }
    }
    return groups;
  }

  private static Set<String> getFirstLines(Event event, String name) {
    Set<String> lines = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    event
        .getTexts(name)
        .forEach(text -> text.lines().limit(1).forEach(line -> lines.add(line.strip())));
    return lines;
  }

  private static String formatKind(String kind, List<Event> group) {
    String example = truncate(group.getFirst().getSummary());
    return "%s (%s%s)"
        .formatted(
            kind,
            group.size() == 1 ? "1 event" : group.size() + " events",
            example.isEmpty() ? "" : ", e.g. " + example);
  }

  private static String truncate(String text) {
    return text.length() <= MAX_LISTED_LENGTH ? text : text.substring(0, MAX_LISTED_LENGTH) + "*";
  }
}
