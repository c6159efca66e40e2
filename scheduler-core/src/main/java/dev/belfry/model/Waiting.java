package dev.belfry.model;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A pending attempt of an occurrence: a retry, recovery, backfill or dependent run. Also a due
 * trigger or timer that waits for a limit.
 *
 * @param due when it can start; null while it waits for other jobs
 * @param problem why it cannot start until its job is edited or it is cancelled
 * @param waitsFor the jobs that have not yet succeeded for its scheduled time
 * @param reason what holds it; null if only its due time, a pause or a problem does
 * @param shard null unless it is one part of a sharded or broadcast occurrence
 */
public record Waiting(
    UUID occurrence,
    Key job,
    Cause cause,
    int attempt,
    Instant scheduled,
    @Nullable Instant due,
    boolean paused,
    List<Key> waitsFor,
    @Nullable String problem,
    @Nullable WaitReason reason,
    @Nullable Shard shard) {}
