/** The mapping between Quartz's calendars and calendar definitions. */
@NullMarked
package dev.belfry.internal.calendar;

import org.jspecify.annotations.NullMarked;
