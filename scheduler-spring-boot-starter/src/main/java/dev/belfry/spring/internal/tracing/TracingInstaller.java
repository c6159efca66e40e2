package dev.belfry.spring.internal.tracing;

import dev.belfry.JobInterceptor;
import dev.belfry.spring.internal.lifecycle.SchedulerLifecycle;
import dev.belfry.telemetry.OpenTelemetryTracing;
import io.opentelemetry.api.OpenTelemetry;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.util.ClassUtils;

/**
 * Adds the tracing interceptor to each scheduler before it starts, if the application has a tracer.
 */
public record TracingInstaller(BeanFactory beans, SchedulerLifecycle schedulers)
    implements SmartInitializingSingleton {
  @Override
  public void afterSingletonsInstantiated() {
    Optional<JobInterceptor> interceptor =
        isPresent("io.micrometer.tracing.Tracer")
            ? MicrometerSpanFactory.findInterceptor(beans)
            : Optional.empty();
    if (interceptor.isEmpty() && isPresent("io.opentelemetry.api.OpenTelemetry")) {
      interceptor = OpenTelemetryLookup.findInterceptor(beans);
    }
    interceptor.ifPresent(
        found -> schedulers.subscribe(scheduler -> scheduler.addInterceptor(found)));
  }

  private static boolean isPresent(String className) {
    return ClassUtils.isPresent(className, TracingInstaller.class.getClassLoader());
  }

  /**
   * A separate class, because Spring's reflection would fail on a signature with an absent type.
   */
  private static final class OpenTelemetryLookup {
    static Optional<JobInterceptor> findInterceptor(BeanFactory beans) {
      return Optional.ofNullable(beans.getBeanProvider(OpenTelemetry.class).getIfUnique())
          .map(OpenTelemetryTracing::createInterceptor);
    }
  }
}
