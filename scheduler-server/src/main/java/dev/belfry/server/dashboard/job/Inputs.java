package dev.belfry.server.dashboard.job;

import dev.belfry.internal.json.Json;
import dev.belfry.model.Key;
import dev.belfry.server.dashboard.web.FieldException;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.DocumentException;
import dev.belfry.server.document.Value;
import dev.belfry.server.document.YamlText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/**
 * Maps a definition in the words of a jobs file to the inputs of a form, and back. Whatever has no
 * input of its own goes, as YAML, in the input "more", so that an edit loses nothing.
 */
final class Inputs {
  static final String MORE = "more";

  /** No name can contain it. */
  static final String SEPARATOR = "\1";

  /** How a value is typed. */
  enum Style {
    TEXT,
    /** Items with commas between them. */
    LIST,
    /** One value for each row of a picker. The form holds them joined by {@link #SEPARATOR}. */
    PICKED,
    /** A YAML mapping on one line, without its braces. */
    INLINE,
    YAML
  }

  /** {@code path} is the JSON pointer of the value. */
  record Input(String name, String path, Style style) {
    static Input text(String name) {
      return new Input(name, "/" + name, Style.TEXT);
    }
  }

  private Inputs() {}

  static Map<String, String> fill(ObjectNode definition, List<Input> inputs) {
    ObjectNode rest = definition.deepCopy();
    Map<String, String> values = new HashMap<>();
    for (Input input : inputs) {
      JsonPointer path = JsonPointer.compile(input.path());
      if (rest.at(path.head()) instanceof ObjectNode parent && !rest.at(path).isMissingNode()) {
        values.put(
            input.name(),
            formatValue(parent.remove(path.last().getMatchingProperty()), input.style()));
        if (parent.isEmpty()) {
          rest.remove(path.getMatchingProperty());
        }
      }
    }
    if (!rest.isEmpty()) {
      values.put(MORE, YamlText.of(rest).strip());
    }
    return values;
  }

  private static String formatValue(JsonNode value, Style style) {
    return switch (style) {
      case TEXT -> value.isString() ? value.stringValue() : value.toString();
      case LIST, INLINE -> YamlText.inline(value).replaceAll("^.|.$", "");
      case PICKED ->
          value.valueStream().map(Inputs::formatName).collect(Collectors.joining(SEPARATOR));
      case YAML -> YamlText.of(value).strip();
    };
  }

  private static String formatName(JsonNode name) {
    return name.isObject()
        ? new Key(name.path("group").asString(Key.DEFAULT_GROUP), name.path("name").asString())
            .toString()
        : name.asString();
  }

  /** The values of a picker, without its blank rows. */
  static List<String> listPicked(String joined) {
    return Stream.of(joined.split(SEPARATOR, -1))
        .filter(name -> !name.isBlank())
        .map(String::strip)
        .toList();
  }

  /**
   * The same error, for the input that holds its value. {@code prefix} precedes an input's name.
   */
  static FieldException locateError(
      DocumentException error, List<Input> inputs, String prefix, String rootField) {
    String pointer = "/" + error.getPath().replaceAll("[.\\[]", "/") + "/";
    return inputs.stream()
        .filter(input -> pointer.startsWith(input.path() + "/"))
        .findFirst()
        .map(input -> new FieldException(prefix + input.name(), error.getProblem()))
        .orElseGet(() ->
            error.getPath().isEmpty()
                ? new FieldException(prefix + rootField, error.getProblem())
                : new FieldException(prefix + MORE, error.getPath() + ": " + error.getProblem()));
  }

  /** Throws {@link FieldException} for YAML that cannot be read, or that repeats an input. */
  static ObjectNode read(Map<String, String> values, List<Input> inputs, String prefix) {
    ObjectNode definition =
        values.containsKey(MORE)
            ? parseMore(values.get(MORE), prefix + MORE)
            : Json.MAPPER.createObjectNode();
    for (Input input : inputs) {
      String text = values.get(input.name());
      JsonPointer path = JsonPointer.compile(input.path());
      if (text == null) {
        continue;
      }
      if (!definition.at(path).isMissingNode()
          || definition.at(path.head()).isValueNode()
          || definition.at(path.head()).isArray()) {
        throw new FieldException(
            prefix + MORE,
            "'" + input.name() + "' has a field of its own, so leave it out of More settings");
      }
      ObjectNode parent = definition.withObject(path.head());
      String key = path.last().getMatchingProperty();
      String field = prefix + input.name();
      switch (input.style()) {
        case TEXT -> parent.put(key, text);
        case PICKED -> listPicked(text).forEach(parent.putArray(key)::add);
        case LIST -> parent.putRawValue(key, parseYaml(field, "[" + text + "]"));
        case INLINE -> parent.putRawValue(key, parseYaml(field, "{" + text + "}"));
        case YAML -> parent.putRawValue(key, parseYaml(field, text));
      }
    }
    return definition;
  }

  private static ObjectNode parseMore(String yaml, String field) {
    return FieldException.attributeTo(
        field,
        () -> {
          Value settings = Document.parse("More settings", yaml);
          if (Document.parseJson("More settings", settings.sortedJson()).tree()
              instanceof ObjectNode given) {
            return given;
          }
          throw settings.error("it must be keys with values");
        });
  }

  private static RawValue parseYaml(String field, String yaml) {
    return FieldException.attributeTo(
        field, () -> new RawValue(Document.parse("This field", yaml).json()));
  }
}
