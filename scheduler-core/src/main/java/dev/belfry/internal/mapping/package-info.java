/** Converts between Quartz's objects and the model, and resolves handler names. */
@NullMarked
package dev.belfry.internal.mapping;

import org.jspecify.annotations.NullMarked;
