package dev.belfry.jdbc.internal.quartz.export;

import dev.belfry.internal.json.JobDataCodec;
import dev.belfry.jdbc.internal.quartz.table.DataClasses;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Properties;
import org.quartz.JobDataMap;

/** Writes job data in one of Quartz's two encodings. */
final class JobDataSerializer {
  private final JobDataCodec codec;
  private final boolean useProperties;

  JobDataSerializer(DataClasses classes, boolean useProperties) {
    codec = classes.createCodec();
    this.useProperties = useProperties;
  }

  Map<String, Object> decode(String json) {
    return codec.decode(json);
  }

  byte[] serialize(Map<String, Object> data) {
    return useProperties ? serializeProperties(data) : serializeObject(new JobDataMap(data));
  }

  private static byte[] serializeProperties(Map<String, Object> data) {
    Properties properties = new Properties();
    data.forEach((key, value) -> {
      if (!(value instanceof String text)) {
        throw new IllegalArgumentException(
            "Quartz's useProperties allows only strings, but the job data entry '"
                + key
                + "' is not one");
      }
      properties.setProperty(key, text);
    });
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      properties.store(bytes, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static byte[] serializeObject(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (NotSerializableException e) {
      throw new IllegalArgumentException(
          "Quartz cannot store a " + e.getMessage() + ", which is not Serializable", e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
