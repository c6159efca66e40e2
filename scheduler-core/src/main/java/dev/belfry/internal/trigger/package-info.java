/** The mapping between Quartz's triggers and timings, and the trigger implementations. */
@NullMarked
package dev.belfry.internal.trigger;

import org.jspecify.annotations.NullMarked;
