package dev.belfry.time;

import java.time.Instant;

/**
 * A range of occurrences that will never run.
 *
 * @param from the nominal time of the first
 * @param to the nominal time of the last
 * @param count how many there are, or -1 if counting them would be slow
 */
public record Skipped(Instant from, Instant to, long count, String reason) {}
