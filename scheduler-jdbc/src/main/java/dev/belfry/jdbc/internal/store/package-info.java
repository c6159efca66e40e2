/** Assembles the store SPI from the other packages. */
@NullMarked
package dev.belfry.jdbc.internal.store;

import org.jspecify.annotations.NullMarked;
