/** Scheduling decisions, as pure functions from a snapshot and an event to a new state. */
@NullMarked
package dev.belfry.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
