package dev.belfry.model;

import org.jspecify.annotations.Nullable;

/**
 * The stored state of a job.
 *
 * @param definition its data is what the last run saved, if runs save it
 * @param version increases with each edit, and never repeats for a key
 * @param origin what declared it, such as a jobs file
 * @param problem why the stored row cannot be read; the definition is then a placeholder
 */
public record StoredJob(
    JobDefinition definition,
    long version,
    boolean paused,
    @Nullable String origin,
    @Nullable String problem) {}
