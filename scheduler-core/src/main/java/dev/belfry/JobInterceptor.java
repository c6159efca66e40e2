package dev.belfry;

/**
 * Wraps the calls that add work and the attempts that execute it. Register it with {@link
 * Belfry#addInterceptor}. One instance is called from many threads at once.
 *
 * <p>Each method must call {@code proceed()} exactly once, on the calling thread. An exception that
 * it throws after {@code proceed()} is logged, and does not change the result.
 */
public interface JobInterceptor {
  /**
   * Wraps one call that stores triggers or timers, {@code triggerJob}, or {@code runs().runNow}. If
   * it throws before {@code proceed()}, nothing is stored and the caller gets the exception.
   */
  default void interceptAdd(AddInvocation add) {
    add.proceed();
  }

  /**
   * Wraps one attempt on its worker thread: the creation of the job, its listeners and the job. If
   * it throws before {@code proceed()}, the attempt fails like one whose job cannot be
   * instantiated.
   */
  default void interceptExecution(ExecutionInvocation execution) {
    execution.proceed();
  }
}
