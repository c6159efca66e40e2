package dev.belfry.spring.internal.boot;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.type.MethodMetadata;
import org.springframework.util.ClassUtils;

/**
 * Removes two of Boot's database initializers: its Quartz script, which drops the QRTZ_ tables that
 * are yet to be imported, and on Boot 3 a Flyway migration that is configured only because Belfry
 * brings Flyway.
 */
public final class DatabaseInitializerRemover implements BeanDefinitionRegistryPostProcessor {
  private static final Logger LOG = LoggerFactory.getLogger(DatabaseInitializerRemover.class);
  private static final String BOOT_FLYWAY_PACKAGE =
      "org.springframework.boot.autoconfigure.flyway.";
  private static final List<String> FLYWAY_BEAN_TYPES =
      List.of(
          "org.flywaydb.core.Flyway",
          "org.flywaydb.core.api.callback.Callback",
          "org.flywaydb.core.api.migration.JavaMigration",
          BOOT_FLYWAY_PACKAGE + "FlywayConfigurationCustomizer",
          BOOT_FLYWAY_PACKAGE + "FlywayMigrationInitializer",
          BOOT_FLYWAY_PACKAGE + "FlywayMigrationStrategy");

  private final ConfigurableApplicationContext context;

  public DatabaseInitializerRemover(ConfigurableApplicationContext context) {
    this.context = context;
  }

  @Override
  public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
    for (String name : registry.getBeanDefinitionNames()) {
      MethodMetadata factoryMethod = findFactoryMethod(name);
      if (factoryMethod != null
          && factoryMethod
              .getReturnTypeName()
              .endsWith(".QuartzDataSourceScriptDatabaseInitializer")) {
        LOG.debug("Removing bean {}, so that the QRTZ_ tables are not modified", name);
        registry.removeBeanDefinition(name);
      }
    }
    if (isBootFlywayBean("flyway") && !usesFlyway()) {
      LOG.debug("Removing Boot's Flyway beans, as the application has no migrations");
      registry.removeBeanDefinition("flyway");
      registry.removeBeanDefinition("flywayInitializer");
    }
  }

  private @Nullable MethodMetadata findFactoryMethod(String bean) {
    return context.containsBeanDefinition(bean)
            && context.getBeanFactory().getBeanDefinition(bean)
                instanceof AnnotatedBeanDefinition definition
        ? definition.getFactoryMethodMetadata()
        : null;
  }

  private boolean isBootFlywayBean(String bean) {
    MethodMetadata factoryMethod = findFactoryMethod(bean);
    return factoryMethod != null
        && factoryMethod.getDeclaringClassName().startsWith(BOOT_FLYWAY_PACKAGE);
  }

  private boolean usesFlyway() {
    return Binder.get(context.getEnvironment())
            .bind("spring.flyway", Bindable.mapOf(String.class, Object.class))
            .isBound()
        || hasMigrationScripts()
        || FLYWAY_BEAN_TYPES.stream()
            .map(type -> ClassUtils.resolveClassName(type, context.getClassLoader()))
            .flatMap(type -> Stream.of(context.getBeanNamesForType(type, true, false)))
            .anyMatch(bean -> !isBootFlywayBean(bean));
  }

  private boolean hasMigrationScripts() {
    try {
      return context.getResources("classpath*:db/migration/**/*.*").length > 0;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot scan for the application's Flyway scripts", e);
    }
  }
}
