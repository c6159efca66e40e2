package dev.belfry.jdbc.internal.table;

import dev.belfry.internal.json.Json;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Plan;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads and writes a JSON column that many rows share, and caches recent values both ways. */
public final class JsonColumnCodec<T> {
  public static final JsonColumnCodec<Plan> PLAN = new JsonColumnCodec<>(Plan.class);
  public static final JsonColumnCodec<JobSpec> SPEC = new JsonColumnCodec<>(JobSpec.class);
  static final JsonColumnCodec<CalendarDefinition> CALENDAR =
      new JsonColumnCodec<>(CalendarDefinition.class);

  private static final JobSpec UNREADABLE_SPEC = JobSpec.of("(unreadable)", false, JobOptions.NONE);
  private static final long MAX_CACHED_CHARACTERS = 2_000_000;

  /** A value or, if there is an error, a placeholder, so that a damaged row can be handled. */
  public record Parsed<T>(T value, @Nullable IllegalArgumentException error) {
    @Nullable String getProblem() {
      return error == null ? null : String.valueOf(error.getMessage());
    }
  }

  private final Class<T> type;
  private final Map<String, T> values = new ConcurrentHashMap<>();
  private final Map<T, String> texts = new ConcurrentHashMap<>();
  private final AtomicLong cachedCharacters = new AtomicLong();

  private JsonColumnCodec(Class<T> type) {
    this.type = type;
  }

  public static Parsed<JobSpec> readSpec(String text) {
    return SPEC.readOr(text, UNREADABLE_SPEC);
  }

  /** A declaration that cannot be read counts as absent, so that the next one replaces it. */
  static <D> @Nullable D readDeclared(@Nullable String text, Class<D> type) {
    try {
      return text == null ? null : Json.read(text, type);
    } catch (IllegalArgumentException unreadable) {
      return null;
    }
  }

  static @Nullable String writeNullable(@Nullable Object value) {
    return value == null ? null : Json.write(value);
  }

  /** Metadata is advisory, so damaged metadata must not keep a job from running. */
  static Map<String, String> readMetadata(@Nullable String text) {
    Map<?, ?> entries = readDeclared(text, Map.class);
    return entries == null
        ? Map.of()
        : entries.entrySet().stream()
            .collect(
                Collectors.toMap(
                    entry -> String.valueOf(entry.getKey()),
                    entry -> String.valueOf(entry.getValue())));
  }

  public static @Nullable String writeMetadata(Map<String, String> metadata) {
    return metadata.isEmpty() ? null : Json.write(metadata);
  }

  /** Throws IllegalArgumentException if the text cannot be read. */
  public T read(String text) {
    T value = values.get(text);
    if (value == null) {
      value = Json.read(text, type);
      evictIfFull(text);
      values.put(text, value);
    }
    return value;
  }

  Parsed<T> readOr(String text, T placeholder) {
    try {
      return new Parsed<>(read(text), null);
    } catch (IllegalArgumentException e) {
      return new Parsed<>(placeholder, e);
    }
  }

  public String write(T value) {
    String text = texts.get(value);
    if (text == null) {
      text = Json.write(value);
      evictIfFull(text);
      texts.put(value, text);
    }
    return text;
  }

  private void evictIfFull(String text) {
    if (cachedCharacters.addAndGet(text.length()) > MAX_CACHED_CHARACTERS) {
      cachedCharacters.set(0);
      values.clear();
      texts.clear();
    }
  }
}
