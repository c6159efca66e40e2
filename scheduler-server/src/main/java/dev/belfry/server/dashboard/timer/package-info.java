/** The search for timers, and the page of one timer. */
@NullMarked
package dev.belfry.server.dashboard.timer;

import org.jspecify.annotations.NullMarked;
