package dev.belfry.spring.internal.scheduled;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.spring.internal.support.ReplayPublisher;
import dev.belfry.spring.internal.support.SynchronousProxies;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.scheduling.support.ScheduledMethodRunnable;

/**
 * Replaces Spring's processor of {@code @Scheduled}. It collects the methods for the cluster, and
 * leaves local methods and {@code SchedulingConfigurer} tasks to its superclass.
 */
public final class ScheduledMethodProcessor extends ScheduledAnnotationBeanPostProcessor {
  private static final Logger LOG = LoggerFactory.getLogger(ScheduledMethodProcessor.class);
  private static final Set<String> SINGLE_INSTANCE_SCOPES = Set.of("refresh", "application");

  private final Set<Method> reportedLocalMethods = ConcurrentHashMap.newKeySet();
  private final ConfigurableListableBeanFactory beans;
  private final ScheduledTaskRegistrar registrar;
  private final List<String> localNames;
  private final Class<? extends Annotation> localAnnotation;
  private final ReplayPublisher<ScheduledMethod> methods;

  /** Annotations that were found on a bean, until its name is known. */
  private final Map<Object, Map<Method, List<Scheduled>>> pendingAnnotations =
      Collections.synchronizedMap(new IdentityHashMap<>());

  private ScheduledMethodProcessor(
      ConfigurableListableBeanFactory beans,
      ScheduledTaskRegistrar registrar,
      List<String> localNames,
      Class<? extends Annotation> localAnnotation,
      ReplayPublisher<ScheduledMethod> methods) {
    super(registrar);
    this.beans = beans;
    this.registrar = registrar;
    this.localNames = localNames;
    this.localAnnotation = localAnnotation;
    this.methods = methods;
  }

  /** Replaces Spring's processor with this one, and publishes the methods that it finds. */
  public static final class Installer implements BeanDefinitionRegistryPostProcessor {
    public final ReplayPublisher<ScheduledMethod> methods = new ReplayPublisher<>();
    private final ConfigurableApplicationContext context;
    private final Class<? extends Annotation> localAnnotation;

    public Installer(
        ConfigurableApplicationContext context, Class<? extends Annotation> localAnnotation) {
      this.localAnnotation = localAnnotation;
      this.context = context;
    }

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
      // By type, since the bean's name differs between Spring 6 and 7.
      String[] springProcessors =
          context.getBeanNamesForType(ScheduledAnnotationBeanPostProcessor.class, true, false);
      if (springProcessors.length == 0) {
        LOG.warn("belfry.scheduled.enabled is set, but without @EnableScheduling no method runs");
        return;
      }
      List<String> local =
          Binder.get(context.getEnvironment())
              .bind("belfry.scheduled.local", Bindable.listOf(String.class))
              .orElse(List.of());
      RootBeanDefinition definition =
          new RootBeanDefinition(
              ScheduledMethodProcessor.class,
              () ->
                  new ScheduledMethodProcessor(
                      context.getBeanFactory(),
                      new ScheduledTaskRegistrar(),
                      local,
                      localAnnotation,
                      methods));
      definition.setRole(BeanDefinition.ROLE_INFRASTRUCTURE);
      List.of(springProcessors).forEach(registry::removeBeanDefinition);
      registry.registerBeanDefinition(springProcessors[0], definition);
    }
  }

  @Override
  protected void processScheduled(Scheduled annotation, Method method, Object bean) {
    pendingAnnotations
        .computeIfAbsent(bean, key -> new LinkedHashMap<>())
        .computeIfAbsent(method, key -> new ArrayList<>())
        .add(annotation);
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String beanName) {
    super.postProcessAfterInitialization(bean, beanName);
    Map<Method, List<Scheduled>> annotated =
        requireNonNullElse(pendingAnnotations.remove(bean), Map.of());
    String publicName =
        ScopedProxyUtils.isScopedTarget(beanName)
            ? ScopedProxyUtils.getOriginalBeanName(beanName)
            : beanName;
    annotated.forEach((method, annotations) -> {
      String name = publicName + "." + method.getName();
      boolean local =
          localNames.contains(publicName)
              || localNames.contains(name)
              || isMarkedLocal(method, bean);
      if (!local && hasOneInstance(beanName)) {
        publishMethod(name, beanName, bean, method, annotations);
        return;
      }
      if (!local && reportedLocalMethods.add(method)) {
        LOG.warn(
            "The @Scheduled method {} runs on every instance: its bean is not a named singleton or"
                + " refresh-scoped. Mark it @LocalScheduled if that is intended.",
            name);
      }
      annotations.forEach(annotation -> super.processScheduled(annotation, method, bean));
    });
    return bean;
  }

  /** Whether the name identifies one object at a time, as a job of the cluster requires. */
  private boolean hasOneInstance(String beanName) {
    if (!beans.containsBeanDefinition(beanName)) {
      return false;
    }
    BeanDefinition definition = beans.getMergedBeanDefinition(beanName);
    return definition.isSingleton()
        || SINGLE_INSTANCE_SCOPES.contains(requireNonNullElse(definition.getScope(), ""));
  }

  private boolean isMarkedLocal(Method method, Object bean) {
    return AnnotatedElementUtils.hasAnnotation(method, localAnnotation)
        || AnnotatedElementUtils.hasAnnotation(
            AopProxyUtils.ultimateTargetClass(bean), localAnnotation);
  }

  private void publishMethod(
      String name, String beanName, Object bean, Method method, List<Scheduled> annotations) {
    Map<String, ScheduledAnnotationSpec> specs = new LinkedHashMap<>();
    for (int i = 0; i < annotations.size(); i++) {
      ScheduledAnnotationSpec spec =
          ScheduledAnnotationSpec.parse(
              annotations.get(i), method, bean, new EmbeddedValueResolver(beans));
      if (spec != null) {
        specs.put(i == 0 ? name : name + "#" + (i + 1), spec);
      }
    }
    ReactiveAdapter reactive =
        ReactiveAdapterRegistry.getSharedInstance().getAdapter(method.getReturnType());
    if (!specs.isEmpty()
        && (KotlinDetector.isSuspendingFunction(method)
            || (reactive != null && reactive.getDescriptor().isDeferred()))) {
      throw new IllegalStateException(
          "The @Scheduled method %s cannot run once per cluster, because it is reactive. Make it block, or mark it @LocalScheduled."
              .formatted(name));
    }
    Supplier<Runnable> bodyResolver;
    if (beans.getMergedBeanDefinition(beanName).isSingleton()) {
      Runnable body = createBody(bean, method);
      bodyResolver = () -> body;
    } else {
      bodyResolver = () -> createBody(beans.getBean(beanName), method);
    }
    methods.publish(new ScheduledMethod(name, bodyResolver, specs));
  }

  private Runnable createBody(Object bean, Method method) {
    Object target = SynchronousProxies.createProxy(bean);
    return new ScheduledMethodRunnable(
        target,
        AopUtils.selectInvocableMethod(method, target.getClass()),
        null,
        registrar::getObservationRegistry);
  }
}
