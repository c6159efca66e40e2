/** Schedules, calendars and misfire policies as data, and the pure calculation of their times. */
@NullMarked
package dev.belfry.time;

import org.jspecify.annotations.NullMarked;
