/** Notifies nodes of the due times that an application's transaction added. */
@NullMarked
package dev.belfry.jdbc.internal.lane;

import org.jspecify.annotations.NullMarked;
