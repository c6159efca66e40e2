package dev.belfry.model;

import java.time.Instant;

/** A line of a run's log. Numbers start at 1; a gap means that older lines were dropped. */
public record LogLine(long number, Instant time, String text) {}
