/** The lease, claim loops, workers and completions of a node. */
@NullMarked
package dev.belfry.internal.engine;

import org.jspecify.annotations.NullMarked;
