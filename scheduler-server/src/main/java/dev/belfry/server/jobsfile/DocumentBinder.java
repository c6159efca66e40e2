package dev.belfry.server.jobsfile;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.document.Durations;
import dev.belfry.client.document.InvalidFieldException;
import dev.belfry.client.document.RestOnly;
import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.RateLimit;
import dev.belfry.server.document.Dates;
import dev.belfry.server.document.Fields;
import dev.belfry.server.document.Value;
import dev.belfry.time.Zones;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/**
 * Binds a record of the document model to a jobs file. Each component is a key in kebab case, and
 * its type selects the parser, so a new component needs no code here.
 */
final class DocumentBinder<R extends Record> {
  private static final Map<Class<?>, Function<Value, Object>> SCALAR_PARSERS =
      Map.of(
          String.class,
          Value::text,
          Boolean.class,
          Value::bool,
          Integer.class,
          value -> value.integer(Integer.MIN_VALUE, Integer.MAX_VALUE),
          Long.class,
          value -> value.whole(Long.MIN_VALUE, Long.MAX_VALUE),
          Double.class,
          Value::decimal,
          Duration.class,
          Value::duration,
          RateLimit.class,
          value -> value.as(RateLimit::parse),
          Durations.UnitCount.class,
          value -> value.as(Durations::parseUnitCount),
          LocalTime.class,
          value -> value.as(Dates::time),
          ZoneId.class,
          value -> value.as(Zones::parse));

  private record Property(
      RecordComponent component, String key, boolean inFile, boolean required) {}

  /** Values and parsers for the components whose syntax depends on their context. */
  static final class Overrides {
    private final Map<String, Function<Value, ?>> parsers = new HashMap<>();
    private final Map<String, @Nullable Object> values = new HashMap<>();

    Overrides withParser(String key, Function<Value, ?> parser) {
      parsers.put(key, parser);
      return this;
    }

    Overrides withValue(String key, @Nullable Object value) {
      values.put(key, value);
      return this;
    }
  }

  private final Constructor<R> constructor;
  private final List<Property> properties;

  DocumentBinder(Class<R> type) {
    RecordComponent[] components = type.getRecordComponents();
    properties =
        Stream.of(components)
            .map(component ->
                new Property(
                    component,
                    toKey(component.getName()),
                    !component.isAnnotationPresent(RestOnly.class),
                    !component.getAnnotatedType().isAnnotationPresent(Nullable.class)))
            .toList();
    try {
      constructor =
          type.getDeclaredConstructor(
              Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("No canonical constructor in " + type, e);
    }
  }

  /** Returns {@code extraKeys}, followed by the keys of the record. */
  List<String> listKeys(String... extraKeys) {
    return Stream.concat(
            Stream.of(extraKeys), properties.stream().filter(Property::inFile).map(Property::key))
        .toList();
  }

  R read(Fields fields, Overrides overrides) {
    @Nullable Object[] arguments = new Object[properties.size()];
    for (int i = 0; i < arguments.length; i++) {
      Property property = properties.get(i);
      String key = property.key();
      if (overrides.values.containsKey(key)) {
        arguments[i] = overrides.values.get(key);
      } else if (property.required() || fields.has(key)) {
        Function<Value, ?> parser = overrides.parsers.get(key);
        Value value = fields.get(key);
        arguments[i] =
            parser != null
                ? parser.apply(value)
                : parse(value, property.component().getGenericType());
      }
    }
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot construct " + constructor.getName(), e);
    }
  }

  /** Runs a conversion to the model, and reports a failure at the line of its field. */
  static <T> T convert(Value mapping, Fields fields, Supplier<T> conversion) {
    return mapping.checked(() -> {
      try {
        return conversion.get();
      } catch (InvalidFieldException e) {
        throw fields.find(toKey(e.getField())).orElse(mapping).error(e.getReason());
      }
    });
  }

  private static Object parse(Value value, Type type) {
    if (type instanceof ParameterizedType collection) {
      Type element = collection.getActualTypeArguments()[0];
      return element.equals(DayOfWeek.class)
          ? CalendarReader.weekdays(value.items())
          : value.items().stream().map(item -> parse(item, element)).toList();
    }
    Class<?> raw = (Class<?>) type;
    Function<Value, Object> scalarParser = SCALAR_PARSERS.get(raw);
    if (scalarParser != null) {
      return scalarParser.apply(value);
    }
    if (raw.isEnum()) {
      Enum<?>[] constants = requireNonNull(raw.asSubclass(Enum.class).getEnumConstants());
      return value.as(word -> TextNormalizer.parseConstant(List.of(constants), word));
    }
    var nested = new DocumentBinder<>(raw.asSubclass(Record.class));
    return nested.read(value.fields(nested.listKeys()), new Overrides());
  }

  /**
   * Returns the record's keys and values, without nulls.
   *
   * @param formatter converts a component's value before it is written, if it is context-dependent
   */
  static ObjectNode write(Record document, Function<Object, Object> formatter) {
    ObjectNode tree = JsonNodeFactory.instance.objectNode();
    for (RecordComponent component : document.getClass().getRecordComponents()) {
      try {
        Object value = component.getAccessor().invoke(document);
        if (value != null && !component.isAnnotationPresent(RestOnly.class)) {
          tree.set(toKey(component.getName()), format(value, formatter));
        }
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("Cannot read " + component, e);
      }
    }
    return tree;
  }

  static JsonNode format(Object value, Function<Object, Object> formatter) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    return switch (formatter.apply(value)) {
      case JsonNode node -> node;
      case Collection<?> items ->
          nodes.arrayNode().addAll(items.stream().map(item -> format(item, formatter)).toList());
      case Number number ->
          nodes.rawValueNode(new RawValue(new BigDecimal(number.toString()).toPlainString()));
      case Boolean flag -> nodes.booleanNode(flag);
      case Duration duration -> nodes.stringNode(Durations.format(duration));
      case Durations.UnitCount count -> nodes.stringNode(count.toString());
      case RateLimit limit -> nodes.stringNode(limit.toString());
      case DayOfWeek day -> nodes.stringNode(abbreviate(day));
      case MonthDay day -> nodes.stringNode(abbreviate(day.getMonth()) + " " + day.getDayOfMonth());
      case Enum<?> constant -> nodes.stringNode(TextNormalizer.formatConstant(constant));
      case Record nested -> write(nested, formatter);
      case Object other -> nodes.stringNode(other.toString());
    };
  }

  private static String abbreviate(Enum<?> constant) {
    return TextNormalizer.formatConstant(constant).substring(0, 3);
  }

  private static String toKey(String componentName) {
    return componentName.replaceAll("\\p{Upper}", "-$0").toLowerCase(Locale.ROOT);
  }
}
