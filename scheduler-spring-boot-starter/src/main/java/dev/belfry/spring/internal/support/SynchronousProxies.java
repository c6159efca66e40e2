package dev.belfry.spring.internal.support;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;

/**
 * Makes a bean's {@code @Async} methods run on the calling thread, so that a run lasts as long as
 * its method, records its failure and can be interrupted. All other advice still applies.
 */
public final class SynchronousProxies {
  private static final MethodInterceptor AWAIT_RESULT =
      invocation -> {
        Object result = invocation.proceed();
        if (result instanceof Future<?> future) {
          try {
            future.get();
          } catch (ExecutionException e) {
            throw requireNonNullElse(e.getCause(), e);
          }
        }
        return result;
      };

  private SynchronousProxies() {}

  public static Object createProxy(Object bean) {
    return bean instanceof Advised advised && isAsync(advised) ? copyProxy(advised, null) : bean;
  }

  /** As {@link #createProxy(Object)}, with one more advisor inside all others, if it has any. */
  public static Object createProxy(Object bean, Advisor innermost) {
    return bean instanceof Advised advised ? copyProxy(advised, innermost) : bean;
  }

  private static Object copyProxy(Advised advised, @Nullable Advisor innermost) {
    ProxyFactory copy = new ProxyFactory(advised.getProxiedInterfaces());
    copy.setProxyTargetClass(AopUtils.isCglibProxy(advised));
    copy.setExposeProxy(advised.isExposeProxy());
    Object target = AopProxyUtils.getSingletonTarget(advised);
    if (target instanceof Advised inner) {
      copy.setTarget(copyProxy(inner, innermost));
    } else {
      copy.setTargetSource(advised.getTargetSource());
    }
    for (Advisor advisor : advised.getAdvisors()) {
      copy.addAdvisor(
          advisor instanceof AsyncAnnotationAdvisor async
              ? new DefaultPointcutAdvisor(async.getPointcut(), AWAIT_RESULT)
              : advisor);
    }
    if (innermost != null && !(target instanceof Advised)) {
      copy.addAdvisor(innermost);
    }
    return copy.getProxy(advised.getClass().getClassLoader());
  }

  private static boolean isAsync(Advised advised) {
    return Stream.of(advised.getAdvisors()).anyMatch(AsyncAnnotationAdvisor.class::isInstance)
        || (AopProxyUtils.getSingletonTarget(advised) instanceof Advised inner && isAsync(inner));
  }
}
