package dev.belfry.internal.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.exc.InvalidFormatException;
import tools.jackson.databind.exc.InvalidTypeIdException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;

/**
 * The stored JSON form of the model's records. Nulls are omitted, times are ISO-8601, and
 * properties are in declaration order. Stored JSON is compared as text, so the output for a value
 * must never change. An unknown property is an error, so that a node never runs part of a
 * definition that a newer node wrote.
 */
public final class Json {
  /** Immutable and thread-safe. */
  public static final JsonMapper MAPPER = newBuilder(StreamReadConstraints.defaults()).build();

  private Json() {}

  /** Returns a builder with the settings of {@link #MAPPER} and the given parser limits. */
  public static JsonMapper.Builder newBuilder(StreamReadConstraints limits) {
    return JsonMapper.builder(JsonFactory.builder().streamReadConstraints(limits).build())
        .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
        .disable(EnumFeature.WRITE_ENUMS_USING_TO_STRING, EnumFeature.READ_ENUMS_USING_TO_STRING)
        .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
        .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .changeDefaultPropertyInclusion(_ ->
            JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS));
  }

  public static String write(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JacksonException e) {
      throw new IllegalArgumentException("Cannot write " + value.getClass().getName(), e);
    }
  }

  /**
   * Parses {@code json} as a {@code type}.
   *
   * @throws UnknownFormatException if it has an unknown property, type id or enum constant
   * @throws IllegalArgumentException if it is malformed in any other way
   */
  public static <T> T read(String json, Class<T> type) {
    try {
      return MAPPER.readValue(json, type);
    } catch (JacksonException e) {
      String message = "Not a readable " + type.getSimpleName() + ": " + e.getOriginalMessage();
      throw isUnknownName(e)
          ? new UnknownFormatException(message, e)
          : new IllegalArgumentException(message, e);
    }
  }

  private static boolean isUnknownName(JacksonException failure) {
    return switch (failure) {
      case UnrecognizedPropertyException _ -> true;
      case InvalidTypeIdException e -> e.getTypeId() != null;
      case InvalidFormatException e ->
          e.getValue() instanceof String && Enum.class.isAssignableFrom(e.getTargetType());
      default -> false;
    };
  }

  /** Whether two texts are the same JSON, ignoring whitespace and the order of keys. */
  public static boolean isSame(String first, String second) {
    try {
      ObjectReader exact = MAPPER.reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
      return first.equals(second) || exact.readTree(first).equals(exact.readTree(second));
    } catch (JacksonException e) {
      return false;
    }
  }
}
