/** The transactions that add, edit, pause, remove and read definitions. */
@NullMarked
package dev.belfry.jdbc.internal.definition;

import org.jspecify.annotations.NullMarked;
