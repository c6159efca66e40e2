package dev.belfry.internal.execution;

import dev.belfry.ExecutionInvocation;
import dev.belfry.JobInterceptor;
import dev.belfry.internal.logging.LogCaptureInterceptor;
import dev.belfry.internal.tracing.TraceContext;
import org.slf4j.MDC;

/**
 * Puts the job's key and the run's id into SLF4J's MDC for the duration of an attempt. It also
 * passes on the trace that the attempt belongs to, so that a node without a tracer does not end it.
 */
final class MdcInterceptor implements JobInterceptor {
  @Override
  public void interceptExecution(ExecutionInvocation execution) {
    try (var _ = MDC.putCloseable("job", execution.attempt().job().key().toString());
        var _ = MDC.putCloseable(LogCaptureInterceptor.RUN_KEY, Long.toString(execution.runId()))) {
      TraceContext trace =
          execution.metadata().isEmpty() ? null : TraceContext.read(execution.metadata()::get);
      if (trace != null && TraceContext.continuesTrace(execution.attempt())) {
        trace.proceed(execution);
      } else {
        execution.proceed();
      }
    }
  }
}
