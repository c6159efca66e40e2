package dev.belfry.internal.tracing;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Spans of the OpenTelemetry API. */
public record OpenTelemetrySpanFactory(Tracer tracer) implements SpanFactory {
  private static final W3CTraceContextPropagator PROPAGATOR =
      W3CTraceContextPropagator.getInstance();

  private static final TextMapGetter<Map<String, String>> GETTER =
      new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(Map<String, String> headers) {
          return headers.keySet();
        }

        @Override
        public @Nullable String get(@Nullable Map<String, String> headers, String name) {
          return headers == null ? null : headers.get(name);
        }
      };

  @Override
  public boolean hasCurrentSpan() {
    return Span.current().getSpanContext().isValid();
  }

  @Override
  public ActiveSpan startProducerSpan(String name) {
    return startSpan(tracer.spanBuilder(name).setSpanKind(SpanKind.PRODUCER));
  }

  @Override
  public ActiveSpan startConsumerSpan(
      String name, @Nullable TraceContext parent, @Nullable TraceContext link) {
    SpanBuilder builder =
        tracer
            .spanBuilder(name)
            .setSpanKind(SpanKind.CONSUMER)
            .setParent(parent == null ? Context.root() : toContext(parent));
    return startSpan(
        link == null
            ? builder
            : builder.addLink(Span.fromContext(toContext(link)).getSpanContext()));
  }

  private static Context toContext(TraceContext trace) {
    return PROPAGATOR.extract(Context.root(), trace.toHeaders(), GETTER);
  }

  @SuppressWarnings("MustBeClosedChecker") // ScopedSpan closes the scope.
  private static ActiveSpan startSpan(SpanBuilder builder) {
    Span span = builder.startSpan();
    return new ScopedSpan(span, span.makeCurrent());
  }

  private record ScopedSpan(Span span, Scope scope) implements ActiveSpan {
    @Override
    public @Nullable TraceContext getContext() {
      Map<String, String> headers = new HashMap<>();
      PROPAGATOR.inject(
          Context.root().with(span), headers, (_, name, value) -> headers.put(name, value));
      return TraceContext.read(headers::get);
    }

    @Override
    public void setAttribute(String name, String value) {
      span.setAttribute(name, value);
    }

    @Override
    public void setError(Throwable failure) {
      span.setStatus(StatusCode.ERROR).recordException(failure);
    }

    @Override
    public void close() {
      scope.close();
      span.end();
    }
  }
}
