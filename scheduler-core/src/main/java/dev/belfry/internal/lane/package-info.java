/** Decides which lanes a node claims from, and when, from their cached due times. */
@NullMarked
package dev.belfry.internal.lane;

import org.jspecify.annotations.NullMarked;
