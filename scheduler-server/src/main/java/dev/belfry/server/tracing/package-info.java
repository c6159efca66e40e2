/** Exports the server's spans, and links runs to a tracing backend. */
@NullMarked
package dev.belfry.server.tracing;

import org.jspecify.annotations.NullMarked;
