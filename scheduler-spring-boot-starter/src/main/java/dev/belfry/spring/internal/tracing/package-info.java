/** Connects the application's tracer to its schedulers. */
@NullMarked
package dev.belfry.spring.internal.tracing;

import org.jspecify.annotations.NullMarked;
