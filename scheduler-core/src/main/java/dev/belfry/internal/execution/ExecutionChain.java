package dev.belfry.internal.execution;

import dev.belfry.ExecutionInvocation;
import dev.belfry.JobInterceptor;
import dev.belfry.internal.engine.ActiveRun;
import dev.belfry.model.Attempt;
import dev.belfry.model.Outcome;
import dev.belfry.spi.AttemptResult;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes one attempt through the interceptors, outermost first, and then to its job. */
final class ExecutionChain {
  private static final Logger LOG = LoggerFactory.getLogger(ExecutionChain.class);

  private final List<JobInterceptor> interceptors;
  private final ActiveRun run;
  private final Function<ActiveRun, ExecutionResult> job;

  ExecutionChain(
      List<JobInterceptor> interceptors, ActiveRun run, Function<ActiveRun, ExecutionResult> job) {
    this.interceptors = interceptors;
    this.run = run;
    this.job = job;
  }

  /** Every exception becomes a result, so the outer interceptors see each attempt end. */
  ExecutionResult invoke(int index) {
    if (index == interceptors.size()) {
      return invokeJob();
    }
    JobInterceptor interceptor = interceptors.get(index);
    Invocation invocation = new Invocation(new ProceedGuard(interceptor), index + 1);
    try {
      invocation.guard.invoke(() -> interceptor.interceptExecution(invocation), _ -> false);
      return invocation.result;
    } catch (Throwable e) {
      LOG.error("Interceptor {} failed before proceed()", interceptor.getClass().getName(), e);
      return ExecutionResult.ofFailure(e, AttemptResult.Instruction.NOT_STARTED, run.getRedactor());
    }
  }

  private ExecutionResult invokeJob() {
    try {
      return job.apply(run);
    } catch (Throwable e) {
      // Only the class name is used: the exception's own methods may be what failed.
      String type = e.getClass().getName();
      LOG.error("Run {} failed outside its job with {}", run.claim().id(), type);
      return new ExecutionResult(AttemptResult.of(Outcome.FAILED, type), e);
    }
  }

  private final class Invocation implements ExecutionInvocation {
    private final ProceedGuard guard;
    private final int nextIndex;
    private ExecutionResult result = ExecutionResult.UNSTARTED;

    Invocation(ProceedGuard guard, int nextIndex) {
      this.guard = guard;
      this.nextIndex = nextIndex;
    }

    @Override
    public long runId() {
      return run.claim().id();
    }

    @Override
    public Attempt attempt() {
      return run.claim().attempt();
    }

    @Override
    public Instant now() {
      return run.now();
    }

    @Override
    public void log(String line) {
      run.log(line);
    }

    @Override
    public void setTraceId(String traceId) {
      run.setTraceId(traceId);
    }

    @Override
    public Optional<Outcome> proceed() {
      guard.markProceeded();
      // If the inner chain throws after all, the job may have run, so it must not be released.
      result = ExecutionResult.ABORTED;
      result = invoke(nextIndex);
      return Optional.ofNullable(result.result()).map(AttemptResult::outcome);
    }

    @Override
    public Optional<Throwable> failure() {
      return Optional.ofNullable(result.failure()).map(run.getRedactor()::redactFailure);
    }
  }
}
