package dev.belfry.spi;

/**
 * The stored status of a registered instance.
 *
 * @param running it has not stopped, and a node of its name is active or in standby. A restart can
 *     reuse a node name, so each node counts for one instance only: the last to start.
 * @param expired a peer has begun to retire its definitions since it last registered
 */
public record InstanceStatus(Instance instance, boolean running, boolean expired) {}
