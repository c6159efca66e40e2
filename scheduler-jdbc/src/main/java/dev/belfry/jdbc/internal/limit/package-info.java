/** Stores the usage of rate and concurrency limits, and the rows that wait for them. */
@NullMarked
package dev.belfry.jdbc.internal.limit;

import org.jspecify.annotations.NullMarked;
