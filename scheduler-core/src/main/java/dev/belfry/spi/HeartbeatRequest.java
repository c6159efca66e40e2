package dev.belfry.spi;

import java.util.List;

/**
 * The state that a node sends with each heartbeat.
 *
 * @param lacks handlers with scheduled work that it cannot run
 */
public record HeartbeatRequest(boolean standby, List<String> lacks) {}
