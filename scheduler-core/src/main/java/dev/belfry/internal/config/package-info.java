/** Reads Quartz's properties into settings, listeners, plugins and a thread pool. */
@NullMarked
package dev.belfry.internal.config;

import org.jspecify.annotations.NullMarked;
