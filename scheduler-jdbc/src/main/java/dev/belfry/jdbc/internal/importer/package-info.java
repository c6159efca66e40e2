/** Writes imported definitions and runs into the store. */
@NullMarked
package dev.belfry.jdbc.internal.importer;

import org.jspecify.annotations.NullMarked;
