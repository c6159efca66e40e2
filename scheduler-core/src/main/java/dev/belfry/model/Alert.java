package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One event that needs an operator, or a group of events of one type. Each event is raised once per
 * cluster, and counted in exactly one delivered alert.
 *
 * @param id the same in each repeated delivery
 * @param raised the time of the latest event
 * @param job null if the events concern no job, or several
 * @param run the latest event's run, unless the events concern several jobs
 * @param group null for a single event
 */
public record Alert(
    long id,
    Type type,
    Instant raised,
    String message,
    @Nullable Key job,
    @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable Long run,
    @Nullable Group group) {
  /**
   * The counts of a group of events.
   *
   * @param count the number of events, at least 2
   * @param jobCount the number of distinct jobs
   * @param jobs the 10 jobs with the most events, the most first
   */
  public record Group(long count, Instant firstRaised, long jobCount, List<JobCount> jobs) {
    public Group {
      jobs = List.copyOf(jobs);
    }
  }

  /** The number of a group's events that concern one job. */
  public record JobCount(Key job, long count) {}

  /** The number of events that this alert represents. */
  public long count() {
    return group == null ? 1 : group.count();
  }

  /** The event type. */
  public enum Type {
    OUT_OF_ATTEMPTS,
    OUTCOME_UNKNOWN,
    NODE_LOST,
    DATABASE_RESTORED,
    NO_NODE_CAN_RUN,
    DEADLINE_MISSED,
    /** A recurring job failed after it had been succeeding. */
    JOB_FAILING,
    /** A failing job succeeded. */
    JOB_RECOVERED,
    /** A misfire policy skipped occurrences. */
    OCCURRENCES_MISSED,
    /** An occurrence of an ordered job waits for an earlier one whose upstream job failed. */
    OCCURRENCE_HELD,
    /** A calendar's last covered date is at most 30 days ahead. */
    CALENDAR_EXPIRING,
    /** A trigger or a pending attempt went to the ERROR state. */
    TRIGGER_ERROR
  }
}
