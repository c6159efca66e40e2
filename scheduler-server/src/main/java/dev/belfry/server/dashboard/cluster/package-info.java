/** The overview, node, queue and audit pages. */
@NullMarked
package dev.belfry.server.dashboard.cluster;

import org.jspecify.annotations.NullMarked;
