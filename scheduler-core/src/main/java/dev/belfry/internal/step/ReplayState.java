package dev.belfry.internal.step;

import dev.belfry.NonRetryableException;
import dev.belfry.RunSuspendedError;
import dev.belfry.SignalTimeoutException;
import dev.belfry.internal.step.JournalCache.StepId;
import dev.belfry.model.Suspension;
import dev.belfry.spi.StepWrite;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one call of a job has done with its steps. The run's end is decided from this state, and not
 * from what the job throws, so a job cannot undo a suspension or an unknown outcome by catching it.
 * Thread-safe.
 */
final class ReplayState {
  /** A suspension, with the error that unwinds the thread which asked for it. */
  record Request(Suspension suspension, RunSuspendedError error, Thread thread) {}

  /** A wait that has timed out, with the exception that the job got. */
  record Timeout(StepWrite step, SignalTimeoutException exception) {}

  private final Set<StepId> reached = new HashSet<>();

  /** The at-most-once steps whose code has begun and whose result is not stored. */
  private final Set<StepId> unfinished = new LinkedHashSet<>();

  private @Nullable StepId unknownStep;
  private @Nullable Throwable unknownCause;
  private @Nullable Request request;

  /** Set only while no step has followed it. */
  private @Nullable Timeout lastTimeout;

  /** Throws if the job may not go on, because it is suspended or a step's outcome is unknown. */
  synchronized void requireActive() {
    if (unknownStep != null) {
      throw new IllegalStateException(describeUnknown(unknownStep), unknownCause);
    }
    if (request != null) {
      throw request.error();
    }
  }

  /** Returns the step's index. Under a repeated name, the second step would be skipped silently. */
  synchronized int enter(StepId id) {
    requireActive();
    if (!reached.add(id)) {
      throw new IllegalStateException(
          "This run has reached "
              + id
              + " already. Give each one its own name, such as \""
              + id.name()
              + "-\" + index");
    }
    lastTimeout = null;
    return reached.size() - 1;
  }

  /** Frees the name of a step that failed, so that the job can try it again. */
  synchronized void leave(StepId id) {
    reached.remove(id);
  }

  synchronized void markUnfinished(StepId id) {
    unfinished.add(id);
  }

  synchronized void markResolved(StepId id) {
    unfinished.remove(id);
  }

  synchronized void markUnknown(StepId id, @Nullable Throwable cause) {
    if (unknownStep == null) {
      unknownStep = id;
      unknownCause = cause;
    }
  }

  /** Returns the error to throw. The first suspension of a run is the one that counts. */
  synchronized RunSuspendedError suspend(Suspension suspension) {
    if (request == null) {
      String message = "The run waits for " + suspension.toWaitReason().describe();
      request = new Request(suspension, new RunSuspendedError(message), Thread.currentThread());
    }
    return request.error();
  }

  synchronized @Nullable Request getRequest() {
    return request;
  }

  synchronized void setLastTimeout(Timeout timeout) {
    lastTimeout = timeout;
  }

  synchronized @Nullable Timeout getLastTimeout() {
    return lastTimeout;
  }

  /** The failure that the run must end with, if an at-most-once step has not finished. */
  synchronized @Nullable NonRetryableException findUnknownOutcome(@Nullable Throwable failure) {
    StepId id = unknownStep != null ? unknownStep : unfinished.stream().findFirst().orElse(null);
    Throwable cause = unknownCause != null ? unknownCause : failure;
    if (id == null) {
      return null;
    }
    String message = "The at-most-once " + id + " did not finish";
    return cause == null
        ? new NonRetryableException(message)
        : new NonRetryableException(message, cause);
  }

  private static String describeUnknown(StepId id) {
    return "The outcome of "
        + id
        + " is unknown, so the run cannot go on until an operator has settled it";
  }
}
