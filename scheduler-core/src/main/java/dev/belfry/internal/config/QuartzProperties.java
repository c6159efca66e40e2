package dev.belfry.internal.config;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads Quartz's properties and records which keys were read, so that a key that nothing reads is
 * refused rather than ignored. Problems are IllegalArgumentExceptions that name the key.
 */
public final class QuartzProperties {
  /** Leading and trailing whitespace, no-break spaces included. */
  private static final Pattern PADDING = Pattern.compile("^[\\s\\h]++|(?<![\\s\\h])[\\s\\h]++$");

  /** Quartz passes these to setters, so the first letter of the property may be upper case. */
  private static final Pattern CAPITALIZED_PROPERTY =
      Pattern.compile("(?<=^org\\.quartz\\.(?:jobStore|threadPool)\\.)[A-Z](?=[^.]*$)");

  private static final String REFERENCE_PREFIX = "$@";

  private final Map<String, String> values = new TreeMap<>();
  private final Set<String> readKeys = new HashSet<>();

  public QuartzProperties(Properties properties) {
    Map<String, String> all = new TreeMap<>();
    properties.stringPropertyNames().forEach(key -> all.put(key, properties.getProperty(key)));
    properties.forEach((key, value) -> all.putIfAbsent(key.toString(), value.toString()));
    all.forEach((key, value) ->
        values.put(
            CAPITALIZED_PROPERTY
                .matcher(key)
                .replaceFirst(letter -> letter.group().toLowerCase(Locale.ROOT)),
            PADDING.matcher(value).replaceAll("")));
  }

  /** Null if the key is absent or its value is empty. {@code $@other.key} is that key's value. */
  public @Nullable String getString(String key) {
    String value = resolve(key);
    return value == null || value.isEmpty() ? null : value;
  }

  /** As {@link #getString}, but a password that references no key is literal, as in Quartz. */
  public @Nullable String getPassword(String key) {
    accept(key);
    String value = values.get(key);
    return value != null && isReference(value) && !values.containsKey(getTarget(value))
        ? value
        : getString(key);
  }

  public @Nullable Integer getInt(String key) {
    return parse(key, Integer::valueOf, "a 32-bit integer");
  }

  public @Nullable Long getLong(String key) {
    return parse(key, Long::valueOf, "an integer");
  }

  public boolean getBoolean(String key) {
    String value = requireNonNullElse(getString(key), "false");
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException(key + " must be true or false, but was '" + value + "'");
    }
    return value.equalsIgnoreCase("true");
  }

  /** Passes a value that is present to a setter, and prefixes the setter's error with the key. */
  public <T> void applyIfPresent(
      String key, Function<String, @Nullable T> reader, Consumer<T> setter) {
    T value = reader.apply(key);
    try {
      if (value != null) {
        setter.accept(value);
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(key + ": " + e.getMessage(), e);
    }
  }

  /** Marks a key as known without reading it. */
  public void accept(String key) {
    readKeys.add(key);
  }

  /** The entries under a prefix, with the prefix removed from their keys. They count as read. */
  public Map<String, String> getGroup(String prefix) {
    Map<String, String> group = new TreeMap<>();
    for (String name : listNames(prefix)) {
      group.put(name, requireNonNullElse(resolve(prefix + name), ""));
    }
    return group;
  }

  /** The keys under a prefix, with the prefix removed. They do not count as read. */
  public List<String> listNames(String prefix) {
    return values.keySet().stream()
        .filter(key -> key.startsWith(prefix))
        .map(key -> key.substring(prefix.length()))
        .toList();
  }

  public boolean isRead(String key) {
    return readKeys.contains(key);
  }

  /** Refuses a key that enables a feature that Belfry lacks, unless its value is false. */
  public void refuse(String key, String featureAndRemedy) {
    String value = getString(key);
    if (value != null && !value.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException(
          key + " is not supported: Belfry has no " + featureAndRemedy);
    }
  }

  public void refuseUnread() {
    for (String key : values.keySet()) {
      if ((key.startsWith("org.quartz.") || key.startsWith("belfry.")) && !isRead(key)) {
        throw new IllegalArgumentException(key + " is not a setting that Belfry knows");
      }
    }
  }

  private <T> @Nullable T parse(String key, Function<String, T> parser, String expected) {
    String value = getString(key);
    try {
      return value == null ? null : parser.apply(value);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          key + " must be " + expected + ", but was '" + value + "'", e);
    }
  }

  /** No message repeats the value, which may be a secret that only resembles a reference. */
  private @Nullable String resolve(String key) {
    Set<String> visited = new LinkedHashSet<>(List.of(key));
    String value = values.get(key);
    while (value != null && isReference(value)) {
      String target = getTarget(value);
      value = values.get(target);
      if (value == null) {
        throw new IllegalArgumentException(key + " references a key with $@ that is not set");
      }
      if (!visited.add(target)) {
        throw new IllegalArgumentException(key + " has a cycle of $@ references: " + visited);
      }
    }
    readKeys.addAll(visited);
    return value;
  }

  private static boolean isReference(String value) {
    return value.startsWith(REFERENCE_PREFIX);
  }

  private static String getTarget(String reference) {
    return reference.substring(REFERENCE_PREFIX.length());
  }
}
