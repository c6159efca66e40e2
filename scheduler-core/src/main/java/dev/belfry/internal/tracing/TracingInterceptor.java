package dev.belfry.internal.tracing;

import dev.belfry.AddInvocation;
import dev.belfry.ExecutionInvocation;
import dev.belfry.JobInterceptor;
import dev.belfry.model.Attempt;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Creates a span for each add that is part of a trace, and one for each attempt. */
public record TracingInterceptor(SpanFactory spans) implements JobInterceptor {
  private static final Set<Outcome> ERRORS =
      EnumSet.of(Outcome.FAILED, Outcome.TIMED_OUT, Outcome.LOST);

  @Override
  public void interceptAdd(AddInvocation add) {
    if (!spans.hasCurrentSpan()) {
      add.proceed();
      return;
    }
    try (SpanFactory.ActiveSpan span = spans.startProducerSpan("belfry add")) {
      if (add.jobs().size() == 1) {
        setJobAttributes(span, add.jobs().getFirst());
      }
      TraceContext context = span.getContext();
      if (context != null) {
        add.metadata().putAll(context.addTo(Map.copyOf(add.metadata())));
      }
      try {
        add.proceed();
      } catch (RuntimeException e) {
        span.setError(e);
        throw e;
      }
    }
  }

  @Override
  public void interceptExecution(ExecutionInvocation execution) {
    Attempt attempt = execution.attempt();
    JobDefinition job = attempt.job();
    // Backends index span names, and each one-shot job has a key of its own.
    String name = "run " + (job.durable() ? job.key() : job.spec().handler());
    TraceContext origin = TraceContext.read(execution.metadata()::get);
    try (SpanFactory.ActiveSpan span =
        TraceContext.continuesTrace(attempt)
            ? spans.startConsumerSpan(name, origin, null)
            : spans.startConsumerSpan(name, null, origin)) {
      setJobAttributes(span, job.key());
      span.setAttribute("belfry.run.id", Long.toString(execution.runId()));
      span.setAttribute("belfry.occurrence.id", attempt.occurrence().toString());
      span.setAttribute("belfry.attempt", Integer.toString(attempt.number()));
      TraceContext context = span.getContext();
      Optional<Outcome> outcome =
          context == null ? execution.proceed() : context.proceed(execution);
      span.setAttribute(
          "belfry.outcome",
          outcome.map(value -> value.name().toLowerCase(Locale.ROOT)).orElse("released"));
      if (outcome.filter(ERRORS::contains).isPresent()) {
        span.setError(
            execution
                .failure()
                .orElseGet(
                    () -> new IllegalStateException("The attempt ended as " + outcome.get())));
      }
    }
  }

  private static void setJobAttributes(SpanFactory.ActiveSpan span, Key job) {
    span.setAttribute("belfry.job.group", job.group());
    span.setAttribute("belfry.job.name", job.name());
  }
}
