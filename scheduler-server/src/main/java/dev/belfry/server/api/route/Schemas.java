package dev.belfry.server.api.route;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.CustomPropertyDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import dev.belfry.client.document.Durations;
import dev.belfry.client.wire.JsonValueText;
import dev.belfry.client.wire.RawJson;
import dev.belfry.client.wire.Wire;
import dev.belfry.model.Key;
import dev.belfry.model.RateLimit;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.node.ObjectNode;

/** Configures the JSON Schema generator to describe what {@link Wire#MAPPER} reads and writes. */
final class Schemas {
  private static final Map<Class<?>, String> STRING_FORMATS =
      Map.of(
          Duration.class,
          "ISO-8601, such as PT30S. In requests also such as 30s",
          Durations.UnitCount.class,
          "Such as 1 month",
          RateLimit.class,
          "Such as 5/s, 100/m or 1000/h",
          LocalTime.class,
          "Such as 09:30:00",
          MonthDay.class,
          "Such as --12-25",
          ZoneId.class,
          "Such as Asia/Shanghai");

  private final Map<Class<?>, List<BeanPropertyDefinition>> properties = new HashMap<>();
  private final SchemaBuilder builder;

  Schemas() {
    var config =
        new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
            .with(
                Option.DEFINITIONS_FOR_ALL_OBJECTS,
                Option.PLAIN_DEFINITION_KEYS,
                Option.EXTRA_OPEN_API_FORMAT_VALUES,
                Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES)
            .without(Option.SCHEMA_VERSION_INDICATOR);
    config
        .forTypesInGeneral()
        .withDefinitionNamingStrategy((key, _) -> getName(key.getType()))
        .withCustomDefinitionProvider(Schemas::defineType)
        .withAdditionalPropertiesResolver(
            scope -> scope.getType().getErasedType().isRecord() ? Void.class : null);
    config
        .forFields()
        .withIgnoreCheck(field -> findProperty(field).isEmpty())
        .withRequiredCheck(field -> findProperty(field).orElseThrow().isRequired())
        .withDescriptionResolver(field ->
            field.isFakeContainerItemScope()
                ? null
                : findProperty(field).orElseThrow().getMetadata().getDescription())
        .withCustomDefinitionProvider((field, _) -> defineField(field));
    builder = new SchemaGenerator(config.build()).buildMultipleSchemaDefinitions();
  }

  /** Returns a schema that is complete once {@link #collectComponents} has been called. */
  ObjectNode createReference(JavaType type) {
    Type[] parameters =
        type.getBindings().getTypeParameters().stream()
            .map(JavaType::getRawClass)
            .toArray(Type[]::new);
    return builder.createSchemaReference(type.getRawClass(), parameters);
  }

  /** Returns the named schemas. It must be called once, after every reference is created. */
  ObjectNode collectComponents() {
    return builder.collectDefinitions("components/schemas");
  }

  private static String getName(ResolvedType type) {
    String name = Wire.formOf(type.getErasedType()).getSimpleName();
    return type.getTypeParameters().isEmpty()
        ? name.replaceAll("(Body|Document)$", "Fields")
        : getName(type.getTypeParameters().getFirst()) + name;
  }

  private static @Nullable CustomDefinition defineType(
      ResolvedType type, SchemaGenerationContext context) {
    Class<?> raw = type.getErasedType();
    JsonSubTypes subtypes = raw.getAnnotation(JsonSubTypes.class);
    if (Wire.formOf(raw) != raw) {
      // The reference is filled in later, so it is nested: an inline definition itself is copied.
      ObjectNode schema = Wire.MAPPER.createObjectNode();
      ResolvedType wireType = context.getTypeContext().resolve(Wire.formOf(raw));
      schema.putArray("allOf").add(context.createDefinitionReference(wireType));
      return inline(schema);
    } else if (STRING_FORMATS.containsKey(raw)) {
      return inline(createSchema("string").put("description", STRING_FORMATS.get(raw)));
    } else if (raw.isEnum()) {
      return inline(
          createSchema("string").set("enum", Wire.MAPPER.valueToTree(raw.getEnumConstants())));
    } else if (JsonNode.class.isAssignableFrom(raw)) {
      return inline(createSchema("object"));
    } else if (raw == Key.class) {
      return new CustomDefinition(
          defineKey(),
          CustomDefinition.DefinitionType.STANDARD,
          CustomDefinition.EXCLUDING_ATTRIBUTES);
    }
    return subtypes == null ? null : new CustomDefinition(defineSubtypes(subtypes, context));
  }

  private static ObjectNode defineSubtypes(JsonSubTypes subtypes, SchemaGenerationContext context) {
    ObjectNode schema = Wire.MAPPER.createObjectNode();
    for (JsonSubTypes.Type subtype : subtypes.value()) {
      ObjectNode variant =
          context.createDefinition(context.getTypeContext().resolve(subtype.value()));
      variant.withObjectProperty("properties").putObject("type").put("const", subtype.name());
      variant.withArrayProperty("required").add("type");
      schema.withArrayProperty("oneOf").add(variant);
    }
    return schema;
  }

  private static ObjectNode defineKey() {
    ObjectNode full = createSchema("object").put("additionalProperties", false);
    full.putObject("properties")
        .set("group", createSchema("string"))
        .set("name", createSchema("string"));
    full.putArray("required").add("name");
    ObjectNode schema = Wire.MAPPER.createObjectNode();
    schema
        .putArray("oneOf")
        .add(full)
        .add(createSchema("string").put("description", "In requests: a name in the group DEFAULT"));
    return schema;
  }

  private @Nullable CustomPropertyDefinition defineField(FieldScope field) {
    var member = findProperty(field).orElseThrow().getPrimaryMember();
    if (member.hasAnnotation(RawJson.class)) {
      ObjectNode schema = Wire.MAPPER.createObjectNode();
      schema.putArray("type").add("object").add("string");
      return new CustomPropertyDefinition(
          schema.put(
              "description",
              "A JSON object, kept exactly; a string only if the stored text is corrupt"));
    }
    if (member.hasAnnotation(JsonValueText.class)) {
      return new CustomPropertyDefinition(
          Wire.MAPPER.createObjectNode().put("description", "Any JSON value"));
    }
    JsonFormat format = member.getAnnotation(JsonFormat.class);
    if (format == null || format.shape() != JsonFormat.Shape.STRING) {
      return null;
    }
    ObjectNode string = createSchema("string");
    return new CustomPropertyDefinition(
        field.isContainerType() ? createSchema("array").set("items", string) : string);
  }

  /** The mapper's view of a field, which includes its mix-ins and whether it is required. */
  private Optional<BeanPropertyDefinition> findProperty(FieldScope field) {
    return properties
        .computeIfAbsent(
            field.getDeclaringType().getErasedType(),
            owner -> {
              var introspector = Wire.MAPPER.deserializationConfig().classIntrospectorInstance();
              JavaType type = Wire.type(owner);
              return introspector
                  .introspectForDeserialization(type, introspector.introspectClassAnnotations(type))
                  .findProperties();
            })
        .stream()
        .filter(property ->
            property.hasConstructorParameter()
                && property.getInternalName().equals(field.getDeclaredName()))
        .findFirst();
  }

  private static CustomDefinition inline(ObjectNode schema) {
    return new CustomDefinition(
        schema, CustomDefinition.INLINE_DEFINITION, CustomDefinition.EXCLUDING_ATTRIBUTES);
  }

  private static ObjectNode createSchema(String type) {
    return Wire.MAPPER.createObjectNode().put("type", type);
  }
}
