/** Named-parameter statements and pipelined transactions on JDBC. */
@NullMarked
package dev.belfry.jdbc.internal.sql;

import org.jspecify.annotations.NullMarked;
