/** The pure decisions that are no part of the state machine. */
@NullMarked
package dev.belfry.internal.policy;

import org.jspecify.annotations.NullMarked;
