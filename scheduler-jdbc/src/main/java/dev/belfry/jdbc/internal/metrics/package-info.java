/** The queries behind the metrics of each job. */
@NullMarked
package dev.belfry.jdbc.internal.metrics;

import org.jspecify.annotations.NullMarked;
