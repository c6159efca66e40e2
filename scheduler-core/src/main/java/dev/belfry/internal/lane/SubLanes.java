package dev.belfry.internal.lane;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sub-lanes that a row may be stored in, from the most to the least shared. Claims take turns
 * between sub-lanes, so a flood in one delays no other.
 *
 * <p>A sub-lane's id differs from its lane's only in the low {@link #SLOT_BITS} bits, so the index
 * of due times lists the sub-lanes that have rows, and nothing registers or removes them. Any
 * sub-lane of the right lane is correct for a row: the choice affects only fairness.
 *
 * @param shared the lane's own id, or the sub-lane of its manual runs
 * @param ofJob for a job that floods {@code shared}
 * @param ofValue for a value of the limit key that floods {@code ofJob}; equal to it if none
 */
public record SubLanes(long shared, long ofJob, long ofValue) {
  /** Part of the stored format; {@code belfry.list_sub_lanes} has the same number. */
  public static final int SLOT_BITS = 22;

  private static final int KIND_BITS = 2;
  private static final long SCHEDULED = 0;
  private static final long MANUAL = 1;
  private static final long LIMITERS = 2;

  public static SubLanes of(long lane, String jobKey, boolean manual, @Nullable String limitValue) {
    long shared = lane ^ (manual ? MANUAL : SCHEDULED);
    long ofJob = shared ^ toSlot(jobKey.hashCode());
    return new SubLanes(
        shared,
        ofJob,
        limitValue == null
            ? ofJob
            : shared ^ toSlot((long) jobKey.hashCode() << 32 ^ limitValue.hashCode()));
  }

  /** The sub-lane that holds no rows, but a job's limiters that have waiting rows. */
  public static long getLimiterSubLane(long lane, String jobKey) {
    return lane ^ LIMITERS ^ toSlot(jobKey.hashCode());
  }

  static boolean holdsLimiters(long subLane, long lane) {
    return getKind(subLane, lane) == LIMITERS;
  }

  static List<Long> listShared(long lane) {
    return List.of(lane ^ SCHEDULED, lane ^ MANUAL);
  }

  /** The shared sub-lane from which rows move to {@code subLane}. */
  static long getShared(long subLane, long lane) {
    return lane ^ getKind(subLane, lane);
  }

  private static long getKind(long subLane, long lane) {
    return (subLane ^ lane) & ((1 << KIND_BITS) - 1);
  }

  public static boolean belongsTo(long subLane, long lane) {
    return getPrefix(subLane) == getPrefix(lane);
  }

  /** The bits that a lane shares with its sub-lanes. */
  static long getPrefix(long subLane) {
    return subLane >> SLOT_BITS;
  }

  /** Fibonacci hashing. The result is never 0, and leaves the bits of the kind clear. */
  private static long toSlot(long hash) {
    return Math.max(1, (hash * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS + KIND_BITS))
        << KIND_BITS;
  }
}
