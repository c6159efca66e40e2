package dev.belfry.internal.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.Outcome;
import dev.belfry.model.Suspension;
import dev.belfry.spi.AttemptResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the stored steps of a run, and its suspension, do to its end. */
public final class SuspensionPolicy {
  private SuspensionPolicy() {}

  /**
   * Whether the store must read the run's steps and call {@link #reconcile} before it ends the run.
   */
  public static boolean dependsOnSteps(@Nullable AttemptResult result) {
    return result != null && result.outcome() != Outcome.SUCCEEDED;
  }

  /**
   * Returns the result by which the run ends.
   *
   * @param unknownSteps the at-most-once steps that have begun and not finished
   * @param signalArrived the signal for which the run is suspended has arrived meanwhile
   */
  public static AttemptResult reconcile(
      AttemptResult result, List<String> unknownSteps, boolean signalArrived) {
    if (!unknownSteps.isEmpty()) {
      String error =
          "The outcome of step \""
              + String.join("\" and \"", unknownSteps)
              + "\" is unknown. Settle the step if it took effect, and otherwise retry the run"
              + (result.error() == null ? "" : "\n" + result.error());
      return new AttemptResult(
          Outcome.FAILED,
          error,
          result.value(),
          AttemptResult.Instruction.STEP_UNKNOWN,
          result.savedData());
    }
    return signalArrived ? result.withInstruction(AttemptResult.Instruction.RESUME_NOW) : result;
  }

  static CompletionDecision decide(Event.RunEnded event) {
    RunSnapshot run = event.run();
    if (run.isCancelled()) {
      return new CompletionDecision.Finish(Outcome.CANCELLED);
    }
    Suspension suspension = requireNonNull(event.result().suspension());
    boolean resumesNow = event.result().instruction() == AttemptResult.Instruction.RESUME_NOW;
    return new CompletionDecision.Continue(
        Outcome.SUSPENDED,
        PendingAttempt.of(
            run.attempt().suspend(suspension), resumesNow ? event.ended() : suspension.until()));
  }
}
