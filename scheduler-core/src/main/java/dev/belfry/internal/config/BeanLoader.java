package dev.belfry.internal.config;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.quartz.JobDataMap;
import org.quartz.SchedulerException;
import org.quartz.simpl.PropertySettingJobFactory;

/** Instantiates the classes that properties name, and sets their other keys through setters. */
public final class BeanLoader {
  private static final String CLASS_KEY = "class";

  /** Resolves a class name. */
  interface ClassResolver {
    Class<?> loadClass(String name) throws ClassNotFoundException;
  }

  private final QuartzProperties properties;
  private final ClassResolver resolver;

  BeanLoader(QuartzProperties properties, ClassResolver resolver) {
    this.properties = properties;
    this.resolver = resolver;
  }

  /** Returns false if the bean has no such setter, or the setter rejects the value. */
  public static boolean trySetProperty(Object bean, String name, String value) {
    return new PropertySetter().trySet(bean, name, value);
  }

  /** The class that a key names; null if the key is absent. */
  @Nullable Class<?> loadClass(String key) {
    String className = properties.getString(key);
    try {
      return className == null ? null : resolver.loadClass(className);
    } catch (ClassNotFoundException | LinkageError e) {
      throw new IllegalArgumentException(key + ": cannot load " + className + " (" + e + ")", e);
    }
  }

  /** An instance of the class that a key names; null if the key is absent. */
  public <T> @Nullable T instantiate(String key, Class<T> type) {
    Class<?> implementation = loadClass(key);
    try {
      return implementation == null
          ? null
          : implementation.asSubclass(type).getConstructor().newInstance();
    } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
      throw new IllegalArgumentException(
          "%s: cannot instantiate %s as a %s (%s)"
              .formatted(key, properties.getString(key), type.getSimpleName(), e),
          e);
    }
  }

  /** Sets each key under the prefix that has not been read yet on the bean. */
  public <T> T configure(String prefix, T bean) {
    for (String name : properties.listNames(prefix)) {
      String key = prefix + name;
      if (properties.isRead(key)) {
        continue;
      }
      String value =
          name.equals("password") ? properties.getPassword(key) : properties.getString(key);
      if (value != null && !trySetProperty(bean, name, value)) {
        throw new IllegalArgumentException(
            "%s: %s has no such property, or rejected its value"
                .formatted(key, bean.getClass().getName()));
      }
    }
    return bean;
  }

  /** The configured instance of the class at {@code prefix + "class"}; null if that is absent. */
  <T> @Nullable T create(String prefix, Class<T> type) {
    T bean = instantiate(prefix + CLASS_KEY, type);
    return bean == null ? null : configure(prefix, bean);
  }

  /**
   * One bean for each key {@code prefix + NAME + ".class"}, by name.
   *
   * @param initializer gets each bean and its name before the bean's properties are set
   */
  <T> Map<String, T> createAll(String prefix, Class<T> type, BiConsumer<T, String> initializer) {
    Map<String, T> beans = new LinkedHashMap<>();
    String suffix = "." + CLASS_KEY;
    for (String key : properties.listNames(prefix)) {
      T bean = key.endsWith(suffix) ? instantiate(prefix + key, type) : null;
      if (bean != null) {
        String name = key.substring(0, key.length() - suffix.length());
        initializer.accept(bean, name);
        beans.put(name, configure(prefix + name + ".", bean));
      }
    }
    return beans;
  }

  /** Exposes Quartz's own conversion from text to a setter's parameter. */
  private static final class PropertySetter extends PropertySettingJobFactory {
    boolean trySet(Object bean, String name, String value) {
      setThrowIfPropertyNotFound(true);
      try {
        setBeanProps(bean, new JobDataMap(Map.of(name, value)));
        return true;
      } catch (SchedulerException e) {
        return false;
      }
    }
  }
}
