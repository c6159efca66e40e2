package dev.belfry.spi;

import dev.belfry.model.Limits;
import dev.belfry.model.RunStep;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The new state of one of a run's steps, snoozes or waits. The fields are those of {@link RunStep}.
 *
 * @param index the number of steps that the run reached before this one
 */
public record StepWrite(
    long run,
    RunStep.Kind kind,
    String name,
    int index,
    RunStep.State state,
    Instant started,
    @Nullable Instant ended,
    @Nullable Instant due,
    @Nullable String result) {

  public StepWrite {
    Limits.checkName("step's name", name);
  }
}
