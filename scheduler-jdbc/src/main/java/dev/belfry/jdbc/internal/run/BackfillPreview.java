package dev.belfry.jdbc.internal.run;

import java.time.Instant;
import java.util.List;

/**
 * What a backfill would do.
 *
 * @param scheduledCount the trigger's past occurrences in the range
 * @param missing those of them that it would run, oldest first
 * @param formerSuccesses the times around the range that have succeeded, and that the schedule no
 *     longer has
 */
public record BackfillPreview(
    int scheduledCount, List<Instant> missing, List<Instant> formerSuccesses) {}
