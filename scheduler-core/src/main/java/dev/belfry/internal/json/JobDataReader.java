package dev.belfry.internal.json;

import static dev.belfry.internal.json.JobDataFormat.incrementDepth;

import dev.belfry.internal.json.JobDataFormat.JobDataException;
import dev.belfry.json.OpaqueValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/** Reads one text of job data. Each method starts on a value's first token and ends on its last. */
final class JobDataReader {
  static final StreamReadConstraints CONSTRAINTS =
      StreamReadConstraints.builder()
          .maxNumberLength(JobDataFormat.MAX_NUMBER_LENGTH)
          .maxNameLength(JobDataFormat.MAX_BYTES)
          .build();

  // Keys are the user's, and often unique, so a shared table of them would have few hits.
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .streamReadConstraints(CONSTRAINTS)
          .build();

  private final String json;
  private final JsonParser parser;
  private final @Nullable AllowedClasses classes;
  private final boolean lenient;
  private @Nullable String key;

  /** Set once the current entry needs an unavailable class. Its remainder is only validated. */
  private boolean opaque;

  private JobDataReader(
      String json, JsonParser parser, @Nullable AllowedClasses classes, boolean lenient) {
    this.json = json;
    this.parser = parser;
    this.classes = classes;
    this.lenient = lenient;
  }

  /** With no {@code classes}, every entry that names one of the user's classes is opaque. */
  static Map<String, Object> read(String json, @Nullable AllowedClasses classes, boolean lenient) {
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), json)) {
      return new JobDataReader(json, parser, classes, lenient).read();
    }
  }

  private Map<String, Object> read() {
    try {
      if (JobDataFormat.checkSizeAndFindLoneSurrogate(json)) {
        throw new JobDataException("it holds half of a surrogate pair that is not escaped");
      }
      expectToken(JsonToken.START_OBJECT, "it must be a JSON object");
      Map<String, Object> data = new LinkedHashMap<>();
      while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
        key = parser.currentName();
        // The outermost object is never a tagged value, so a bare tag is an ordinary key here.
        String name = JobDataFormat.isTag(key) ? key : JobDataFormat.unescape(key);
        parser.nextToken();
        int start = getTokenOffset();
        opaque = false;
        Object value = readValue(1);
        putUnique(data, name, opaque ? new OpaqueValue(getTextFrom(start)) : value);
      }
      key = null;
      expectToken(null, "text follows the end of the object");
      return data;
    } catch (JobDataException e) {
      throw e.toIllegalArgument("read", key);
    } catch (StreamConstraintsException e) {
      throw new JobDataException("a number is longer than the limit")
          .toIllegalArgument("read", key);
    } catch (JacksonException e) {
      // Jackson's own message would quote the text.
      long at = parser.currentLocation().getCharOffset();
      throw new JobDataException("it is not valid JSON near character " + at)
          .toIllegalArgument("read", key);
    }
  }

  private @Nullable Object readValue(int depth) {
    return switch (parser.currentToken()) {
      case VALUE_STRING -> parser.getString();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NUMBER_INT -> parser.getNumberValue();
      case VALUE_NUMBER_FLOAT -> readFiniteDouble();
      case VALUE_NULL -> null;
      case START_ARRAY -> readElements(depth);
      case START_OBJECT -> readObject(depth);
      default -> throw new JobDataException("a value is missing");
    };
  }

  private Double readFiniteDouble() {
    double number = parser.getDoubleValue();
    if (Double.isInfinite(number)) {
      throw new JobDataException("a number is too large for a double; put it under @bigDecimal");
    }
    return number;
  }

  private @Nullable Object readObject(int depth) {
    if (parser.nextToken() != JsonToken.PROPERTY_NAME
        || !JobDataFormat.isTag(parser.currentName())) {
      return readMembers(depth);
    }
    String tag = parser.currentName();
    parser.nextToken();
    Object value = readTagged(tag, depth);
    if (parser.nextToken() != JsonToken.END_OBJECT) {
      throw JobDataFormat.newTagNotAloneError(tag);
    }
    return value;
  }

  /** Starts on an object's first key, or on its end. */
  private Map<String, Object> readMembers(int depth) {
    int inner = incrementDepth(depth);
    Map<String, Object> members = new LinkedHashMap<>();
    for (; parser.currentToken() == JsonToken.PROPERTY_NAME; parser.nextToken()) {
      String name = JobDataFormat.unescape(parser.currentName());
      parser.nextToken();
      putUnique(members, name, readValue(inner));
    }
    return members;
  }

  private List<@Nullable Object> readElements(int depth) {
    require(parser.currentToken() == JsonToken.START_ARRAY, "a JSON array is expected");
    int inner = incrementDepth(depth);
    List<@Nullable Object> elements = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      elements.add(readValue(inner));
    }
    return elements;
  }

  /** Reads an object, or an array of pairs, as alternating keys and values. */
  private List<@Nullable Object> readEntries(int depth) {
    List<@Nullable Object> items = new ArrayList<>();
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      parser.nextToken();
      for (Map.Entry<String, Object> member : readMembers(depth).entrySet()) {
        items.add(member.getKey());
        items.add(member.getValue());
      }
      return items;
    }
    String expectedForm = "a map must be a JSON object or an array of [key, value] pairs";
    require(parser.currentToken() == JsonToken.START_ARRAY, expectedForm);
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      List<@Nullable Object> pair = readElements(depth);
      require(pair.size() == 2, expectedForm);
      items.addAll(pair);
    }
    return items;
  }

  private @Nullable Object readTagged(String tag, int depth) {
    ScalarType scalar = ScalarType.forTag(tag);
    if (scalar != null) {
      return scalar.parse(readScalarText(tag));
    }
    ContainerType container = ContainerType.forTag(tag);
    if (container != null) {
      return buildContainer(
          tag, container.isMap() ? readEntries(depth) : readElements(depth), container.builder());
    }
    if (tag.equals(JobDataFormat.OBJECT) && parser.currentToken() == JsonToken.START_OBJECT) {
      return readTypedObjectOrBean(depth);
    }
    String expectedForm = tag + " must hold [class name, value]";
    require(parser.currentToken() == JsonToken.START_ARRAY, expectedForm);
    expectToken(JsonToken.VALUE_STRING, expectedForm);
    String className = parser.getString();
    require(parser.nextToken() != JsonToken.END_ARRAY, expectedForm);
    Object value = readClassTagged(tag, className, depth);
    expectToken(JsonToken.END_ARRAY, expectedForm);
    return value;
  }

  private @Nullable Object readClassTagged(String tag, String name, int depth) {
    return switch (tag) {
      case JobDataFormat.ENUM -> {
        String constant = readScalarText(tag);
        yield resolveOrMarkOpaque(loader -> loader.loadConstant(name, constant));
      }
      case JobDataFormat.OBJECT -> readNamedObject(name, depth);
      case JobDataFormat.ARRAY -> {
        Class<?> builtIn = AllowedClasses.findBuiltIn(name);
        Class<?> component =
            builtIn != null ? builtIn : resolveOrMarkOpaque(loader -> loader.loadAllowed(name));
        List<@Nullable Object> items = readElements(depth);
        yield component == null
            ? null
            : buildContainer(tag, items, all -> ContainerType.toArray(component, all));
      }
      default -> {
        Class<?> type = resolveOrMarkOpaque(loader -> loader.loadEnum(name));
        boolean isMap = tag.equals(JobDataFormat.ENUM_MAP);
        List<@Nullable Object> items = isMap ? readEntries(depth) : readElements(depth);
        yield type == null
            ? null
            : buildContainer(tag, items, all -> ContainerType.ofEnum(type, isMap, all));
      }
    };
  }

  private @Nullable Object readNamedObject(String className, int depth) {
    ConvertedType converted = ConvertedType.forName(className);
    if (converted != null) {
      Object encoded = readValue(incrementDepth(depth));
      return resolveOrMarkOpaque(_ -> converted.decode(encoded));
    }
    if (className.equals(Class.class.getName())) {
      String name = readScalarText(JobDataFormat.OBJECT);
      Class<?> builtIn = AllowedClasses.findBuiltIn(name);
      return builtIn != null ? builtIn : resolveOrMarkOpaque(loader -> loader.loadAllowed(name));
    }
    String body = readRawJson(depth);
    return resolveOrMarkOpaque(loader -> loader.readPlain(className, body));
  }

  private @Nullable Object readTypedObjectOrBean(int depth) {
    String expectedForm = "@object must hold [class name, value], {class, fields} or {bean}";
    expectToken(JsonToken.PROPERTY_NAME, expectedForm);
    String kind = parser.currentName();
    expectToken(JsonToken.VALUE_STRING, expectedForm);
    String name = parser.getString();
    if (kind.equals(JobDataFormat.BEAN)) {
      expectToken(JsonToken.END_OBJECT, expectedForm);
      return resolveOrMarkOpaque(loader -> loader.getBean(name));
    }
    require(
        kind.equals(JobDataFormat.CLASS) && JobDataFormat.FIELDS.equals(parser.nextName()),
        expectedForm);
    Class<?> type = resolveOrMarkOpaque(loader -> loader.loadInstantiable(name));
    expectToken(JsonToken.START_OBJECT, expectedForm);
    parser.nextToken();
    Map<String, Object> fields = readMembers(depth);
    boolean hasContents = JobDataFormat.CONTENTS.equals(parser.nextName());
    if (hasContents) {
      parser.nextToken();
    }
    // The contents count as one level, so that objects cannot nest through them without limit.
    Object contents = hasContents ? readValue(incrementDepth(depth)) : null;
    require(
        (hasContents ? parser.nextToken() : parser.currentToken()) == JsonToken.END_OBJECT,
        expectedForm);
    return type == null
        ? null
        : resolveOrMarkOpaque(_ -> FieldBinder.forClass(type).createInstance(fields, contents));
  }

  private @Nullable Object buildContainer(
      String tag, List<@Nullable Object> items, Function<List<@Nullable Object>, ?> builder) {
    return opaque ? null : ContainerType.build(tag, items, builder);
  }

  /**
   * Runs an operation that needs one of the user's classes, unless the entry is or becomes opaque.
   */
  private <T> @Nullable T resolveOrMarkOpaque(Function<AllowedClasses, T> step) {
    if (classes != null && !opaque) {
      try {
        return step.apply(classes);
      } catch (JobDataException e) {
        if (!lenient) {
          throw e;
        }
      }
    }
    opaque = true;
    return null;
  }

  /** Returns the text of a value that its class will interpret. */
  private String readRawJson(int depth) {
    int start = getTokenOffset();
    int level = depth;
    for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
      if (token.isStructStart()) {
        level = incrementDepth(level);
      } else if (token.isStructEnd()) {
        level--;
      }
      if (level == depth) {
        parser.finishToken();
        return getTextFrom(start);
      }
    }
  }

  private String readScalarText(String tag) {
    JsonToken token = parser.currentToken();
    if (!token.isScalarValue() || token == JsonToken.VALUE_NULL) {
      throw new JobDataException(tag + " must hold a string");
    }
    return parser.getString();
  }

  private int getTokenOffset() {
    return (int) parser.currentTokenLocation().getCharOffset();
  }

  private String getTextFrom(int start) {
    return json.substring(start, (int) parser.currentLocation().getCharOffset());
  }

  private void expectToken(@Nullable JsonToken token, String message) {
    require(parser.nextToken() == token, message);
  }

  private static void putUnique(Map<String, Object> map, String name, @Nullable Object value) {
    int before = map.size();
    map.put(name, value);
    require(map.size() > before, "a key appears twice");
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new JobDataException(message);
    }
  }
}
