/** The interfaces that a store implements, and the records that they exchange with a node. */
@NullMarked
package dev.belfry.spi;

import org.jspecify.annotations.NullMarked;
