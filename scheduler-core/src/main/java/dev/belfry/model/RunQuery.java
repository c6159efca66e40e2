package dev.belfry.model;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Which runs to list, newest first. Start from {@link #ALL}.
 *
 * @param from claimed or recorded at this time or later
 * @param to claimed or recorded before this time
 * @param before for the next page, the id of the last run of this one
 * @param limit from 1 to 1,000
 */
public record RunQuery(
    @Nullable Key job,
    @Nullable Key trigger,
    @Nullable Outcome outcome,
    @Nullable String node,
    @Nullable UUID occurrence,
    @Nullable Instant from,
    @Nullable Instant to,
    boolean awaitingOperator,
    @Nullable Long before,
    int limit) {
  /** The newest 100 runs. */
  public static final RunQuery ALL =
      new RunQuery(null, null, null, null, null, null, null, false, null, 100);

  public RunQuery {
    Limits.checkPageSize(limit);
    if (node != null) {
      Limits.checkName("node", node);
    }
  }

  public RunQuery withJob(@Nullable Key key) {
    return new RunQuery(
        key, trigger, outcome, node, occurrence, from, to, awaitingOperator, before, limit);
  }

  /** History has no index by trigger, so give the job or a time range as well if it is large. */
  public RunQuery withTrigger(@Nullable Key key) {
    return new RunQuery(
        job, key, outcome, node, occurrence, from, to, awaitingOperator, before, limit);
  }

  public RunQuery withOutcome(@Nullable Outcome one) {
    return new RunQuery(
        job, trigger, one, node, occurrence, from, to, awaitingOperator, before, limit);
  }

  public RunQuery withNode(@Nullable String name) {
    return new RunQuery(
        job, trigger, outcome, name, occurrence, from, to, awaitingOperator, before, limit);
  }

  public RunQuery withOccurrence(@Nullable UUID id) {
    return new RunQuery(job, trigger, outcome, node, id, from, to, awaitingOperator, before, limit);
  }

  public RunQuery between(@Nullable Instant start, @Nullable Instant end) {
    return new RunQuery(
        job, trigger, outcome, node, occurrence, start, end, awaitingOperator, before, limit);
  }

  public RunQuery onlyAwaitingOperator() {
    return new RunQuery(job, trigger, outcome, node, occurrence, from, to, true, before, limit);
  }

  public RunQuery page(@Nullable Long beforeId, int size) {
    return new RunQuery(
        job, trigger, outcome, node, occurrence, from, to, awaitingOperator, beforeId, size);
  }
}
