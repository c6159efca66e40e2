package dev.belfry.spring.internal.timer;

import static java.util.Objects.requireNonNull;

import dev.belfry.RunContext;
import dev.belfry.TimerType;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.spring.internal.support.SynchronousProxies;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.NameMatchMethodPointcut;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.NoRollbackRuleAttribute;
import org.springframework.transaction.interceptor.RuleBasedTransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ReflectionUtils;

/**
 * Calls a handler method through a private copy of its bean's proxy. The copy's innermost advice
 * runs inside the method's transaction, if it has one, and completes the run there when the method
 * returns. A commit callback would not do: Spring can also commit after an exception.
 */
final class TimerHandlerInvoker implements TimerType.Handler<Object> {
  private static final ScopedValue<RunContext> CURRENT_RUN = ScopedValue.newInstance();

  private static final TransactionAttributeSource TRANSACTION_ATTRIBUTES =
      new AnnotationTransactionAttributeSource(false);

  private record Target(Object proxy, Method method) {}

  private final BelfryScheduler scheduler;
  private final Supplier<Target> targetResolver;

  TimerHandlerInvoker(BelfryScheduler scheduler, BeanFactory beans, TimerHandlerMethod handler) {
    this.scheduler = scheduler;
    Supplier<Target> create =
        () -> createTarget(beans.getBean(handler.beanName()), handler.method());
    if (beans.isSingleton(handler.beanName())) {
      Target target = create.get();
      targetResolver = () -> target;
    } else {
      targetResolver = create;
    }
  }

  private Target createTarget(Object bean, Method method) {
    NameMatchMethodPointcut pointcut =
        new NameMatchMethodPointcut().addMethodName(method.getName());
    Object proxy =
        SynchronousProxies.createProxy(
            bean,
            new DefaultPointcutAdvisor(pointcut, (MethodInterceptor) this::proceedAndComplete));
    Method invocable = AopUtils.selectInvocableMethod(method, proxy.getClass());
    ReflectionUtils.makeAccessible(invocable);
    return new Target(proxy, invocable);
  }

  private @Nullable Object proceedAndComplete(MethodInvocation invocation) throws Throwable {
    Object result;
    try {
      result = invocation.proceed();
    } catch (Exception e) {
      if (needsRollback(invocation, e)) {
        TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
      }
      throw e;
    }
    if (!TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
      scheduler.findCallerConnection().ifPresent(CURRENT_RUN.get()::completeIn);
    }
    return result;
  }

  /**
   * Spring commits after a checked exception by default, and the attempt's retry would repeat those
   * writes. So only an explicit {@code noRollbackFor} commits.
   */
  private static boolean needsRollback(MethodInvocation invocation, Exception failure) {
    Class<?> targetClass = AopUtils.getTargetClass(requireNonNull(invocation.getThis()));
    return TransactionSynchronizationManager.isActualTransactionActive()
        && TRANSACTION_ATTRIBUTES.getTransactionAttribute(invocation.getMethod(), targetClass)
            instanceof RuleBasedTransactionAttribute attribute
        && attribute.getRollbackRules().stream()
            .noneMatch(
                rule -> rule instanceof NoRollbackRuleAttribute && rule.getDepth(failure) >= 0);
  }

  @Override
  public void handle(Object payload, RunContext run) throws Exception {
    Target target = targetResolver.get();
    Object[] arguments =
        target.method().getParameterCount() == 1
            ? new Object[] {payload}
            : new Object[] {payload, run};
    try {
      ScopedValue.where(CURRENT_RUN, run)
          .call(() -> target.method().invoke(target.proxy(), arguments));
    } catch (InvocationTargetException e) {
      ReflectionUtils.rethrowException(e.getTargetException());
    }
  }
}
