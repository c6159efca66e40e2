package dev.belfry.internal.config;

import dev.belfry.NodeSettings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.PropertyResourceBundle;
import org.quartz.impl.StdSchedulerFactory;

/** Loads properties files from where Quartz looks. Failures are IllegalArgumentExceptions. */
public final class PropertiesLoader {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private PropertiesLoader() {}

  /** The file that {@code org.quartz.properties} names, from disk or else from the class path. */
  public static Properties loadDefault() {
    String file = System.getProperty(StdSchedulerFactory.PROPERTIES_FILE, "quartz.properties");
    return load(file, Files.exists(Path.of(file)));
  }

  /** A file from the class path or else from disk. */
  public static Properties load(String file) {
    return load(file, false);
  }

  /** Decodes UTF-8, or ISO-8859-1 if the bytes are not valid UTF-8. */
  public static Properties read(InputStream input) throws IOException {
    PropertyResourceBundle bundle = new PropertyResourceBundle(input);
    Properties properties = new Properties();
    for (String key : bundle.keySet()) {
      properties.setProperty(key.replace(BYTE_ORDER_MARK, ""), bundle.getString(key));
    }
    return properties;
  }

  private static Properties load(String file, boolean fromDisk) {
    InputStream resource =
        fromDisk ? null : new NodeSettings().classLoader().getResourceAsStream(file);
    try (InputStream input = resource != null ? resource : Files.newInputStream(Path.of(file))) {
      return overrideWithSystemProperties(read(input));
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "Cannot read " + file + " from the class path or from disk", e);
    }
  }

  /** Other programs' keys are included, as in Quartz, because {@code $@} can reference them. */
  private static Properties overrideWithSystemProperties(Properties properties) {
    Properties system = System.getProperties();
    for (String key : system.stringPropertyNames()) {
      String value = system.getProperty(key);
      if (value != null
          && !key.startsWith("belfry.")
          && !key.equals(StdSchedulerFactory.PROPERTIES_FILE)) {
        properties.setProperty(key, value);
      }
    }
    return properties;
  }
}
