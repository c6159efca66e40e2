package dev.belfry.internal.step;

import dev.belfry.internal.engine.ActiveRun;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.model.RunStep;
import dev.belfry.spi.StepJournal;
import dev.belfry.spi.StepWrite;
import java.sql.Connection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run's view of its occurrence's stored steps. It repeats a call while the store is
 * unavailable, because a step that has taken effect must not lose its result to an outage.
 * Thread-safe.
 */
final class JournalCache {
  private static final Logger LOG = LoggerFactory.getLogger(JournalCache.class);
  private static final long MAX_BACKOFF_MILLIS = 1_000;

  /** A step's identity within its occurrence. */
  record StepId(boolean isSignal, String name) {
    static StepId of(RunStep.Kind kind, String name) {
      return new StepId(kind == RunStep.Kind.SIGNAL, name);
    }

    @Override
    public String toString() {
      return (isSignal ? "signal \"" : "step \"") + name + "\"";
    }
  }

  private final StepJournal journal;
  private final ActiveRun run;
  private final Map<StepId, RunStep> steps = new ConcurrentHashMap<>();
  private volatile boolean loaded;
  private volatile boolean fenced;

  JournalCache(StepJournal journal, ActiveRun run, boolean reload) {
    this.journal = journal;
    this.run = run;
    // Only early signals can precede a first firing, and a wait finds those by its own write.
    loaded = !reload && run.claim().attempt().isFirstFiring();
  }

  @Nullable RunStep find(StepId id) {
    if (!loaded) {
      reload();
    }
    return steps.get(id);
  }

  void reload() {
    callWithRetry(() -> journal.load(run.node(), run.claim().id())).forEach(this::remember);
    loaded = true;
  }

  /** Whether the store has said that this node lost the run. */
  boolean isFenced() {
    return fenced;
  }

  /** Throws IllegalStateException if the occurrence has no room for a further step. */
  void requireCapacity(StepId id) {
    long resultLength = 0;
    int stepCount = 0;
    for (RunStep step : steps.values()) {
      if (step.run() != null) {
        stepCount++;
        resultLength += step.result() == null ? 0 : step.result().length();
      }
    }
    if (stepCount >= Limits.MAX_STEP_COUNT || resultLength >= Limits.MAX_TOTAL_STEP_RESULT_LENGTH) {
      throw new IllegalStateException(
          "Cannot start %s: the occurrence has %d steps with %d characters of results; the limits are %d and %d"
              .formatted(
                  id,
                  stepCount,
                  resultLength,
                  Limits.MAX_STEP_COUNT,
                  Limits.MAX_TOTAL_STEP_RESULT_LENGTH));
    }
  }

  RunStep write(StepWrite step) {
    return remember(callWithRetry(() -> journal.write(run.node(), step)));
  }

  void requireTransaction(Connection connection) {
    journal.requireTransaction(connection);
  }

  /** The step is not remembered, because its transaction may yet roll back. */
  RunStep writeIn(Connection connection, StepWrite step) {
    return callOnce(() -> journal.writeIn(connection, run.node(), step));
  }

  void discard(StepWrite step) {
    callWithRetry(() -> {
      journal.discard(run.node(), step);
      return true;
    });
    steps.remove(StepId.of(step.kind(), step.name()));
  }

  RunStep remember(RunStep step) {
    steps.put(StepId.of(step.kind(), step.name()), step);
    return step;
  }

  private <T> T callOnce(Supplier<T> call) {
    try {
      return call.get();
    } catch (BelfryException e) {
      if (e.reason() == BelfryException.Reason.FENCED) {
        fenced = true;
      }
      throw e;
    }
  }

  private <T> T callWithRetry(Supplier<T> call) {
    for (long backoffMillis = 0; ; ) {
      try {
        return callOnce(call);
      } catch (BelfryException e) {
        if (e.reason() != BelfryException.Reason.UNAVAILABLE || run.stop() != null) {
          throw e;
        }
        if (backoffMillis == 0) {
          LOG.warn(
              "Run {} cannot reach its steps, and keeps trying: {}",
              run.claim().id(),
              e.getMessage());
        }
        backoffMillis = Math.clamp(2 * backoffMillis, 10, MAX_BACKOFF_MILLIS);
        try {
          Thread.sleep(backoffMillis);
        } catch (InterruptedException _) {
          Thread.currentThread().interrupt();
          throw e;
        }
      }
    }
  }
}
