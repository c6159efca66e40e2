package dev.belfry;

import dev.belfry.model.Attempt;
import dev.belfry.model.Outcome;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** An attempt, as {@link JobInterceptor#interceptExecution} sees it. */
public interface ExecutionInvocation {
  /** The attempt's id in history. */
  long runId();

  Attempt attempt();

  /** The immutable entries that {@link JobInterceptor#interceptAdd} attached to this work. */
  default Map<String, String> metadata() {
    return attempt().metadata();
  }

  /** The store's time. */
  Instant now();

  /** Adds a line to the run's log. Any thread may call it. */
  void log(String line);

  /**
   * Sets the trace id that history keeps for this attempt.
   *
   * @param traceId 1 to 64 ASCII letters, digits and hyphens
   */
  void setTraceId(String traceId);

  /**
   * Calls the next interceptor or the job. A job's exception is not thrown here: see {@link
   * #failure}.
   *
   * @return the outcome; empty if the run was stopped before its job started
   */
  Optional<Outcome> proceed();

  /**
   * After {@link #proceed}: the exception that the job, or its creation, threw. If it or a cause
   * holds one of {@link NodeSettings#secrets()}, this is a redacted copy of another class.
   */
  Optional<Throwable> failure();
}
