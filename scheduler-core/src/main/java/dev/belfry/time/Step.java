package dev.belfry.time;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What to do with a due trigger: at most one firing.
 *
 * @param fires the nominal time of the occurrence to run now, or null to run none
 * @param firesDue when that occurrence was due, which Quartz calls the scheduled fire time
 * @param skipped the occurrences that will never run
 * @param misfired whether the misfire policy was applied
 * @param timing the same instance as before, unless a simple trigger's policy rewrote it
 * @param next the cursor to store
 * @param awaitsRun the cursor is empty only until {@link FireTimeCalculator#afterRun} schedules the
 *     next occurrence
 */
public record Step(
    @Nullable Instant fires,
    @Nullable Instant firesDue,
    @Nullable Skipped skipped,
    boolean misfired,
    Timing timing,
    Cursor next,
    boolean awaitsRun) {}
