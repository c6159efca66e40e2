/** Executes a claimed run as a Quartz job, inside its interceptors and listeners. */
@NullMarked
package dev.belfry.internal.execution;

import org.jspecify.annotations.NullMarked;
