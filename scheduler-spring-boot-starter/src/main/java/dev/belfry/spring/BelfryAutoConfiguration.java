package dev.belfry.spring;

import dev.belfry.spring.internal.actuator.BelfryHealth;
import dev.belfry.spring.internal.boot.DatabaseInitializerRemover;
import dev.belfry.spring.internal.boot.SchedulerTypeRegistrar;
import dev.belfry.spring.internal.config.ApplicationIdentity;
import dev.belfry.spring.internal.config.BelfryProperties;
import dev.belfry.spring.internal.factory.SchedulerPostProcessor;
import dev.belfry.spring.internal.instance.InstanceReconcilers;
import dev.belfry.spring.internal.lifecycle.SchedulerLifecycle;
import dev.belfry.spring.internal.scheduled.ScheduledMethodProcessor;
import dev.belfry.spring.internal.scheduled.ScheduledMethodRegistrar;
import dev.belfry.spring.internal.timer.TimerHandlerRegistrar;
import dev.belfry.spring.internal.tracing.TracingInstaller;
import dev.belfry.telemetry.BelfryMetrics;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.quartz.Scheduler;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;

/**
 * Runs Boot's Quartz auto-configuration, and any other {@link SchedulerFactoryBean}, on Belfry.
 * With {@code belfry.scheduled.enabled}, it runs {@code @Scheduled} methods once per cluster.
 */
@AutoConfiguration(
    afterName = {
      "org.springframework.boot.autoconfigure.quartz.QuartzAutoConfiguration",
      "org.springframework.boot.quartz.autoconfigure.QuartzAutoConfiguration"
    })
@EnableConfigurationProperties(BelfryProperties.class)
public final class BelfryAutoConfiguration {
  private static final String HEALTH_ENABLED_KEY = "management.health.belfry.enabled";

  @Bean
  static DatabaseInitializerRemover belfryDatabaseInitializerRemover(
      ConfigurableApplicationContext context) {
    return new DatabaseInitializerRemover(context);
  }

  @Bean
  static SchedulerPostProcessor belfrySchedulerPostProcessor(
      ConfigurableApplicationContext context) {
    return new SchedulerPostProcessor(context);
  }

  @Bean
  ApplicationIdentity belfryApplication(
      BelfryProperties properties, Environment environment, BeanFactory beans) {
    return ApplicationIdentity.of(properties, environment, beans);
  }

  @Bean
  SchedulerLifecycle belfrySchedulers(ApplicationContext context, BelfryProperties properties) {
    return new SchedulerLifecycle(context, properties.shutdownTimeout());
  }

  @Bean
  static SchedulerTypeRegistrar belfrySchedulerTypeRegistrar(
      ConfigurableApplicationContext context) {
    return new SchedulerTypeRegistrar(context.getBeanFactory());
  }

  @Bean
  @ConditionalOnBooleanProperty(name = "belfry.tracing", matchIfMissing = true)
  TracingInstaller belfryTracingInstaller(BeanFactory beans, SchedulerLifecycle schedulers) {
    return new TracingInstaller(beans, schedulers);
  }

  @Bean
  TimerHandlerRegistrar belfryTimerHandlerRegistrar(
      ConfigurableApplicationContext context, SchedulerLifecycle lifecycle) {
    return new TimerHandlerRegistrar(context.getBeanFactory(), lifecycle, TimerHandler.class);
  }

  @Bean
  InstanceReconcilers belfryInstanceReconcilers(
      ApplicationIdentity application, BelfryProperties properties) {
    return new InstanceReconcilers(application, properties.retireAfter());
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnBooleanProperty("belfry.scheduled.enabled")
  static class ScheduledConfiguration {
    @Bean
    static ScheduledMethodProcessor.Installer belfryScheduledInstaller(
        ConfigurableApplicationContext context) {
      return new ScheduledMethodProcessor.Installer(context, LocalScheduled.class);
    }

    @Bean
    ScheduledMethodRegistrar belfryScheduledMethodRegistrar(
        Scheduler scheduler,
        SchedulerLifecycle lifecycle,
        InstanceReconcilers reconcilers,
        ApplicationIdentity application,
        ScheduledMethodProcessor.Installer installer) {
      return new ScheduledMethodRegistrar(
          scheduler, lifecycle, reconcilers, application, installer.methods);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterBinder.class)
  static class MetricsConfiguration {
    @Bean
    MeterBinder belfryMetrics(SchedulerLifecycle schedulers, BelfryProperties properties) {
      return registry ->
          schedulers.subscribe(scheduler ->
              new BelfryMetrics(scheduler, properties.metricsInterval()).bindTo(registry));
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  @ConditionalOnBooleanProperty(name = HEALTH_ENABLED_KEY, matchIfMissing = true)
  static class Boot3HealthConfiguration {
    @Bean
    @ConditionalOnMissingBean(name = "belfryHealthIndicator")
    HealthIndicator belfryHealthIndicator(SchedulerLifecycle schedulers) {
      return () -> {
        BelfryHealth health = BelfryHealth.of(schedulers);
        return Health.status(health.status()).withDetails(health.details()).build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(org.springframework.boot.health.contributor.HealthIndicator.class)
  @ConditionalOnBooleanProperty(name = HEALTH_ENABLED_KEY, matchIfMissing = true)
  static class Boot4HealthConfiguration {
    @Bean
    @ConditionalOnMissingBean(name = "belfryHealthIndicator")
    org.springframework.boot.health.contributor.HealthIndicator belfryHealthIndicator(
        SchedulerLifecycle schedulers) {
      return () -> {
        BelfryHealth health = BelfryHealth.of(schedulers);
        return org.springframework.boot.health.contributor.Health.status(health.status())
            .withDetails(health.details())
            .build();
      };
    }
  }
}
