package dev.belfry.client.wire;

import com.fasterxml.jackson.annotation.Nulls;
import dev.belfry.internal.json.Json;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Kind;
import dev.belfry.model.QueueDefinition;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.time.CalendarDefinition;
import java.nio.charset.StandardCharsets;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.util.JsonParserDelegate;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;

/** Reads and writes the REST API's JSON, and states its limits. */
public final class Wire {
  /** The start of every path of the API. */
  public static final String BASE = "/api/v1";

  /** The version of the workers' routes. A worker joins only a server of the same version. */
  public static final int WORKER_PROTOCOL = 2;

  public static final String IDEMPOTENCY_KEY = "Idempotency-Key";

  /** Bytes in a request's body. */
  public static final int MAX_BODY_BYTES = 64 << 20;

  /** Items in one list of a request, job data aside. */
  public static final int MAX_ITEMS = 200_000;

  /** How deep a body may nest, job data included. */
  public static final int MAX_DEPTH = 200;

  private static final WireModule FORMS = new WireModule();

  /** Writes the model as the API shows it. To read, use {@link #read}. */
  public static final ObjectMapper MAPPER =
      Json.newBuilder(
              // A key of job data can be as long as the data.
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxNameLength(1 << 20)
                  .build())
          .addModule(FORMS.module)
          .annotationIntrospector(
              AnnotationIntrospector.pair(
                  new RequiredFields(), new JacksonAnnotationIntrospector()))
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .changeDefaultNullHandling(nulls -> nulls.withContentNulls(Nulls.FAIL))
          .build();

  private Wire() {}

  public static JavaType type(Class<?> type) {
    return MAPPER.constructType(type);
  }

  public static JavaType pageOf(Class<?> item) {
    return MAPPER.getTypeFactory().constructParametricType(Bodies.Page.class, item);
  }

  /** The record whose fields a type has on the wire: mostly, the type itself. */
  public static Class<?> formOf(Class<?> type) {
    return FORMS.wireTypes.getOrDefault(type, type);
  }

  public static Class<?> definitionOf(Kind kind) {
    return switch (kind) {
      case JOB -> JobDefinition.class;
      case TRIGGER -> TriggerDefinition.class;
      case CALENDAR -> CalendarDefinition.class;
      case QUEUE -> QueueDefinition.class;
    };
  }

  public static byte[] write(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JacksonException e) {
      throw new IllegalStateException("Cannot write " + value.getClass().getName(), e);
    }
  }

  public static String text(Object value) {
    return new String(write(value), StandardCharsets.UTF_8);
  }

  /**
   * As {@link #read}, and refuses an unknown or repeated field, or a list once it passes {@link
   * #MAX_ITEMS}.
   */
  public static <T> T readRequest(byte[] json, Class<T> type) {
    return type.cast(parse(json, type(type), true));
  }

  /**
   * Reads a response, ignoring the fields that a newer server has added. Throws an {@link
   * IllegalArgumentException} that names the invalid field.
   */
  public static <T> T read(byte[] json, Class<T> type) {
    return type.cast(parse(json, type(type), false));
  }

  /** Reads what would be one JSON string, such as a time or a constant. */
  public static <T> T readText(String text, Class<T> type) {
    try {
      return MAPPER.readValue(write(text), type);
    } catch (DatabindException e) {
      throw new IllegalArgumentException(JsonErrorFormatter.formatReason(e), e);
    }
  }

  /** Reads the items of a {@link Bodies.Page}. */
  public static <T> List<T> readItems(byte[] json, Class<T> item) {
    return readPage(json, item).items();
  }

  public static <T> Bodies.Page<T> readPage(byte[] json, Class<T> item) {
    Bodies.Page<?> page = (Bodies.Page<?>) parse(json, pageOf(item), false);
    return new Bodies.Page<>(
        page.items().stream().map(item::cast).toList(), page.next(), page.truncated());
  }

  private static Object parse(byte[] json, JavaType type, boolean request) {
    ObjectReader strict = MAPPER.readerFor(type).withAttribute(RawJson.class, json);
    ObjectReader reader =
        request ? strict : strict.without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    try (JsonParser in =
        request
            ? new Guard(
                reader.with(StreamReadFeature.STRICT_DUPLICATE_DETECTION).createParser(json))
            : reader.createParser(json)) {
      Object value = reader.readValue(in);
      if (value == null) {
        throw new IllegalArgumentException("The body must be a JSON object");
      }
      return value;
    } catch (JacksonException e) {
      throw new IllegalArgumentException(JsonErrorFormatter.formatError(e), e);
    }
  }

  private static final class Guard extends JsonParserDelegate {
    Guard(JsonParser parser) {
      super(parser);
    }

    @Override
    public JsonToken nextToken() {
      JsonToken token = delegate.nextToken();
      if (delegate.streamReadContext().getEntryCount() > MAX_ITEMS) {
        throw DatabindException.from(this, "a list may have at most " + MAX_ITEMS + " items");
      }
      return token;
    }
  }
}
