package dev.belfry.telemetry;

import dev.belfry.JobInterceptor;
import dev.belfry.internal.tracing.OpenTelemetrySpanFactory;
import dev.belfry.internal.tracing.TracingInterceptor;
import io.opentelemetry.api.OpenTelemetry;

/** Tracing with OpenTelemetry. It needs {@code io.opentelemetry:opentelemetry-api}. */
public final class OpenTelemetryTracing {
  private OpenTelemetryTracing() {}

  /**
   * Returns an interceptor that stores the current trace with the work that is added, and runs each
   * attempt in a span. Add it to the schedulers that add work and to those that run it.
   */
  public static JobInterceptor createInterceptor(OpenTelemetry openTelemetry) {
    return new TracingInterceptor(
        new OpenTelemetrySpanFactory(openTelemetry.getTracer("dev.belfry")));
  }
}
