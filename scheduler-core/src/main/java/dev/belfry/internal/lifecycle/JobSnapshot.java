package dev.belfry.internal.lifecycle;

import dev.belfry.model.JobDefinition;
import dev.belfry.model.StoredJob;
import org.jspecify.annotations.Nullable;

/**
 * The whole state of a job.
 *
 * @param definition with the data as it was defined
 * @param id never changes, and differs from that of every earlier job with its key
 * @param version of the definition; {@link Snapshot#NEXT_VERSION} until the store has assigned one
 * @param savedData the data that the last run saved, which overrides the definition's
 * @param dataVersion of the saved data; 0 if no run has saved any
 * @param failing its latest recurring occurrence failed
 * @param declared what its origin last declared, if it has been edited since
 * @param problem why its spec cannot be parsed, so that {@code definition} is a placeholder
 */
public record JobSnapshot(
    JobDefinition definition,
    long id,
    long version,
    @Nullable String savedData,
    long dataVersion,
    boolean paused,
    boolean failing,
    @Nullable String origin,
    @Nullable JobDefinition declared,
    @Nullable String problem) {

  /** A job that has yet to be stored. */
  public static JobSnapshot create(JobDefinition definition, @Nullable String origin) {
    return new JobSnapshot(
        definition,
        Snapshot.NEXT_VERSION,
        Snapshot.NEXT_VERSION,
        null,
        0,
        false,
        false,
        origin,
        null,
        null);
  }

  /** The definition with the data that runs see. */
  public JobDefinition getEffectiveDefinition() {
    return savedData == null ? definition : definition.withData(savedData);
  }

  /** The public view. A save raises its version too, so an edit of older data is refused. */
  public StoredJob toStored() {
    return new StoredJob(
        getEffectiveDefinition(), Math.max(version, dataVersion), paused, origin, problem);
  }

  JobSnapshot withSavedData(String data) {
    return new JobSnapshot(
        definition,
        id,
        version,
        data,
        Snapshot.NEXT_VERSION,
        paused,
        failing,
        origin,
        declared,
        problem);
  }

  JobSnapshot withFailing(boolean isFailing) {
    return new JobSnapshot(
        definition,
        id,
        version,
        savedData,
        dataVersion,
        paused,
        isFailing,
        origin,
        declared,
        problem);
  }

  JobSnapshot withPaused(boolean isPaused) {
    return new JobSnapshot(
        definition,
        id,
        version,
        savedData,
        dataVersion,
        isPaused,
        failing,
        origin,
        declared,
        problem);
  }
}
