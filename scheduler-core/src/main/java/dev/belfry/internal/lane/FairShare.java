package dev.belfry.internal.lane;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Divides one claim between sub-lanes. Without a backlog, rows go by due time and then by priority,
 * as in Quartz. A sub-lane with a backlog takes turns with the others, but never overtakes a row
 * that has the same due time and a higher priority.
 */
public final class FairShare {
  /** A sub-lane has a backlog once it has, or has had, this many due rows. */
  public static final int BACKLOG_ROWS = 16;

  /** A due row. */
  public record Head(long dueAt, int priority) {}

  private static final Comparator<Head> FIRING_ORDER =
      Comparator.comparingLong(Head::dueAt)
          .thenComparing(Head::priority, Comparator.reverseOrder());

  private static final class Source {
    final DueSubLane subLane;
    final List<Head> heads;

    /** Its last head stands for any number of further rows. */
    final boolean unbounded;

    long turn;
    int takenCount;

    Source(DueSubLane subLane, List<Head> heads) {
      this.subLane = subLane;
      this.heads = heads;
      unbounded = heads.size() >= BACKLOG_ROWS || subLane.holdsLimiters();
      turn = subLane.turn();
    }

    Head getHead() {
      return heads.get(Math.min(takenCount, heads.size() - 1));
    }

    /** The head of a sub-lane of limiters is not a row. */
    boolean hasPriority() {
      return !subLane.holdsLimiters();
    }

    boolean hasBacklog() {
      return unbounded || subLane.servedCount() >= BACKLOG_ROWS;
    }

    boolean isExhausted() {
      return takenCount
          >= (unbounded ? subLane.maxRows() : Math.min(subLane.maxRows(), heads.size()));
    }
  }

  private static final Comparator<Source> BY_HEAD =
      Comparator.comparing(Source::getHead, FIRING_ORDER);
  private static final Comparator<Source> BY_TURN =
      Comparator.<Source>comparingLong(source -> source.turn).thenComparing(BY_HEAD);

  private FairShare() {}

  /**
   * Returns the sub-lane of each of up to {@code rowCount} rows, in the order in which they start.
   *
   * @param heads the first due rows of each sub-lane, up to {@link #BACKLOG_ROWS}, in firing order
   */
  public static List<Long> allocate(
      List<DueSubLane> subLanes, Map<Long, List<Head>> heads, int rowCount) {
    List<Source> sources = new ArrayList<>();
    long turn = 0;
    for (DueSubLane subLane : subLanes) {
      List<Head> own = heads.get(subLane.id());
      if (own != null) {
        sources.add(new Source(subLane, own));
        turn = Math.max(turn, subLane.turn());
      }
    }

    List<Long> sequence = new ArrayList<>();
    while (sequence.size() < rowCount && !sources.isEmpty()) {
      Source next = selectNext(sources);
      sequence.add(next.subLane.id());
      next.turn = ++turn;
      next.takenCount++;
      if (next.isExhausted()) {
        sources.remove(next);
      }
    }
    return sequence;
  }

  private static Source selectNext(List<Source> sources) {
    Map<Long, Integer> topPriorities = new HashMap<>();
    for (Source source : sources) {
      if (source.hasPriority()) {
        topPriorities.merge(source.getHead().dueAt(), source.getHead().priority(), Math::max);
      }
    }
    List<Source> eligible =
        sources.stream()
            .filter(source ->
                !source.hasPriority()
                    || Objects.equals(
                        topPriorities.get(source.getHead().dueAt()), source.getHead().priority()))
            .toList();

    Source next = Collections.min(eligible, BY_TURN);
    return next.hasBacklog()
        ? next
        : eligible.stream()
            .filter(source -> !source.hasBacklog())
            .min(BY_HEAD.thenComparing(BY_TURN))
            .orElseThrow();
  }
}
