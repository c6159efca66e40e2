package dev.belfry.jdbc.internal.importer;

import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.time.Cursor;
import java.time.Instant;

/** The rows of an import, in the store's terms. */
public final class Imported {
  private Imported() {}

  /**
   * A job.
   *
   * @param isStandalone whether it is required even if none of its triggers is
   */
  public record Job(JobDefinition definition, boolean isStandalone) {}

  /** The state of a trigger. */
  public enum Status {
    ACTIVE,
    PAUSED,
    /** Its last run was interrupted, and follows as a {@link LostRun}. */
    FINISHING,
    /** A job or listener unscheduled it. */
    STOPPED,
    ERROR
  }

  /** A trigger, with the spec of its job. */
  public record Trigger(TriggerDefinition definition, JobSpec spec, Cursor cursor, Status status) {}

  /**
   * A run that was interrupted. Its job's flag decides whether it is recovered.
   *
   * @param data the trigger's job data, as JSON
   * @param paused whether its recovery waits for the job to be resumed
   */
  public record LostRun(
      JobDefinition job,
      Key trigger,
      String data,
      int priority,
      Instant scheduled,
      Instant started,
      String node,
      boolean paused) {}
}
