package dev.belfry.client.wire;

import dev.belfry.model.Key;
import org.jspecify.annotations.Nullable;

/** The bodies of requests and replies about steps and signals. */
public final class StepBodies {
  private StepBodies() {}

  /** A signal's payload, if it has one. */
  public record Signal(@JsonValueText @Nullable String payload) {}

  /** The result that a step had, if any, and how the operator knows. */
  public record StepSettlement(@JsonValueText @Nullable String result, @Nullable String note) {}

  /** The job whose step was settled. */
  public record SettledStep(Key job) {}
}
