package dev.belfry.server.document;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.internal.json.Json;
import java.io.StringWriter;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.nodes.Tag;
import tools.jackson.core.JsonGenerator;

/** Writes free-form values as JSON. This is the one place where a scalar's type is inferred. */
final class JsonText {
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*+)(\\.\\d++([eE][-+]?\\d++)?)?");
  private static final Pattern BOOLEAN = Pattern.compile("true|True|TRUE|false|False|FALSE");
  private static final Pattern MAYBE_BOOLEAN = Pattern.compile("(?i)yes|no|on|off");
  private static final Pattern MAYBE_NUMBER =
      Pattern.compile(
          "[-+]?(\\d++[eE][-+]?\\d++|\\.\\d++|0x\\p{XDigit}++|0o[0-7]++|(?i:\\.inf|\\.nan))");

  static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

  private JsonText() {}

  static String of(Value value, boolean sorted) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = Json.MAPPER.createGenerator(text)) {
      if (sorted) {
        object(out, new TreeMap<>(value.entries()));
      } else {
        write(out, value);
      }
    }
    return LONE_SURROGATE
        .matcher(text.toString())
        .replaceAll(half -> "\\\\u" + HexFormat.of().toHexDigits(half.group().charAt(0)));
  }

  private static void object(JsonGenerator out, Map<String, Value> entries) {
    out.writeStartObject();
    for (Map.Entry<String, Value> entry : entries.entrySet()) {
      out.writeName(entry.getKey());
      write(out, entry.getValue());
    }
    out.writeEndObject();
  }

  private static void write(JsonGenerator out, Value value) {
    if (value.isMap()) {
      object(out, value.entries());
    } else if (value.isList()) {
      out.writeStartArray();
      for (Value item : value.items()) {
        write(out, item);
      }
      out.writeEndArray();
    } else if (value.isNull()) {
      out.writeNull();
    } else if (value.hasTag(Tag.STR)) {
      out.writeString(value.text());
    } else {
      unquoted(out, value);
    }
  }

  private static void unquoted(JsonGenerator out, Value value) {
    String text = value.text();
    if (BOOLEAN.matcher(text).matches()) {
      out.writeBoolean(Boolean.parseBoolean(text));
    } else if (value.hasTag(Value.JSON_LITERAL) || NUMBER.matcher(text).matches()) {
      out.writeNumber(text);
    } else if (MAYBE_BOOLEAN.matcher(text).matches()) {
      throw value.error(
          TextNormalizer.quote(text)
              + " may be text or a boolean. Quote it, or write true or false");
    } else if (MAYBE_NUMBER.matcher(text).matches()) {
      throw value.error(
          TextNormalizer.quote(text)
              + " may be text or a number. Quote it, or write it like 1000 or 0.5");
    } else {
      out.writeString(text);
    }
  }
}
