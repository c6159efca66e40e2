/** Schedulers on PostgreSQL: from quartz.properties, or from a builder. */
@NullMarked
package dev.belfry.jdbc;

import org.jspecify.annotations.NullMarked;
