package dev.belfry.internal.lifecycle;

import dev.belfry.model.Attempt;
import dev.belfry.model.Suspension;
import dev.belfry.model.WaitReason;
import dev.belfry.model.Waiting;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An attempt that waits to be claimed: a retry, a recovery, a backfill, a dependent or manual run,
 * or a released firing that its trigger could not take back.
 *
 * @param phase READY, BLOCKED, LIMITED, HELD, AWAITS_PARENT or ERROR
 * @param paused a claim found that a pause holds it; any resume that may concern it clears this
 * @param problem why its phase is ERROR
 */
public record PendingAttempt(
    Attempt attempt, Instant dueAt, Phase phase, boolean paused, @Nullable String problem) {

  public static PendingAttempt of(Attempt attempt, Instant dueAt) {
    return new PendingAttempt(attempt, dueAt, Phase.READY, false, null);
  }

  PendingAttempt withPhase(Phase other, @Nullable String reason) {
    return new PendingAttempt(attempt, dueAt, other, paused, reason);
  }

  public PendingAttempt withPaused(boolean isPaused) {
    return new PendingAttempt(attempt, dueAt, phase, isPaused, problem);
  }

  /** Null unless it is suspended, and no signal has made it due. */
  public @Nullable WaitReason getSuspensionReason() {
    Suspension suspension = attempt.suspension();
    return suspension != null && suspension.until().equals(dueAt)
        ? suspension.toWaitReason()
        : null;
  }

  /** The public view. */
  public Waiting toWaiting(@Nullable WaitReason reason) {
    return new Waiting(
        attempt.occurrence(),
        attempt.job().key(),
        attempt.cause(),
        attempt.number(),
        attempt.scheduled(),
        dueAt,
        paused,
        List.of(),
        problem,
        reason,
        attempt.shard());
  }
}
