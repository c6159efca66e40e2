package dev.belfry.spring.internal.boot;

import dev.belfry.Belfry;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;

/**
 * Tells Spring that each {@link SchedulerFactoryBean} produces a {@link Belfry}. The one bean can
 * then be injected or mocked as either type before it has been created.
 */
public record SchedulerTypeRegistrar(ConfigurableListableBeanFactory beans)
    implements BeanDefinitionRegistryPostProcessor {
  private static final String QUALIFIER = "belfry";

  @Override
  public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
    String[] factories = beans.getBeanNamesForType(SchedulerFactoryBean.class, true, false);
    for (String factory : factories) {
      String name = BeanFactoryUtils.transformedBeanName(factory);
      if (!registry.containsBeanDefinition(name)) {
        continue;
      }
      beans.getBeanDefinition(name).setAttribute(FactoryBean.OBJECT_TYPE_ATTRIBUTE, Belfry.class);
      beans
          .getMergedBeanDefinition(name)
          .setAttribute(FactoryBean.OBJECT_TYPE_ATTRIBUTE, Belfry.class);
      // It resolves a parameter named belfry where the application exposes the scheduler again.
      if (factories.length == 1 && !beans.containsBean(QUALIFIER)) {
        registry.registerAlias(name, QUALIFIER);
      }
    }
  }
}
