/** Follows a live Quartz read-only, and compares its firings with Belfry's. */
@NullMarked
package dev.belfry.jdbc.internal.quartz.shadow;

import org.jspecify.annotations.NullMarked;
