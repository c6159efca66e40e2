package dev.belfry.examples;

import dev.belfry.AddInvocation;
import dev.belfry.ExecutionInvocation;
import dev.belfry.JobInterceptor;
import org.slf4j.MDC;

/** Carries a request's id from the thread that adds work to the log lines of each attempt. */
public final class RequestIdInterceptor implements JobInterceptor {
  @Override
  public void interceptAdd(AddInvocation add) {
    String requestId = MDC.get("requestId");
    if (requestId != null) {
      add.metadata().put("requestId", requestId);
    }
    add.proceed();
  }

  @Override
  public void interceptExecution(ExecutionInvocation execution) {
    String requestId = execution.metadata().getOrDefault("requestId", "none");
    try (var _ = MDC.putCloseable("requestId", requestId)) {
      execution.proceed();
    }
  }
}
