/** The calendar pages. */
@NullMarked
package dev.belfry.server.dashboard.calendar;

import org.jspecify.annotations.NullMarked;
