package dev.belfry.internal.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.belfry.internal.json.JobDataFormat.JobDataException;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Converts users' values to plain JSON, which names no class, and back. An unknown field is ignored
 * and a missing one gets its default, so two releases of a class can read each other's values.
 *
 * <p>Every failure is an {@link IllegalArgumentException} that names the class and the field, and
 * never the value, which may be a secret.
 */
public final class PayloadCodec {
  /** The only data entry of a payload that is not a JSON object. */
  private static final String VALUE_ENTRY = "@value";

  /** Job data's tags and {@link #VALUE_ENTRY} start like this. Other text needs no tree. */
  private static final String RESERVED_NAME_START = "\"@";

  private static final JsonMapper MAPPER =
      Json.newBuilder(JobDataReader.CONSTRAINTS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          // Otherwise an amount of 10.99 would be read into a long as 10.
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
          // An omitted null would read back as the field's initial value.
          .changeDefaultPropertyInclusion(_ -> JsonInclude.Value.ALL_ALWAYS)
          // Otherwise a field without a getter, or a final one, would be lost without an error.
          .changeDefaultVisibility(
              checker -> checker.withFieldVisibility(JsonAutoDetect.Visibility.ANY))
          .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
          .build();

  private PayloadCodec() {}

  public static String write(@Nullable Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JacksonException e) {
      throw createError("write", value == null ? Object.class : value.getClass(), e);
    }
  }

  /** Returns null for JSON's null. */
  public static <T> @Nullable T read(String json, Class<T> type) {
    try {
      return MAPPER.readValue(json, type);
    } catch (JacksonException e) {
      throw createError("read", type, e);
    }
  }

  /** Returns job data whose entries are the fields of {@code payload}, within job data's limits. */
  public static String toJobData(Object payload) {
    String data = write(payload);
    if (!data.startsWith("{") || data.contains(RESERVED_NAME_START)) {
      JsonNode tree = mapNames(MAPPER.readTree(data), JobDataFormat::escape);
      data =
          write(
              tree.isObject() && !tree.has(VALUE_ENTRY)
                  ? tree
                  : MAPPER.createObjectNode().set(VALUE_ENTRY, tree));
    }
    JobDataCodec.check(data);
    return data;
  }

  /** The inverse of {@link #toJobData}. */
  public static <T> T fromJobData(String data, Class<T> type) {
    String json = data;
    if (data.contains(RESERVED_NAME_START)) {
      try {
        JsonNode tree = MAPPER.readTree(data);
        json =
            write(
                mapNames(
                    removeScalarTags(tree.has(VALUE_ENTRY) ? tree.get(VALUE_ENTRY) : tree),
                    JobDataFormat::unescape));
      } catch (JobDataException e) {
        throw e.toIllegalArgument("read", null);
      }
    }
    T payload = read(json, type);
    if (payload == null) {
      throw new IllegalArgumentException("Cannot read null as a " + type.getName());
    }
    return payload;
  }

  /** Data that has passed through a {@code JobDataMap} has tags, as in {"@long": "17"}. */
  private static JsonNode removeScalarTags(JsonNode node) {
    if (node.isObject() && node.size() == 1) {
      var member = node.properties().iterator().next();
      if (ScalarType.forTag(member.getKey()) != null) {
        return member.getValue();
      }
    }
    return mapChildren(node, name -> name, PayloadCodec::removeScalarTags);
  }

  private static JsonNode mapNames(JsonNode node, UnaryOperator<String> nameMapper) {
    return mapChildren(node, nameMapper, child -> mapNames(child, nameMapper));
  }

  private static JsonNode mapChildren(
      JsonNode node, UnaryOperator<String> nameMapper, UnaryOperator<JsonNode> valueMapper) {
    if (node.isArray()) {
      return MAPPER.createArrayNode().addAll(node.valueStream().map(valueMapper).toList());
    }
    if (!node.isObject()) {
      return node;
    }
    ObjectNode mapped = MAPPER.createObjectNode();
    node.forEachEntry(
        (name, value) -> mapped.set(nameMapper.apply(name), valueMapper.apply(value)));
    return mapped;
  }

  /** Only the message about a class's definition is free of values. */
  private static IllegalArgumentException createError(
      String verb, Class<?> type, JacksonException failure) {
    String path =
        failure.getPath().stream()
            .map(step -> Objects.requireNonNullElse(step.getPropertyName(), "" + step.getIndex()))
            .collect(Collectors.joining("."));
    return new IllegalArgumentException(
        "Cannot %s a %s as JSON%s: %s"
            .formatted(
                verb,
                type.getName(),
                path.isEmpty() ? "" : " at field '" + path + "'",
                failure instanceof InvalidDefinitionException
                    ? failure.getOriginalMessage()
                    : Objects.requireNonNullElse(failure.getCause(), failure)
                        .getClass()
                        .getSimpleName()));
  }
}
