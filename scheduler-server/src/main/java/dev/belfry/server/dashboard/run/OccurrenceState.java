package dev.belfry.server.dashboard.run;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.RunStep;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.Waiting;
import dev.belfry.store.Runs;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What is stored about the occurrence of one run.
 *
 * @param attempts newest first
 * @param parent the run, if it is a sharded or broadcast occurrence as a whole
 */
public record OccurrenceState(
    List<Run> attempts, @Nullable Waiting pending, List<RunStep> steps, @Nullable Run parent) {
  private static final int MAX_ATTEMPTS = 30;
  private static final String SETTLEMENT_PREFIX = "Settled by an operator";

  public static OccurrenceState load(ServerStore store, Run run) {
    Runs runs = store.runs();
    boolean isLatest = run.outcome() == Outcome.SUCCEEDED || run.outcome() == Outcome.RUNNING;
    // The pending attempt is read first, so that one which starts between the two reads is seen.
    Waiting pending = isLatest ? null : findPending(runs, run.job(), run.occurrence());
    // History has no index entry for a lone successful attempt, so the search starts at its id.
    Long before = isLatest ? (Long) (run.id() + 1) : null;
    return new OccurrenceState(
        runs.list(RunQuery.ALL.withOccurrence(run.occurrence()).page(before, MAX_ATTEMPTS)),
        pending,
        store.steps().list(run.occurrence()),
        run.shardCount() == null ? null : run);
  }

  /**
   * A timer that has not started. It can have signals already and, once it is due, wait for a
   * limit.
   */
  public static OccurrenceState loadUnstarted(ServerStore store, StoredTimer timer, Instant now) {
    Waiting pending =
        timer.due().isAfter(now)
            ? null
            : findPending(store.runs(), timer.job(), timer.occurrence());
    return new OccurrenceState(List.of(), pending, store.steps().list(timer.occurrence()), null);
  }

  private static @Nullable Waiting findPending(Runs runs, Key job, UUID occurrence) {
    return runs.waiting(job).stream()
        .filter(waiting -> waiting.occurrence().equals(occurrence))
        .findFirst()
        .orElse(null);
  }

  public boolean isInProgress() {
    return pending != null
        || (!attempts.isEmpty()
            && (attempts.getFirst().outcome() == Outcome.RUNNING
                || attempts.getFirst().outcome() == Outcome.SUSPENDED));
  }

  /** The row in which an operator settled {@code run}. */
  public @Nullable Run findSettlement(Run run) {
    return attempts.stream()
        .filter(other ->
            other.attempt() == run.attempt() + 1
                && other.started() == null
                && requireNonNullElse(other.error(), "").startsWith(SETTLEMENT_PREFIX))
        .findFirst()
        .orElse(null);
  }

  /** The at-most-once step that was cut short. */
  public @Nullable RunStep findUnknownStep() {
    return steps.stream()
        .filter(step -> step.state() == RunStep.State.UNKNOWN)
        .findFirst()
        .orElse(null);
  }

  /** The name of the signal that the job waits for, or the empty string. */
  public String findAwaitedSignal() {
    return steps.stream()
        .filter(step -> step.kind() == RunStep.Kind.SIGNAL && step.state() == RunStep.State.WAITING)
        .map(RunStep::name)
        .findFirst()
        .orElse("");
  }
}
