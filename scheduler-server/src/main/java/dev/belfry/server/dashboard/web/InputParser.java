package dev.belfry.server.dashboard.web;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Key;
import dev.belfry.server.document.Dates;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.KeyNames;
import dev.belfry.time.Zones;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses a request's parameters. It accepts names, zones and times as {@link Formats} prints them,
 * and throws {@link FieldException} for anything else.
 */
public record InputParser(PageContext context) {
  /** Empty if the parameter is absent or blank. */
  public <T> Optional<T> find(String name, Function<String, T> parser) {
    return Optional.ofNullable(context.getTrimmed(name))
        .map(text -> FieldException.attributeTo(name, () -> parser.apply(text)));
  }

  public <T> T require(String name, Function<String, T> parser) {
    return find(name, parser).orElseThrow(() -> createMissingError(name));
  }

  private static FieldException createMissingError(String name) {
    return new FieldException(name, "A value for '" + name + "' is missing");
  }

  public @Nullable Long getLong(String name) {
    return find(name, text -> parseLong(name, text)).orElse(null);
  }

  public static long parseLong(String name, String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("The " + name + " must be a whole number", e);
    }
  }

  public <E extends Enum<E>> Optional<E> findEnum(String name, Class<E> type) {
    return find(
        name,
        text ->
            Stream.of(type.getEnumConstants())
                .filter(constant -> constant.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() ->
                    new IllegalArgumentException(
                        "The " + name + " must be one of " + List.of(type.getEnumConstants()))));
  }

  public <E extends Enum<E>> E requireEnum(String name, Class<E> type) {
    return findEnum(name, type).orElseThrow(() -> createMissingError(name));
  }

  /** A time without an offset is in the display zone, and a date alone is the start of that day. */
  public Optional<Instant> findTime(String name) {
    return find(name, text -> Dates.instant(text, context.getZone()));
  }

  public Instant requireTime(String name) {
    return findTime(name).orElseThrow(() -> createMissingError(name));
  }

  /** As {@link #requireTime}, but a date alone is the end of that day. */
  public Instant requireEndTime(String name) {
    return require(name, text -> Dates.end(text, context.getZone()));
  }

  /** A region, or an offset in whole minutes, which are the zones that a browser can format in. */
  public ZoneId requireZone(String name) {
    return require(
        name,
        text -> {
          ZoneId zone = Zones.parse(text);
          if (ZoneId.getAvailableZoneIds().contains(zone.getId())) {
            return zone;
          }
          ZoneOffset offset = zone.getRules().getOffset(Instant.EPOCH);
          if (offset.getTotalSeconds() % 60 != 0) {
            throw new IllegalArgumentException(
                "The offset must be whole minutes, but was " + offset);
          }
          return offset.equals(ZoneOffset.UTC) ? Zones.UTC : offset;
        });
  }

  /** Any JSON value, or null if the parameter is blank. */
  public @Nullable String getJson(String name) {
    return find(name, text -> Document.parseJson("This field", text).json()).orElse(null);
  }

  /** The key that {@link Links#withKey} wrote. */
  public Key getKey() {
    String group = context.getParameter("group");
    return new Key(group.isEmpty() ? Key.DEFAULT_GROUP : group, context.getParameter("name"));
  }

  /** The keys that {@link Formats#encodeKeys} wrote. */
  public List<Key> getKeys() {
    return Stream.of(context.getParameter("keys").split(" ", -1)).map(Formats::decodeKey).toList();
  }

  /**
   * The job that a list is filtered by: the key of {@link Links#withKey} in a link, or the printed
   * name that was typed into {@code job}.
   */
  public Optional<Key> findJobFilter() {
    return context.getTrimmed("name") != null
        ? Optional.of(getKey())
        : find(
            "job",
            text ->
                findJob(text)
                    .orElseThrow(() ->
                        new IllegalArgumentException(
                            "There is no job " + TextNormalizer.quote(text))));
  }

  /** The job that "name" or "group/name" denotes. One that was deleted is found by its runs. */
  public Optional<Key> findJob(String printedName) {
    ServerStore store = context.getStore();
    List<Key> candidates = KeyNames.parseCandidates(printedName);
    return candidates.stream()
        .filter(key -> store.catalog().job(key).isPresent())
        .findFirst()
        .or(() ->
            candidates.stream()
                .filter(key -> !store.reports().history().listRecent(List.of(key), 1).isEmpty())
                .findFirst());
  }
}
