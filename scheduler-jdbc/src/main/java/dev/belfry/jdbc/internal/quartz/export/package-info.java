/** Writes a stopped cluster into Quartz's tables. */
@NullMarked
package dev.belfry.jdbc.internal.quartz.export;

import org.jspecify.annotations.NullMarked;
