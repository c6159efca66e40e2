package dev.belfry.internal.lifecycle;

import dev.belfry.model.Alert;
import dev.belfry.model.Outcome;

/** What follows for an occurrence from the end of one of its attempts. */
sealed interface CompletionDecision {
  /** The attempt's outcome in history. */
  Outcome outcome();

  /** The occurrence has ended. */
  record Finish(Outcome outcome) implements CompletionDecision {}

  /** The occurrence gets another attempt. */
  record Continue(Outcome outcome, PendingAttempt next) implements CompletionDecision {}

  /** The occurrence awaits an operator. {@code what} completes the alert's sentence. */
  record Escalate(Outcome outcome, Alert.Type alert, String what) implements CompletionDecision {}
}
