package dev.belfry.internal.lifecycle;

import dev.belfry.model.Attempt;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.model.TriggerState;
import dev.belfry.time.Cursor;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The whole state of a trigger.
 *
 * @param version {@link Snapshot#NEXT_VERSION} until the store has assigned one
 * @param watermark the highest nominal time that it has fired or skipped
 * @param declared what its origin last declared, if it has been edited since
 * @param problem why its phase is ERROR, or why it is not readable
 * @param readable false if its plan cannot be parsed, so that {@code definition} has a placeholder
 */
public record TriggerSnapshot(
    TriggerDefinition definition,
    UUID id,
    long version,
    Phase phase,
    boolean paused,
    Cursor cursor,
    @Nullable Instant watermark,
    @Nullable String origin,
    @Nullable TriggerDefinition declared,
    @Nullable String problem,
    boolean readable) {

  /** The public view. */
  public StoredTrigger toStored(boolean jobIsRunning) {
    TriggerState state =
        switch (readable ? phase : Phase.ERROR) {
          case ERROR -> TriggerState.ERROR;
          case FINISHING, EXHAUSTED, STOPPED, DELETED -> TriggerState.COMPLETE;
          case READY, BLOCKED, LIMITED, AWAITS_PARENT, HELD, RUNNING ->
              paused
                  ? TriggerState.PAUSED
                  : jobIsRunning ? TriggerState.BLOCKED : TriggerState.NORMAL;
        };
    return new StoredTrigger(definition, id, cursor, state, version, origin, problem);
  }

  /** Whether an attempt is of this trigger, and not of an earlier one with the same key. */
  public boolean hasFired(Attempt attempt) {
    return id.equals(attempt.triggerId());
  }

  /** READY at {@code next} or, if that cursor is empty, in the phase {@code ifEmpty}. */
  TriggerSnapshot moveTo(Cursor next, Phase ifEmpty) {
    return moveTo(next, ifEmpty, watermark);
  }

  TriggerSnapshot moveTo(Cursor next, Phase ifEmpty, @Nullable Instant newWatermark) {
    Phase nextPhase = next.due() == null ? ifEmpty : Phase.READY;
    return new TriggerSnapshot(
        definition,
        id,
        version,
        nextPhase,
        paused,
        next,
        newWatermark,
        origin,
        declared,
        readable ? null : problem,
        readable);
  }

  /** In a phase that has no next time. */
  TriggerSnapshot endAs(Phase end) {
    return moveTo(new Cursor(null, null, cursor.previous(), cursor.count()), end);
  }

  TriggerSnapshot withPhase(Phase other, @Nullable String reason) {
    return new TriggerSnapshot(
        definition,
        id,
        version,
        other,
        paused,
        cursor,
        watermark,
        origin,
        declared,
        reason,
        readable);
  }

  TriggerSnapshot withPaused(boolean isPaused) {
    return new TriggerSnapshot(
        definition,
        id,
        version,
        phase,
        isPaused,
        cursor,
        watermark,
        origin,
        declared,
        problem,
        readable);
  }

  TriggerSnapshot withTiming(Timing timing) {
    return new TriggerSnapshot(
        definition.withTiming(timing),
        id,
        version,
        phase,
        paused,
        cursor,
        watermark,
        origin,
        declared,
        problem,
        readable);
  }

  public TriggerSnapshot withVersion(long assigned) {
    return new TriggerSnapshot(
        definition,
        id,
        assigned,
        phase,
        paused,
        cursor,
        watermark,
        origin,
        declared,
        problem,
        readable);
  }

  /** Whether its watermark is kept for a later declaration if it is deleted. */
  public boolean outlivesDeletion() {
    return origin != null && readable && !definition.timing().firesOnce();
  }

  /** A deleted trigger, as the predecessor of one that is declared with its key. */
  public static TriggerSnapshot ofDeleted(
      TriggerDefinition successor, UUID id, Instant start, Cursor cursor, Instant watermark) {
    TriggerDefinition definition =
        successor.withTiming(new Timing(successor.timing().plan(), start, null));
    return new TriggerSnapshot(
        definition, id, 0, Phase.DELETED, false, cursor, watermark, null, null, null, true);
  }
}
