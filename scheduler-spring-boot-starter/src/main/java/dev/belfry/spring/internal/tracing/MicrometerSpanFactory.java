package dev.belfry.spring.internal.tracing;

import dev.belfry.JobInterceptor;
import dev.belfry.internal.tracing.SpanFactory;
import dev.belfry.internal.tracing.TraceContext;
import dev.belfry.internal.tracing.TracingInterceptor;
import io.micrometer.tracing.Link;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** Spans of Micrometer Tracing, over OpenTelemetry or Brave. Its API has no {@code tracestate}. */
record MicrometerSpanFactory(Tracer tracer) implements SpanFactory {
  static Optional<JobInterceptor> findInterceptor(BeanFactory beans) {
    return Optional.ofNullable(beans.getBeanProvider(Tracer.class).getIfUnique())
        .filter(tracer -> !tracer.equals(Tracer.NOOP))
        .map(tracer -> new TracingInterceptor(new MicrometerSpanFactory(tracer)));
  }

  @Override
  public boolean hasCurrentSpan() {
    Span span = tracer.currentSpan();
    return span != null && toContext(span) != null;
  }

  @Override
  public ActiveSpan startProducerSpan(String name) {
    return startSpan(tracer.spanBuilder().name(name).kind(Span.Kind.PRODUCER));
  }

  @Override
  public ActiveSpan startConsumerSpan(
      String name, @Nullable TraceContext parent, @Nullable TraceContext link) {
    Span.Builder builder = tracer.spanBuilder().name(name).kind(Span.Kind.CONSUMER);
    builder = parent == null ? builder.setNoParent() : builder.setParent(toMicrometer(parent));
    return startSpan(link == null ? builder : builder.addLink(new Link(toMicrometer(link))));
  }

  private io.micrometer.tracing.TraceContext toMicrometer(TraceContext context) {
    return tracer
        .traceContextBuilder()
        .traceId(context.traceId())
        .spanId(context.spanId())
        .sampled(context.isSampled())
        .build();
  }

  private static @Nullable TraceContext toContext(Span span) {
    var context = span.context();
    // Brave can be configured for 64-bit trace ids, which the standard pads with zeros.
    String traceId = "0".repeat(32 - context.traceId().length()) + context.traceId();
    String header =
        String.join(
            "-",
            "00",
            traceId,
            context.spanId(),
            Boolean.TRUE.equals(context.sampled()) ? "01" : "00");
    return TraceContext.read(Map.of(TraceContext.PARENT_HEADER, header)::get);
  }

  private ActiveSpan startSpan(Span.Builder builder) {
    Span span = builder.start();
    return new ScopedSpan(span, tracer.withSpan(span));
  }

  private record ScopedSpan(Span span, Tracer.SpanInScope scope) implements ActiveSpan {
    @Override
    public @Nullable TraceContext getContext() {
      return toContext(span);
    }

    @Override
    public void setAttribute(String name, String value) {
      span.tag(name, value);
    }

    @Override
    public void setError(Throwable failure) {
      span.error(failure);
    }

    @Override
    public void close() {
      scope.close();
      span.end();
    }
  }
}
