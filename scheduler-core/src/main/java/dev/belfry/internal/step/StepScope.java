package dev.belfry.internal.step;

/** Surrounds the code of each step that commits apart from the caller's transaction. */
@FunctionalInterface
public interface StepScope {
  /** Does nothing. */
  StepScope NONE = () -> () -> {};

  /** Returns what is to run, on the same thread, when the step's code has ended. */
  Runnable open();
}
