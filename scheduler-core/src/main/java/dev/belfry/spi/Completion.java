package dev.belfry.spi;

import dev.belfry.model.Outcome;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The end of a node's ownership of a run.
 *
 * @param result null to release a claim that was never started
 * @param started null if unknown; defaults to the time of the claim
 * @param ended null if unknown; defaults to the time of the completion
 * @param jobTime for a rate-limited run, how long before this completion its job began
 */
public record Completion(
    long node,
    long run,
    @Nullable AttemptResult result,
    @Nullable Instant started,
    @Nullable Instant ended,
    @Nullable ProgressReport report,
    @Nullable Duration jobTime) {

  /** For a run whose job's own start is unknown or does not matter. */
  public Completion(
      long node,
      long run,
      @Nullable AttemptResult result,
      @Nullable Instant started,
      @Nullable Instant ended,
      @Nullable ProgressReport report) {
    this(node, run, result, started, ended, report, null);
  }

  public static Completion unstarted(long node, long run) {
    return new Completion(node, run, null, null, null, null);
  }

  /** For a run whose node has crashed, or has lost its lease. */
  public static Completion lost(long node, long run, String why) {
    AttemptResult result =
        new AttemptResult(Outcome.LOST, why, null, AttemptResult.Instruction.NODE_LOST, null);
    return new Completion(node, run, result, null, null, null);
  }

  public Completion withResult(AttemptResult other) {
    return new Completion(node, run, other, started, ended, report, jobTime);
  }
}
