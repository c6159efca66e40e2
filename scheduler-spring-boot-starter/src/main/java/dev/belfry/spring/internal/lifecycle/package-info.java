/** Ties the shutdown of schedulers to that of the application context. */
@NullMarked
package dev.belfry.spring.internal.lifecycle;

import org.jspecify.annotations.NullMarked;
