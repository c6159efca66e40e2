/** The transaction that claims due work, and the poll that finds it. */
@NullMarked
package dev.belfry.jdbc.internal.claim;

import org.jspecify.annotations.NullMarked;
