/** The commands for nodes, queues, alerts, tokens and the audit log. */
@NullMarked
package dev.belfry.server.cli.cluster;

import org.jspecify.annotations.NullMarked;
