package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.time.LocalDate;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One attempt, running or in history, or a range of skipped occurrences.
 *
 * @param id increases with the time at which the attempt was claimed or recorded
 * @param scheduled the nominal time; of the first occurrence, for a skipped range
 * @param businessDate the date that its occurrence stands for, in its trigger's zone
 * @param error the stack trace, or the reason for any other outcome but success
 * @param progress from 0 to 1, as the job reported it
 * @param skippedThrough the nominal time of the last occurrence of a skipped range
 * @param skippedCount the occurrences in that range, if known
 * @param stopping set while a run with a stop request is still running
 * @param awaitsOperator its attempts are exhausted or its outcome is unknown: retry or settle it
 * @param delayedBy the limit that it waited for, if any, such as "the rate limit 5/s of its job"
 * @param traceId the id of the trace that it ran in, if any
 * @param shard null unless it is one part of a sharded or broadcast occurrence
 * @param shardCount null unless it is the whole of such an occurrence, which has no node
 */
public record Run(
    @JsonFormat(shape = JsonFormat.Shape.STRING) long id,
    UUID occurrence,
    Key job,
    @Nullable Key trigger,
    int attempt,
    Cause cause,
    Outcome outcome,
    @Nullable String node,
    Instant scheduled,
    LocalDate businessDate,
    @Nullable Instant started,
    @Nullable Instant ended,
    @Nullable String error,
    @Nullable String result,
    @Nullable Double progress,
    @Nullable Instant skippedThrough,
    @Nullable Long skippedCount,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String traceId,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String delayedBy,
    @Nullable Stop stopping,
    boolean awaitsOperator,
    @Nullable Shard shard,
    @Nullable Integer shardCount) {}
