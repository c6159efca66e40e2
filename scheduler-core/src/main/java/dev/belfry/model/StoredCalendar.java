package dev.belfry.model;

import dev.belfry.time.CalendarDefinition;
import org.jspecify.annotations.Nullable;

/** A stored calendar. Its version increases with each edit, and never repeats for a name. */
public record StoredCalendar(
    CalendarDefinition definition, long version, @Nullable String origin) {}
