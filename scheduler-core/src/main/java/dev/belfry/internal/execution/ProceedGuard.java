package dev.belfry.internal.execution;

import dev.belfry.JobInterceptor;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Enforces that one interceptor call proceeds exactly once, on its own thread. */
final class ProceedGuard {
  private static final Logger LOG = LoggerFactory.getLogger(ProceedGuard.class);

  private final JobInterceptor interceptor;
  private final Thread thread = Thread.currentThread();
  private boolean mayProceed = true;

  ProceedGuard(JobInterceptor interceptor) {
    this.interceptor = interceptor;
  }

  /**
   * Calls the interceptor, and returns normally only if it proceeded. The work is done by then, so
   * a later exception is logged rather than thrown.
   */
  void invoke(Runnable interceptorCall, Predicate<Throwable> isFromProceed) {
    try {
      interceptorCall.run();
      if (mayProceed) {
        throw new IllegalStateException(describe("returned without calling proceed()"));
      }
    } catch (Throwable e) {
      if (mayProceed) {
        throw e;
      }
      if (!isFromProceed.test(e)) {
        LOG.error(describe("failed after proceed()"), e);
      }
    } finally {
      mayProceed = false;
    }
  }

  void markProceeded() {
    if (!thread.equals(Thread.currentThread()) || !mayProceed) {
      throw new IllegalStateException(
          describe("must call proceed() once, on the calling thread, before it returns"));
    }
    mayProceed = false;
  }

  private String describe(String problem) {
    return "Interceptor " + interceptor.getClass().getName() + " " + problem;
  }
}
