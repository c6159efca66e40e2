package dev.belfry.internal.lifecycle;

import dev.belfry.model.Attempt;
import dev.belfry.model.Stop;
import org.jspecify.annotations.Nullable;

/**
 * A claimed run.
 *
 * @param stop why it was told to stop, if it was
 * @param jobDeleted its job was deleted explicitly after the claim
 * @param reserved it has certainly not started, as its node must first record the start
 */
public record RunSnapshot(
    long id,
    Attempt attempt,
    VersionFence fence,
    @Nullable Stop stop,
    boolean jobDeleted,
    boolean reserved) {

  /**
   * Whether it was cancelled. Quartz's interrupt is only a request, which a job may not support.
   */
  boolean isCancelled() {
    return stop != null && stop != Stop.INTERRUPT;
  }
}
