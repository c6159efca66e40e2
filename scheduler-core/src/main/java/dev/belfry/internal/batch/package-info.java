/** Combines concurrent calls into batches, for the JDBC store, the server and the client. */
@NullMarked
package dev.belfry.internal.batch;

import org.jspecify.annotations.NullMarked;
