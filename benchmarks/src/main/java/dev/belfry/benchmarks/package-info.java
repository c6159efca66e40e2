/** Measures Belfry and its peers on one PostgreSQL. */
@NullMarked
package dev.belfry.benchmarks;

import org.jspecify.annotations.NullMarked;
