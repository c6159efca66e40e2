package dev.belfry.internal.ical;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Parses the events of an iCalendar file. It rejects what it cannot interpret, because a line that
 * was ignored could turn a holiday into a working day.
 */
public final class ICalendarParser {
  /** The properties that an overriding event does not inherit from its recurring event. */
  private static final Set<String> TIME_PROPERTIES =
      Set.of("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXRULE", "EXDATE");

  private ICalendarParser() {}

  /** Returns the events that are not cancelled, or throws {@link IllegalArgumentException}. */
  public static List<Event> parse(byte[] content) {
    List<Event> events = parseComponents(unfoldLines(content));
    if (events.isEmpty()) {
      throw new IllegalArgumentException("it has no events");
    }
    Map<String, List<Event>> eventsByUid = new LinkedHashMap<>();
    for (Event event : events) {
      String uid = String.join("", event.getTexts("UID"));
      eventsByUid.computeIfAbsent(uid, _ -> new ArrayList<>()).add(event);
    }
    List<Event> resolved = new ArrayList<>();
    eventsByUid.forEach((uid, series) -> resolved.addAll(resolveOverrides(uid, series)));
    return resolved;
  }

  /** Returns the lines by number. It unfolds before it decodes: a fold can split a character. */
  private static SortedMap<Integer, String> unfoldLines(byte[] content) {
    SortedMap<Integer, StringBuilder> encodedLines = new TreeMap<>();
    int lineNumber = 0;
    for (String line : new String(content, ISO_8859_1).lines().toList()) {
      lineNumber++;
      if (!encodedLines.isEmpty() && (line.startsWith(" ") || line.startsWith("\t"))) {
        encodedLines.lastEntry().getValue().append(line, 1, line.length());
      } else if (!line.isEmpty()) {
        encodedLines.put(lineNumber, new StringBuilder(line));
      }
    }
    SortedMap<Integer, String> lines = new TreeMap<>();
    encodedLines.forEach((number, encoded) -> {
      try {
        ByteBuffer bytes = ByteBuffer.wrap(encoded.toString().getBytes(ISO_8859_1));
        lines.put(
            number, UTF_8.newDecoder().decode(bytes).toString().replace("\uFEFF", "").strip());
      } catch (CharacterCodingException e) {
        throw new IllegalArgumentException(
            "line " + number + " is not valid UTF-8; convert the file to UTF-8", e);
      }
    });
    lines.values().removeIf(String::isEmpty);
    return lines;
  }

  private static List<Event> parseComponents(SortedMap<Integer, String> lines) {
    if (lines.isEmpty() || !lines.lastEntry().getValue().equalsIgnoreCase("END:VCALENDAR")) {
      throw new IllegalArgumentException(
          "it does not end with END:VCALENDAR, so it is truncated or is not iCalendar text");
    }
    List<Event> events = new ArrayList<>();
    Deque<String> openComponents = new ArrayDeque<>();
    Map<String, List<Property>> properties = new HashMap<>();
    for (Map.Entry<Integer, String> line : lines.entrySet()) {
      Property property = Property.parse(line.getValue(), line.getKey());
      String value = property.value().toUpperCase(Locale.ROOT);
      String parent = openComponents.isEmpty() ? "" : openComponents.peek();
      if (property.name().equals("BEGIN")) {
        requireNesting(
            value.equals("VCALENDAR") == parent.isEmpty()
                && (!value.equals("VEVENT") || parent.equals("VCALENDAR")),
            property);
        openComponents.push(value);
      } else if (property.name().equals("END")) {
        requireNesting(!parent.isEmpty() && value.equals(parent), property);
        if (openComponents.pop().equals("VEVENT")) {
          events.add(new Event(properties, List.of()));
          properties = new HashMap<>();
        }
      } else if (parent.equals("VEVENT")) {
        properties.computeIfAbsent(property.name(), _ -> new ArrayList<>()).add(property);
      } else if (openComponents.size() <= 1) {
        requireNesting(!parent.isEmpty() && !property.name().equals("DTSTART"), property);
        if ((property.name().equals("CALSCALE") && !value.equals("GREGORIAN"))
            || (property.name().equals("METHOD") && value.equals("CANCEL"))) {
          throw property.newError("has the unsupported value " + value);
        }
      }
    }
    return events;
  }

  private static void requireNesting(boolean isValid, Property property) {
    if (!isValid) {
      throw property.newError("is unexpected: a BEGIN or END line is missing or indented");
    }
  }

  /** Applies {@code RECURRENCE-ID} and cancellations to the events that have one {@code UID}. */
  private static List<Event> resolveOverrides(String uid, List<Event> series) {
    List<Event> masters = new ArrayList<>();
    List<Event> overrides = new ArrayList<>();
    List<Property> overriddenInstances = new ArrayList<>();
    Map<String, List<String>> sequences = new HashMap<>();
    for (Event event : series) {
      Property instance = event.find("RECURRENCE-ID");
      if (instance == null) {
        masters.add(event);
      } else if (instance.parameters().containsKey("RANGE")) {
        throw instance.newError("has a RANGE, which is not supported; split the recurring event");
      } else {
        overrides.add(event);
        overriddenInstances.add(instance);
      }
      List<String> sequence = event.getTexts("SEQUENCE");
      String instanceKey = instance == null ? "" : instance.value();
      if (!uid.isEmpty()
          && !sequences.computeIfAbsent(instanceKey, _ -> sequence).equals(sequence)) {
        throw event.newError("has several revisions with the UID " + uid + "; keep only one");
      }
    }
    List<Event> resolved = new ArrayList<>();
    for (Event master : masters) {
      if (!isCancelled(master)) {
        resolved.add(new Event(master.getProperties(), overriddenInstances));
      }
    }
    if (resolved.isEmpty() && !masters.isEmpty()) {
      return resolved;
    }
    for (Event override : overrides) {
      if (!isCancelled(override)) {
        // A moved holiday that omits its category must still match a selector.
        Map<String, List<Property>> merged =
            new HashMap<>(masters.isEmpty() ? Map.of() : resolved.getFirst().getProperties());
        merged.keySet().removeAll(TIME_PROPERTIES);
        merged.putAll(override.getProperties());
        resolved.add(new Event(merged, List.of()));
      }
    }
    return resolved;
  }

  private static boolean isCancelled(Event event) {
    return event.getTexts("STATUS").stream().anyMatch("CANCELLED"::equalsIgnoreCase);
  }
}
