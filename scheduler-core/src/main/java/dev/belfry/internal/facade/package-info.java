/** Implements the Belfry interface on a store. */
@NullMarked
package dev.belfry.internal.facade;

import org.jspecify.annotations.NullMarked;
