package dev.belfry.spi;

import java.util.List;
import java.util.UUID;

/**
 * The application instances of a cluster, from which a framework integration determines whether any
 * code still declares a definition. Every call is idempotent, and joins a transaction only through
 * {@link Store#within}.
 */
public interface Instances {
  /** Stores an instance, or replaces the one with its id. It is then not expired. */
  void register(Instance instance);

  /** The instances of an application, in the order in which they started. */
  List<InstanceStatus> list(String application);

  /** Marks an instance as expired. An unknown id has no effect. */
  void expire(UUID id);

  /** Deletes an instance's record, and none of its definitions. An unknown id has no effect. */
  void remove(UUID id);

  /**
   * Makes an application the owner of this cluster's name, unless the name has an owner.
   * Applications without a configured cluster name use it to avoid joining each other's cluster.
   *
   * @return the owner
   */
  String claimCluster(String application);
}
