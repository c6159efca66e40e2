package dev.belfry.jdbc.internal.quartz.shadow;

import java.util.concurrent.atomic.LongAdder;

/** The counters of a shadow run. Thread-safe. */
public final class ShadowStatistics {
  final LongAdder polls = new LongAdder();
  final LongAdder failedPolls = new LongAdder();
  final LongAdder firings = new LongAdder();
  final LongAdder misfires = new LongAdder();
  final LongAdder disagreements = new LongAdder();
  final LongAdder gaps = new LongAdder();
  final LongAdder unconvertibleRows = new LongAdder();

  ShadowStatistics() {}

  /** Whether no disagreement and no unconvertible row was found. */
  public boolean isInAgreement() {
    return disagreements.sum() + unconvertibleRows.sum() == 0;
  }

  public String formatSummary() {
    return "Firings compared %d, misfires compared %d, disagreements %d, unconvertible rows %d, gaps %d; polls %d, failed %d"
        .formatted(
            firings.sum(),
            misfires.sum(),
            disagreements.sum(),
            unconvertibleRows.sum(),
            gaps.sum(),
            polls.sum(),
            failedPolls.sum());
  }
}
