package dev.belfry.internal.tracing;

import org.jspecify.annotations.Nullable;

/** What {@link TracingInterceptor} needs from a tracing library. */
public interface SpanFactory {
  /** A started span, which is the thread's current one until it is closed. */
  interface ActiveSpan extends AutoCloseable {
    /** Null if the library is disabled. */
    @Nullable TraceContext getContext();

    void setAttribute(String name, String value);

    void setError(Throwable failure);

    @Override
    void close();
  }

  boolean hasCurrentSpan();

  /** Starts a child of the thread's current span. */
  ActiveSpan startProducerSpan(String name);

  /**
   * Starts a span, whatever the thread's current span is.
   *
   * @param parent null to start a new trace
   * @param link a span of another trace that caused this one
   */
  ActiveSpan startConsumerSpan(
      String name, @Nullable TraceContext parent, @Nullable TraceContext link);
}
