/** One node of the service: its configuration, its start and its stop. */
@NullMarked
package dev.belfry.server.serve;

import org.jspecify.annotations.NullMarked;
