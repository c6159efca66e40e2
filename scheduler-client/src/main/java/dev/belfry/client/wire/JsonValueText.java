package dev.belfry.client.wire;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.io.ByteArrayOutputStream;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.charset.StandardCharsets;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;

/**
 * Marks a string that holds valid JSON of any type, and travels as that value. Unlike with {@link
 * RawJson}, a JSON string is such a value too. Numbers keep their precision.
 */
@Retention(RetentionPolicy.RUNTIME)
@JacksonAnnotationsInside
@JsonSerialize(using = JsonValueText.Writer.class)
@JsonDeserialize(using = JsonValueText.Reader.class)
public @interface JsonValueText {
  /** Embeds the text. */
  final class Writer extends ValueSerializer<String> {
    @Override
    public void serialize(String json, JsonGenerator out, SerializationContext context) {
      out.writeRawValue(json);
    }
  }

  /** Copies the value's tokens. */
  final class Reader extends ValueDeserializer<String> {
    @Override
    public String deserialize(JsonParser in, DeserializationContext context) {
      ByteArrayOutputStream json = new ByteArrayOutputStream();
      try (JsonGenerator out = Wire.MAPPER.createGenerator(json)) {
        out.copyCurrentStructureExact(in);
      }
      return json.toString(StandardCharsets.UTF_8);
    }
  }
}
