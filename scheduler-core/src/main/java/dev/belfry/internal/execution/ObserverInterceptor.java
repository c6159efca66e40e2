package dev.belfry.internal.execution;

import dev.belfry.ExecutionInvocation;
import dev.belfry.JobInterceptor;
import dev.belfry.RunObserver;
import dev.belfry.model.Attempt;
import java.time.Duration;
import java.time.Instant;

/** Measures each attempt, and reports it to a {@link RunObserver}. */
record ObserverInterceptor(RunObserver observer) implements JobInterceptor {
  @Override
  public void interceptExecution(ExecutionInvocation execution) {
    Attempt attempt = execution.attempt();
    Instant start = execution.now();
    execution
        .proceed()
        .ifPresent(outcome ->
            observer.ended(
                attempt,
                outcome,
                Duration.between(attempt.due(), start),
                Duration.between(start, execution.now())));
  }
}
