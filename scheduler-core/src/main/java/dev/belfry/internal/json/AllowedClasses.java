package dev.belfry.internal.json;

import dev.belfry.internal.json.JobDataFormat.JobDataException;
import dev.belfry.json.BeanResolver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which classes and beans job data may name, and loads them. */
final class AllowedClasses {
  private static final Map<String, Class<?>> BUILT_IN = new HashMap<>();

  static {
    Stream.<Class<?>>of(
            boolean.class,
            char.class,
            byte.class,
            short.class,
            int.class,
            long.class,
            float.class,
            double.class,
            Object.class,
            Number.class)
        .forEach(type -> BUILT_IN.put(type.getName(), type));
    ScalarType.getAll().forEach(scalar -> BUILT_IN.put(scalar.type().getName(), scalar.type()));
  }

  private final List<String> prefixes;
  private final ClassLoader loader;
  private final @Nullable BeanResolver beanResolver;
  private volatile @Nullable ObjectBinder binder;

  AllowedClasses(
      List<String> allowedPackages, ClassLoader loader, @Nullable BeanResolver beanResolver) {
    this.beanResolver = beanResolver;
    this.prefixes = allowedPackages.stream().map(AllowedClasses::toPrefix).toList();
    this.loader = loader;
  }

  private static String toPrefix(String allowedPackage) {
    String name = allowedPackage.strip().replaceFirst("\\.\\*$", "");
    if (!name.matches("[\\p{L}_$][\\p{L}\\d_$]*(\\.[\\p{L}\\d_$]+)*")) {
      throw new IllegalArgumentException(
          "\"" + allowedPackage + "\" is not a package name, such as com.example.jobs");
    }
    return name + ".";
  }

  /** The JDK type of this name that arrays may hold, if there is one. */
  static @Nullable Class<?> findBuiltIn(String name) {
    return resolveArrayType(name, BUILT_IN::get);
  }

  /** Loads the type of an array's elements or of a {@code Class} value, without initialising it. */
  Class<?> loadAllowed(String name) {
    Class<?> type =
        resolveArrayType(
            name,
            element -> {
              Class<?> loaded = load(element);
              if (!loaded.isEnum()
                  && !loaded.isInterface()
                  && ContainerType.forClass(loaded) == null
                  && ConvertedType.forName(element) == null) {
                requireAllowed(loaded);
              }
              return loaded;
            });
    if (type == null) {
      throw new JobDataException("an array has too many dimensions");
    }
    return type;
  }

  Class<?> loadEnum(String name) {
    Class<?> type = load(name);
    if (!type.isEnum()) {
      throw new JobDataException(name + " is not an enum");
    }
    return type;
  }

  Object loadConstant(String enumName, String name) {
    try {
      for (Object constant : loadEnum(enumName).getEnumConstants()) {
        if (((Enum<?>) constant).name().equals(name)) {
          return constant;
        }
      }
    } catch (LinkageError | NullPointerException e) {
      // getEnumConstants gives null for an enum whose initialiser fails.
      throw new JobDataException("the enum " + enumName + " cannot be initialised");
    }
    throw new JobDataException("the enum " + enumName + " has no constant " + name);
  }

  /** Loads a class whose instances job data may create, without initialising it. */
  Class<?> loadInstantiable(String className) {
    if (!isAllowed(className)) {
      throw newNotAllowedError(className);
    }
    Class<?> type = load(className);
    requireAllowed(type);
    return type;
  }

  Object readPlain(String className, String json) {
    return getBinder().read(json, loadInstantiable(className));
  }

  /** Returns the plain form of an object, or null if that form would not read back the same. */
  @Nullable String tryWritePlain(Object value) {
    return getBinder().tryWrite(value);
  }

  @Nullable String findBeanName(Object value) {
    return beanResolver == null ? null : beanResolver.findBeanName(value);
  }

  Object getBean(String name) {
    Object bean = beanResolver == null ? null : beanResolver.findBean(name);
    if (bean == null) {
      throw new JobDataException("this process has no bean named '" + name + "'");
    }
    return bean;
  }

  /** Refuses a type whose name would resolve to a different class. */
  void requireLoadable(Class<?> type) {
    String name = type.getTypeName();
    if (findBuiltIn(name) == null && loadAllowed(name) != type) {
      throw new JobDataException(name + " comes from another class loader than the scheduler's");
    }
  }

  void requireAllowed(Class<?> type) {
    if (isJdk(type)) {
      throw new JobDataException(type.getTypeName() + " is not a type that job data can hold");
    }
    if (!isAllowed(type.getName())) {
      throw newNotAllowedError(type.getName());
    }
  }

  static boolean isJdk(Class<?> type) {
    ClassLoader owner = type.getClassLoader();
    return owner == null || owner.equals(ClassLoader.getPlatformClassLoader());
  }

  boolean isAllowed(String className) {
    return prefixes.stream().anyMatch(className::startsWith);
  }

  private static JobDataException newNotAllowedError(String className) {
    return new JobDataException(
        className + " is not in a package that is allowed in job data; add it to dataPackages");
  }

  private Class<?> load(String name) {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException | LinkageError e) {
      throw new JobDataException("the class " + name + " cannot be loaded");
    }
  }

  /**
   * Created on first use, because Jackson's binding is slow to load and most jobs never need it.
   */
  private ObjectBinder getBinder() {
    ObjectBinder instance = binder;
    if (instance == null) {
      instance = new ObjectBinder(this);
      binder = instance;
    }
    return instance;
  }

  private static @Nullable Class<?> resolveArrayType(
      String name, Function<String, @Nullable Class<?>> elementType) {
    int end = name.length();
    while (name.startsWith("[]", end - 2)) {
      end -= 2;
    }
    int dimensions = (name.length() - end) / 2;
    Class<?> type =
        dimensions > JobDataFormat.MAX_DEPTH ? null : elementType.apply(name.substring(0, end));
    for (int i = 0; type != null && i < dimensions; i++) {
      type = type.arrayType();
    }
    return type;
  }
}
