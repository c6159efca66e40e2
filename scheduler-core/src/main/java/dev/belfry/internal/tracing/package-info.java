/** Carries a trace from the call that adds work to its attempts, with any tracing library. */
@NullMarked
package dev.belfry.internal.tracing;

import org.jspecify.annotations.NullMarked;
