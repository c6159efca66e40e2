/** Timers by key: finding, searching, rescheduling and cancelling them, and unique keys. */
@NullMarked
package dev.belfry.jdbc.internal.timer;

import org.jspecify.annotations.NullMarked;
