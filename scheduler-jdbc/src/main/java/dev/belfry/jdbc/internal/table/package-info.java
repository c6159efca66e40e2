/** One class for each table: its rows and the statements that read, lock and write them. */
@NullMarked
package dev.belfry.jdbc.internal.table;

import org.jspecify.annotations.NullMarked;
