package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The latest attempt of a shard.
 *
 * @param occurrence the shard's own occurrence id
 * @param outcome null while the attempt is pending
 * @param run the id of the attempt in history; null while it is pending
 * @param started null if the attempt has not started, or is an operator's settlement
 */
public record ShardStatus(
    Shard shard,
    UUID occurrence,
    int attempt,
    Cause cause,
    @Nullable Outcome outcome,
    @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable Long run,
    @Nullable String node,
    @Nullable Instant started,
    boolean awaitsOperator) {}
