/** The public interfaces for reading definitions and for managing runs and the cluster. */
@NullMarked
package dev.belfry.store;

import org.jspecify.annotations.NullMarked;
