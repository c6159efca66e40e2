/** Reads Quartz's {@code QRTZ_} tables, and converts their rows. */
@NullMarked
package dev.belfry.jdbc.internal.quartz.table;

import org.jspecify.annotations.NullMarked;
