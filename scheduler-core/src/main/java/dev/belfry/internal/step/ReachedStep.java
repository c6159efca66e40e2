package dev.belfry.internal.step;

import dev.belfry.internal.engine.ActiveRun;
import dev.belfry.internal.step.JournalCache.StepId;
import dev.belfry.model.RunStep;
import dev.belfry.spi.StepWrite;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A step or wait that a job has reached, with its stored state if it has one. */
record ReachedStep(
    ActiveRun run,
    RunStep.Kind kind,
    StepId id,
    int index,
    Instant started,
    @Nullable RunStep stored) {
  StepWrite toWrite(RunStep.State next, @Nullable Instant due) {
    return toWrite(next, due, null);
  }

  private StepWrite toWrite(RunStep.State next, @Nullable Instant due, @Nullable String result) {
    Instant ended =
        next == RunStep.State.RUNNING || next == RunStep.State.WAITING ? null : run.now();
    return new StepWrite(
        run.claim().id(), kind, id.name(), index, next, started, ended, due, result);
  }

  /** Throws IllegalArgumentException if a replay could not read the result. */
  StepWrite toFinished(Class<?> type, @Nullable Object result) {
    String json = StepCodec.encode(describeResult(), result);
    StepCodec.decode(describeResult(), json, type);
    return toWrite(RunStep.State.FINISHED, null, json);
  }

  <T> T readResult(RunStep finished, Class<T> type) {
    return StepCodec.decode(describeResult(), finished.result(), type);
  }

  private String describeResult() {
    return (id.isSignal() ? "payload of " : "result of ") + id;
  }
}
