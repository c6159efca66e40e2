/** The HTTP server and its REST API. */
@NullMarked
package dev.belfry.server.api;

import org.jspecify.annotations.NullMarked;
