package dev.belfry;

import dev.belfry.model.Attempt;
import dev.belfry.model.Outcome;
import java.time.Duration;

/**
 * Observes the end of attempts, for metrics. It is called on the worker's thread, so keep it quick.
 */
@FunctionalInterface
public interface RunObserver {
  /** {@code lateness} runs from the occurrence's due time to the start of this attempt. */
  void ended(Attempt attempt, Outcome outcome, Duration lateness, Duration duration);
}
