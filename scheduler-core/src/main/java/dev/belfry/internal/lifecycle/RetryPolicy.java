package dev.belfry.internal.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.Alert;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.model.TriggerCompletionAction;
import dev.belfry.spi.AttemptResult;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Whether an occurrence is retried, recovered or left to an operator. */
public final class RetryPolicy {
  /**
   * The wait before the recovery that follows each crash. The first is immediate, because most runs
   * only shared the node. After one crash more than it has entries, recoveries stop.
   */
  private static final List<Duration> RECOVERY_DELAYS =
      List.of(Duration.ZERO, Duration.ofSeconds(1), Duration.ofSeconds(5), Duration.ofSeconds(25));

  private RetryPolicy() {}

  /**
   * Whether an attempt may be the cause of crashes. A node runs such attempts one at a time, so
   * that the one which crashes nodes does not take the others with it again.
   */
  public static boolean isCrashSuspect(Attempt attempt) {
    return attempt.cause() == Cause.RECOVERY && attempt.crashes() >= 2;
  }

  /** Whether this loss ends the recoveries of its occurrence. */
  static boolean exceedsCrashLimit(Event.RunEnded event) {
    return event.result().instruction() == AttemptResult.Instruction.NODE_LOST
        && event.run().attempt().crashes() >= RECOVERY_DELAYS.size();
  }

  /** Whether no later occurrence will make up for this one, or show that its job is failing. */
  static boolean isOneOff(Attempt attempt) {
    return attempt.completionAction() == TriggerCompletionAction.DELETE || attempt.isManual();
  }

  /** {@code job} is the job as it now stands, if it exists. */
  static CompletionDecision decide(Event.RunEnded event, @Nullable JobSnapshot job) {
    CompletionDecision decision = decideByOutcome(event, job);
    if (event.run().jobDeleted()) {
      return decideAfterDeletion(event.run(), decision, job);
    }
    return decision instanceof CompletionDecision.Finish(Outcome outcome)
            && holdsLaterOccurrences(event.run(), outcome, job)
        ? new CompletionDecision.Escalate(
            outcome,
            Alert.Type.OUT_OF_ATTEMPTS,
            "did not succeed, and holds its later occurrences until it is retried or settled")
        : decision;
  }

  /**
   * An occurrence that the deletion of its job leaves unfinished awaits an operator. An application
   * that deletes and adds its jobs at each start keeps its recoveries, as in Quartz, and its
   * suspensions.
   */
  private static CompletionDecision decideAfterDeletion(
      RunSnapshot run, CompletionDecision decision, @Nullable JobSnapshot job) {
    return switch (decision) {
      case CompletionDecision.Continue(Outcome outcome, _)
          when CompletionPolicy.isFailure(outcome) ->
          abandon(outcome);
      case CompletionDecision.Continue _ when job == null -> abandon(Outcome.CANCELLED);
      case CompletionDecision.Finish(Outcome outcome)
          when run.attempt().shardCount() != null
              && outcome != Outcome.SUCCEEDED
              && !run.isCancelled() ->
          abandon(outcome);
      default -> decision;
    };
  }

  private static CompletionDecision abandon(Outcome outcome) {
    return new CompletionDecision.Escalate(
        outcome, Alert.Type.OUT_OF_ATTEMPTS, RemovalPolicy.ABANDONED);
  }

  /** Whether an outcome leaves an occurrence of an ordered job unresolved. */
  private static boolean holdsLaterOccurrences(
      RunSnapshot run, Outcome outcome, @Nullable JobSnapshot job) {
    return (outcome == Outcome.FAILED
            || outcome == Outcome.TIMED_OUT
            || outcome == Outcome.CANCELLED)
        && run.attempt().shard() == null
        && isOrdered(run.attempt(), job);
  }

  /**
   * Whether the attempt's job is ordered. {@code job} is the job as it now stands, if it exists.
   */
  public static boolean isOrdered(Attempt attempt, @Nullable JobSnapshot job) {
    return (job == null ? attempt.job() : job.definition()).spec().options().overlap()
        == Overlap.ORDERED;
  }

  private static CompletionDecision decideByOutcome(
      Event.RunEnded event, @Nullable JobSnapshot job) {
    RunSnapshot run = event.run();
    Outcome outcome = event.result().outcome();
    if (run.attempt().shardCount() != null) {
      return decideOnParent(event);
    }
    if (event.result().instruction() == AttemptResult.Instruction.STEP_UNKNOWN) {
      return new CompletionDecision.Escalate(
          Outcome.UNKNOWN, Alert.Type.OUTCOME_UNKNOWN, "has a step whose outcome is unknown");
    }
    return switch (outcome) {
      case SUSPENDED -> SuspensionPolicy.decide(event);
      case LOST -> decideOnLoss(event, job);
      case FAILED, TIMED_OUT ->
          run.isCancelled() ? new CompletionDecision.Finish(outcome) : decideOnFailure(event);
      default -> new CompletionDecision.Finish(outcome);
    };
  }

  /** An attempt that is offered again stays ahead of the work that fell due after it. */
  static Instant getOriginalDueTime(Attempt attempt, Instant claimed) {
    return attempt.due().isBefore(claimed) ? attempt.due() : claimed;
  }

  /** A parent gets no retry or recovery, because its shards have had theirs. */
  private static CompletionDecision decideOnParent(Event.RunEnded event) {
    RunSnapshot run = event.run();
    AttemptResult result = event.result();
    if (result.outcome() == Outcome.LOST) {
      return new CompletionDecision.Escalate(
          Outcome.UNKNOWN, Alert.Type.OUTCOME_UNKNOWN, "has an unknown outcome. " + result.error());
    }
    boolean shardAwaitsOperator = result.instruction() == AttemptResult.Instruction.NO_RETRY;
    return result.outcome() == Outcome.FAILED && (shardAwaitsOperator || isOneOff(run.attempt()))
        ? new CompletionDecision.Escalate(
            Outcome.FAILED, Alert.Type.OUT_OF_ATTEMPTS, "failed. " + result.error())
        : new CompletionDecision.Finish(result.outcome());
  }

  private static CompletionDecision decideOnLoss(Event.RunEnded event, @Nullable JobSnapshot job) {
    RunSnapshot run = event.run();
    Attempt attempt = run.attempt();
    boolean editedToAtMostOnce =
        job != null && job.problem() == null && !job.definition().spec().recover();
    if (!attempt.job().spec().recover() || editedToAtMostOnce) {
      if (attempt.shard() != null && attempt.shard().target() != null) {
        return new CompletionDecision.Finish(Outcome.UNKNOWN); // A lost node blocks no broadcast.
      }
      return new CompletionDecision.Escalate(
          Outcome.UNKNOWN, Alert.Type.OUTCOME_UNKNOWN, "lost its node, and its outcome is unknown");
    }
    if (run.isCancelled()) {
      return new CompletionDecision.Finish(Outcome.CANCELLED);
    }
    if (exceedsCrashLimit(event)) {
      return new CompletionDecision.Escalate(
          Outcome.UNKNOWN,
          Alert.Type.OUTCOME_UNKNOWN,
          "lost its node "
              + (attempt.crashes() + 1)
              + " times, so it probably crashes nodes and is not recovered again");
    }
    Attempt recovery =
        attempt.next(
            Cause.RECOVERY, attempt.completionAction(), attempt.failures(), event.started());
    Duration delay = Duration.ZERO;
    if (event.result().instruction() == AttemptResult.Instruction.NODE_LOST) {
      delay = RECOVERY_DELAYS.get(attempt.crashes());
      recovery = recovery.withCrashes(attempt.crashes() + 1);
    }
    Instant dueAt =
        delay.isZero() ? getOriginalDueTime(attempt, event.started()) : event.ended().plus(delay);
    return new CompletionDecision.Continue(Outcome.LOST, PendingAttempt.of(recovery, dueAt));
  }

  private static CompletionDecision decideOnFailure(Event.RunEnded event) {
    Attempt attempt = event.run().attempt();
    AttemptResult result = event.result();
    AttemptResult.Instruction instruction = result.instruction();
    Retry retry = attempt.job().spec().options().retry();
    boolean neverRan =
        instruction == AttemptResult.Instruction.NOT_STARTED
            || instruction == AttemptResult.Instruction.UNREADABLE;
    if (retry == null && !neverRan && !isOneOff(attempt)) {
      return new CompletionDecision.Finish(result.outcome());
    }
    int failures = attempt.failures() + 1;
    boolean retryable =
        instruction == AttemptResult.Instruction.NONE
            || instruction == AttemptResult.Instruction.NOT_STARTED;
    if (retry == null || !retryable || failures >= retry.attempts()) {
      return new CompletionDecision.Escalate(
          result.outcome(), Alert.Type.OUT_OF_ATTEMPTS, "failed, and will not be tried again");
    }
    // A fixed delay counts from the end of the first attempt, so retries do not shift the schedule.
    TriggerCompletionAction action =
        attempt.completionAction() == TriggerCompletionAction.RESCHEDULE
            ? TriggerCompletionAction.NONE
            : attempt.completionAction();
    Attempt next = attempt.next(Cause.RETRY, action, failures, null);
    long waitMillis =
        Math.max(
            getBackoffMillis(retry, next),
            requireNonNullElse(result.retryAfter(), Duration.ZERO).toMillis());
    return new CompletionDecision.Continue(
        result.outcome(), PendingAttempt.of(next, event.ended().plusMillis(waitMillis)));
  }

  private static long getBackoffMillis(Retry retry, Attempt next) {
    double grown = retry.delay().toMillis() * Math.pow(retry.backoff(), next.failures() - 1);
    long seed = next.occurrence().getLeastSignificantBits() + next.number();
    double spread = 1 + retry.jitter() * new SplittableRandom(seed).nextDouble();
    return (long) (Math.min(grown, (double) retry.maxDelay().toMillis()) * spread);
  }
}
