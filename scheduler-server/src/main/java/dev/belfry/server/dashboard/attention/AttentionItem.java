package dev.belfry.server.dashboard.attention;

import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One cause that needs an operator, for one job or for the cluster.
 *
 * @param tone "bad" or "warn"
 * @param link the page that explains it
 * @param runs the runs that can be retried or settled together, if there are any
 */
public record AttentionItem(
    String tone,
    String cause,
    @Nullable Key job,
    String detail,
    String link,
    @Nullable Instant time,
    @Nullable RunCause runs) {
  /** Why a group of runs is listed, in order of urgency. */
  public enum RunCause {
    UNKNOWN(Outcome.UNKNOWN, "Outcome unknown"),
    FAILED(Outcome.FAILED, "Out of attempts"),
    TIMED_OUT(Outcome.TIMED_OUT, "Timed out"),
    FAILING(null, "Failing");

    /** The outcome with which the runs await an operator; null if they do not. */
    final @Nullable Outcome awaitingOutcome;

    final String label;

    RunCause(@Nullable Outcome awaitingOutcome, String label) {
      this.awaitingOutcome = awaitingOutcome;
      this.label = label;
    }
  }
}
