package dev.belfry.spi;

import dev.belfry.model.Stop;
import java.util.List;
import java.util.Map;

/**
 * The response to a heartbeat.
 *
 * @param revocations increases each time that runs are revoked from the node while it keeps its
 *     lease
 * @param stops its runs that have a stop request
 * @param subscribers those with an alert to deliver
 * @param scheduledHandlers the handlers that have work scheduled, by queue
 */
public record HeartbeatResponse(
    long revocations,
    Map<Long, Stop> stops,
    List<String> subscribers,
    Map<String, List<String>> scheduledHandlers) {}
