package dev.belfry.json;

import org.jspecify.annotations.Nullable;

/**
 * Lets job data refer to the beans of a dependency injection container by name. Every process that
 * runs the job must have a bean of that name. Implementations must be thread-safe.
 */
public interface BeanResolver {
  /**
   * Returns the name under which {@code value} is stored, or null if it is not a bean. It is called
   * for each value, at any depth, whose type is not built into job data.
   */
  @Nullable String findBeanName(Object value);

  /** Returns the bean with this name, or null if there is none. */
  @Nullable Object findBean(String name);
}
