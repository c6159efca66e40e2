package dev.belfry.internal.lifecycle;

import org.jspecify.annotations.Nullable;

/**
 * The definitions that a run was claimed with. The run writes back only to those, so an edit that
 * was acknowledged in the meantime always wins. A part is 0 if that definition did not exist.
 */
public record VersionFence(long jobId, long jobVersion, long triggerVersion) {
  public static final VersionFence NONE = new VersionFence(0, 0, 0);

  static VersionFence of(@Nullable JobSnapshot job, @Nullable TriggerSnapshot trigger) {
    return new VersionFence(
        job == null ? 0 : job.id(),
        job == null ? 0 : job.version(),
        trigger == null ? 0 : trigger.version());
  }

  /** Why the run may not write to this job; null if it may. */
  @Nullable String findConflict(@Nullable JobSnapshot job) {
    if (job == null) {
      return "the job was deleted";
    }
    if (job.id() != jobId) {
      return "the job was deleted and added again";
    }
    return job.version() == jobVersion ? null : "the job was edited";
  }

  /** Why the run may not write to this trigger; null if it may. */
  @Nullable String findConflict(@Nullable TriggerSnapshot trigger) {
    if (trigger == null) {
      return "the trigger was removed or replaced";
    }
    return trigger.version() == triggerVersion ? null : "the trigger was edited";
  }
}
