/** The retention of history, for the cluster and for each job. */
@NullMarked
package dev.belfry.jdbc.internal.retention;

import org.jspecify.annotations.NullMarked;
