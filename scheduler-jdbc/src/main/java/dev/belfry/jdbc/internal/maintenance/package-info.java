/** Periodic tasks: retention, deadlines and work that no node can run. */
@NullMarked
package dev.belfry.jdbc.internal.maintenance;

import org.jspecify.annotations.NullMarked;
