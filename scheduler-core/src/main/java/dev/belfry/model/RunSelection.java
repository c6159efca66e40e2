package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which runs a bulk retry or settlement acts on: either listed ids, or a filter. Start from {@link
 * #of}, {@link #FAILED} or {@link #AWAITING_OPERATOR}.
 *
 * <p>A filter matches the latest attempt of an occurrence if it awaits an operator. For a retry, it
 * also matches one that failed or timed out without awaiting an operator, such as a recurring
 * job's.
 *
 * @param ids from 1 to 10,000 ids, or null for a filter
 * @param from claimed or recorded at this time or later
 * @param to claimed or recorded before this time
 * @param outcome only this one. A retry skips UNKNOWN runs unless this or {@code ids} names them.
 * @param awaitingOperator only runs that await an operator
 */
public record RunSelection(
    @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable List<Long> ids,
    @Nullable Key job,
    @Nullable Instant from,
    @Nullable Instant to,
    @Nullable Outcome outcome,
    boolean awaitingOperator) {
  public static final int MAX_IDS = 10_000;

  /** Every run that a filter can match. */
  public static final RunSelection FAILED = new RunSelection(null, null, null, null, null, false);

  public static final RunSelection AWAITING_OPERATOR = FAILED.onlyAwaitingOperator();

  public RunSelection {
    if (ids != null) {
      if (ids.isEmpty() || ids.size() > MAX_IDS) {
        throw new IllegalArgumentException(
            "ids must hold from 1 to " + MAX_IDS + " runs, but holds " + ids.size());
      }
      if (ids.stream().anyMatch(Objects::isNull)) {
        throw new IllegalArgumentException("ids must not hold null");
      }
      if (job != null || from != null || to != null || outcome != null || awaitingOperator) {
        throw new IllegalArgumentException("Give either run ids or a filter, not both");
      }
      ids = ids.stream().distinct().sorted().toList();
    }
    if (from != null && to != null && !from.isBefore(to)) {
      throw new IllegalArgumentException("from (" + from + ") must be before to (" + to + ")");
    }
  }

  public static RunSelection of(Collection<Long> ids) {
    return new RunSelection(List.copyOf(ids), null, null, null, null, false);
  }

  public RunSelection withJob(@Nullable Key key) {
    return new RunSelection(ids, key, from, to, outcome, awaitingOperator);
  }

  public RunSelection between(@Nullable Instant start, @Nullable Instant end) {
    return new RunSelection(ids, job, start, end, outcome, awaitingOperator);
  }

  public RunSelection withOutcome(@Nullable Outcome only) {
    return new RunSelection(ids, job, from, to, only, awaitingOperator);
  }

  public RunSelection onlyAwaitingOperator() {
    return new RunSelection(ids, job, from, to, outcome, true);
  }
}
