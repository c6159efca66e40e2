/** A durable PostgreSQL that lives in a directory and is shared by the processes that open it. */
@NullMarked
package dev.belfry.embedded;

import org.jspecify.annotations.NullMarked;
