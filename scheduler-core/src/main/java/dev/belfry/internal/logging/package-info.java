/** Copies what jobs log into their runs' logs, without secrets. */
@NullMarked
package dev.belfry.internal.logging;

import org.jspecify.annotations.NullMarked;
