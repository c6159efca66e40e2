package dev.belfry.client.wire;

import dev.belfry.model.Outcome;
import dev.belfry.model.RunSelection;
import org.jspecify.annotations.Nullable;

/** The requests for one batch of a bulk action on runs. */
public final class BulkRunBodies {
  private BulkRunBodies() {}

  /** {@code cursor} is absent, or the "next" of the previous batch. */
  public record BulkRetry(
      RunSelection runs, @Nullable String reason, boolean dryRun, @Nullable String cursor) {}

  /** {@code outcome} and {@code note} are recorded for each run. */
  public record BulkSettlement(
      RunSelection runs,
      Outcome outcome,
      @Nullable String note,
      boolean dryRun,
      @Nullable String cursor) {}
}
