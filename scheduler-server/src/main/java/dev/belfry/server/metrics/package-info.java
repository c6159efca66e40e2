/** The server's metrics, in Prometheus's format. */
@NullMarked
package dev.belfry.server.metrics;

import org.jspecify.annotations.NullMarked;
