package dev.belfry.client.wire;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.charset.StandardCharsets;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;

/**
 * Marks a string that holds a JSON object, and travels as that object. Its bytes are copied rather
 * than parsed into values, so every number and escape arrives as it was written. Text that is no
 * JSON object, as in a damaged row, travels as a string and so spoils nothing around it.
 */
@Retention(RetentionPolicy.RUNTIME)
@JacksonAnnotationsInside
@JsonSerialize(using = RawJson.Writer.class)
@JsonDeserialize(using = RawJson.Reader.class)
public @interface RawJson {
  /** Embeds the text. */
  final class Writer extends ValueSerializer<String> {
    @Override
    public void serialize(String json, JsonGenerator out, SerializationContext provider) {
      if (json.equals("{}") || isObject(json)) {
        out.writeRawValue(json);
      } else {
        out.writeString(json);
      }
    }

    private static boolean isObject(String json) {
      try (JsonParser in = Wire.MAPPER.createParser(json)) {
        return in.nextToken() == JsonToken.START_OBJECT
            && in.skipChildren().nextToken() == null
            && StandardCharsets.UTF_8.newEncoder().canEncode(json);
      } catch (JacksonException e) {
        return false;
      }
    }
  }

  /** Cuts the text out of the bytes that {@link Wire#read} was given. */
  final class Reader extends ValueDeserializer<String> {
    @Override
    public String deserialize(JsonParser in, DeserializationContext context) {
      if (in.hasToken(JsonToken.VALUE_STRING)) {
        return in.getString();
      }
      int start = (int) in.currentTokenLocation().getByteOffset();
      if (!in.isExpectedStartObjectToken() || start < 0) {
        throw new IllegalArgumentException("Job data must be a JSON object, in UTF-8");
      }
      int end = (int) in.skipChildren().currentLocation().getByteOffset();
      byte[] source = (byte[]) context.getAttribute(RawJson.class);
      return new String(source, start, end - start, StandardCharsets.UTF_8);
    }
  }
}
