/** Bounds the result of a query by bytes. */
@NullMarked
package dev.belfry.jdbc.internal.page;

import org.jspecify.annotations.NullMarked;
