package dev.belfry.spring.internal.factory;

import static dev.belfry.spring.internal.lifecycle.SchedulerLifecycle.callUnchecked;

import dev.belfry.Belfry;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.internal.config.SpringTransactions;
import dev.belfry.spring.internal.beans.AccessorBeans;
import dev.belfry.spring.internal.beans.DefaultStartDetector;
import dev.belfry.spring.internal.beans.MethodInvokingJobs;
import dev.belfry.spring.internal.config.ApplicationIdentity;
import dev.belfry.spring.internal.config.FactoryBeanSettings;
import dev.belfry.spring.internal.instance.InstanceReconciler;
import dev.belfry.spring.internal.instance.InstanceReconcilers;
import dev.belfry.spring.internal.lifecycle.SchedulerLifecycle;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.quartz.JobDetail;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.impl.StdScheduler;
import org.quartz.impl.StdSchedulerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.PriorityOrdered;
import org.springframework.scheduling.quartz.SchedulerAccessor;
import org.springframework.scheduling.quartz.SchedulerAccessorBean;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/** Runs each {@link SchedulerFactoryBean} on Belfry, or fails the start. */
public final class SchedulerPostProcessor
    implements DestructionAwareBeanPostProcessor, SmartInitializingSingleton, PriorityOrdered {
  private final ConfigurableApplicationContext context;
  private final ConfigurableListableBeanFactory beans;
  private final MethodInvokingJobs methods;
  private final DefaultStartDetector defaultStarts;
  private final Map<SchedulerAccessor, AccessorBeans> pendingBeans = new ConcurrentHashMap<>();
  private final Map<Scheduler, Runnable> shutdownActions = new ConcurrentHashMap<>();

  /** The schedulers whose jobs Quartz would have kept in memory. */
  private final Set<Scheduler> inMemorySchedulers = ConcurrentHashMap.newKeySet();

  public SchedulerPostProcessor(ConfigurableApplicationContext context) {
    this.context = context;
    beans = context.getBeanFactory();
    methods = new MethodInvokingJobs(beans);
    defaultStarts = new DefaultStartDetector(Instant.ofEpochMilli(context.getStartupDate()));
  }

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (bean instanceof ConfigurableTransactionManager manager) {
      manager.addListener(SpringTransactions.LISTENER);
    }
    if (bean instanceof SchedulerFactoryBean || bean instanceof SchedulerAccessorBean) {
      SchedulerAccessor accessor = (SchedulerAccessor) bean;
      FactoryBeanSettings settings = new FactoryBeanSettings(accessor);
      boolean inMemory =
          accessor instanceof SchedulerFactoryBean factoryBean
              ? installFactory(factoryBean, settings, name) && !settings.isPersistent()
              : targetsInMemoryScheduler(settings);
      String origin = context.getBean(ApplicationIdentity.class).getBeanOrigin(name);
      AccessorBeans accessorBeans = new AccessorBeans(settings, methods, origin, inMemory);
      accessorBeans.detachFrom(accessor);
      pendingBeans.put(accessor, accessorBeans);
    }
    return bean;
  }

  /** Finds the scheduler as {@link SchedulerAccessorBean} will, which creates it if necessary. */
  private boolean targetsInMemoryScheduler(FactoryBeanSettings accessor) {
    Scheduler configured = accessor.getField("scheduler", Scheduler.class);
    String name = accessor.getField("schedulerName", String.class);
    if (configured != null || name == null) {
      return inMemorySchedulers.contains(
          configured != null ? configured : context.getBean(Scheduler.class));
    }
    return context.getBeansOfType(Scheduler.class).values().stream()
        .filter(inMemorySchedulers::contains)
        .anyMatch(scheduler -> name.equals(callUnchecked(scheduler::getSchedulerName)));
  }

  /** Returns false if the bean keeps its own {@link BelfrySchedulerFactory}. */
  private boolean installFactory(
      SchedulerFactoryBean bean, FactoryBeanSettings settings, String name) {
    // A @Bean method that calls afterPropertiesSet itself has already created a scheduler.
    shutDown(bean.getObject());
    Object instance = settings.getField("schedulerFactory", Object.class);
    Object type =
        instance != null
            ? instance.getClass()
            : settings.getField("schedulerFactoryClass", Object.class);
    // Spring 7's default is a private subclass of Quartz's factory.
    Object defaultType =
        new FactoryBeanSettings(new SchedulerFactoryBean())
            .getField("schedulerFactoryClass", Object.class);
    boolean isReplaceable =
        Objects.equals(type, defaultType)
            || StdSchedulerFactory.class.equals(type)
            // Without settings of the bean's, it reads quartz.properties.
            || (BelfrySchedulerFactory.class.equals(type) && settings.configuresFactory());
    if (instance == null && isReplaceable) {
      bean.setSchedulerFactory(new SpringSchedulerFactory(name, settings, context));
      return true;
    }
    if (type instanceof Class<?> configured
        && BelfrySchedulerFactory.class.isAssignableFrom(configured)) {
      return false;
    }
    throw new IllegalStateException(
        "The SchedulerFactoryBean '%s' has its own factory, %s, and would not run on Belfry. Use BelfrySchedulerFactory, or give the bean quartzProperties or a configLocation instead."
            .formatted(name, type));
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    defaultStarts.inspectBean(bean);
    switch (bean) {
      case JobDetail job -> {
        return methods.toStorable(job);
      }
      case StdScheduler quartz -> throw rejectQuartzScheduler(quartz, name);
      case SchedulerFactoryBean factoryBean -> {
        Belfry scheduler = requireBelfry(factoryBean.getScheduler(), name);
        methods.registerHandlers(scheduler);
        BelfryScheduler.unwrap(scheduler)
            .setStepScope(
                new SpringStepScope(beans.getBeanProvider(PlatformTransactionManager.class)));
        Runnable drain =
            context
                .getBean(SchedulerLifecycle.class)
                .register(scheduler, new FactoryBeanSettings(factoryBean));
        InstanceReconcilers reconcilers = context.getBean(InstanceReconcilers.class);
        shutdownActions.put(
            scheduler,
            () -> {
              reconcilers.stop(scheduler);
              drain.run();
            });
        registerBeans(factoryBean, scheduler);
      }
      case SchedulerAccessorBean accessor -> {
        switch (accessor.getScheduler()) {
          case BelfryScheduler scheduler -> registerBeans(accessor, scheduler);
          case StdScheduler quartz -> throw rejectQuartzScheduler(quartz, name);
          // A mock or a proxy receives the calls that Spring would have made.
          case Scheduler other ->
              Optional.ofNullable(pendingBeans.remove(accessor))
                  .ifPresent(detached -> detached.registerThroughSpring(other));
        }
      }
      default -> {}
    }
    return bean;
  }

  private void registerBeans(SchedulerAccessor accessor, Belfry scheduler) {
    AccessorBeans accessorBeans = pendingBeans.remove(accessor);
    if (accessorBeans == null) {
      return;
    }
    InstanceReconcilers reconcilers = context.getBean(InstanceReconcilers.class);
    try {
      InstanceReconciler reconciler = null;
      if (accessorBeans.isInMemory()) {
        inMemorySchedulers.add(scheduler);
        reconciler = reconcilers.getOrCreate(scheduler, true);
      }
      accessorBeans.register(
          BelfryScheduler.unwrap(scheduler), reconciler, defaultStarts::hasDefaultStart);
      if (reconciler != null) {
        reconciler.start();
      }
    } catch (RuntimeException e) {
      // Spring does not destroy a bean whose initialization failed.
      reconcilers.stop(scheduler);
      scheduler.close();
      throw e;
    }
  }

  /** Catches a scheduler that was created before this post-processor. */
  @Override
  public void afterSingletonsInstantiated() {
    context
        .getBeansOfType(StdScheduler.class, false, false)
        .forEach((name, quartz) -> requireBelfry(quartz, name));
  }

  private static Belfry requireBelfry(Scheduler scheduler, String name) {
    if (scheduler instanceof Belfry belfry) {
      return belfry;
    }
    throw rejectQuartzScheduler(scheduler, name);
  }

  private static IllegalStateException rejectQuartzScheduler(Scheduler scheduler, String name) {
    shutDown(scheduler);
    return new IllegalStateException(
        "The scheduler '%s' would run on Quartz's own engine. Declare a plain SchedulerFactoryBean as a bean, or make the scheduler with BelfrySchedulerFactory."
            .formatted(name));
  }

  private static void shutDown(@Nullable Scheduler scheduler) {
    try {
      if (scheduler != null) {
        scheduler.shutdown();
      }
    } catch (SchedulerException e) {
      throw new IllegalStateException("Quartz's own scheduler could not be shut down", e);
    }
  }

  @Override
  public boolean requiresDestruction(Object bean) {
    return bean instanceof SchedulerFactoryBean || bean instanceof Belfry;
  }

  /**
   * An application's own bean of the scheduler is destroyed before its factory, by a {@code close}
   * that would wait for jobs without limit.
   */
  @Override
  public void postProcessBeforeDestruction(Object bean, String name) {
    Object scheduler = bean instanceof SchedulerFactoryBean factory ? factory.getObject() : bean;
    boolean leftOpen =
        bean instanceof Belfry
            && beans.containsBeanDefinition(name)
            && "".equals(beans.getBeanDefinition(name).getDestroyMethodName());
    if (scheduler instanceof Belfry belfry && !leftOpen) {
      Optional.ofNullable(shutdownActions.remove(belfry)).ifPresent(Runnable::run);
    }
  }
}
