package dev.belfry.internal.lifecycle;

import dev.belfry.internal.json.Json;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Overlap;
import dev.belfry.spi.Change;
import java.util.Objects;

/** What storing a job or a calendar over an existing one changes. */
public final class JobUpdatePolicy {
  private JobUpdatePolicy() {}

  /** Whether an edit makes the job's runs exclusive, including those in progress. */
  public static boolean forbidsOverlap(JobSpec before, JobSpec after) {
    return Admission.getOverlap(before, before.nonConcurrent()) == Overlap.ALLOW
        && Admission.getOverlap(after, after.nonConcurrent()) != Overlap.ALLOW;
  }

  /** Returns {@code stored} itself if nothing changes. */
  static JobSnapshot update(JobSnapshot stored, JobDefinition requested, Change change) {
    JobDefinition given = keepAtMostOnce(stored, requested, change);
    JobDefinition declared = stored.declared();
    if (stored.problem() == null
        && change.yieldsToEdits(stored.origin())
        && declared != null
        && (isSame(declared, requested) || isSame(declared, given))) {
      return stored;
    }
    // Declaring the same data again must not undo what the job's runs have saved since.
    boolean keepsSavedData =
        change.origin() != null && Json.isSame(stored.definition().data(), given.data());
    boolean unchanged =
        stored.problem() == null
            && isSame(
                keepsSavedData ? stored.definition() : stored.getEffectiveDefinition(), given);
    String origin = change.origin() != null ? change.origin() : stored.origin();
    if (change.origin() != null) {
      declared = null;
    } else if (origin != null && declared == null && !unchanged && stored.problem() == null) {
      declared = stored.definition();
    }
    if (unchanged
        && Objects.equals(origin, stored.origin())
        && Objects.equals(declared, stored.declared())) {
      return stored;
    }
    // An edit that only sends the saved data back must not make it the defined data.
    boolean echoesSavedData =
        change.mode() == Change.Mode.DECLARE
            && change.origin() == null
            && stored.savedData() != null
            && Json.isSame(given.data(), stored.savedData());
    return new JobSnapshot(
        echoesSavedData ? given.withData(stored.definition().data()) : given,
        stored.id(),
        unchanged ? stored.version() : Snapshot.NEXT_VERSION,
        keepsSavedData || echoesSavedData ? stored.savedData() : null,
        stored.dataVersion(),
        stored.paused(),
        stored.failing(),
        origin,
        declared,
        null);
  }

  /**
   * A timer type's declaration never turns recovery on: the stored timers, and the nodes of another
   * release, may rely on running at most once. An edit of the job does.
   */
  private static JobDefinition keepAtMostOnce(
      JobSnapshot stored, JobDefinition requested, Change change) {
    JobSpec spec = requested.spec();
    return Change.TIMER_TYPE_ORIGIN.equals(change.origin())
            && stored.problem() == null
            && !stored.definition().spec().recover()
        ? JobDefinition.forTimers(JobSpec.of(spec.handler(), false, spec.options()))
        : requested;
  }

  private static boolean isSame(JobDefinition one, JobDefinition other) {
    return one.withData(other.data()).equals(other) && Json.isSame(one.data(), other.data());
  }
}
