package dev.belfry.spi;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.belfry.model.Attempt;
import dev.belfry.model.StoredTrigger;
import dev.belfry.time.CalendarDefinition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result of a claim.
 *
 * @param now the store's time at the claim's commit, or slightly earlier
 * @param runs in the order in which they should start
 * @param misfired the triggers that had misfired, in their state at that time; COMPLETE if one has
 *     no remaining run
 * @param calendars those that the runs' triggers name
 */
public record Claims(
    Instant now,
    List<Claim> runs,
    List<StoredTrigger> misfired,
    Map<String, CalendarDefinition> calendars) {

  /**
   * A run that the node now owns.
   *
   * @param notBefore when it may start, which can be a few milliseconds after the claim
   * @param trigger its state after this firing; null if there is none, or it was deleted
   * @param exclusive no other run of its job may overlap it
   * @param awaited other work waits for its completion
   * @param reserved it is at most once and was claimed ahead, so it may start only after {@link
   *     Dispatch#markStarted}
   * @param rateLimited its start must be reported; see {@link Dispatch#reportRateLimitedStarts}
   */
  public record Claim(
      long id,
      Instant notBefore,
      Attempt attempt,
      @Nullable StoredTrigger trigger,
      boolean exclusive,
      boolean awaited,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean reserved,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean rateLimited) {}
}
