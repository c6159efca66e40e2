package dev.belfry.spring.internal.timer;

import dev.belfry.TimerType;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.spring.internal.lifecycle.SchedulerLifecycle;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.quartz.Scheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationAttributes;
import org.springframework.util.ClassUtils;

/**
 * Finds the handler methods of all beans, lazy ones too, and registers them before the scheduler
 * starts.
 */
public record TimerHandlerRegistrar(
    ConfigurableListableBeanFactory beans,
    SchedulerLifecycle lifecycle,
    Class<? extends Annotation> annotation)
    implements SmartInitializingSingleton {
  private static final Logger LOG = LoggerFactory.getLogger(TimerHandlerRegistrar.class);

  @Override
  public void afterSingletonsInstantiated() {
    List<TimerHandlerMethod> handlers =
        Stream.of(beans.getBeanNamesForType(Object.class, true, false))
            .flatMap(this::findHandlers)
            .toList();
    if (handlers.isEmpty()) {
      return;
    }
    List<TimerType<?>> typeBeans = new ArrayList<>();
    beans.getBeansOfType(TimerType.class).forEach((_, type) -> typeBeans.add(type));
    Map<String, TimerHandlerMethod> handlersByTypeName = new LinkedHashMap<>();
    Map<TimerHandlerMethod, TimerType<?>> types = new LinkedHashMap<>();
    for (TimerHandlerMethod handler : handlers) {
      TimerType<?> type = handler.selectType(typeBeans);
      TimerHandlerMethod earlier = handlersByTypeName.put(type.name(), handler);
      if (earlier != null) {
        throw handler.createError(earlier.getName() + " handles " + type + " too");
      }
      types.put(handler, type);
    }
    Scheduler candidate = lifecycle.selectScheduler(beans.getBean(Scheduler.class));
    if (candidate instanceof BelfryScheduler scheduler) {
      types.forEach((handler, type) ->
          scheduler.handle(type, new TimerHandlerInvoker(scheduler, beans, handler)));
    } else {
      LOG.warn(
          "No @TimerHandler method runs: the Scheduler bean is a {}, not Belfry's own",
          candidate.getClass().getName());
    }
  }

  private Stream<TimerHandlerMethod> findHandlers(String beanName) {
    // A scoped proxy has the methods of its target, which is a bean too.
    Class<?> type =
        beans.containsBeanDefinition(ScopedProxyUtils.getTargetBeanName(beanName))
            ? null
            : AutoProxyUtils.determineTargetClass(beans, beanName);
    if (type == null || type.getName().startsWith("org.springframework.")) {
      return Stream.empty();
    }
    Class<?> beanClass = ClassUtils.getUserClass(type);
    Map<Method, AnnotationAttributes> methods;
    try {
      methods =
          MethodIntrospector.selectMethods(
              beanClass,
              (MethodIntrospector.MetadataLookup<AnnotationAttributes>)
                  method ->
                      AnnotatedElementUtils.findMergedAnnotationAttributes(
                          method, annotation, false, false));
    } catch (IllegalStateException e) {
      // A library's bean can have methods whose optional dependencies are absent.
      LOG.debug("The methods of the bean {} cannot be inspected", beanName, e);
      return Stream.empty();
    }
    return methods.entrySet().stream()
        .map(found ->
            new TimerHandlerMethod(
                beanName,
                beanClass,
                found.getKey(),
                found.getValue().getString("value"),
                List.of(found.getValue().getClassArray("declaredIn"))));
  }
}
