package dev.belfry.server.dashboard.grid;

import dev.belfry.model.DatedOccurrence;
import dev.belfry.model.DatedOccurrence.State;
import dev.belfry.model.Key;
import dev.belfry.server.dashboard.web.Formats;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The occurrences of one job on one business date.
 *
 * @param occurrences at least one, oldest first
 * @param shards how many shards have succeeded, as "6/8"; null unless some have not
 * @param hasOpenDependents it is not open itself, but a job that runs after it is on this date
 */
public record GridCell(
    Key job,
    LocalDate date,
    List<DatedOccurrence> occurrences,
    @Nullable String shards,
    boolean hasOpenDependents) {
  /** A cell shows the first of these that one of its occurrences is in. */
  private static final List<State> PRECEDENCE =
      List.of(
          State.AWAITS_OPERATOR,
          State.FAILED,
          State.MISSING,
          State.CANCELLED,
          State.SKIPPED,
          State.RUNNING,
          State.WAITING,
          State.NOT_RETAINED,
          State.SCHEDULED,
          State.SUCCEEDED);

  /** Whether it will not succeed unless it is retried or backfilled. */
  static boolean isOpen(DatedOccurrence occurrence) {
    return switch (occurrence.state()) {
      case AWAITS_OPERATOR, FAILED, MISSING, CANCELLED, SKIPPED -> true;
      case RUNNING, WAITING, NOT_RETAINED, SCHEDULED, SUCCEEDED -> false;
    };
  }

  /** The occurrence whose state the cell shows: the latest of those in that state. */
  public DatedOccurrence getShown() {
    return Collections.min(
        occurrences.reversed(),
        Comparator.comparingInt(occurrence -> PRECEDENCE.indexOf(occurrence.state())));
  }

  public boolean isSelectable() {
    return isOpen(getShown());
  }

  /** The value of its checkbox. */
  public String getId() {
    return date + "." + Formats.encodeKey(job);
  }

  public long countSucceeded() {
    return occurrences.stream().filter(occurrence -> occurrence.state() == State.SUCCEEDED).count();
  }
}
