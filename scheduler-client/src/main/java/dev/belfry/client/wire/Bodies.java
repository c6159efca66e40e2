package dev.belfry.client.wire;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.RateLimit;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.Token;
import dev.belfry.spi.Completion;
import dev.belfry.spi.ProgressReport;
import dev.belfry.spi.StartReport;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The small bodies of requests and replies. */
public final class Bodies {
  private Bodies() {}

  /** A list. {@code next} is the cursor of the next page, if there may be one. */
  public record Page<T>(
      List<T> items,
      @Nullable String next,
      @JsonPropertyDescription("Present if the page ended at the byte limit, and may be short")
          @Nullable Boolean truncated) {
    /** A page that is not truncated. */
    public Page(List<T> items, @Nullable String next) {
      this(items, next, null);
    }
  }

  /** Jobs, triggers or calendars to act on. */
  public record KeyList(List<Key> keys) {}

  /** Groups to act on. */
  public record GroupList(List<String> groups) {}

  /** Whether there was anything to act on. */
  public record Done(boolean done) {}

  /** The new trigger, unless there was none to replace. */
  public record Rescheduled(boolean done, @Nullable StoredTrigger trigger) {}

  /** Data to lay over the job's own. */
  public record RunNow(@RawJson @Nullable String data, @Nullable Map<String, String> metadata) {}

  /** An occurrence that will run. */
  public record Occurrence(UUID occurrence) {}

  /** Why a run is retried. It is required if the run's outcome is unknown. */
  public record RetryReason(@Nullable String reason) {}

  /** What became of a run that awaits an operator. */
  public record Settlement(Outcome outcome, @Nullable String note) {}

  /** Past occurrences to run, both ends included. */
  public record BackfillRange(Instant from, Instant to, boolean force) {}

  /** A business date to run a job for. */
  public record RunForDate(LocalDate date, boolean force) {}

  /** The occurrences that will run, oldest first. */
  public record OccurrenceIds(List<UUID> occurrences) {}

  /** How many occurrences will run. */
  public record Count(int count) {}

  /** The most runs at once; none lifts the limit. */
  public record QueueLimit(@Nullable Integer limit) {}

  /** A rate such as {@code 5/s}; null removes the limit. */
  public record QueueRateLimit(@Nullable RateLimit rateLimit) {}

  /** The cluster's name and clock. */
  public record ClusterInfo(String name, Instant now, boolean pausedAfterRestore) {}

  /** How long history is kept. */
  public record HistoryRetention(Duration retention) {}

  /** A new token. The reply to a repeated request lacks the secret, which is not stored. */
  public record NewToken(Token token, @Nullable String secret) {
    @Override
    public String toString() {
      return token.toString();
    }
  }

  /** The id of this life of a worker. */
  public record Joined(long node) {}

  /** A long poll for due work. */
  public record Poll(String queue, @Nullable Set<Long> ignoredLanes, Duration timeout) {}

  /** Runs that have ended. */
  public record Completions(List<Completion> completions) {}

  /** The progress and logs of running attempts. */
  public record Reports(List<ProgressReport> reports) {}

  /** The ids of runs that a worker has claimed and not started. */
  public record Unstarted(List<Long> runs) {}

  public record Starts(List<StartReport> starts) {}

  /** An alert that a subscriber has dealt with. */
  public record Delivery(Long alert) {}
}
