/** Applies the state machine to locked rows, and writes its transitions. */
@NullMarked
package dev.belfry.jdbc.internal.transition;

import org.jspecify.annotations.NullMarked;
