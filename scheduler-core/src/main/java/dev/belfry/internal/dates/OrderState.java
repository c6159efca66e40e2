package dev.belfry.internal.dates;

import dev.belfry.model.Key;
import dev.belfry.model.WaitReason;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What decides whether an occurrence of an ordered job may start.
 *
 * @param earliest of the occurrences of the job and its upstream jobs that have neither succeeded
 *     nor been settled
 * @param latestEnd the job's latest history row
 */
public record OrderState(WaitReason.@Nullable EarlierOccurrence earliest, @Nullable End latestEnd) {
  /** Holds nothing. */
  public static final OrderState NONE = new OrderState(null, null);

  /** An attempt at the occurrence of {@code scheduled} ended, or was settled, at {@code ended}. */
  public record End(Instant scheduled, Instant ended) {}

  /** The occurrence that holds the one at {@code scheduled}, or null. */
  public WaitReason.@Nullable EarlierOccurrence findHolder(Instant scheduled) {
    return earliest != null && earliest.scheduled().isBefore(scheduled) ? earliest : null;
  }

  /** Whether an earlier occurrence was still unfinished when this one fell due. */
  public boolean wasHeld(Instant scheduled, Instant due) {
    return latestEnd != null
        && latestEnd.scheduled().isBefore(scheduled)
        && latestEnd.ended().isAfter(due);
  }

  /**
   * The alert for a job whose held occurrences wait for one that a failed upstream job keeps from
   * starting. Every other holder ends by itself, or has raised an alert that asks for an operator.
   */
  public Optional<String> findAlertMessage(Key job) {
    return earliest != null
            && earliest.status() == WaitReason.EarlierOccurrence.Status.UPSTREAM_FAILED
        ? Optional.of("Job " + job + " waits for " + earliest.describe())
        : Optional.empty();
  }
}
