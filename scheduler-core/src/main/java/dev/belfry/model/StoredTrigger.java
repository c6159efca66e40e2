package dev.belfry.model;

import dev.belfry.time.Cursor;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The stored state of a trigger.
 *
 * @param id its stored identity; a reused key gets a new one
 * @param version increases with each edit, and never repeats for a key
 * @param origin what declared it, such as a jobs file
 * @param problem why its state is ERROR
 */
public record StoredTrigger(
    TriggerDefinition definition,
    UUID id,
    Cursor cursor,
    TriggerState state,
    long version,
    @Nullable String origin,
    @Nullable String problem) {}
