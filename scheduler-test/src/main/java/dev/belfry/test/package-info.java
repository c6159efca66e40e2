/** A real scheduler with a clock that the test moves. */
@NullMarked
package dev.belfry.test;

import org.jspecify.annotations.NullMarked;
