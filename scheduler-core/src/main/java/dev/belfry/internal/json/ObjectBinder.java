package dev.belfry.internal.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.belfry.internal.json.JobDataFormat.JobDataException;
import java.time.Month;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.ValueSerializerModifier;

/**
 * Binds the plain form of the user's own classes: untagged JSON, as people write it in a jobs file.
 * The declared type of a field alone decides what is built for it, and that type must itself be one
 * that job data may hold. {@link FieldBinder} binds the objects that this form cannot represent.
 */
final class ObjectBinder {
  private final AllowedClasses classes;
  private final ObjectMapper mapper;

  ObjectBinder(AllowedClasses classes) {
    this.classes = classes;
    SimpleModule module = new SimpleModule().setDeserializerModifier(new TypeGuard());
    module.setSerializerModifier(new PropertyLayout());
    // Jackson would write a Month as a number, unlike every other enum.
    bindAsText(module, Month.class, value -> ((Month) value).name(), Month::valueOf);
    // An Optional field can only be null, which Jackson would read back as Optional.empty().
    bindAsText(
        module,
        Optional.class,
        String::valueOf,
        _ -> {
          throw new JobDataException("java.util.Optional is not a type that job data can hold");
        });
    module.addAbstractTypeMapping(Set.class, LinkedHashSet.class);
    for (ScalarType scalar : ScalarType.getAll()) {
      // Jackson's own forms of these lose zones, nanoseconds or the time of day.
      if (scalar.type().getName().matches("java\\.(time|sql)\\..*|java\\.util\\.Date")) {
        bindAsText(module, scalar.type(), scalar::print, scalar::parse);
      }
    }
    JsonFactory factory =
        JsonFactory.builderWithJackson2Defaults()
            .streamReadConstraints(JobDataReader.CONSTRAINTS)
            .streamWriteConstraints(
                StreamWriteConstraints.builder().maxNestingDepth(JobDataFormat.MAX_DEPTH).build())
            .build();
    mapper =
        JsonMapper.builder(factory)
            // Stored job data is compared as text, so the output must stay that of Jackson 2.
            .configureForJackson2()
            .addModule(module)
            .annotationIntrospector(new NoPolymorphism())
            .changeDefaultVisibility(visibility ->
                visibility
                    .withGetterVisibility(Visibility.NONE)
                    .withIsGetterVisibility(Visibility.NONE)
                    .withSetterVisibility(Visibility.NONE)
                    .withFieldVisibility(Visibility.ANY))
            .disable(MapperFeature.DETECT_PARAMETER_NAMES)
            .disable(MapperFeature.SORT_CREATOR_PROPERTIES_FIRST)
            .enable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .build();
  }

  /** Returns null unless the text reads back with the same type and value in every field. */
  @Nullable String tryWrite(Object value) {
    try {
      Fingerprint original = Fingerprint.of(value, classes);
      String json = mapper.writeValueAsString(value);
      return original.equals(Fingerprint.of(read(json, value.getClass()), classes)) ? json : null;
    } catch (RuntimeException | LinkageError notRepresentable) {
      return null;
    }
  }

  Object read(String json, Class<?> type) {
    Object value;
    try {
      value = mapper.readValue(json, type);
    } catch (RuntimeException | LinkageError e) {
      throw toBindingError(type, e);
    }
    if (value == null) {
      throw new JobDataException(type.getName() + " is given no fields");
    }
    return value;
  }

  /** Jackson's messages quote values, so only those about the class itself are passed on. */
  private static JobDataException toBindingError(Class<?> type, Throwable e) {
    String detail = "";
    if (e instanceof JacksonException mapping && !mapping.getPath().isEmpty()) {
      detail =
          mapping.getPath().stream()
              .map(JacksonException.Reference::getPropertyName)
              .filter(Objects::nonNull)
              .collect(Collectors.joining(".", ", at ", ""));
    }
    Throwable cause = e;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (cause instanceof JobDataException || cause instanceof StreamConstraintsException) {
      detail += ": " + cause.getMessage();
    } else if (cause instanceof InvalidDefinitionException definition) {
      detail += ": " + definition.getOriginalMessage();
    } else {
      detail += " (" + cause.getClass().getSimpleName() + ")";
    }
    return new JobDataException(type.getName() + " cannot be built from its fields" + detail);
  }

  private static <T> void bindAsText(
      SimpleModule module,
      Class<T> type,
      Function<Object, String> printer,
      Function<String, ?> parser) {
    module.addSerializer(
        type,
        new ValueSerializer<T>() {
          @Override
          public void serialize(T value, JsonGenerator out, SerializationContext provider) {
            out.writeString(printer.apply(value));
          }
        });
    module.addDeserializer(
        type,
        new ValueDeserializer<T>() {
          @Override
          public T deserialize(JsonParser in, DeserializationContext context) {
            return type.cast(parser.apply(in.getString()));
          }
        });
  }

  /**
   * Rejects a class with an omitted field, and completes the stored order of properties: those in
   * {@code JsonPropertyOrder}, then those of the creator by name, then the rest by name.
   */
  private static final class PropertyLayout extends ValueSerializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public List<BeanPropertyWriter> orderProperties(
        SerializationConfig config,
        BeanDescription.Supplier bean,
        List<BeanPropertyWriter> sorted) {
      // An omitted field can pass the verification by chance, as with an initializer that reads a
      // clock.
      if (sorted.size() < FieldBinder.forClass(bean.getBeanClass()).getFieldCount()) {
        throw new JobDataException("an annotation omits a field");
      }
      Set<String> leading = new HashSet<>();
      String[] explicit =
          config
              .getAnnotationIntrospector()
              .findSerializationPropertyOrder(config, bean.getClassInfo());
      if (explicit != null) {
        leading.addAll(List.of(explicit));
      }
      bean.get().findProperties().stream()
          .filter(BeanPropertyDefinition::hasConstructorParameter)
          .forEach(property -> leading.add(property.getName()));
      sorted.sort(Comparator.comparing(property -> !leading.contains(property.getName())));
      return sorted;
    }
  }

  /** Stops a field of a type such as Class or InetAddress from acting on stored text. */
  private final class TypeGuard extends ValueDeserializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public ValueDeserializer<?> modifyDeserializer(
        DeserializationConfig config,
        BeanDescription.Supplier bean,
        ValueDeserializer<?> deserializer) {
      check(bean.getBeanClass());
      return deserializer;
    }

    @Override
    public KeyDeserializer modifyKeyDeserializer(
        DeserializationConfig config, JavaType type, KeyDeserializer deserializer) {
      check(type.getRawClass());
      return deserializer;
    }

    private void check(Class<?> type) {
      if (!type.isEnum()
          && !type.isInterface()
          && AllowedClasses.findBuiltIn(type.getName()) == null) {
        classes.requireAllowed(type);
      }
    }
  }

  /** Ignores {@link JsonTypeInfo}, which would let stored text choose a class. */
  private static final class NoPolymorphism extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1;

    @Override
    public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(
        MapperConfig<?> config, Annotated annotated) {
      return null;
    }
  }
}
