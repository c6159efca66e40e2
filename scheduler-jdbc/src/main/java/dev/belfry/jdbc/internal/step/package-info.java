/** The transactions that store steps, deliver signals and settle steps. */
@NullMarked
package dev.belfry.jdbc.internal.step;

import org.jspecify.annotations.NullMarked;
