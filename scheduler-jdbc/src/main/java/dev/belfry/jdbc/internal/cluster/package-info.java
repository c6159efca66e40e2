/** Nodes and queues: heartbeats, failover and stalled transactions. */
@NullMarked
package dev.belfry.jdbc.internal.cluster;

import org.jspecify.annotations.NullMarked;
