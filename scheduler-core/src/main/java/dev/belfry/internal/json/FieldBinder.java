package dev.belfry.internal.json;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.belfry.internal.json.JobDataFormat.JobDataException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and assigns the instance fields of one of the user's classes by reflection, regardless of
 * accessors and annotations. It creates instances of that class only: the caller checks the class
 * and decodes the values. Static and transient fields are omitted.
 */
final class FieldBinder {
  private static final ClassValue<FieldBinder> BINDERS =
      new ClassValue<>() {
        @Override
        protected FieldBinder computeValue(Class<?> type) {
          return new FieldBinder(type);
        }
      };

  private final Class<?> type;
  private final Class<?> jdkSuperclass;

  /** By name; a field that a subclass hides is qualified with the name of its class. */
  private final Map<String, Field> fields = new TreeMap<>();

  private volatile @Nullable Constructor<?> constructor;

  private FieldBinder(Class<?> type) {
    this.type = type;
    Class<?> owner = type;
    for (; owner != null && !AllowedClasses.isJdk(owner); owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
          if (!field.trySetAccessible()) {
            throw new JobDataException("the field " + field + " is not open to reflection");
          }
          String name = field.getName();
          fields.put(fields.containsKey(name) ? owner.getName() + "." + name : name, field);
        }
      }
    }
    jdkSuperclass = owner == null ? Object.class : owner;
  }

  static FieldBinder forClass(Class<?> type) {
    try {
      return BINDERS.get(type);
    } catch (LinkageError e) {
      throw new JobDataException("the field types of " + type.getName() + " cannot be loaded");
    }
  }

  int getFieldCount() {
    return fields.size();
  }

  /** Returns the values of the fields, sorted by name. */
  Map<String, @Nullable Object> getValues(Object instance) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    try {
      for (Map.Entry<String, Field> field : fields.entrySet()) {
        values.put(field.getKey(), field.getValue().get(instance));
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("The constructor made every field accessible", e);
    }
    return values;
  }

  /** Returns the values to store, after verifying that they reproduce {@code instance}. */
  Map<String, @Nullable Object> getStorableValues(Object instance, AllowedClasses classes) {
    Map<String, @Nullable Object> values = getValues(instance);
    values.replaceAll((_, value) -> value == null ? null : toStorableContainer(value, classes));
    getValues(createInstance(values, null))
        .forEach((name, copy) -> {
          if (!Objects.deepEquals(values.get(name), copy)) {
            throw newError("would not read back the same: its constructor changes " + name);
          }
        });
    return values;
  }

  /** Returns a copy of the members if the class extends a JDK collection or map, or else null. */
  @Nullable Object copyContents(Object instance) {
    ContainerType container = ContainerType.forClass(jdkSuperclass);
    if (container == null) {
      return null;
    }
    JobDataWriter.requireNoHiddenState(instance);
    List<@Nullable Object> items = new ArrayList<>();
    if (instance instanceof Map<?, ?> map) {
      map.forEach((key, value) -> Stream.of(key, value).forEach(items::add));
    } else {
      items.addAll((Collection<?>) instance);
    }
    return container.builder().apply(items);
  }

  /** A field that {@code values} lacks keeps its default. */
  Object createInstance(Map<String, ? extends @Nullable Object> values, @Nullable Object contents) {
    if (ContainerType.forClass(jdkSuperclass) == null) {
      requireStatelessSuperclass();
    }
    JsonIgnoreProperties ignored = type.getAnnotation(JsonIgnoreProperties.class);
    for (String name : values.keySet()) {
      if (!fields.containsKey(name)
          && (ignored == null
              || !(ignored.ignoreUnknown() || List.of(ignored.value()).contains(name)))) {
        throw newError("has no field " + name);
      }
    }
    try {
      return type.isRecord() ? createRecord(values) : createObject(values, contents);
    } catch (JobDataException e) {
      throw e;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      // The message of the cause can quote a value.
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      throw newError(
          "cannot be instantiated (%s)"
              .formatted(Objects.requireNonNullElse(cause, e).getClass().getSimpleName()));
    }
  }

  /** The JDK's fields are not open to reflection, so a superclass with any would lose them. */
  void requireStatelessSuperclass() {
    for (Class<?> owner = jdkSuperclass; owner != null; owner = owner.getSuperclass()) {
      if (Stream.of(owner.getDeclaredFields())
          .anyMatch(f -> !Modifier.isStatic(f.getModifiers()))) {
        throw newError("extends " + jdkSuperclass.getName() + ", whose fields cannot be stored");
      }
    }
  }

  private Object createRecord(Map<String, ? extends @Nullable Object> values)
      throws ReflectiveOperationException {
    List<@Nullable Object> arguments = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      String name = component.getName();
      arguments.add(
          values.containsKey(name)
              ? toFieldValue(name, component.getType(), values.get(name))
              : Array.get(Array.newInstance(component.getType(), 1), 0));
    }
    return getConstructor().newInstance(arguments.toArray());
  }

  @SuppressWarnings("unchecked") // Erasure: the instance held these members when it was written.
  private Object createObject(
      Map<String, ? extends @Nullable Object> values, @Nullable Object contents)
      throws ReflectiveOperationException {
    Object instance = getConstructor().newInstance();
    if (contents instanceof Map<?, ?> entries) {
      ((Map<Object, Object>) instance).clear();
      ((Map<Object, Object>) instance).putAll(entries);
    } else if (contents != null) {
      ((Collection<Object>) instance).clear();
      ((Collection<Object>) instance).addAll((Collection<?>) contents);
    }
    for (Map.Entry<String, Field> entry : fields.entrySet()) {
      String name = entry.getKey();
      if (values.containsKey(name)) {
        Field field = entry.getValue();
        field.set(instance, toFieldValue(name, field.getType(), values.get(name)));
      }
    }
    return instance;
  }

  private @Nullable Object toFieldValue(String name, Class<?> declared, @Nullable Object value) {
    Class<?> boxed = MethodType.methodType(declared).wrap().returnType();
    if (value == null ? !declared.isPrimitive() : boxed.isInstance(value)) {
      return value;
    }
    ScalarType scalar = ScalarType.forClass(boxed);
    if (scalar != null && value instanceof Number && Number.class.isAssignableFrom(boxed)) {
      // The field's numeric type has changed since the value was stored.
      return scalar.parse(value.toString());
    }
    throw newError(
        "declares the field %s as %s, which cannot hold %s"
            .formatted(
                name,
                declared.getTypeName(),
                value == null ? "null" : "a " + value.getClass().getTypeName()));
  }

  private Constructor<?> getConstructor() throws ReflectiveOperationException {
    Constructor<?> found = constructor;
    if (found == null) {
      found = findConstructor();
      found.setAccessible(true);
      constructor = found;
    }
    return found;
  }

  private Constructor<?> findConstructor() throws ReflectiveOperationException {
    if (type.isRecord()) {
      return type.getDeclaredConstructor(
          Stream.of(type.getRecordComponents())
              .map(RecordComponent::getType)
              .toArray(Class<?>[]::new));
    }
    for (Constructor<?> candidate : type.getDeclaredConstructors()) {
      if (candidate.getParameterCount() == 0) {
        return candidate;
      }
    }
    // Allocates an instance and runs only the JDK superclass's constructor; no stream or readObject
    // method is involved. The module jdk.unsupported exports this factory, but javac warns of any
    // direct use.
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return (Constructor<?>)
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(
                factory.getMethod("getReflectionFactory").invoke(null),
                type,
                jdkSuperclass.getDeclaredConstructor());
  }

  /** Copies a view or another library's collection, which has no tag, into a JDK collection. */
  private static Object toStorableContainer(Object value, AllowedClasses classes) {
    if (!(value instanceof List || value instanceof Set || value instanceof Map)
        || value instanceof EnumSet
        || value instanceof EnumMap
        || ContainerType.forClass(value.getClass()) != null
        || ConvertedType.forValue(value) != null
        || classes.isAllowed(value.getClass().getName())
        || classes.findBeanName(value) != null) {
      return value;
    }
    JobDataWriter.requireNoHiddenState(value);
    return switch (value) {
      case Map<?, ?> map -> new LinkedHashMap<>(map);
      case Set<?> set -> new LinkedHashSet<>(set);
      default -> new ArrayList<>((List<?>) value);
    };
  }

  private JobDataException newError(String problem) {
    return new JobDataException(type.getName() + " " + problem);
  }
}
