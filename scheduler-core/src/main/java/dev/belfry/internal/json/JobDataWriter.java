package dev.belfry.internal.json;

import static dev.belfry.internal.json.JobDataFormat.incrementDepth;

import dev.belfry.internal.json.JobDataFormat.JobDataException;
import dev.belfry.json.OpaqueValue;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** Writes one map of job data. */
final class JobDataWriter {
  private final AllowedClasses classes;
  private final StringBuilder out = new StringBuilder(128);

  /** Set once pre-encoded JSON was appended, whose depth has not been validated. */
  private boolean hasRawJson;

  private boolean isInTypedObject;

  JobDataWriter(AllowedClasses classes) {
    this.classes = classes;
  }

  String write(Map<?, ?> data) {
    String key = null;
    try {
      Object[] keys = data.keySet().toArray();
      if (!areValidNames(Arrays.asList(keys))) {
        throw new JobDataException(
            "every key must be a string, not null and with no lone surrogate");
      }
      Arrays.sort(keys);
      for (Object next : keys) {
        out.append(key == null ? '{' : ',');
        key = (String) next;
        writeMember(key, data.get(key), 1);
      }
      key = null;
      String json = escapeLoneSurrogates(out.append('}').toString());
      if (hasRawJson) {
        JobDataCodec.check(json);
      }
      return json;
    } catch (JobDataException e) {
      throw e.toIllegalArgument("store", key);
    }
  }

  /** UTF-8 has no form for half a surrogate pair, so those are escaped. */
  private static String escapeLoneSurrogates(String json) {
    if (!JobDataFormat.checkSizeAndFindLoneSurrogate(json)) {
      return json;
    }
    StringBuilder escaped = new StringBuilder();
    for (int codePoint : json.codePoints().toArray()) {
      if (JobDataFormat.isSurrogate(codePoint)) {
        escaped.append("\\u").append(Integer.toHexString(codePoint));
      } else {
        escaped.appendCodePoint(codePoint);
      }
    }
    return escapeLoneSurrogates(escaped.toString());
  }

  private void writeMember(String key, @Nullable Object value, int depth) {
    writeString(JobDataFormat.escape(key));
    out.append(':');
    writeValue(value, depth);
  }

  private void writeValue(@Nullable Object value, int depth) {
    if (value instanceof String text) {
      writeString(text);
    } else if (value == null
        || value instanceof Integer
        || value instanceof Boolean
        || (value instanceof Double number && Double.isFinite(number))) {
      out.append(value);
    } else if (value instanceof OpaqueValue) {
      writeRawJson(value.toString());
    } else if (value.getClass() == ArrayList.class) {
      writeElements((Collection<?>) value, true, depth);
    } else if (value.getClass() == LinkedHashMap.class
        && areValidNames(((Map<?, ?>) value).keySet())) {
      writeEntries((Map<?, ?>) value, true, depth);
    } else {
      out.append('{');
      writeTagged(value, depth);
      out.append('}');
    }
    JobDataFormat.requireSize(out.length());
  }

  private void writeTagged(Object value, int depth) {
    ScalarType scalar = ScalarType.forClass(value.getClass());
    ContainerType container = ContainerType.forClass(value.getClass());
    if (scalar != null) {
      writeTag(scalar.tag());
      writeString(scalar.print(value));
    } else if (container != null) {
      requireNoHiddenState(value);
      writeTag(container.tag());
      if (value instanceof Map<?, ?> map) {
        writeEntries(map, container.ordered(), depth);
      } else {
        writeElements((Collection<?>) value, container.ordered(), depth);
      }
    } else if (value instanceof Enum<?> constant) {
      writeClassTagged(
          JobDataFormat.ENUM, constant.getDeclaringClass(), () -> writeString(constant.name()));
    } else if (value instanceof EnumSet<?> set) {
      Class<?> type = getEnumClass(set.isEmpty() ? EnumSet.complementOf(set) : set, value);
      writeClassTagged(JobDataFormat.ENUM_SET, type, () -> writeElements(set, true, depth));
    } else if (value.getClass() == EnumMap.class) {
      Map<?, ?> map = (Map<?, ?>) value;
      writeClassTagged(
          JobDataFormat.ENUM_MAP,
          getEnumClass(map.keySet(), map),
          () -> writeEntries(map, true, depth));
    } else if (value.getClass().isArray()) {
      writeArray(value, depth);
    } else {
      writeObject(value, depth);
    }
  }

  private void writeObject(Object value, int depth) {
    int inner = incrementDepth(depth);
    ConvertedType converted = ConvertedType.forValue(value);
    if (converted != null) {
      writeNamed(
          JobDataFormat.OBJECT,
          converted.type().getName(),
          () -> writeValue(converted.encode(value), inner));
      return;
    }
    if (value instanceof Class<?> type) {
      classes.requireLoadable(type);
      writeNamed(
          JobDataFormat.OBJECT, Class.class.getName(), () -> writeString(type.getTypeName()));
      return;
    }
    String beanName = classes.findBeanName(value);
    if (beanName != null) {
      writeTag(JobDataFormat.OBJECT);
      writeEntries(Map.of(JobDataFormat.BEAN, beanName), true, depth);
      return;
    }
    classes.requireAllowed(value.getClass());
    // Retrying the plain form at each level of a typed object would take quadratic time.
    String plain = isInTypedObject ? null : classes.tryWritePlain(value);
    if (plain != null) {
      writeClassTagged(JobDataFormat.OBJECT, value.getClass(), () -> writeRawJson(plain));
    } else {
      writeTypedObject(value, depth);
    }
  }

  /** Writes each field as job data, so that its value keeps its runtime type. */
  private void writeTypedObject(Object value, int depth) {
    classes.requireLoadable(value.getClass());
    FieldBinder binder = FieldBinder.forClass(value.getClass());
    boolean wasInTypedObject = isInTypedObject;
    isInTypedObject = true;
    writeTag(JobDataFormat.OBJECT);
    out.append('{');
    writeMember(JobDataFormat.CLASS, value.getClass().getName(), depth);
    out.append(',');
    writeTag(JobDataFormat.FIELDS);
    writeEntries(binder.getStorableValues(value, classes), true, depth);
    Object contents = binder.copyContents(value);
    if (contents != null) {
      out.append(',');
      writeMember(JobDataFormat.CONTENTS, contents, incrementDepth(depth));
    }
    out.append('}');
    isInTypedObject = wasInTypedObject;
  }

  /** Refuses what a container holds besides its members, since only those are stored. */
  static void requireNoHiddenState(Object value) {
    if ((value instanceof SortedSet<?> set && set.comparator() != null)
        || (value instanceof SortedMap<?, ?> map && map.comparator() != null)) {
      throw new JobDataException(
          "a " + value.getClass().getName() + " with a comparator cannot be stored");
    }
    if (value instanceof Properties properties
        && !properties.keySet().containsAll(properties.stringPropertyNames())) {
      throw new JobDataException("a java.util.Properties with defaults cannot be stored");
    }
  }

  private static Class<?> getEnumClass(Collection<?> constants, Object holder) {
    if (constants.isEmpty()) {
      throw new JobDataException(
          "an empty " + holder.getClass().getName() + " does not identify its enum class");
    }
    return ((Enum<?>) constants.iterator().next()).getDeclaringClass();
  }

  private void writeArray(Object array, int depth) {
    Class<?> component = array.getClass().getComponentType();
    Iterable<Integer> indexes = () -> IntStream.range(0, Array.getLength(array)).iterator();
    int inner = incrementDepth(depth);
    Consumer<Integer> element =
        component.isPrimitive()
            ? index -> writeString(Array.get(array, index).toString())
            : index -> writeValue(Array.get(array, index), inner);
    writeClassTagged(
        JobDataFormat.ARRAY, component, () -> writeJoined('[', indexes, true, element, ']'));
  }

  private void writeClassTagged(String tag, Class<?> type, Runnable content) {
    classes.requireLoadable(type);
    writeNamed(tag, type.getTypeName(), content);
  }

  private void writeNamed(String tag, String className, Runnable content) {
    writeTag(tag);
    out.append('[');
    writeString(className);
    out.append(',');
    content.run();
    out.append(']');
  }

  private void writeElements(Collection<?> elements, boolean ordered, int depth) {
    int inner = incrementDepth(depth);
    writeJoined('[', elements, ordered, element -> writeValue(element, inner), ']');
  }

  private void writeEntries(Map<?, ?> map, boolean ordered, int depth) {
    int inner = incrementDepth(depth);
    if (areValidNames(map.keySet())) {
      writeJoined(
          '{',
          map.entrySet(),
          ordered,
          e -> writeMember((String) e.getKey(), e.getValue(), inner),
          '}');
    } else {
      writeJoined('[', map.entrySet(), ordered, entry -> writePair(entry, inner), ']');
    }
  }

  private void writePair(Map.Entry<?, ?> entry, int depth) {
    out.append('[');
    writeValue(entry.getKey(), depth);
    out.append(',');
    writeValue(entry.getValue(), depth);
    out.append(']');
  }

  private <T> void writeJoined(
      char open, Iterable<T> items, boolean ordered, Consumer<? super T> writer, char close) {
    int start = out.append(open).length();
    List<String> texts = new ArrayList<>();
    for (T item : items) {
      int from = out.length() == start ? start : out.append(',').length();
      writer.accept(item);
      if (!ordered) {
        texts.add(out.substring(from));
      }
    }
    if (texts.size() > 1) {
      Collections.sort(texts);
      out.setLength(start);
      out.append(String.join(",", texts));
    }
    out.append(close);
  }

  private void writeTag(String tag) {
    out.append('"').append(tag).append("\":");
  }

  private void writeString(String text) {
    JobDataFormat.requireSize((long) out.length() + text.length());
    JsonStringEncoder.getInstance().quoteAsString(text, out.append('"'));
    out.append('"');
  }

  private void writeRawJson(String json) {
    hasRawJson = true;
    out.append(json);
  }

  /** Whether all can be JSON names, in which Jackson refuses a lone surrogate even if escaped. */
  private static boolean areValidNames(Collection<?> keys) {
    for (Object key : keys) {
      if (!(key instanceof String text) || JobDataFormat.checkSizeAndFindLoneSurrogate(text)) {
        return false;
      }
    }
    return true;
  }
}
