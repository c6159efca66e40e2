package dev.belfry.spring.internal.beans;

import dev.belfry.json.BeanResolver;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Maps the singletons of a bean factory and of its ancestors to their names, for job data. */
public record SpringBeanResolver(ConfigurableListableBeanFactory beans) implements BeanResolver {
  @Override
  public @Nullable String findBeanName(Object value) {
    for (String name : beans.getSingletonNames()) {
      if (!beans.isCurrentlyInCreation(name) && isBean(name, value)) {
        return name;
      }
    }
    return beans.getParentBeanFactory() instanceof ConfigurableListableBeanFactory parent
        ? new SpringBeanResolver(parent).findBeanName(value)
        : null;
  }

  @SuppressWarnings("ReferenceEquality") // An equal object that is not the bean is plain data.
  private boolean isBean(String name, Object value) {
    Object singleton = beans.getSingleton(name);
    // The type check keeps a factory bean from creating a product that cannot match.
    if (singleton instanceof FactoryBean<?> factory) {
      Class<?> type = factory.getObjectType();
      return factory.isSingleton()
          && type != null
          && type.isInstance(value)
          && beans.getBean(name) == value;
    }
    return singleton == value;
  }

  @Override
  public @Nullable Object findBean(String name) {
    return beans.containsBean(name) ? beans.getBean(name) : null;
  }
}
