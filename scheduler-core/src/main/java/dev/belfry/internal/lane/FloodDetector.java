package dev.belfry.internal.lane;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;

/**
 * Decides which jobs get a sub-lane of their own, by counting the rows that this process stores and
 * claims. A job with few rows never gets one, so many one-shot jobs stay in one sub-lane.
 */
public final class FloodDetector {
  /** A row that is claimed this many milliseconds after its due time is part of a backlog. */
  private static final long LATE_MILLIS = 50;

  private static final int STORED_ROW_THRESHOLD = 32;
  private static final int LATE_ROW_THRESHOLD = 8;

  /** Each sub-lane costs a probe in each poll, so beyond this many only large floods get one. */
  private static final int MANY_FLOODS = 256;

  private static final int LARGE_FLOOD_THRESHOLD = 1_024;
  private static final int MAX_FLOODS = 1_024;

  /** Counts the rows of each sub-lane in tumbling windows of {@code size} rows. */
  private static final class Window {
    private final Map<Long, Integer> counts = new HashMap<>();
    private final int size;
    private int rowCount;

    Window(int size) {
      this.size = size;
    }

    int increment(long subLane) {
      if (++rowCount > size) {
        rowCount = 1;
        counts.clear();
      }
      return counts.merge(subLane, 1, Integer::sum);
    }
  }

  private final DueTimeCache dueTimes;
  private final Window storedRows = new Window(4_096);
  private final Window lateRows = new Window(256);

  /** The sub-lanes of known floods, least recently used first. */
  private final SequencedSet<Long> floods = new LinkedHashSet<>();

  public FloodDetector(DueTimeCache dueTimes) {
    this.dueTimes = dueTimes;
  }

  /** Returns the sub-lane for a row that is being stored. */
  public synchronized long selectForInsert(SubLanes choices) {
    int threshold = floods.size() < MANY_FLOODS ? STORED_ROW_THRESHOLD : LARGE_FLOOD_THRESHOLD;
    if (choices.ofValue() != choices.ofJob()
        && recordRow(storedRows, choices.ofValue(), threshold)) {
      return choices.ofValue();
    }
    return recordRow(storedRows, choices.ofJob(), threshold) ? choices.ofJob() : choices.shared();
  }

  /**
   * Returns the sub-lane for a row that a claim has locked in {@code current}. The row joins a
   * backlog of its job, so that the job's rows stay in order, or begins one if it is part of a
   * flood that {@link #selectForInsert} did not see.
   */
  public long selectForClaim(SubLanes choices, long current, long latenessMillis) {
    if (current != choices.shared() && current != choices.ofJob()) {
      return current;
    }
    if (choices.ofValue() != choices.ofJob() && dueTimes.isDue(choices.ofValue())) {
      return choices.ofValue();
    }
    boolean moves =
        current == choices.shared()
            && (dueTimes.isDue(choices.ofJob())
                || (latenessMillis >= LATE_MILLIS && recordLateRow(choices.ofJob())));
    return moves ? choices.ofJob() : current;
  }

  private synchronized boolean recordLateRow(long subLane) {
    return recordRow(lateRows, subLane, LATE_ROW_THRESHOLD);
  }

  /** Counts a row, and returns whether its sub-lane is that of a flood. */
  private boolean recordRow(Window window, long subLane, int threshold) {
    if (!floods.contains(subLane) && window.increment(subLane) < threshold) {
      return false;
    }
    floods.addLast(subLane);
    if (floods.size() > MAX_FLOODS) {
      floods.removeFirst();
    }
    return true;
  }
}
