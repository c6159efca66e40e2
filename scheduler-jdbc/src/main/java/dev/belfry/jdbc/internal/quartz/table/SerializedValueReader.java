package dev.belfry.jdbc.internal.quartz.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.json.JobDataCodec;
import dev.belfry.time.CalendarDefinition;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.spi.OperableTrigger;

/** Reads what Quartz serialized, instantiating only the classes on an allow-list. */
public final class SerializedValueReader {
  /** Hashing nested sets takes time that doubles with each level. */
  private static final int MAX_DATA_DEPTH = 24;

  /** A chain of calendars is one level for each, and holds no sets of sets. */
  private static final int MAX_CALENDAR_DEPTH = CalendarDefinition.MAX_LAYERS + 8;

  private static final int MAX_OBJECTS = 500_000;

  private static final String COMMON_CLASSES =
      """
      java.lang.Object java.lang.Number java.lang.String java.lang.Boolean java.lang.Integer java.lang.Enum
      java.util.Date java.sql.Date java.sql.Timestamp java.util.ArrayList java.util.TreeSet
      java.util.Calendar java.util.GregorianCalendar java.util.TimeZone java.util.SimpleTimeZone
      sun.util.calendar.ZoneInfo org.quartz.CronExpression
      """;

  private static final ObjectInputFilter CALENDAR_FILTER =
      createAllowList(COMMON_CLASSES + "org.quartz.impl.calendar.*");

  /** The types of job data, and the triggers that hold job data. */
  private static final String DATA_CLASSES =
      COMMON_CLASSES
          + """
          java.lang.Character java.lang.Byte java.lang.Short java.lang.Long java.lang.Float
          java.lang.Double java.math.BigInteger java.math.BigDecimal java.sql.Time java.time.*
          java.util.UUID java.util.LinkedList java.util.Vector java.util.ArrayDeque
          java.util.Arrays$ArrayList java.util.HashSet java.util.LinkedHashSet java.util.HashMap
          java.util.LinkedHashMap java.util.TreeMap java.util.Hashtable java.util.Properties
          java.util.Map$Entry java.util.EnumMap java.util.EnumSet$SerializationProxy
          java.util.RegularEnumSet java.util.JumboEnumSet java.util.CollSer
          java.util.ImmutableCollections$* java.util.Collections$Empty*
          java.util.Collections$Singleton* java.util.Collections$Unmodifiable*
          java.util.concurrent.CopyOnWriteArrayList java.util.concurrent.ConcurrentSkipListSet
          java.util.concurrent.ConcurrentSkipListMap java.util.concurrent.ConcurrentHashMap*
          java.util.concurrent.locks.ReentrantLock* java.util.concurrent.locks.AbstractQueuedSynchronizer
          java.util.concurrent.locks.AbstractOwnableSynchronizer java.io.Serializable java.lang.Comparable
          org.quartz.JobDataMap org.quartz.utils.StringKeyDirtyFlagMap org.quartz.utils.DirtyFlagMap
          org.quartz.impl.triggers.* org.quartz.TimeOfDay org.quartz.utils.Key org.quartz.JobKey
          org.quartz.TriggerKey
          """;

  private final JobDataCodec codec;
  private final ClassLoader loader;
  private final ObjectInputFilter dataFilter;

  public SerializedValueReader(DataClasses classes) {
    codec = classes.createCodec(); // Validates the package names, which become filter patterns.
    loader = classes.loader();
    dataFilter =
        createAllowList(
            DATA_CLASSES
                + String.join(" ", classes.packages().stream().map(name -> name + ".**").toList()));
  }

  private static ObjectInputFilter createAllowList(String classes) {
    return ObjectInputFilter.Config.createFilter(classes.strip().replaceAll("\\s+", ";") + ";!*");
  }

  /** Job data in either of Quartz's encodings. */
  Map<String, Object> readJobData(byte[] bytes) {
    Map<?, ?> read;
    if (bytes.length >= 2 && bytes[0] == (byte) 0xAC && bytes[1] == (byte) 0xED) {
      read =
          requireNonNullElse(
              deserialize(bytes, Map.class, "job data", loader, dataFilter, MAX_DATA_DEPTH),
              Map.of());
    } else {
      Properties properties = new Properties();
      try {
        properties.load(new ByteArrayInputStream(bytes));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      read = properties;
    }
    Map<String, Object> data = new HashMap<>();
    read.forEach((key, value) -> data.put((String) key, value));
    return data;
  }

  String toJson(Map<String, Object> jobData) {
    return codec.encode(jobData);
  }

  static Calendar readCalendar(byte[] bytes) {
    return requireNonNull(
        deserialize(
            bytes,
            Calendar.class,
            "calendar",
            Calendar.class.getClassLoader(),
            CALENDAR_FILTER,
            MAX_CALENDAR_DEPTH),
        "It is empty");
  }

  OperableTrigger readTrigger(byte[] bytes) {
    return requireNonNull(
        deserialize(bytes, OperableTrigger.class, "trigger", loader, dataFilter, MAX_DATA_DEPTH),
        "It is empty");
  }

  private static <T> @Nullable T deserialize(
      byte[] bytes,
      Class<T> type,
      String label,
      ClassLoader loader,
      ObjectInputFilter classes,
      int depth) {
    List<String> rejections = new ArrayList<>();
    String failure;
    try (ObjectInputStream in = new LoaderInputStream(bytes, loader)) {
      in.setObjectInputFilter(info -> {
        String rejection = findRejection(info, classes, depth, bytes.length);
        if (rejection == null) {
          return ObjectInputFilter.Status.ALLOWED;
        }
        rejections.add(rejection);
        return ObjectInputFilter.Status.REJECTED;
      });
      return type.cast(in.readObject());
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      failure = describeRejectedClass(String.valueOf(e.getMessage()));
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
      // The exception's own message can quote a value.
      failure =
          rejections.isEmpty() ? "is corrupt (" + e.getClass().getName() + ")" : rejections.get(0);
    }
    throw new IllegalArgumentException("The serialized " + label + " " + failure);
  }

  private static @Nullable String findRejection(
      ObjectInputFilter.FilterInfo info, ObjectInputFilter classes, int depth, int size) {
    if (info.depth() > depth) {
      return "nests more than " + depth + " deep";
    }
    if (info.references() > MAX_OBJECTS) {
      return "has more than " + MAX_OBJECTS + " objects";
    }
    if (info.arrayLength() > size) {
      return "claims an array that is longer than itself";
    }
    Class<?> type = info.serialClass();
    // An enum is read as a name, which runs none of its code but its initialiser.
    return type == null
            || type.isEnum()
            || classes.checkInput(info) != ObjectInputFilter.Status.REJECTED
        ? null
        : describeRejectedClass(type.getTypeName());
  }

  private static String describeRejectedClass(String className) {
    return "holds a " + className + ", which cannot be imported";
  }

  /** Resolves classes with the given loader, without initializing them before the filter runs. */
  private static final class LoaderInputStream extends ObjectInputStream {
    private final ClassLoader loader;

    LoaderInputStream(byte[] bytes, ClassLoader loader) throws IOException {
      super(new ByteArrayInputStream(bytes));
      this.loader = loader;
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass descriptor) throws ClassNotFoundException {
      return Class.forName(descriptor.getName(), false, loader);
    }
  }
}
